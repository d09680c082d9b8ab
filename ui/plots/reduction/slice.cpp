#include <kernelpad/ui/plots/reduction/slice.h>

namespace kernelpad::ui {

std::optional<Cell> Slice::cellOf(std::size_t index) const
{
    if (index < offset)
        return std::nullopt;
    std::size_t rest = index - offset;
    const auto take = [&rest](std::size_t stride) {
        const std::size_t steps = stride == 0 ? 0 : rest / stride;
        rest -= steps * stride;
        return steps;
    };
    const Cell cell{take(rowStride), take(columnStride), take(channelStride)};
    if (rest != 0 || cell.row >= rows || cell.column >= columns || cell.channel >= channels)
        return std::nullopt;
    return cell;
}

Slice sliceOf(const Shape& shape, const Axes& axes, const std::vector<std::size_t>& position)
{
    if (!axes.columns)
        return {.columns = elementCount(shape)};
    Slice slice;
    std::size_t stride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
        if (axis == axes.rows) {
            slice.rows = shape[axis];
            slice.rowStride = stride;
        } else if (axis == axes.columns) {
            slice.columns = shape[axis];
            slice.columnStride = stride;
        } else if (axis == axes.channels) {
            slice.channels = shape[axis];
            slice.channelStride = stride;
        } else {
            slice.offset += position[axis] * stride;
        }
    }
    return slice;
}

} // namespace kernelpad::ui
