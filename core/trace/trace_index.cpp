#include <kernelpad/trace/trace_index.h>

#include <numeric>

namespace kernelpad {

TraceIndex::TraceIndex(Trace trace)
    : trace_(std::move(trace)), byElement_(trace_.accesses().size()), widest_(trace_.arrays.size())
{
    const std::span<const Access> all = trace_.accesses();
    std::iota(byElement_.begin(), byElement_.end(), 0);
    std::ranges::stable_sort(
        byElement_, {}, [&](std::uint32_t i) { return std::pair(all[i].array, all[i].element); });
    for (const Access& access : all)
        widest_[access.array] = std::max(widest_[access.array], trace_.extent(access));
}

std::span<const Access> TraceIndex::ofGroup(std::uint64_t group) const
{
    return std::ranges::equal_range(trace_.accesses(), group, {}, [this](const Access& access) {
        return trace_.range.groupOf(access.item);
    });
}

std::span<const Access> TraceIndex::ofPhase(std::uint64_t group, std::uint32_t phase) const
{
    return std::ranges::equal_range(ofGroup(group), phase, {}, &Access::phase);
}

std::vector<Access> TraceIndex::ofItem(std::uint64_t item) const
{
    std::vector<Access> found;
    for (auto rest = ofGroup(trace_.range.groupOf(item)); !rest.empty();) {
        const auto phase = std::ranges::equal_range(rest, rest.front().phase, {}, &Access::phase);
        const auto own = std::ranges::equal_range(phase, item, {}, &Access::item);
        found.insert(found.end(), own.begin(), own.end());
        rest = rest.subspan(phase.size());
    }
    return found;
}

std::vector<Access> TraceIndex::ofElement(std::size_t array, std::int64_t element,
                                          std::optional<std::uint64_t> group) const
{
    const std::span<const Access> all = trace_.accesses();
    const auto key = [&](std::uint32_t i) {
        return std::pair<std::size_t, std::int64_t>(all[i].array, all[i].element);
    };
    const std::pair first(array, element - static_cast<std::int64_t>(widest_.at(array)) + 1);
    std::vector<std::uint32_t> hits;
    for (auto i = std::ranges::lower_bound(byElement_, first, {}, key);
         i != byElement_.end() && key(*i) <= std::pair(array, element); ++i)
        if (all[*i].element + static_cast<std::int64_t>(trace_.extent(all[*i])) > element &&
            (!group || trace_.range.groupOf(all[*i].item) == *group))
            hits.push_back(*i);
    std::ranges::sort(hits);
    std::vector<Access> found;
    for (const std::uint32_t i : hits)
        found.push_back(all[i]);
    return found;
}

} // namespace kernelpad
