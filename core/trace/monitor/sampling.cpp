#include <kernelpad/trace/monitor/sampling.h>

#include <numbers>
#include <numeric>
#include <utility>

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

std::uint64_t middleGroup(const LaunchRange& range)
{
    std::uint64_t middle = 0;
    std::uint64_t stride = 1;
    for (const std::size_t count : range.groups())
        middle += count / 2 * std::exchange(stride, stride * count);
    return middle;
}

std::vector<std::uint64_t> groupsToCheckFirst(const LaunchRange& range)
{
    const std::uint64_t last = range.groupCount() - 1;
    const std::uint64_t middle = middleGroup(range);
    std::vector<std::uint64_t> strides{1};
    std::vector<std::uint64_t> corners{0};
    for (const std::size_t count : range.groups()) {
        for (std::size_t i = 0, known = corners.size(); i < known; ++i)
            corners.push_back(corners[i] + (count - 1) * strides.back());
        strides.push_back(strides.back() * count);
    }
    strides.pop_back();

    std::vector<std::uint64_t> groups;
    const auto add = [&](std::uint64_t group) {
        if (group <= last && std::ranges::count(groups, group) == 0)
            groups.push_back(group);
    };
    std::ranges::for_each(std::array{std::uint64_t{0}, last, middle}, add);
    std::ranges::for_each(strides, add);
    for (const std::uint64_t stride : strides)
        add(last - stride);
    std::ranges::for_each(corners, add);
    for (const std::uint64_t stride : strides)
        add(middle + stride);
    return groups;
}

GroupOrder::GroupOrder(std::uint64_t count, std::vector<std::uint64_t> chosen, bool spread)
    : count_(count), chosen_(std::move(chosen))
{
    // Steps of the golden ratio leave no large gap, however few of them are taken.
    if (spread)
        stride_ = static_cast<std::uint64_t>(static_cast<double>(count) / std::numbers::phi);
    while (count > 0 && std::gcd(stride_, count) != 1)
        ++stride_;
}

std::uint64_t GroupOrder::next()
{
    if (given_++ < chosen_.size())
        return chosen_[given_ - 1];
    for (;;) {
        const std::uint64_t group = std::exchange(position_, (position_ + stride_) % count_);
        if (std::ranges::count(chosen_, group) == 0)
            return group;
    }
}

void Extrapolation::addGroup(std::span<const std::uint64_t> totals, bool isTypical)
{
    ++groups_;
    totals_.resize(totals.size());
    if (isTypical) {
        if (newer_.groups > 2 * older_.groups)
            older_ = std::exchange(newer_, {});
        ++newer_.groups;
        newer_.added.resize(totals.size());
        for (std::size_t i = 0; i < totals.size(); ++i)
            newer_.added[i] += totals[i] - totals_[i];
    }
    std::ranges::copy(totals, totals_.begin());
}

double Extrapolation::estimate(std::size_t total, std::uint64_t groupsLeftOut) const
{
    const auto figure = [&](const std::vector<std::uint64_t>& figures) {
        return total < figures.size() ? static_cast<double>(figures[total]) : 0;
    };
    const std::uint64_t typical = older_.groups + newer_.groups;
    const double each =
        typical > 0 ? (figure(older_.added) + figure(newer_.added)) / static_cast<double>(typical)
                    : figure(totals_) / static_cast<double>(std::max<std::uint64_t>(groups_, 1));
    return figure(totals_) + each * static_cast<double>(groupsLeftOut);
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
