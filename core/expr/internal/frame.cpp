#include <kernelpad/expr/internal/frame.h>

#include <numeric>

namespace kernelpad::expr {
namespace {

/// The position along an axis of consecutive elements, by counting rather than dividing for each.
Integers axisIndices(std::size_t first, std::size_t count, std::size_t length, std::size_t stride)
{
    Integers indices(count);
    std::size_t index = first / stride % length;
    std::size_t within = first % stride;
    for (std::int64_t& value : indices) {
        value = static_cast<std::int64_t>(index);
        if (++within == stride) {
            within = 0;
            index = index + 1 == length ? 0 : index + 1;
        }
    }
    return indices;
}

} // namespace

Frame Frame::ofElements(const Shape& shape, std::size_t first, std::size_t count, Slots uses)
{
    Frame frame(count);
    frame.isRun_ = true;
    Integers flat(count);
    std::iota(flat.begin(), flat.end(), static_cast<std::int64_t>(first));
    frame.add(flatIndexSlot, std::move(flat));
    std::size_t stride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
        const Slot slot = firstAxisSlot + static_cast<Slot>(axis);
        if (axis < maxRank && (uses & bitOf(slot)) != 0)
            frame.add(slot, axisIndices(first, count, shape[axis], stride));
    }
    return frame;
}

const Integers& Frame::operator[](Slot slot) const
{
    return std::ranges::find(variables_, slot, &Variable::slot)->values;
}

Frame Frame::select(const Lanes& lanes, Slots keep) const
{
    Frame selected(lanes.size());
    for (const Variable& variable : variables_)
        if ((keep & bitOf(variable.slot)) != 0)
            selected.add(variable.slot, gather(variable.values, lanes));
    return selected;
}

} // namespace kernelpad::expr
