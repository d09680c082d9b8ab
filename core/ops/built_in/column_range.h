#pragma once

#include <kernelpad/model/arrays/shape.h>

#include <optional>
#include <string_view>

namespace kernelpad {

/// The columns from `first` up to, but not including, `end`. The default is all of them.
struct ColumnRange {
    std::size_t first = 0;
    std::optional<std::size_t> end = {};
};

namespace detail {

/// The elements that an operation on each row reads.
struct RowWindow {
    /// A shape of one axis is one row. Throws an Argument error that names the operation if the
    /// shape has more axes than two, or none, or if the range doesn't lie within it.
    RowWindow(std::string_view operation, const Shape& shape, const ColumnRange& range);

    /// "[2, 7]"
    std::string describeRange() const { return formatShape({first, first + columns}); }

    std::size_t rows = 0;
    std::size_t first = 0;
    std::size_t columns = 0;
};

} // namespace detail
} // namespace kernelpad
