#pragma once

#include <kernelpad/protocol/messages.h>
#include <kernelpad/trace/replay/recording.h>

// A *probe* looks closely at one launch on the simulator, to debug or to profile it. The launches
// before it run on the user's device, so their size doesn't matter.

namespace kernelpad {

struct LaunchId {
    StepPath step;
    std::size_t pass = 0; ///< which of the step's launches, from 0

    bool operator==(const LaunchId&) const = default;
};

/// An element of one of the notebook's arrays.
struct ElementId {
    std::string array;
    Shape index;              ///< one number for each axis, or a flat one
    bool countsBytes = false; ///< the flat index is of a byte
};

/// All that a launch starts from.
struct LaunchState {
    LaunchId launch;
    std::map<std::string, std::size_t> counters; ///< of the loops around it
    std::map<std::string, ArrayValues> arrays;   ///< those that aren't as before the first step
};

/// Runs a notebook on its device, up to a launch or to its end.
struct LaunchQuery {
    RunRequest run;
    std::optional<LaunchId> stopAt;
    std::optional<ElementId> element; ///< whose writers are wanted
};

/// A launch, or a built-in operation, that may have written an element.
struct ElementWriter {
    LaunchId launch;
    std::string array;   ///< the name that the element's memory had then, before any swap
    bool isSure = false; ///< it changed the value
};

struct LaunchAnswer {
    std::vector<Problem> errors;
    std::optional<LaunchState> state;   ///< if it came to `stopAt`
    std::vector<LaunchId> lastLaunches; ///< of each kernel step, the latest first
    std::vector<ElementWriter> writers; ///< the latest first
};

/// What to record, and where to open the recording.
struct RecordingRequest {
    Shape item;                       ///< by its global id
    std::optional<ElementId> element; ///< in place of `item`: its last writer, at that write
    /// Where to open the recording of `item`: at most one of `stop`, `line` and `toEnd`. The
    /// default is its start.
    std::optional<StopId> stop;
    std::optional<SourceLine> line;
    bool toEnd = false;
    bool looksBack = false; ///< the stops before `stop` are wanted, and not those after it
    bool withTrace = false; ///< of the same work-group
    /// The instructions after which the search for the element's writer gives up.
    std::uint64_t searchBudget = UINT64_MAX;
    std::size_t maxBytes = 128 << 20;
};

struct ProbeRequest {
    LaunchState state;
    std::optional<RecordingRequest> recording; ///< without one, it makes a profile
};

} // namespace kernelpad
