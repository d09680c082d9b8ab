#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/trace/access_counts.h>

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace kernelpad {
namespace {

double ratio(std::uint64_t a, std::uint64_t b)
{
    return static_cast<double>(a) / static_cast<double>(b);
}

std::string formatRatio(std::uint64_t a, std::uint64_t b)
{
    return a % b == 0 ? formatCount(a / b) : fmt::format("{:.1f}", ratio(a, b));
}

} // namespace

std::string describeHardwareModel()
{
    return fmt::format("Counted on a model of a GPU that runs work-items in warps of {}. It moves "
                       "global memory in segments of {} bytes, and its local memory has {} banks "
                       "that each serve one {}-byte word at a time.",
                       hardware::warpSize, hardware::segmentBytes, hardware::banks,
                       hardware::bankBytes);
}

double AccessCounts::waste() const
{
    return idealCost == 0 ? 1 : ratio(cost, idealCost);
}

AccessCounts& AccessCounts::operator+=(const AccessCounts& other)
{
    if (apart == 0)
        strideBytes = other.strideBytes;
    accesses += other.accesses;
    bytes += other.bytes;
    requests += other.requests;
    cost += other.cost;
    idealCost += other.idealCost;
    same += other.same;
    adjacent += other.adjacent;
    apart += other.apart;
    return *this;
}

AccessCounts countRequest(std::span<const LaneAccess> lanes, AddressSpace space)
{
    AccessCounts counts{.accesses = lanes.size(), .requests = 1};
    // Kept between calls, as a check counts millions of requests.
    thread_local std::vector<std::int64_t> strides;
    thread_local std::vector<LaneAccess> sorted;
    strides.clear();
    for (std::size_t i = 0; i < lanes.size(); ++i) {
        counts.bytes += lanes[i].bytes;
        if (i == 0 || lanes[i].item != lanes[i - 1].item + 1)
            continue;
        const std::int64_t stride = lanes[i].offset - lanes[i - 1].offset;
        if (stride == 0)
            ++counts.same;
        else if (std::abs(stride) == lanes[i].bytes)
            ++counts.adjacent;
        else
            strides.push_back(stride);
    }
    counts.apart = strides.size();
    if (!strides.empty()) {
        std::ranges::sort(strides);
        const std::int64_t middle = strides[strides.size() / 2];
        counts.strideBytes =
            2 * std::ranges::count(strides, middle) > std::ssize(strides) ? middle : 0;
    }

    // In ascending order, each access adds only what lies beyond those before it.
    sorted.assign(lanes.begin(), lanes.end());
    std::ranges::sort(sorted, {}, &LaneAccess::offset);
    const bool local = space == AddressSpace::Local;
    const std::size_t unitBytes = local ? hardware::bankBytes : hardware::segmentBytes;
    std::array<std::uint64_t, hardware::banks> turns{};
    std::uint64_t units = 0;
    std::uint64_t distinct = 0;
    std::uint64_t covered = 0;
    for (const LaneAccess& lane : sorted) {
        const auto start = static_cast<std::uint64_t>(std::max<std::int64_t>(lane.offset, 0));
        const std::uint64_t end = std::max(start + lane.bytes, covered);
        distinct += end - std::max(start, covered);
        for (std::uint64_t unit = std::max(start / unitBytes, divUp(covered, unitBytes));
             unit * unitBytes < end; ++unit, ++units)
            ++turns.at(unit % hardware::banks);
        covered = end;
    }
    counts.cost = local ? std::ranges::max(turns) : units;
    counts.idealCost = divUp(distinct, local ? hardware::banks * unitBytes : unitBytes);
    return counts;
}

AccessCounts LaunchCounts::total(const CountFilter& filter) const
{
    AccessCounts sum;
    for (const LineCounts& line : lines)
        if ((filter.array.empty() || filter.array == line.array) &&
            filter.space.value_or(line.space) == line.space &&
            filter.kind.value_or(line.kind) == line.kind)
            sum += line.counts;
    return sum;
}

double LaunchCounts::perItem(const AccessCounts& counts) const
{
    return items == 0 ? 0 : ratio(counts.accesses, items);
}

LaunchCounts& LaunchCounts::operator+=(const LaunchCounts& other)
{
    items += other.items;
    groups += other.groups;
    barriers += other.barriers;
    busiest = std::max(busiest, other.busiest);
    span += other.span;
    subGroupCalls += other.subGroupCalls;
    const auto key = [](const LineCounts& line) {
        return std::tie(line.place, line.array, line.kind, line.space);
    };
    for (const LineCounts& line : other.lines) {
        const auto at = std::ranges::lower_bound(lines, key(line), {}, key);
        if (at != lines.end() && key(*at) == key(line))
            at->counts += line.counts;
        else
            lines.insert(at, line);
    }
    return *this;
}

std::string describeNeighbours(const LineCounts& line)
{
    const AccessCounts& counts = line.counts;
    const std::uint64_t pairs = counts.same + counts.adjacent + counts.apart;
    const auto mostly = [&](std::uint64_t some) { return some * 10 >= pairs * 8; };
    if (pairs == 0)
        return {};
    if (mostly(counts.adjacent))
        return "adjacent";
    if (mostly(counts.same))
        return "the same element";
    if (!mostly(counts.apart))
        return "mixed";
    if (counts.strideBytes == 0)
        return "scattered";
    const auto stride = static_cast<std::uint64_t>(std::abs(counts.strideBytes));
    return (stride % line.elementBytes == 0 && stride > line.elementBytes
                ? formatCount(stride / line.elementBytes, "element")
                : formatCount(stride, "byte")) +
           " apart";
}

bool LineCounts::isFlawless() const
{
    return space == AddressSpace::Local ? counts.waste() < 1.05 : counts.isEfficient();
}

std::string describeCost(const LineCounts& line)
{
    const AccessCounts& counts = line.counts;
    if (line.space == AddressSpace::Local)
        return line.isFlawless()
                   ? "no bank conflict"
                   : formatRatio(counts.cost, counts.idealCost) + "-way bank conflict";
    if (line.isFlawless())
        return "coalesced";
    return fmt::format("{} segments per warp, where {} would do",
                       formatRatio(counts.cost, counts.requests),
                       formatRatio(counts.idealCost, counts.requests));
}

} // namespace kernelpad
