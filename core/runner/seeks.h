#pragma once

#include <kernelpad/trace/replay/replay.h>

#include <functional>

// The debugger's ways of moving along one work-item's stops.

namespace kernelpad {

struct Breakpoint {
    SourceLine place;
    /// An expression in the work-item's variables, such as `k == 3 && v.x > 0`; empty for always.
    std::string condition;
};

/// A direction to move in, and a test for the stop to move to.
struct Seek {
    bool forward = true;
    /// May throw an Input error, for a condition that can't be evaluated.
    std::function<bool(const Replay&, Cursor)> isThere = [](const Replay&, Cursor) { return true; };
};

/// To a stop in a function that is at most `depth` calls deep.
Seek seekDepth(bool forward, std::uint32_t depth);
Seek seekBarrier();
/// To a line that makes, reads or stores a NaN.
Seek seekNan();
Seek seekBreakpoint(bool forward, const std::vector<Breakpoint>& breakpoints);

/// The first such stop after `from`, or before it; with `includesFrom`, it may be `from` itself.
/// None if the recording ends first.
std::optional<Cursor> findStop(const Replay& replay, Cursor from, const Seek& seek,
                               bool includesFrom = false);

} // namespace kernelpad
