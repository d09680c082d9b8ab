#pragma once

#include <kernelpad/io/table/layout.h>

// A header made of numbers, such as years or wavelengths, looks like a row of values.

namespace kernelpad::io {

/// Whether the cell is digits alone.
bool isWhole(std::string_view cell);
/// Whether the cells are 0, 1, 2, ...
bool countsFromZero(std::span<const std::string_view> cells);

/// Whether the first of two or more rows of numbers is a header. True only if pandas has clearly
/// written it. If the row only might be a header, the table is refused or gets a warning.
bool isNumberHeader(std::span<const SampleRow> rows, std::vector<std::string>& warnings);

} // namespace kernelpad::io
