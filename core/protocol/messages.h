#pragma once

#include <kernelpad/io/format.h>
#include <kernelpad/protocol/report.h>

#include <memory>
#include <variant>

// What a client and its worker say to each other. A request is followed by any number of notices
// and then one answer. Messages are plain aggregates, which wire.h serialises field by field.

namespace kernelpad {

/// A message behind a pointer, so that only its sender and receiver need its header. Never null.
template <typename Message>
using Boxed = std::shared_ptr<const Message>;

template <typename Message>
Boxed<Message> box(Message message)
{
    return std::make_shared<const Message>(std::move(message));
}

/// Null if the notice or answer is another.
template <typename Message, typename Variant>
const Message* unbox(const Variant& variant)
{
    const Boxed<Message>* boxed = std::get_if<Boxed<Message>>(&variant);
    return boxed ? boxed->get() : nullptr;
}

struct TimingRequest; // timing_messages.h
struct TimingReport;
struct BenchRequest; // bench_messages.h
struct BenchUpdate;
struct BenchReport;
struct SimulationRequest; // simulation_messages.h
struct SimulationUpdate;
struct SimulationReport;
struct LaunchQuery; // probe_messages.h
struct LaunchAnswer;
struct AskRequest; // ask_messages.h
struct AskReport;
struct SourceIndex; // source_index.h

/// Lists the devices, and tries a kernel on some to see whether they are usable.
struct DevicesRequest {
    enum class Test {
        Chosen, ///< those that `device` names, best first, until one works; it stays open
        All,
        Afresh, ///< the chosen one, past every cache. The answer is a Failure if it doesn't work
    };

    Test test = Test::Chosen;
    std::string device; ///< a selector
};

/// A quick run that is only to be looked at. It has no checks, and no arrays but those of the
/// steps.
struct FrameRequest {
    /// The played loop ends after so many passes. Without it, all the steps run as they are
    /// written.
    std::optional<std::size_t> pass;
    /// An earlier frame's, to go on from. If its arrays no longer fit, the frame is of pass 0.
    std::optional<LoopState> from;
};

/// Builds, inspects or runs a notebook.
struct RunRequest {
    enum class Depth {
        Build,   ///< only the program
        Inspect, ///< also parameters, arrays and bindings; no kernel is launched
        Run,
    };

    Depth depth = Depth::Run;
    std::string device; ///< a selector
    Notebook notebook;
    std::filesystem::path folder;                          ///< where its paths start
    std::map<std::filesystem::path, std::string> overlays; ///< unsaved edits of source files
    std::vector<Input> inputs;                             ///< from earlier reports
    bool sendsSnapshots = false;                           ///< while a loop runs
    bool openOperations = false; ///< give each operation's StepResult its `asKernels`
    std::optional<FrameRequest> frame;
};

/// Asks Clang what the names in a notebook's program mean. It goes to the simulator's worker.
struct IndexRequest {
    RunRequest run;
    std::optional<DeviceInfo> device; ///< whose extensions the source is read with
};

/// Reads an array's file for a preview. It needs no device.
struct ReadRequest {
    ArrayDef array;
    std::filesystem::path folder;
};

/// Tells the worker that nobody waits for its answer any more, so that it may cut its work short.
/// It gets no answer itself.
struct Interruption {
    std::uint64_t tag = 0;
};

using Request = std::variant<Interruption, DevicesRequest, RunRequest, ReadRequest,
                             Boxed<TimingRequest>, Boxed<BenchRequest>, Boxed<SimulationRequest>,
                             Boxed<LaunchQuery>, Boxed<AskRequest>, IndexRequest>;

/// What the worker is about to do, and so what is at fault if it dies.
struct Progress {
    enum class Stage { Starting, Building, Preparing, Transferring, Launching, Checking };

    Stage stage = Stage::Starting;
    std::string text;
    Place place;
    double fraction = -1; ///< of the outermost loop, or of the work on a large array
    std::string topic;    ///< a shorter text that changes less often, for a log; may be empty
};

/// The report so far.
struct Partial {
    RunReport report;
};

/// From the kernels' printf.
struct Output {
    std::string text;
    std::size_t droppedBytes = 0; ///< in all, past the cap
};

inline constexpr std::size_t maxOutputBytes = 1 << 20;

/// The arrays in the middle of a loop.
struct Snapshot {
    std::vector<ArrayResult> arrays;
};

using Notice =
    std::variant<Progress, Partial, Output, Snapshot, Boxed<BenchUpdate>, Boxed<SimulationUpdate>>;

struct DeviceList {
    std::vector<PlatformInfo> platforms;
    std::vector<DriverProblem> problems;
};

struct ReadResult {
    std::vector<std::string> keys; ///< the file's members or columns
    std::optional<Input> input;
    std::string error; ///< why there is no input
    io::FormatOptions options;
};

/// An error that is no part of any report.
struct Failure {
    ErrorKind kind = ErrorKind::Crash;
    std::string message;
};

using Answer = std::variant<Failure, DeviceList, RunReport, ReadResult, Boxed<TimingReport>,
                            Boxed<BenchReport>, Boxed<SimulationReport>, Boxed<LaunchAnswer>,
                            Boxed<AskReport>, Boxed<SourceIndex>>;

using Reply = std::variant<Notice, Answer>;

} // namespace kernelpad
