// The stops of a recording, and how those of its work-items line up.

#include <kernelpad/trace/replay/replay.h>

#include <algorithm>

namespace kernelpad {
namespace {

template <typename T>
std::span<const T> recordsIn(const Array& bytes, std::size_t first, std::size_t count)
{
    return {reinterpret_cast<const T*>(bytes.bytes().data()) + first, count};
}

auto inPhase(std::span<const RecordedStop> stops, std::uint32_t phase)
{
    return std::ranges::equal_range(stops, phase, {},
                                    [](const RecordedStop& stop) { return stop.id.phase; });
}

std::pair<std::uint32_t, std::uint64_t> momentOf(const RecordedStop& stop)
{
    return {stop.place, stop.passes};
}

} // namespace

std::span<const RecordedStop> Replay::stopsOf(std::uint32_t item) const
{
    const RecordedItem& own = recording_.items.at(item);
    return recordsIn<RecordedStop>(recording_.stops, own.firstStop, own.stops);
}

std::span<const RecordedEvent> Replay::eventsOf(std::uint32_t item) const
{
    const RecordedItem& own = recording_.items.at(item);
    return recordsIn<RecordedEvent>(recording_.events, own.firstEvent, own.events);
}

const RecordedEvent* Replay::endOf(Cursor at) const
{
    const std::span stops = stopsOf(at.item);
    const std::span events = eventsOf(at.item);
    return events.data() +
           (at.stop + 1 < stops.size() ? stops[at.stop + 1].firstEvent : events.size());
}

std::span<const RecordedEvent> Replay::eventsAt(Cursor at) const
{
    return {eventsOf(at.item).data() + stopAt(at).firstEvent, endOf(at)};
}

std::vector<const CodeStep*> Replay::stepsAt(Cursor at) const
{
    std::vector steps{&stepAt(at)};
    for (const RecordedEvent& event : eventsAt(at))
        if (event.kind == Movement::Kind::Step)
            steps.push_back(
                &code().steps[code().places[static_cast<std::size_t>(event.offset)].step]);
    return steps;
}

std::optional<Cursor> Replay::find(std::uint32_t item, StopId id) const
{
    const std::span stops = stopsOf(item);
    const auto found = std::ranges::lower_bound(stops.subspan(recording_.items[item].earlier), id,
                                                {}, &RecordedStop::id);
    if (found == stops.end() || found->id != id)
        return std::nullopt;
    return Cursor{item, static_cast<std::uint32_t>(found - stops.begin())};
}

std::uint64_t Replay::numberOf(std::uint32_t item) const
{
    return recording_.range.itemOf(recording_.group, item);
}

Cursor Replay::cursorOf(const Write& write) const
{
    const std::span stops = stopsOf(write.item);
    const auto index = static_cast<std::uint32_t>(write.event - eventsOf(write.item).data());
    return {write.item, static_cast<std::uint32_t>(
                            std::ranges::upper_bound(stops, index, {}, &RecordedStop::firstEvent) -
                            stops.begin() - 1)};
}

std::vector<Peer> Replay::peersAt(Cursor at) const
{
    std::vector<std::pair<std::uint32_t, std::uint64_t>> path;
    std::vector<Peer> peers;
    for (std::uint32_t item = 0; item < recording_.items.size(); ++item)
        peers.push_back(peerAt(at, item, path));
    return peers;
}

/// Two work-items are at the same moment if they are at one place in the same passes of its loops.
/// `path` keeps the moments of `at`'s phase so far, sorted, once they have been needed.
Peer Replay::peerAt(Cursor at, std::uint32_t item,
                    std::vector<std::pair<std::uint32_t, std::uint64_t>>& path) const
{
    const RecordedStop& own = stopAt(at);
    const std::span stops = stopsOf(item);
    const auto phase = inPhase(stops, own.id.phase);
    const auto cursorAt = [&](auto stop) {
        return Cursor{item, static_cast<std::uint32_t>(stop - stops.begin())};
    };
    std::optional<Cursor> same = find(item, own.id);
    if (!same || momentOf(stopAt(*same)) != momentOf(own)) {
        const auto found = std::ranges::find(phase, momentOf(own), momentOf);
        same = found != phase.end() ? find(item, found->id) : std::nullopt;
    }
    if (same) {
        // On a line such as `if (a) b;`, it must also have come as far.
        const std::vector steps = stepsAt(*same);
        return {std::ranges::count(steps, stepsAt(at).back()) > 0 ? Peer::State::Active
                                                                  : Peer::State::Idle,
                same};
    }

    if (path.empty()) {
        for (const RecordedStop& stop : inPhase(stopsOf(at.item).first(at.stop + 1), own.id.phase))
            path.push_back(momentOf(stop));
        std::ranges::sort(path);
    }
    auto end = phase.end();
    while (end != phase.begin() && !std::ranges::binary_search(path, momentOf(end[-1])))
        --end;
    const RecordedItem& other = recording_.items[item];
    const bool isCutOff =
        (other.next && other.next->phase <= own.id.phase &&
         (other.next->phase < own.id.phase || end == phase.end())) ||
        (other.previous && other.previous->phase == own.id.phase &&
         end - stops.begin() <= other.earlier && phase.end() - stops.begin() > other.earlier);
    return {isCutOff ? Peer::State::Unknown : Peer::State::Idle,
            end == stops.begin() ? std::nullopt : std::optional(cursorAt(end - 1))};
}

} // namespace kernelpad
