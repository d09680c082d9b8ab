#pragma once

#include <kernelpad/trace/monitor/step_listener.h>

// All that the work-items of one work-group did, line by line.
//
// A *stop* is one work-item's visit of one line: what the debugger steps from and to. A run that is
// too long for one recording is taken in parts, each from another stop on.

namespace kernelpad {

/// Names one of a work-item's stops, whichever recording holds it.
struct StopId {
    std::uint32_t phase = 0;  ///< how many barriers its work-group has passed
    std::uint32_t number = 0; ///< within the phase

    auto operator<=>(const StopId&) const = default;
};

struct RecordedStop {
    StopId id;
    std::uint64_t passes = 0;     ///< as StepListener::step has them
    std::uint32_t place = 0;      ///< the first on its line
    std::uint32_t firstEvent = 0; ///< among its work-item's
};

/// A Movement, as a recording stores it.
struct RecordedEvent {
    enum class State : std::uint8_t {
        Defined,
        Undefined, ///< at least in part; the bytes of the value are followed by a flag for each
        Invalid,   ///< there is no value
    };

    std::int64_t offset = 0;
    std::uint32_t bytes = 0;
    std::uint32_t value = 0; ///< where it starts in Recording::values
    std::uint32_t order = 0; ///< in which the simulator came to the group's events
    std::uint16_t variable = 0;
    Movement::Kind kind = Movement::Kind::Read;
    State state = State::Defined;

    bool writes() const
    {
        return state != State::Invalid &&
               (kind == Movement::Kind::Write || kind == Movement::Kind::Atomic);
    }
    bool isAccess() const { return kind <= Movement::Kind::Atomic; }
};

/// Where one work-item's stops and events lie in a Recording.
struct RecordedItem {
    std::size_t firstStop = 0;
    std::size_t stops = 0;
    std::size_t firstEvent = 0;
    std::size_t events = 0;
    /// This many of its stops come before the recording's start. They have only the writes that
    /// gave the variables their values by then.
    std::uint32_t earlier = 0;
    /// Its stops just outside the recording, if it has any.
    std::optional<StopId> previous;
    std::optional<StopId> next;
};

struct Recording {
    std::string kernel;
    LaunchRange range;
    std::uint64_t group = 0;
    CodeMap code;
    std::vector<RecordedItem> items;
    Array stops;  ///< the bytes of RecordedStops
    Array events; ///< and of RecordedEvents
    Array values;
    /// Where it was asked to open.
    std::uint32_t item = 0;
    StopId stop;
    std::vector<std::string> limits; ///< sentences on what is missing
};

} // namespace kernelpad
