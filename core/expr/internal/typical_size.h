#pragma once

#include <kernelpad/expr/internal/column.h>

namespace kernelpad::expr {

/// The size of the terms from which such values were probably computed. A value that is small
/// only because its terms cancelled has an error in proportion to that size, and not to its own.
///
/// It is the upper quartile of the distinct magnitudes, but at most 500 times their 2nd percentile.
/// So a few huge values can't raise it, and neither can many if the values span a wide range. Fewer
/// than `fewest` distinct magnitudes may be flags or markers, such as 1e30, and give at most
/// `most`.
double typicalSize(Reals magnitudes, std::size_t fewest, double most);

} // namespace kernelpad::expr
