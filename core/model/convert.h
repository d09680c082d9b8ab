#pragma once

#include <kernelpad/model/array.h>

#include <string>
#include <vector>

namespace kernelpad {

struct ConvertedArray {
    Array array;
    /// Whole sentences that count what was lost. Rounding a float to a narrower float is no loss.
    std::vector<std::string> warnings;
};

/// The values as another dtype; the same elements, uncopied, if the dtype is theirs already.
/// To an integer, fractions are dropped, values out of range are clipped and NaN becomes 0.
ConvertedArray convert(const Array& array, DType dtype);

/// Fills the last axis up to `length` with zeros, as from rows of 3 to rows of 4. Throws an
/// Argument error if the array has no axis or that one is longer.
Array padLastAxis(const Array& array, std::size_t length);

} // namespace kernelpad
