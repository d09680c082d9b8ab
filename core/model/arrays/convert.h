#pragma once

#include <kernelpad/model/arrays/array.h>

#include <string>
#include <vector>

namespace kernelpad {

/// The result of `convert`, and what the conversion lost.
struct ConvertedArray {
    Array array;
    /// Whole sentences that count what was lost. Rounding a float to a narrower float is a loss
    /// only where it changes a whole number, or makes one value of several.
    std::vector<std::string> warnings;
    bool clips = false; ///< some values lay outside the type's range
    bool drops = false; ///< fractions, imaginary parts or NaNs were dropped
};

/// The values as another dtype; the same elements, uncopied, if the dtype is theirs already.
/// To an integer, fractions are dropped, values out of range are clipped and NaN becomes 0.
ConvertedArray convert(const Array& array, DType dtype);

/// The values stretched over an integer type's range from 0 up, or over 0 to 1 for a float type.
/// The input's range is that of its type for uint8 and uint16, and otherwise its minimum to
/// maximum.
Array scaleTo(const Array& array, DType dtype);

/// A picture of shape (height, width) or (height, width, 2 to 4) with 1, 3 or 4 channels. Grey is
/// the luma of ITU-R BT.601, and a new alpha is opaque. Throws an Input error for another shape.
Array withChannels(const Array& picture, std::size_t channels);

/// Fills the last axis up to `length` with zeros, as from rows of 3 to rows of 4. Throws an
/// Argument error if the array has no axis or that one is longer.
Array padLastAxis(const Array& array, std::size_t length);

} // namespace kernelpad
