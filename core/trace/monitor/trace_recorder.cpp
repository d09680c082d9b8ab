#include <kernelpad/model/units.h>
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
        accesses_.resize(groupStart_);
    }
    // An asynchronous copy is carried out after its phase.
    std::ranges::stable_sort(
        std::span(accesses_).subspan(groupStart_), {},
        [](const Access& access) { return std::pair(access.phase, access.item); });
    groupStart_ = full_ && groupStart_ == 0 ? 0 : accesses_.size();
}

void TraceRecorder::moveTo(Trace& trace)
{
    if (full_)
        trace.limits.push_back(fmt::format(
            "The trace reached its cap of {}, so it holds {}.", formatBytes(maxBytes_),
            groupStart_ == 0 ? fmt::format("only the first {} accesses of one work-group",
                                           formatCount(accesses_.size()))
                             : formatCount(groups_.size(), "work-group")));
    ArrayBuilder records(DType::UInt8, {accesses_.size() * sizeof(Access)});
    std::ranges::copy(std::as_bytes(std::span(accesses_)), records.bytes().begin());
    trace.records = std::move(records).finish();
    trace.values = Array::of(values_);
    trace.groups = std::move(groups_);
}

} // namespace kernelpad
