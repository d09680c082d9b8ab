#include <kernelpad/trace/monitor/races.h>

#include <bit>

namespace kernelpad {
namespace {

using Harmless = Conflict::Harmless;

bool race(const Touch& a, const Touch& b)
{
    if (a.item == b.item || (a.kind == b.kind && a.kind != AccessKind::Write))
        return false;
    return a.group != b.group || a.epoch == b.epoch;
}

Harmless whyHarmless(const Touch& a, const Touch& b, bool sameValue)
{
    if (a.kind == b.kind)
        return sameValue ? Harmless::SameValue : Harmless::No;
    const bool reads = a.kind == AccessKind::Read || b.kind == AccessKind::Read;
    return reads && (a.compares || b.compares) ? Harmless::Guess : Harmless::No;
}

} // namespace

std::vector<Conflict> RaceDetector::add(const Touch& touch, std::size_t offset,
                                        std::span<const std::byte> value)
{
    std::vector<Conflict> conflicts;
    for (std::size_t i = 0; i < value.size();) {
        const std::size_t word = (offset + i) / wordBytes;
        Entry entry{touch};
        for (std::size_t at = (offset + i) % wordBytes; at < wordBytes && i < value.size(); ++at) {
            entry.value |= std::to_integer<std::uint32_t>(value[i++]) << 8 * at;
            entry.mask |= 0xffU << 8 * at;
        }
        std::vector<Entry>& entries = words_[word];
        for (const Entry& earlier : entries) {
            const std::uint32_t shared = earlier.mask & entry.mask;
            if (shared == 0 || !race(earlier.touch, touch))
                continue;
            const Conflict conflict{
                earlier.touch,
                word * wordBytes + static_cast<std::size_t>(std::countr_zero(shared)) / 8,
                static_cast<std::size_t>(std::popcount(shared)) / 8,
                whyHarmless(earlier.touch, touch, ((earlier.value ^ entry.value) & shared) == 0)};
            const auto known = std::ranges::find(conflicts, earlier.touch.line,
                                                 [](const Conflict& c) { return c.earlier.line; });
            if (known == conflicts.end()) {
                conflicts.push_back(conflict);
            } else if (known->earlier.item == earlier.touch.item &&
                       known->offset + known->bytes == conflict.offset) {
                known->bytes += conflict.bytes;
                known->harmless = std::min(known->harmless, conflict.harmless);
            } else if (known->harmless != Harmless::No) {
                *known = conflict;
            }
        }
        remember(entries, entry);
    }
    return conflicts;
}

/// Of the touches that are alike, it is enough to keep one from a group that has ended, or else
/// two work-items' since the last barrier: whatever races with any of them races with one of these.
void RaceDetector::remember(std::vector<Entry>& entries, const Entry& entry)
{
    const Touch& touch = entry.touch;
    std::size_t kept = 0;
    for (Entry& old : entries) {
        if (old.touch.line != touch.line || old.touch.kind != touch.kind || old.mask != entry.mask)
            continue;
        if (old.touch.group != touch.group)
            return;
        if (old.touch.item == touch.item || old.touch.epoch != touch.epoch) {
            old = entry;
            return;
        }
        ++kept;
    }
    if (kept < 2)
        entries.push_back(entry);
}

} // namespace kernelpad
