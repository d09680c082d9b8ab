#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace kernelpad {

/// The length of each axis, slowest first (C order). An empty shape is a single element.
using Shape = std::vector<std::size_t>;

/// NumPy's limit on the number of axes.
inline constexpr std::size_t maxRank = 32;

/// These two throw an Input error where the product doesn't fit 63 bits.
std::size_t elementCount(const Shape& shape);
std::size_t byteCount(const Shape& shape, std::size_t itemSize);

/// "[2, 3]"
std::string formatShape(const Shape& shape);
/// Each length in digits, as a notebook's cell holds it.
std::vector<std::string> lengthsAsTexts(const Shape& shape);

/// The position along each axis of a flat index.
std::vector<std::size_t> unravelIndex(std::size_t index, const Shape& shape);

constexpr std::size_t divUp(std::size_t value, std::size_t divisor)
{
    return value / divisor + (value % divisor != 0 ? 1 : 0);
}

constexpr std::size_t roundUp(std::size_t value, std::size_t multiple)
{
    return divUp(value, multiple) * multiple;
}

} // namespace kernelpad
