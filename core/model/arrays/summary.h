#pragma once

#include <kernelpad/model/arrays/array.h>

#include <optional>

namespace kernelpad {

/// Figures over an array's finite elements, absent where it has none. Complex elements count by
/// their magnitude.
struct ArraySummary {
    std::optional<double> min;
    std::optional<double> max;
    std::optional<double> mean;
    std::optional<double> norm;
    std::size_t nanCount = 0;
    std::size_t infCount = 0;
    std::size_t unwrittenCount = 0; ///< these count in no other figure

    bool operator==(const ArraySummary&) const = default;
};

/// `unwritten` is a bool array of the same shape, which is true for the elements that hold no
/// value.
ArraySummary summarize(const Array& array, const std::optional<Array>& unwritten = {});

} // namespace kernelpad
