#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ops/built_in/column_range.h>

namespace kernelpad::detail {

RowWindow::RowWindow(std::string_view operation, const Shape& shape, const ColumnRange& range)
    : first(range.first)
{
    if (shape.empty() || shape.size() > 2)
        throw argumentError("'{}' works on rows, so its source needs one or two axes, and the "
                            "shape {} has {}. Reshape it to [rows, columns].",
                            operation, formatShape(shape), shape.size());
    const std::size_t end = range.end.value_or(shape.back());
    if (first > end || end > shape.back())
        throw argumentError("'{}' can't take the columns from {} up to {} of an array with {}. "
                            "Give a range with first <= end <= {}; the end itself is left out.",
                            operation, first, end, formatCount(shape.back(), "column"),
                            shape.back());
    rows = shape.size() == 2 ? shape.front() : 1;
    columns = end - first;
}

} // namespace kernelpad::detail
