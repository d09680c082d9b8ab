#pragma once

#include <cstddef>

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

} // namespace kernelpad
