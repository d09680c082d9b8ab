#pragma once

#include <kernelpad/expr/check_outcome.h>
#include <kernelpad/model/devices/device_info.h>
#include <kernelpad/model/source/diagnostic.h>
#include <kernelpad/model/source/signature.h>
#include <kernelpad/model/source/source.h>
#include <kernelpad/notebook/problem.h>
#include <kernelpad/notebook/python/python_code.h>
#include <kernelpad/notebook/values/input.h>
#include <kernelpad/trace/assembly.h>
#include <kernelpad/trace/finding.h>

#include <map>

// What comes of a notebook on a device. Times are in seconds.

namespace kernelpad {

/// A define of the notebook whose value the compiler doesn't keep.
struct OverriddenDefine {
    std::string name;
    Problem problem; ///< says what overrides it
};

struct BuildResult {
    bool ok = false;
    bool reused = false; ///< the worker still had the program, built in `seconds` earlier
    double seconds = 0;
    std::vector<Diagnostic> diagnostics;
    std::string log;
    std::vector<KernelSignature> kernels;
    std::string ptx;
    std::vector<SourcePart> sources; ///< the program's own, then the headers
    /// The headers that the compiler has read, and not just passed over under a false #if. Only an
    /// inspection finds them.
    std::vector<std::filesystem::path> headersRead;
    std::vector<OverriddenDefine> overridden;
    Assembly assembly;        ///< `ptx`, made for reading
    bool isExplained = false; ///< the last diagnostic gives the cause of the errors
    bool suggestsSimulator = false;
    /// The lines that a false #if keeps from the device's compiler. Only an inspection finds them.
    std::vector<SourceLine> skippedLines;
};

struct ParamResult {
    std::string name;
    std::string value;
    std::string fileOf; ///< the array whose file gave the value, if one did
};

struct ArrayValues {
    Array array;
    ArraySummary summary;
    /// If some elements still hold poison: a bool array that is true for each.
    std::optional<Array> unwritten;
};

/// One field of an array of structs.
struct FieldResult {
    io::RecordField field;
    std::optional<ArrayValues> before;
    std::optional<ArrayValues> after;
};

struct ArrayResult {
    std::string name;
    DType dtype = DType::Float32;
    Shape shape;
    std::string description; ///< how its file was read
    std::optional<ArrayValues> before;
    std::optional<ArrayValues> after;     ///< shares its elements with `before` if nothing changed
    std::vector<std::string> columnNames; ///< of the table that it was read from
    /// A bool array that is true for the elements that fail any check, and their number.
    std::optional<Array> failed;
    std::size_t failedCount = 0;
    std::optional<Array> expected; ///< by the checks that fail
    std::vector<FieldResult> fields;
};

/// For any step but a loop. In a loop, the figures add up and the sizes are the first launch's.
struct StepResult {
    StepPath path;
    std::string name;
    Shape global;
    Shape local;
    std::size_t launches = 0;
    double seconds = 0;
    /// As the step or its operation states them. If neither does, `addCheck` fills them in from the
    /// simulator's counts.
    double bytes = 0;
    double flops = 0;
    bool timed = true;
    bool knowsBytes = false;
    bool knowsFlops = false;
    double items = 0;       ///< the work-items of a kernel's launches
    bool scaled = false;    ///< its counts are estimated from a part of its work
    bool simulated = false; ///< its time is the simulator's, and so gives no rate
    /// An operation's program, its launches as steps, and the further arrays that those need.
    std::optional<Notebook> asKernels;

    bool hasTimedLaunch() const { return timed && launches > 0; }
};

struct LoopResult {
    StepPath path;
    std::size_t passes = 0; ///< in an inspection, the most that it would make
};

struct CheckResult {
    std::size_t index = 0;
    expr::CheckOutcome outcome;
    std::string message;
};

struct Transfer {
    double seconds = 0;
    std::size_t bytes = 0;
};

/// What the host's calls took. The first four happen once in a worker's life.
struct SetupTimes {
    double platforms = 0; ///< loading the drivers, and listing what they have
    double device = 0;
    double context = 0;
    double queue = 0;
    double buffers = 0;   ///< next to nothing where the last run's are used again
    double arguments = 0; ///< of all launches
};

/// The memory that one name stands for in the middle of a loop.
struct HeldArray {
    std::string home; ///< the array that it was made for, before any swap
    Array values;
};

/// A loop between two passes: all that is needed to go on from there.
struct LoopState {
    std::size_t pass = 0;                    ///< how many it has made
    std::size_t limit = 0;                   ///< the most that it makes
    bool isOver = false;                     ///< its `while` has ended it
    std::map<std::string, HeldArray> arrays; ///< those that the steps may have changed

    bool hasEnded() const { return isOver || pass >= limit; }
};

/// As much as was known when the work ended: a failure keeps all that came before it.
struct RunReport {
    std::optional<DeviceInfo> device;
    std::optional<BuildResult> build;
    std::vector<ParamResult> params;
    std::vector<ArrayResult> arrays;
    std::vector<StepResult> steps;
    std::vector<LoopResult> loops;
    std::vector<CheckResult> checks;
    Transfer upload;
    Transfer readBack;
    bool ran = false; ///< the steps were carried out, and the arrays read back
    std::vector<Problem> errors;
    std::vector<Problem> warnings;
    std::vector<Input> inputs; ///< to be offered to the next request
    SetupTimes setup;
    bool hostClock = false; ///< the device's clock is wrong, so the times are the host's
    PythonCode python;
    std::optional<LoopState> loop; ///< where a frame has left the played loop
};

inline constexpr auto simulatedTimes = "The times are simulated, and say nothing of a real device.";
inline constexpr auto hostClockWarning = "The driver's profiling times are implausible, so the "
                                         "host's clock was used. Its times include the launch.";

} // namespace kernelpad
