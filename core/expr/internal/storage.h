#pragma once

#include <kernelpad/expr/internal/column.h>

namespace kernelpad::expr {

/// The elements at these flat indices, which must be in range.
Column load(const Array& array, const Integers& indices);
/// The same for indices that follow each other, which is quicker for floats.
Column loadRun(const Array& array, const Integers& indices);
/// Whether each lane, rounded to the array's type, is the element from `first` on. It is a quick
/// test for float32, float64 and integers. In other cases it returns false, even if they match.
bool isStoredAt(const Column& column, const Array& array, std::size_t first);

/// Writes the lanes as consecutive elements: an integer type drops a fraction, and bool stores
/// whether the value is non-zero. Stops at a lane that the type can't hold, and returns it.
std::optional<std::size_t> store(const Column& column, DType dtype, std::byte* first);

/// "`what` is 300, but uint8 holds integers from 0 to 255."
std::string describeMisfit(std::string_view what, const Number& number, DType dtype);

} // namespace kernelpad::expr
