#include <kernelpad/model/basics/units.h>
#include <kernelpad/trace/monitor/trace_recorder.h>

#include <fmt/core.h>

namespace kernelpad {

TraceRecorder::TraceRecorder(std::size_t maxBytes)
    : maxBytes_(std::min<std::size_t>(maxBytes, UINT32_MAX))
{
}

std::uint32_t TraceRecorder::indexOf(int line)
{
    return lines_.try_emplace(line, static_cast<std::uint32_t>(lines_.size())).first->second;
}

std::vector<int> TraceRecorder::lines() const
{
    std::vector<int> lines(lines_.size());
    for (const auto& [line, index] : lines_)
        lines[index] = line;
    return lines;
}

void TraceRecorder::add(Access access, std::span<const std::byte> value)
{
    full_ = full_ ||
            (accesses_.size() + 1) * sizeof(Access) + values_.size() + value.size() > maxBytes_;
    if (full_)
        return;
    access.value = static_cast<std::uint32_t>(values_.size());
    accesses_.push_back(access);
    for (const std::byte byte : value)
        values_.push_back(std::to_integer<std::uint8_t>(byte));
}

void TraceRecorder::endGroup()
{
    if (full_ && groups_.size() > 1) {
        groups_.pop_back();
        accesses_.resize(groupEnds_.back());
    } else {
        groupEnds_.push_back(accesses_.size());
        hasWholeGroup_ = !full_;
    }
}

void TraceRecorder::markRaces(std::vector<Touch> touches, const std::vector<TracedArray>& arrays)
{
    std::erase_if(touches, [this](const Touch& touch) { return touch.record >= nextRecord(); });
    // A detector finds each access that races with an earlier one, but names only a few of those
    // earlier ones. Going through the accesses backwards finds the rest.
    for (int direction = 0; direction < 2; ++direction, std::ranges::reverse(touches)) {
        RaceDetector detector;
        for (const Touch& touch : touches) {
            Access& access = accesses_[touch.record];
            const auto offset = static_cast<std::size_t>(access.offsetIn(arrays[touch.array]));
            const auto value =
                std::as_bytes(std::span(values_).subspan(access.value, access.bytes));
            for (const Conflict& conflict : detector.add(touch, offset, value))
                if (conflict.harmless == Conflict::Harmless::No)
                    access.races = accesses_[conflict.earlier.record].races = true;
        }
    }
}

void TraceRecorder::moveTo(Trace& trace)
{
    if (full_)
        trace.limits.push_back(fmt::format(
            "The trace reached its cap of {}, so it holds {}.", formatBytes(maxBytes_),
            !hasWholeGroup_ ? fmt::format("only the first {} accesses of one work-group",
                                          formatCount(accesses_.size()))
                            : formatCount(groups_.size(), "work-group")));
    // An asynchronous copy is carried out after its phase.
    for (std::size_t i = 1; i < groupEnds_.size(); ++i)
        std::ranges::stable_sort(
            std::span(accesses_).first(groupEnds_[i]).subspan(groupEnds_[i - 1]), {},
            [](const Access& access) { return std::pair(access.phase, access.item); });
    ArrayBuilder records(DType::UInt8, {accesses_.size() * sizeof(Access)});
    std::ranges::copy(std::as_bytes(std::span(accesses_)), records.bytes().begin());
    trace.records = std::move(records).finish();
    trace.values = Array::of(values_);
    trace.groups = std::move(groups_);
}

} // namespace kernelpad
