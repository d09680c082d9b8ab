// How the LaunchMonitor judges what work-items do: their accesses, arithmetic and barriers.

#include <kernelpad/trace/monitor/launch_monitor.h>

#include <algorithm>

namespace kernelpad {
namespace {

Taint worst(std::span<const Taint> taints)
{
    Taint most = taint::clean;
    for (const Taint one : taints)
        most = std::max(most, one);
    return most;
}

Access::State stateOf(const MemoryAccess& access, std::span<const Taint> taints)
{
    if (!access.isValid())
        return Access::State::Outside;
    // A struct's padding is never written.
    if (worst(taints) > taint::unwritten || std::ranges::min(taints) == taint::unwritten)
        return Access::State::Uninitialised;
    const auto isKnown = [](Taint one) { return one == taint::clean || one == taint::unwritten; };
    return std::ranges::all_of(taints, isKnown) ? Access::State::Known : Access::State::Skipped;
}

} // namespace

// `readWord` and `access` take most of a check's time. Their usual path is inlined, and the rare
// ones are marked noinline.

[[gnu::flatten]] bool LaunchMonitor::readWord(Moment at, std::uint32_t array, std::size_t offset)
{
    const Tracked& tracked = tracked_[array];
    Storage& storage = *tracked.storage;
    if (recorder_ || setup_.steps || tracked.start != 0 ||
        (storage.written && !races_.isRepeatedRead(at.site, array, offset, storage.races)) ||
        !storage.shadow->isCleanWord(offset))
        return false;
    if (storage.isCounted)
        storage.reads.add(offset, 4);
    ++items_[at.item].accesses;
    counter_.add(at, {array, AccessKind::Read, tracked.space}, static_cast<std::int64_t>(offset),
                 4);
    return true;
}

[[gnu::flatten]] void LaunchMonitor::access(Moment at, const MemoryAccess& access,
                                            std::span<Taint> taints)
{
    const bool judged = items_[at.item].pathTaint == taint::clean && !access.unsure;
    if (judged && (!access.isValid() || access.misaligned))
        faults_.addBadAccess(numbers_[at.item], at.line, access);
    const bool isShared = access.array != MemoryAccess::nowhere &&
                          tracked_[access.array].space != AddressSpace::Private;
    if (!isShared || !access.isValid()) {
        std::ranges::fill(taints, taint::spoilt);
        if (isShared)
            record(at, access, taints);
        return;
    }

    const Tracked& tracked = tracked_[access.array];
    Storage& storage = *tracked.storage;
    const std::size_t offset = tracked.start + static_cast<std::size_t>(access.offset);
    if (judged && storage.written) {
        // In an asynchronous copy any work-item may move any element. Giving the access to the
        // next work-item makes it race with this one's own writes too.
        const auto item =
            access.byGroup ? static_cast<std::uint32_t>((at.item + 1) % items_.size()) : at.item;
        races_.add({item, at.site, at.line}, access, offset, storage.races);
        if (recorder_)
            recorder_->addTouch(tracked.start == arrays_[storage.array].start ? storage.array
                                                                              : access.array,
                                item, access.compares);
    }
    if (storage.isCounted && access.kind != AccessKind::Write)
        storage.reads.add(offset, access.bytes);
    if (access.kind == AccessKind::Read || access.onlyReads) {
        storage.shadow->read(offset, taints);
        record(at, access, taints);
        return;
    }
    if (storage.isCounted)
        storage.writes.add(offset, access.bytes);
    store(at, access, taints);
}

[[gnu::noinline]] void LaunchMonitor::store(Moment at, const MemoryAccess& access,
                                            std::span<Taint> taints)
{
    const Tracked& tracked = tracked_[access.array];
    Shadow& shadow = *tracked.storage->shadow;
    const std::size_t offset = tracked.start + static_cast<std::size_t>(access.offset);
    // An atomic function returns the old value, and most make the new one from it.
    Taint old = taint::clean;
    if (access.kind == AccessKind::Atomic) {
        const Taint operand = worst(taints);
        shadow.read(offset, taints);
        old = worst(taints);
        if (old == taint::unwritten)
            old = readUnwritten(at, access);
        std::ranges::fill(taints, access.replaces ? operand : std::max(operand, old));
    }
    const Taint pathTaint = items_[at.item].pathTaint;
    if (pathTaint != taint::clean)
        std::ranges::fill(taints, pathTaint);
    record(at, access, taints);

    if (const Taint value = worst(taints);
        value >= taint::firstOrigin && tracked.space != AddressSpace::Local) {
        faults_.addUse(origins_.find(at.item, value), at.line, [&] {
            return "ends up in " + faults_.nameOf(access.array, access.offset, access.bytes);
        });
        std::ranges::fill(taints, taint::spoilt);
    }
    shadow.write(offset, taints,
                 access.kind == AccessKind::Write && pathTaint == taint::clean && !access.unsure);
    if (access.replaces)
        std::ranges::fill(taints, old);
}

void LaunchMonitor::record(Moment at, const MemoryAccess& access, std::span<const Taint> taints)
{
    ++items_[at.item].accesses;
    const std::uint32_t request =
        counter_.add(at, {access.array, access.kind, tracked_[access.array].space}, access.offset,
                     access.isValid() ? access.bytes : 0);
    if (recorder_)
        trace(at, access, taints, request);
}

[[gnu::noinline]] void LaunchMonitor::trace(Moment at, const MemoryAccess& access,
                                            std::span<const Taint> taints, std::uint32_t request)
{
    const auto [element, within] = elementAt(arrays_[access.array], access.offset);
    recorder_->add({.item = numbers_[at.item],
                    .element = element,
                    .within = within,
                    .bytes = access.bytes,
                    .phase = phase_,
                    .line = recorder_->indexOf(at.line),
                    .request = request,
                    .array = tracked_[access.array].tracedAs,
                    .kind = access.kind,
                    .state = stateOf(access, taints)},
                   {access.value, access.isValid() ? access.bytes : 0});
}

Taint LaunchMonitor::readUnwritten(Moment at, const MemoryAccess& access)
{
    // A work-item that used a tainted index or branch might have written it in a real run.
    const AddressSpace space = tracked_[access.array].space;
    const Taint pathTaint = space == AddressSpace::Private ? items_[at.item].pathTaint
                            : space == AddressSpace::Local ? groupTaint_
                                                           : launchTaint_;
    return pathTaint != taint::clean
               ? pathTaint
               : origins_.add(at.item, {numbers_[at.item], at.line, access.array,
                                        static_cast<std::size_t>(access.offset), access.bytes});
}

Taint LaunchMonitor::divideByZero(Moment at)
{
    const Taint pathTaint = items_[at.item].pathTaint;
    return pathTaint != taint::clean ? pathTaint
                                     : origins_.add(at.item, {numbers_[at.item], at.line});
}

void LaunchMonitor::use(Moment at, Taint value, Use use)
{
    constexpr std::array fates{"decides a branch", "is used as an index", "is used as an event"};
    if (value >= taint::firstOrigin && items_[at.item].pathTaint == taint::clean)
        faults_.addUse(origins_.find(at.item, value), at.line,
                       [&] { return fates.at(static_cast<std::size_t>(use)); });
    noteTaintedUse(at.item, value == taint::unknown ? taint::unknown : taint::spoilt,
                   use != Use::Address);
}

void LaunchMonitor::compute(Moment at, const ArithmeticEvent& event)
{
    if (items_[at.item].pathTaint != taint::clean)
        return;
    faults_.addArithmetic(numbers_[at.item], at.line, event);
    if (event.kind != ArithmeticEvent::Kind::NotANumber)
        noteTaintedUse(at.item, taint::spoilt, true);
}

/// `decidesPath` says that all which the work-item does from now on may depend on the value.
void LaunchMonitor::noteTaintedUse(std::uint32_t item, Taint used, bool decidesPath)
{
    items_[item].unjudged |= used == taint::unknown;
    if (decidesPath)
        items_[item].pathTaint = std::max(items_[item].pathTaint, used);
    groupTaint_ = std::max(groupTaint_, used);
    launchTaint_ = std::max(launchTaint_, used);
}

void LaunchMonitor::passBarrier(int line, Fences fences)
{
    counter_.flush();
    races_.passBarrier(line, fences);
    if (recorder_)
        recorder_->addBarrier(line, fences);
    ++outcome_.counts.barriers;
    ++phase_;
    // After a tainted index or branch, any part of the group's local memory may have been written.
    for (const Tracked& tracked : tracked_)
        if (groupTaint_ != taint::clean && tracked.space == AddressSpace::Local)
            tracked.storage->own = Shadow(groupTaint_);
}

void LaunchMonitor::passSubGroupBarrier(std::uint32_t subGroup, Fences fences)
{
    counter_.flush();
    ++outcome_.counts.subGroupCalls;
    races_.passSubGroupBarrier(subGroup, fences);
    if (recorder_)
        recorder_->addSubGroupBarrier(subGroup, fences);
}

void LaunchMonitor::diverge(std::span<const std::optional<Arrival>> waiting, std::uint32_t first,
                            bool inSubGroup)
{
    if (std::ranges::all_of(std::span(items_).subspan(first, waiting.size()),
                            [](const Item& item) { return item.pathTaint == taint::clean; }))
        faults_.addDivergence(outcome_.groups.back(), waiting, first, inSubGroup);
    // What the work-items do from here on is undefined, and any fault in it follows from this one.
    for (std::uint32_t item = first; item < first + waiting.size(); ++item)
        noteTaintedUse(item, taint::spoilt, true);
}

void LaunchMonitor::misuseCopy(Moment at)
{
    if (groupTaint_ == taint::clean)
        faults_.addMisusedCopy(outcome_.groups.back(), at.line);
}

} // namespace kernelpad
