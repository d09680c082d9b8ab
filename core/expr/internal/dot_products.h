#pragma once

#include <kernelpad/model/arrays/array.h>

#include <vector>

namespace kernelpad::expr {

/// Evenly spaced elements of an array, by their flat indices.
struct Strided {
    std::int64_t first = 0;
    std::int64_t stride = 0;
};

/// The sum of `count` products, each of an element of the left array and one of the right.
struct DotProduct {
    std::size_t count = 0;
    Strided left;
    Strided right;
};

struct DotResult {
    double sum = 0;
    double sizes = 0; ///< the sum of the products' magnitudes
    /// The extremes of the running total.
    double lowest = 0;
    double highest = 0;
};

/// Both arrays are float32, or both float64, and hold all the elements. Each sum has the very bits
/// that Accumulator gives. The other results are worked out only if `withSizes`.
std::vector<DotResult> dotProducts(const Array& left, const Array& right,
                                   const std::vector<DotProduct>& products, bool withSizes);

} // namespace kernelpad::expr
