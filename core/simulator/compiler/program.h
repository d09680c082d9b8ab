#pragma once

#include <kernelpad/model/source/source_index.h>
#include <kernelpad/simulator/kernel_code.h>

// The compiler as the rest of the simulator sees it. Only this folder includes LLVM's headers.

namespace kernelpad::simulator {

/// One parameter of a kernel.
struct Parameter {
    enum class Kind { Value, Struct, Pointer, Image, Sampler };

    Kind kind = Kind::Value;
    std::string name;
    std::string typeName;
    std::string qualifiers; ///< "const volatile"
    std::string access;     ///< "read_only", or "none"
    AddressSpace space = AddressSpace::Private;
    std::size_t size = 0; ///< of a value or a struct
    /// Where its value or address lies in Registers::arguments.
    std::size_t place = 0;
};

/// What the driver needs to know of a kernel before it is compiled to machine code.
struct KernelFacts {
    std::string name;
    std::vector<Parameter> parameters;
    std::size_t argumentBytes = 0;
    std::array<std::size_t, 3> requiredLocalSize{};
    bool needsUniformGroups = true;
    std::size_t localBytes = 0;
    std::size_t privateBytes = 0;
};

/// A variable at program scope, or a kernel's own in local or constant memory.
struct ProgramVariable {
    Region region;
    std::vector<std::byte> firstValue; ///< empty in local memory
};

struct BuildSettings {
    std::string options;
    std::vector<std::string> extensions; ///< and optional features of OpenCL C 3.0
    bool heedsWerror = true;
    bool readsFiles = true; ///< otherwise it sees only the compiler's own headers
};

/// As SimulatorControl::assemblyFor.
std::string compileToAssembly(const std::string& source, const std::string& options,
                              const std::string& target);

/// As SimulatorControl::indexOf.
SourceIndex indexSource(const AssembledSource& source, const BuildSettings& settings);

/// OpenCL C that Clang has accepted.
class CompiledProgram {
public:
    /// Returns null for a program that doesn't build. Throws a Usage error for an unknown option.
    static std::unique_ptr<CompiledProgram> build(const std::string& source,
                                                  const BuildSettings& settings, std::string& log);
    ~CompiledProgram();

    const std::vector<KernelFacts>& kernels() const;
    /// The n-th is region n + 1.
    const std::vector<ProgramVariable>& variables() const;
    /// Compiles the kernel when it is first asked for. Throws a Device error that says what the
    /// simulator can't run.
    const KernelCode& code(std::size_t kernel, Purpose purpose);

private:
    struct State;
    explicit CompiledProgram(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace kernelpad::simulator
