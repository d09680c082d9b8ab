#include <kernelpad/io/picture.h>

#include <cstring>

namespace kernelpad::io {

Array upright(const Array& picture, int orientation)
{
    if (orientation < 2 || orientation > 8 || picture.size() == 0)
        return picture;
    const bool transposed = orientation >= 5;
    const bool fromRight = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool fromBottom =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const std::size_t rows = picture.shape()[0];
    const std::size_t columns = picture.shape()[1];
    const std::size_t pixelSize = picture.bytes().size() / (rows * columns);
    Shape shape = picture.shape();
    if (transposed)
        std::swap(shape[0], shape[1]);

    ArrayBuilder result(picture.dtype(), shape);
    std::byte* next = result.bytes().data();
    for (std::size_t y = 0; y < shape[0]; ++y) {
        for (std::size_t x = 0; x < shape[1]; ++x, next += pixelSize) {
            const std::size_t row = transposed ? x : y;
            const std::size_t column = transposed ? y : x;
            const std::size_t stored = (fromBottom ? rows - 1 - row : row) * columns +
                                       (fromRight ? columns - 1 - column : column);
            std::memcpy(next, &picture.bytes()[stored * pixelSize], pixelSize);
        }
    }
    return std::move(result).finish();
}

} // namespace kernelpad::io
