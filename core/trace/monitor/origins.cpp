#include <kernelpad/trace/monitor/origins.h>

#include <algorithm>

namespace kernelpad {

Taint OriginTable::add(std::uint32_t item, const Origin& origin)
{
    auto found = std::ranges::find_if(entries_, [&](const Entry& known) {
        return known.first.line == origin.line && known.first.array == origin.array;
    });
    if (found == entries_.end() && entries_.size() + taint::firstOrigin <= UINT8_MAX)
        found = entries_.insert(found, {origin});
    if (found == entries_.end())
        return taint::spoilt;
    found->latest[item] = origin;
    return static_cast<Taint>(taint::firstOrigin + (found - entries_.begin()));
}

const Origin& OriginTable::find(std::uint32_t item, Taint value) const
{
    const Entry& entry = entries_.at(value - taint::firstOrigin);
    const auto own = entry.latest.find(item);
    return own != entry.latest.end() ? own->second : entry.first;
}

} // namespace kernelpad
