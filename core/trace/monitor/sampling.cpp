#include <kernelpad/trace/monitor/sampling.h>

namespace kernelpad {
namespace {

/// Whole warps if it can, and a larger size than wanted rather than a tiny one.
std::size_t divisorNear(std::size_t length, std::size_t wanted, std::size_t most)
{
    std::size_t best = 1;
    for (std::size_t size = 2; size <= std::min(length, most); ++size) {
        const bool isBetter = size <= wanted ? best % hardware::warpSize != 0 || size % best == 0
                                             : best == 1 && wanted > 1;
        if (length % size == 0 && isBetter)
            best = size;
    }
    return best;
}

} // namespace

Shape chooseLocalSize(const Shape& global, std::size_t maxGroupSize)
{
    const std::array<Shape, 3> wanted{Shape{64}, Shape{16, 16}, Shape{8, 4, 4}};
    std::size_t most = std::min<std::size_t>(maxGroupSize, 1024);
    Shape local;
    for (std::size_t axis = 0; axis < global.size(); ++axis) {
        local.push_back(divisorNear(global[axis], wanted.at(global.size() - 1)[axis], most));
        most /= local.back();
    }
    return local;
}

std::vector<std::uint64_t> tellingGroups(const LaunchRange& range)
{
    const Shape counts = range.groups();
    const std::uint64_t last = range.groupCount() - 1;
    std::vector<std::uint64_t> strides{1};
    std::vector<std::uint64_t> corners{0};
    std::uint64_t middle = 0;
    for (const std::size_t count : counts) {
        for (std::size_t i = 0, known = corners.size(); i < known; ++i)
            corners.push_back(corners[i] + (count - 1) * strides.back());
        middle += count / 2 * strides.back();
        strides.push_back(strides.back() * count);
    }
    strides.pop_back();

    std::vector<std::uint64_t> groups;
    const auto add = [&](std::uint64_t group) {
        if (group <= last && std::ranges::count(groups, group) == 0)
            groups.push_back(group);
    };
    add(0);
    std::ranges::for_each(strides, add);
    add(last);
    for (const std::uint64_t stride : strides)
        add(last - stride);
    std::ranges::for_each(corners, add);
    add(middle);
    for (const std::uint64_t stride : strides)
        add(middle + stride);
    return groups;
}

std::string formatRuns(const std::vector<std::uint64_t>& numbers)
{
    std::string text;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1)
            ++last;
        text += (first == 0 ? "" : ", ") + std::to_string(numbers[first]);
        if (last > first)
            text += "–" + std::to_string(numbers[last]);
    }
    return text;
}

} // namespace kernelpad
