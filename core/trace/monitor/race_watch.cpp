#include <kernelpad/trace/monitor/race_watch.h>

namespace kernelpad {

void RaceWatch::beginGroup(std::uint64_t group, std::span<const std::uint64_t> items)
{
    groups_.push_back(group);
    items_ = items;
    barrierLine_ = 0;
    atomicReads_.assign(items.size(), {});
    clock_.beginGroup(items.size());
}

void RaceWatch::passBarrier(int line, Fences fences)
{
    barrierLine_ = line;
    atomicReads_.assign(atomicReads_.size(), {});
    clock_.passBarrier(fences);
}

void RaceWatch::passSubGroupBarrier(std::uint32_t subGroup, Fences fences)
{
    clock_.passSubGroupBarrier(subGroup, fences);
}

[[gnu::noinline]] std::uint32_t RaceWatch::numberOf(std::uint32_t site, const Source& source)
{
    auto found = std::ranges::find(sources_, source);
    // If a program has too many sources, the nearest line of the same kind stands in for this one.
    if (found == sources_.end() && sources_.size() == Touch::mostSources)
        found = std::ranges::min_element(sources_, {}, [&](const Source& other) {
            return std::tuple(other.kind != source.kind, other.array != source.array,
                              std::abs(other.line - source.line));
        });
    if (found == sources_.end())
        found = sources_.insert(found, source);
    lastSources_.resize(std::max<std::size_t>(lastSources_.size(), site + 1));
    lastSources_[site] = {source, static_cast<std::uint32_t>(found - sources_.begin())};
    return lastSources_[site].second;
}

void RaceWatch::add(Moment at, const MemoryAccess& access, std::size_t offset, Memory& memory)
{
    const auto* last = at.site < lastSources_.size() ? &lastSources_[at.site] : nullptr;
    const std::uint32_t source =
        last && last->first.array == access.array && last->first.kind == access.kind &&
                last->first.readLine == access.readLine
            ? last->second
            : numberOf(at.site,
                       {at.line, access.array, access.kind, access.compares, access.readLine});
    // An atomic function acquires only if its result is used.
    if (access.isResultUsed) {
        atomicReads_[at.item] = {&memory, offset, clock_.acquiredBy(at.item)};
        if (const auto* page = memory.releases.find(offset))
            clock_.acquire(at.item, (*page)[offset % pageBytes / 4]);
    }
    for (const Conflict& conflict : memory.accesses.add(Touch::of(at.item, source, access.kind),
                                                        offset, access.bytes, access.changes))
        memory.hasRace |= report(at, source, conflict);
    if (access.kind != AccessKind::Atomic)
        return;
    findLostUpdates(at, access, offset, source, memory);
    if (const std::uint32_t passed = clock_.release(at.item, access.release);
        passed != 0 && !access.onlyReads) {
        std::uint32_t& element = memory.releases.at(offset)[offset % pageBytes / 4];
        element = std::max(element, passed);
    }
}

[[gnu::noinline]] bool RaceWatch::report(Moment at, std::uint32_t source, const Conflict& conflict)
{
    Race race = describe(at, source, conflict);
    race.harmless =
        whyHarmless(conflict, race.later.kind,
                    sources_[source].compares || sources_[conflict.earlier.source].compares);
    faults_.addRace(race);
    return race.harmless == Harmless::No;
}

[[gnu::noinline]] void RaceWatch::findLostUpdates(Moment at, const MemoryAccess& access,
                                                  std::size_t offset, std::uint32_t source,
                                                  Memory& memory)
{
    const bool isSplit = access.readLine != 0;
    if (isSplit && !memory.updates)
        memory.updates = std::make_unique<RaceDetector>(clock_, memory.local);
    if (!memory.updates || access.onlyReads)
        return;
    // The update's own read protects nothing, so what that read acquired is set aside here.
    const std::uint32_t acquired = clock_.acquiredBy(at.item);
    if (const AtomicRead& read = atomicReads_[at.item];
        isSplit && read.memory == &memory && read.offset == offset)
        clock_.acquiredBy(at.item) = read.acquiredBefore;
    for (const Conflict& conflict : memory.updates->add(
             Touch::of(at.item, source, isSplit ? AccessKind::Write : AccessKind::Atomic), offset,
             access.bytes, true))
        faults_.addLostUpdate(describe(at, source, conflict));
    clock_.acquiredBy(at.item) = acquired;
}

Race RaceWatch::describe(Moment at, std::uint32_t source, const Conflict& conflict) const
{
    const auto side = [](const Source& one) {
        return Race::Side{one.line, one.array, one.kind, one.readLine};
    };
    const Touch earlier = conflict.earlier;
    return {.earlier = side(sources_[earlier.source]),
            .later = side(sources_[source]),
            .laterItem = items_[at.item],
            .earlierItem =
                [this, earlier] {
                    return range_.itemOf(groups_[clock_.groupAt(earlier.period)], earlier.item);
                },
            .offset = conflict.offset,
            .bytes = conflict.bytes,
            .between = !clock_.isInThisGroup(earlier.period)   ? Race::Between::Groups
                       : clock_.isSinceBarrier(earlier.period) ? Race::Between::Nothing
                                                               : Race::Between::WrongFence,
            .barrierLine = barrierLine_};
}

} // namespace kernelpad
