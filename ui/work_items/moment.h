#pragma once

#include <kernelpad/trace/replay/replay.h>

#include <QStringList>

namespace kernelpad::ui {

/// What one stop of the debugger touches, in the drawing's terms.
struct DrawnMoment {
    std::uint64_t item = 0;
    std::uint32_t phase = 0;
    std::vector<Access> accesses; ///< the `value` of each is an index into `values`
    QStringList values;
};

/// `trace` is of the same launch. It needn't have that moment itself.
DrawnMoment drawnMomentOf(const Replay& replay, Cursor at, const kernelpad::Trace& trace);

/// The group's last write to an element of one of the trace's arrays, if the recording has one.
std::optional<Cursor> writerOf(const Replay& replay, const TracedArray& array,
                               std::int64_t element);

} // namespace kernelpad::ui
