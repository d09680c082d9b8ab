#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

namespace kernelpad {

std::size_t elementCount(const Shape& shape)
{
    return byteCount(shape, 1);
}

std::size_t byteCount(const Shape& shape, std::size_t itemSize)
{
    if (std::ranges::find(shape, 0U) != shape.end())
        return 0;
    std::size_t product = itemSize;
    for (const std::size_t length : shape) {
        if (product > PTRDIFF_MAX / length)
            throw inputError("The shape {} is too large: its size overflows 64 bits.",
                             formatShape(shape));
        product *= length;
    }
    return product;
}

std::string formatShape(const Shape& shape)
{
    return fmt::format("[{}]", fmt::join(shape, ", "));
}

std::vector<std::string> lengthsAsTexts(const Shape& shape)
{
    return listOf(shape, [](std::size_t length) { return std::to_string(length); });
}

std::vector<std::size_t> unravelIndex(std::size_t index, const Shape& shape)
{
    std::vector<std::size_t> position(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0 && index > 0;) {
        position[axis] = index % shape[axis];
        index /= shape[axis];
    }
    return position;
}

} // namespace kernelpad
