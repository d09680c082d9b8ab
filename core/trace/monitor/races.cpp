#include <kernelpad/trace/monitor/races.h>

namespace kernelpad {
namespace {

constexpr auto writeKind = static_cast<std::uint64_t>(AccessKind::Write);

} // namespace

void RaceClock::beginGroup(std::size_t size)
{
    groupStart_ = lastBarrier_ = ++now_;
    fences_ = {now_, now_};
    groups_.push_back({now_});
    subGroups_.assign(size / hardware::warpSize + 1, {});
    items_.assign(size, {});
}

void RaceClock::advance(FenceTimes& times, Fences fences)
{
    ++now_;
    times = {fences.global ? now_ : times[0], fences.local ? now_ : times[1]};
}

void RaceClock::passBarrier(Fences fences)
{
    advance(fences_, fences);
    lastBarrier_ = now_;
    shareAcquired(items_);
}

void RaceClock::passSubGroupBarrier(std::uint32_t subGroup, Fences fences)
{
    if (!fences.local && !fences.global)
        return;
    advance(subGroups_[subGroup], fences);
    shareAcquired(itemsOf(subGroup));
}

std::span<RaceClock::Item> RaceClock::itemsOf(std::size_t subGroup)
{
    const std::span rest = std::span(items_).subspan(subGroup * hardware::warpSize);
    return rest.first(std::min(rest.size(), hardware::warpSize));
}

/// What one work-item has acquired, a barrier passes on to the others.
void RaceClock::shareAcquired(std::span<Item> items) const
{
    if (!hasRelease_)
        return;
    const std::uint32_t acquired = std::ranges::max(items, {}, &Item::acquired).acquired;
    for (Item& item : items)
        item.acquired = acquired;
}

void RaceClock::acquire(std::uint32_t item, std::uint32_t element)
{
    items_[item].acquired = std::max(items_[item].acquired, element);
}

std::uint32_t RaceClock::release(std::uint32_t item, Release reach)
{
    if (reach != Release::None) {
        hasRelease_ = true;
        // It also hands over what its sub-group did before their last barrier.
        const std::size_t subGroup = item / hardware::warpSize;
        if (const std::uint32_t fenced = std::ranges::max(subGroups_[subGroup]))
            for (Item& other : itemsOf(subGroup))
                other.released = std::max(other.released, fenced);
        items_[item].released = ++now_;
    }
    if (reach == Release::ToLaunch)
        groups_.back().released = now_;
    return std::max(items_[item].released, items_[item].acquired);
}

[[gnu::noinline]] std::size_t RaceClock::groupAt(std::uint32_t period) const
{
    return static_cast<std::size_t>(std::ranges::upper_bound(groups_, period, {}, &Group::start) -
                                    groups_.begin() - 1);
}

bool RaceClock::orders(std::uint32_t period, std::uint32_t earlier, std::uint32_t item,
                       bool local) const
{
    if (isFenced(period, local))
        return true;
    const bool acquired = period < items_[item].acquired;
    if (!isInThisGroup(period))
        return acquired && period < groups_[groupAt(period)].released;
    const std::size_t subGroup = item / hardware::warpSize;
    return earlier == item || (acquired && period < items_[earlier].released) ||
           (earlier / hardware::warpSize == subGroup &&
            period < subGroups_[subGroup][local ? 1 : 0]);
}

Harmless whyHarmless(const Conflict& conflict, AccessKind kind, bool compares)
{
    if (conflict.sameValue)
        return Harmless::SameValue;
    const bool reads = kind == AccessKind::Read ||
                       static_cast<AccessKind>(conflict.earlier.kind) == AccessKind::Read;
    return reads && compares ? Harmless::Guess : Harmless::No;
}

std::span<const Conflict> RaceDetector::add(Touch touch, std::size_t offset, std::size_t bytes,
                                            bool changes)
{
    conflicts_.clear();
    touch.period = clock_.now();
    forEachPart<wordBytes>(offset, bytes, [&](std::size_t at, std::size_t size) {
        touch.mask = ((1U << size) - 1) << at % wordBytes;
        addToWord(touch, at - at % wordBytes, changes);
    });
    return conflicts_;
}

bool RaceDetector::isRepeatedRead(std::uint32_t source, std::size_t offset) const
{
    const auto* page = cells_.find(offset);
    if (!page)
        return false;
    const auto bits = [](Touch touch) { return std::bit_cast<std::uint64_t>(touch); };
    const std::uint64_t read = bits({.period = clock_.now(), .source = source, .mask = 15});
    const Cell& cell = (*page)[offset % pageBytes / wordBytes];
    return (((bits(cell[0]) ^ read) | (bits(cell[1]) ^ read)) &
            ~bits({.item = Touch::mostItems - 1})) == 0;
}

/// Of the touches that are alike, it is enough to keep one from a group that has ended, or else
/// two that nothing orders: whatever races with any of them races with one of these.
[[gnu::noinline, gnu::flatten]] void RaceDetector::addToWord(Touch touch, std::size_t word,
                                                             bool changes)
{
    Touch* spare = nullptr;
    Touch* outdated = nullptr;
    int alike = 0;
    const auto visit = [&](Touch& place) {
        const Touch old = place;
        if (old.mask == 0 || (local_ && clock_.isFenced(old.period, true))) {
            spare = spare ? spare : &place;
            return;
        }
        const bool isAlike = old.source == touch.source && old.mask == touch.mask;
        const bool overlaps = (old.mask & touch.mask) != 0;
        const bool clashes = overlaps && (old.kind != touch.kind || old.kind == writeKind);
        if (!isAlike && !clashes)
            return;
        const bool ordered = clock_.orders(old.period, old.item, touch.item, local_);
        if (clashes && !ordered)
            report(old, touch, word, changes);
        if (changes && overlaps)
            place.overwritten = 1;
        if (isAlike && ordered)
            outdated = &place;
        else if (isAlike)
            alike += clock_.isInThisGroup(old.period) ? 1 : 2;
    };
    Cell* cell = &cells_.at(word)[word % pageBytes / wordBytes];
    for (; (*cell)[1].mask == 0 && (*cell)[1].period != 0; cell = &extra_[(*cell)[1].period - 1])
        visit((*cell)[0]);
    visit((*cell)[0]);
    visit((*cell)[1]);

    if (outdated || (spare && alike < 2)) {
        *(outdated ? outdated : spare) = touch;
    } else if (alike < 2) {
        extra_.push_back({(*cell)[1], touch});
        (*cell)[1] = {.period = extra_.size()};
    }
}

[[gnu::noinline]] void RaceDetector::report(Touch earlier, Touch touch, std::size_t word,
                                            bool changes)
{
    const unsigned shared = earlier.mask & touch.mask;
    const Conflict conflict{earlier, word + static_cast<std::size_t>(std::countr_zero(shared)),
                            static_cast<std::size_t>(std::popcount(shared)),
                            earlier.kind == touch.kind && !changes && earlier.overwritten == 0};
    const auto known = std::ranges::find_if(
        conflicts_, [&](const Conflict& one) { return one.earlier.source == earlier.source; });
    if (known == conflicts_.end()) {
        conflicts_.push_back(conflict);
    } else if (known->earlier.item == earlier.item &&
               known->offset + known->bytes == conflict.offset) {
        known->bytes += conflict.bytes;
        known->sameValue = known->sameValue && conflict.sameValue;
    } else if (known->sameValue) {
        *known = conflict;
    }
}

std::size_t RaceDetector::bytesAllocated() const
{
    return cells_.bytesAllocated() + extra_.size() * sizeof(Cell);
}

} // namespace kernelpad
