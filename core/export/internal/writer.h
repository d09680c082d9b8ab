#pragma once

#include <kernelpad/export/internal/printer.h>

#include <fmt/core.h>

#include <deque>

namespace kernelpad::host {

/// A built-in operation as a launch of a plain kernel.
struct PlainKernel {
    std::string source;
    KernelSignature signature;
    Step step;
};

/// Nothing for an operation that has no such kernel. `arrays` has one for each of its arguments.
std::optional<PlainKernel> plainKernel(const Step& step, const std::vector<ArrayResult>& arrays,
                                       const std::function<bool(const std::string&)>& isTrue);

/// The shape of the operation's result, as expressions.
std::vector<std::string> resultShape(const Step& step, const std::vector<ArrayResult>& arrays);

/// Writes one program. Parameters and arrays are defined when they are first needed, which puts
/// them in a working order.
class Writer {
public:
    Writer(const Notebook& notebook, const RunReport& report, const Form& form);

    Program write() &&;

private:
    /// Where lines go, and what names mean there.
    struct Cursor {
        Section* section = nullptr;
        Place cell;
        std::map<std::string, Code> numbers; ///< counters and local sizes
        bool amidSteps = false;              ///< arrays are then fetched from the device
        bool afterSteps = false;
        std::set<std::string> fetched;
        bool needsSetUp = false; ///< it has used an array or the device
    };

    /// A buffer, or with dimensions an image.
    struct Holder {
        int dimensions = 0;
        bool normalized = false;
        std::string name;

        bool sameForm(const Holder& other) const
        {
            return dimensions == other.dimensions && normalized == other.normalized;
        }
    };

    enum class State { Unseen, Shaping, Shaped, Filling, Filled };

    struct ArrayEntry {
        HostArray host;
        ArrayDef definition;
        const ArrayResult* result = nullptr;
        Place cell;
        State state = State::Unseen;
        std::vector<std::string> lengths; ///< in the program, without padding
        std::vector<Holder> holders;      ///< the first has the values between launches
        bool changes = false;
        std::string before;
    };

    struct ParamEntry {
        std::string name;
        bool started = false;
        std::optional<Code> code;
        bool needsSetUp = false;
    };

    struct Launchable {
        std::string object; ///< the cl::Kernel
        const KernelSignature* signature = nullptr;
        const Step* step = nullptr;
    };

    /// Adds the line in the program's language; an empty form adds none.
    template <typename... Values>
    void add(const Cursor& cursor, std::string_view python, std::string_view cpp,
             const Values&... values) const
    {
        if (const std::string_view form = cpp_ ? cpp : python; !form.empty())
            addLine(cursor, fmt::format(fmt::runtime(form), values...));
    }
    static void addLine(const Cursor& cursor, const std::string& text);
    Cursor open(Stage stage, std::string title, std::string sentence, Place cell = {},
                int depth = 0);
    std::string list(const std::vector<std::string>& items) const;
    std::string typeName(DType dtype) const;
    std::string addFile(const std::string& stem, const char* extension, DataFile file);

    // In inputs.cpp.
    Symbols symbols(Cursor& cursor);
    Code print(Cursor& cursor, const std::string& text, bool asCondition = false);
    Code printIndex(Cursor& cursor, const std::string& text);
    bool isTrue(const std::string& text);
    ParamEntry& defineParam(std::size_t index);
    void declare(ArrayEntry& array);
    void fill(ArrayEntry& array);
    void fillFromInit(const ArrayEntry& array, const HostArray& target);
    void fillFromValues(const ArrayEntry& array);
    std::string before(ArrayEntry& array);
    /// Calls `body` with a printer for the array's elements, and adds what its result needs first:
    /// in C++ the head of a loop, which the caller closes. `selected` is for Python, whose `i`
    /// then already lists the elements that are meant.
    std::vector<Code> forElements(Cursor& cursor, const HostArray& array, std::uint64_t seed,
                                  bool selected,
                                  const std::function<std::vector<Code>(Printer&)>& body);

    // In device.cpp.
    void planSteps();
    void planHolders(const std::vector<ArrayEntry*>& swapped);
    void planOperation(const StepPath& path);
    Holder holderFor(const Step& step, const KernelArgument& argument);
    void writeSetUp();
    void declare(const Cursor& cursor, const ArrayEntry& array, Holder& holder);
    void writeBuffers();
    std::vector<std::string> buildOptions(Cursor& cursor);
    void writeBuild();
    void writeOperationBuild(Cursor& cursor, const StepPath& path, const PlainKernel& kernel);
    void transfer(const Cursor& cursor, const ArrayEntry& array, const Holder& holder,
                  bool toDevice) const;

    // In steps.cpp.
    void writeSteps(StepPath path, const std::map<std::string, Code>& counters);
    void writeLoop(const StepPath& path, std::map<std::string, Code> counters);
    void writeLaunch(const StepPath& path, const std::map<std::string, Code>& counters);
    void writeEnqueue(Cursor& cursor, const Launchable& launch,
                      const std::vector<std::string>& local);
    void writeTransform(const StepPath& path, const std::map<std::string, Code>& counters);
    std::string argumentValue(Cursor& cursor, const KernelArgument& argument,
                              const Setting& setting);
    std::string numberValue(Cursor& cursor, const TypeLayout& type, const Setting& setting);
    using Fields = std::vector<std::tuple<std::size_t, std::string, std::string>>;
    void collectFields(Cursor& cursor, const TypeLayout& type, const Setting& setting,
                       std::size_t offset, const std::string& label, Fields& fields);
    std::string samplerValue(const Place& cell, const Setting& setting);

    // In checks.cpp.
    void writeReadBack();
    void writeChecks();
    void writeCppArrayCheck(Cursor& cursor, const Check& check, const HostArray& array);
    void writePythonArrayCheck(Cursor& cursor, const Check& check, const HostArray& array);
    void writeValueCheck(Cursor& cursor, const Check& check);
    std::string tolerances(Cursor& cursor, const Check& check, const std::string& usual);

    const Notebook& notebook_;
    const RunReport& report_;
    const Form& form_;
    bool cpp_;
    Operators operators_;
    Names names_;
    std::vector<ParamEntry> params_;
    std::map<std::string, ArrayEntry> arrays_;
    std::map<std::string, std::string> counterNames_;
    std::map<StepPath, Launchable> launches_;
    std::map<StepPath, PlainKernel> plainKernels_;
    Section parameters_;
    Section inputs_;
    std::deque<Section> sections_;
    std::vector<DataFile> files_;
    std::set<std::string> fileNames_{"kernels.cl"}; ///< in lower case, as some disks ignore it
};

} // namespace kernelpad::host
