#include <kernelpad/model/basics/units.h>
#include <kernelpad/trace/monitor/trace_recorder.h>

#include <fmt/core.h>

#include <unordered_map>
#include <utility>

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

void TraceRecorder::addEvent(Event event)
{
    event.record = static_cast<std::uint32_t>(accesses_.size());
    full_ = full_ || events_.size() * sizeof(Event) > maxBytes_;
    if (!full_)
        events_.push_back(event);
}

void TraceRecorder::beginGroup(std::uint64_t group)
{
    groups_.push_back({group});
    addEvent({Event::Kind::Group});
}

[[gnu::noinline]] void TraceRecorder::addTouch(std::uint32_t memory, std::uint32_t item,
                                               bool compares)
{
    addEvent({.compares = compares, .memory = memory, .who = item});
}

void TraceRecorder::addBarrier(int line, Fences fences)
{
    addEvent({Event::Kind::Barrier, fences});
    if (!full_)
        groups_.back().barriers.push_back(indexOf(line));
}

void TraceRecorder::addSubGroupBarrier(std::uint32_t subGroup, Fences fences)
{
    if (fences.local || fences.global)
        addEvent({.kind = Event::Kind::SubGroupBarrier, .fences = fences, .who = subGroup});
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

void TraceRecorder::markRaces(std::uint32_t memory, const std::vector<TracedArray>& arrays)
{
    // A detector finds each access that races with an earlier one. Going through the accesses
    // backwards finds those that race with a later one.
    for (int direction = 0; direction < 2; ++direction, std::ranges::reverse(events_))
        replay(memory, arrays);
}

void TraceRecorder::replay(std::uint32_t memory, const std::vector<TracedArray>& arrays)
{
    std::uint32_t groupSize = 1;
    for (const Event& event : events_)
        groupSize =
            std::max(groupSize, (event.who + 1) * (event.kind == Event::Kind::Touch
                                                       ? 1
                                                       : std::uint32_t{hardware::warpSize}));
    RaceClock clock;
    clock.beginGroup(groupSize);
    std::optional<RaceDetector> detector;
    std::unordered_map<std::size_t, std::uint8_t> contents;
    for (const Event& event : events_) {
        if (event.kind == Event::Kind::Group)
            clock.beginGroup(groupSize);
        else if (event.kind == Event::Kind::Barrier)
            clock.passBarrier(event.fences);
        else if (event.kind == Event::Kind::SubGroupBarrier)
            clock.passSubGroupBarrier(event.who, event.fences);
        if (event.kind != Event::Kind::Touch || event.memory != memory ||
            event.record >= accesses_.size())
            continue;

        Access& access = accesses_[event.record];
        const auto offset = static_cast<std::size_t>(access.offsetIn(arrays[access.array]));
        bool changes = false;
        for (std::size_t i = 0; i < access.bytes && access.kind != AccessKind::Read; ++i)
            changes |= std::exchange(contents[offset + i], values_[access.value + i]) !=
                       values_[access.value + i];
        if (!detector)
            detector.emplace(clock, arrays[access.array].isLocal());
        const std::uint32_t source =
            2 * static_cast<std::uint32_t>(access.kind) + (event.compares ? 1 : 0);
        const Touch touch = Touch::of(event.who, source, access.kind);
        for (const Conflict& conflict : detector->add(touch, offset, access.bytes, changes))
            access.races |=
                whyHarmless(conflict, access.kind,
                            event.compares || conflict.earlier.source % 2 != 0) == Harmless::No;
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
    // Work-items that wait for each other take turns, and a copy comes at the end of its phase.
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
