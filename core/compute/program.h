#pragma once

#include <kernelpad/compute/context.h>
#include <kernelpad/compute/handle.h>
#include <kernelpad/model/source/build_log.h>
#include <kernelpad/model/source/signature.h>
#include <kernelpad/model/source/source.h>

namespace kernelpad {

/// How much a build must tell about a program that compiles.
enum class BuildReport {
    /// Whatever comes for free: a hit in NVIDIA's cache has no warnings, registers or spills.
    Quick,
    /// Everything, even if that means compiling what the driver has cached.
    Full,
};

/// A program built for every device of a context. Copies are cheap, and threads may share one.
class Program {
public:
    /// Throws a BuildError if the source doesn't compile.
    Program(Context context, AssembledSource source, BuildReport report = BuildReport::Quick);
    Program(Context context, const ProgramSource& source);
    /// From one fragment of text.
    Program(Context context, std::string_view text, std::vector<Define> defines = {});
    /// From the source and the options of another library's program, which has been built. Throws
    /// an Argument error for one that was made from a binary.
    static Program rebuild(cl_program other);

    cl_program handle() const;
    const Context& context() const;
    const AssembledSource& source() const;

    /// Every kernel in source order, as built for the context's first device or the given one.
    const std::vector<KernelSignature>& signatures() const;
    const std::vector<KernelSignature>& signatures(const Device& device) const;
    /// Throws an Argument error that lists the kernels if none has this name.
    const KernelSignature& signature(std::string_view kernel) const;
    /// A new kernel object. Unlike clCreateKernel, it finds a kernel that the driver has renamed,
    /// as PoCL does to one that shares its name with a built-in function, such as `step`.
    Handle<cl_kernel> createKernel(std::string_view kernel) const;

    /// The warnings and their notes.
    const std::vector<Diagnostic>& diagnostics() const;
    /// As the driver wrote it.
    const std::string& log() const;
    double buildSeconds() const;
    /// NVIDIA's assembly text; empty for other vendors.
    std::string ptx() const;

private:
    struct State;
    std::shared_ptr<const State> state_;
};

} // namespace kernelpad
