#pragma once

#include <kernelpad/export/internal/printer.h>
#include <kernelpad/notebook/binding/resolve.h>
#include <kernelpad/notebook/operations/operations.h>

#include <fmt/core.h>

#include <deque>

namespace kernelpad::host {

/// Writes one program. Parameters and arrays are defined when they are first needed, which puts
/// them in a working order.
class Writer {
public:
    Writer(const Notebook& notebook, const RunReport& report, const Form& form);

    Program write() &&;

private:
    using Counters = std::map<std::string, Code>;

    /// Where lines go, and what names mean there.
    struct Cursor {
        Section* section = nullptr;
        Place cell;
        std::map<std::string, Code> numbers; ///< counters and local sizes
        bool amidSteps = false;              ///< arrays are then fetched from the device
        bool afterSteps = false;
        std::set<std::string> fetched;
        bool needsSetUp = false; ///< it has used an array or the device
        /// Copies to bring back after the launch, as it may write to them.
        std::vector<std::pair<std::string, std::size_t>> detours;
    };

    /// An array on the device: a buffer or, if it has dimensions, an image.
    struct DeviceCopy {
        int dimensions = 0;
        bool normalized = false;
        std::string name;

        bool sameForm(const DeviceCopy& other) const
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
        std::vector<DeviceCopy> copies;   ///< the first has the values between launches
        bool changes = false;
        std::string before;
        /// If arrays of different sizes are swapped, the largest. All their buffers get its size.
        const ArrayEntry* largestSwapped = nullptr;
    };

    struct ParamEntry {
        std::string name;
        bool started = false;
        std::optional<Code> code;
        bool needsSetUp = false;
    };

    /// A step as a launch. A built-in operation becomes one of its plain kernel.
    struct Launchable {
        std::string object; ///< the cl::Kernel
        KernelSignature signature;
        KernelStep sizes;
        std::vector<ResolvedArgument> args;
        std::string ownSource; ///< of a plain kernel
    };

    /// Adds the lines of one of the dialect's phrases.
    template <typename... Values>
    void add(const Cursor& cursor, const char* phrase, const Values&... values) const
    {
        addLine(cursor, dialect_.say(phrase, values...));
    }
    static void addLine(const Cursor& cursor, const std::string& text);
    Cursor open(Stage stage, std::string title, std::string sentence, Place cell = {});
    std::string addFile(const std::string& stem, const std::string& extension, DataFile file);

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
    Code forElements(Cursor& cursor, const HostArray& array, std::uint64_t seed, bool selected,
                     const std::function<Code(Printer&)>& body);

    // In device.cpp.
    void planSteps();
    void planCopies(const std::vector<ArrayEntry*>& swapped);
    void planOperation(const StepPath& path);
    void planOnHost(const Step& step);
    void planLaunch(const StepPath& path, const Step& step, Launchable launch);
    OperationCall callOf(const Step& step) const;
    DeviceCopy copyFor(const KernelArgument& argument, const ArrayArgument& given);
    void writeSetUp();
    void declare(const Cursor& cursor, const ArrayEntry& array, DeviceCopy& copy);
    void writeBuffers();
    std::vector<std::string> buildOptions(Cursor& cursor);
    void writeBuild();
    void addText(const Cursor& cursor, const std::string& name, const std::string& text) const;
    void writeOperationBuild(Cursor& cursor, const StepPath& path, const Launchable& launch);
    void transfer(const Cursor& cursor, const ArrayEntry& array, const DeviceCopy& copy,
                  bool toDevice) const;

    // In steps.cpp.
    /// Opens a section of the step at `path`, indented for the loops around it. A
    /// LoopEnd is also inside its own loop.
    Cursor openStep(Stage stage, std::string title, std::string sentence, const StepPath& path,
                    const Counters& counters);
    void writeSteps(StepPath path, const Counters& counters);
    void writeLoop(const StepPath& path, Counters counters);
    void writeLaunch(const StepPath& path, const Counters& counters);
    void writeEnqueue(Cursor& cursor, const Launchable& launch,
                      const std::vector<std::string>& local);
    void writeInNumPy(const StepPath& path, const Counters& counters);
    std::string valueOf(Cursor& cursor, const KernelArgument& argument, const ValueArgument& given);
    std::string valueOf(Cursor& cursor, const KernelArgument& argument, const ArrayArgument& given);
    std::string valueOf(Cursor& cursor, const KernelArgument& argument, const LocalArgument& given);
    std::string valueOf(Cursor& cursor, const KernelArgument& argument,
                        const SamplerArgument& given);
    std::string numberValue(Cursor& cursor, const NumberField& field);

    // In python.cpp.
    /// The text of a call of one of the notebook's functions.
    std::string pythonCall(Cursor& cursor, const std::string& function);
    void fillFromPython(const ArrayEntry& array);
    void writePythonStep(const StepPath& path, const Counters& counters);
    void writePythonCheck(Cursor& cursor, const Check& check);

    // In checks.cpp.
    void writeReadBack();
    void writeChecks();
    void writeCheckInLoop(Cursor& cursor, const Check& check, const HostArray& array);
    void writeCheckAtOnce(Cursor& cursor, const Check& check, const HostArray& array);
    void writeValueCheck(Cursor& cursor, const Check& check);
    /// Sets `i` to the elements that the check is of. False if those are all.
    bool writeSelection(Cursor& cursor, const Check& check, const HostArray& array);
    std::string tolerances(Cursor& cursor, const Check& check, const std::string& usual);

    const Notebook& notebook_;
    const RunReport& report_;
    const Form& form_;
    const Dialect& dialect_;
    Operators operators_;
    Names names_;
    std::vector<ParamEntry> params_;
    std::map<std::string, ArrayEntry> arrays_;
    std::map<std::string, std::string> counterNames_;
    std::map<StepPath, Launchable> launches_;
    Section parameters_{Stage::Parameters, "Parameters",
                        "The sizes and settings that the rest follows."};
    Section inputs_{Stage::Inputs, "Inputs",
                    "The arrays start in the host's own memory, which a kernel can't reach."};
    std::deque<Section> sections_;
    std::vector<DataFile> files_;
    std::set<std::string> fileNames_{"kernels.cl"}; ///< in lower case, as some disks ignore it
};

} // namespace kernelpad::host
