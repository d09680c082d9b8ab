#include <kernelpad/simulator/runtime/work_item_queries.h>

#include <algorithm>

namespace kernelpad::simulator {

WorkItemQueries::WorkItemQueries(Registers& registers, const LaunchRange& range)
    : registers_(registers)
{
    using enum Query;
    for (const Query size : {GlobalSize, LocalSize, EnqueuedLocalSize, NumGroups})
        answer(size).fill(1);
    std::ranges::copy(range.global, answer(GlobalSize).begin());
    std::ranges::copy(range.local, answer(EnqueuedLocalSize).begin());
    std::ranges::copy(range.groups(), answer(NumGroups).begin());
    std::ranges::copy(range.offset, answer(GlobalOffset).begin());
    answer(WorkDim)[0] = range.global.size();
    answer(MaxSubGroupSize)[0] = std::min(subGroupSize, elementCount(range.local));
    answer(EnqueuedNumSubGroups)[0] = divUp(elementCount(range.local), subGroupSize);
}

std::size_t WorkItemQueries::enterGroup(std::uint64_t group)
{
    using enum Query;
    std::size_t size = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::uint64_t local = answer(EnqueuedLocalSize)[axis];
        answer(GroupId)[axis] = group % answer(NumGroups)[axis];
        group /= answer(NumGroups)[axis];
        corner_[axis] = answer(GroupId)[axis] * local;
        size *= answer(LocalSize)[axis] = std::min(local, answer(GlobalSize)[axis] - corner_[axis]);
    }
    answer(NumSubGroups)[0] = divUp(size, subGroupSize);
    localIds_.resize(size);
    std::array<std::uint16_t, 3> id{};
    for (std::array<std::uint16_t, 3>& localId : localIds_) {
        localId = id;
        for (std::size_t axis = 0; axis < 3 && ++id[axis] == answer(LocalSize)[axis]; ++axis)
            id[axis] = 0;
    }
    return size;
}

void WorkItemQueries::enterItem(std::uint32_t index)
{
    using enum Query;
    const std::array<std::uint16_t, 3>& localId = localIds_[index];
    std::uint64_t linear = 0;
    for (std::size_t axis = 3; axis-- > 0;) {
        const std::uint64_t position = corner_[axis] + localId[axis];
        answer(LocalId)[axis] = localId[axis];
        answer(GlobalId)[axis] = position + answer(GlobalOffset)[axis];
        linear = linear * answer(GlobalSize)[axis] + position;
    }
    answer(GlobalLinearId)[0] = linear;
    answer(LocalLinearId)[0] = index;
    answer(SubGroupId)[0] = index / subGroupSize;
    answer(SubGroupLocalId)[0] = index % subGroupSize;
    answer(SubGroupSize)[0] =
        std::min(subGroupSize, localIds_.size() - index + index % subGroupSize);
}

} // namespace kernelpad::simulator
