#pragma once

#include <cstddef>
#include <functional>

namespace kernelpad {

/// Where a box of bytes lies in a buffer or in host memory. A pitch is the distance in bytes from
/// one row or slice to the next; zero means that they follow each other without a gap.
struct RectPlace {
    std::size_t offset = 0;
    std::size_t rowPitch = 0;
    std::size_t slicePitch = 0; ///< a multiple of the row pitch

    bool operator==(const RectPlace&) const = default;
};

/// A copy of `slices` × `rows` runs of `rowBytes` bytes.
struct CopyRect {
    std::size_t rowBytes = 0;
    std::size_t rows = 1;
    std::size_t slices = 1;
    RectPlace from;
    RectPlace to;

    bool isEmpty() const { return rowBytes == 0 || rows == 0 || slices == 0; }
    bool isOneRun() const { return rows == 1 && slices == 1; }
    bool operator==(const CopyRect&) const = default;
};

/// The copy with every pitch spelt out. Throws an Argument error if rows or slices overlap, or if
/// the box leaves a source or destination of these sizes.
CopyRect checkedRect(CopyRect rect, std::size_t fromSize, std::size_t toSize);

namespace detail {

/// The most that one box or fill is asked to span: some drivers count their bytes in 32 bits.
inline constexpr std::size_t maxCommandSpan = std::size_t{1} << 30;

/// Calls `piece` with boxes that make up a checked, non-empty one, and that every driver takes.
/// NVIDIA's refuses a box if the gap after its last row or slice would leave the buffer. The size
/// of host memory, which no driver knows, is SIZE_MAX.
void splitForDrivers(CopyRect rect, std::size_t fromSize, std::size_t toSize,
                     const std::function<void(const CopyRect&)>& piece);

} // namespace detail
} // namespace kernelpad
