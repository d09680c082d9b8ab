#pragma once

#include <kernelpad/model/array.h>

// An output starts as a pattern that no kernel is likely to compute: a particular NaN, or the bytes
// of 0xDEADBEEF. What still holds it afterwards was probably never written.

namespace kernelpad {

/// Repeats to fill an array; its length is 2, 4 or 8.
std::vector<std::byte> poisonFor(DType dtype);

struct Unwritten {
    std::size_t count = 0;
    std::size_t first = 0;
};

/// With `skipFourth`, each fourth element is the padding of a 3-vector.
Unwritten findUnwritten(const Array& array, bool skipFourth);

} // namespace kernelpad
