#pragma once

#include <kernelpad/io/read.h>
#include <kernelpad/io/table/layout.h>

namespace kernelpad::io {

struct TableForm {
    TableLayout layout;
    char delimiter = ',';
    char decimal = '.';
};

/// The numbers of one column, or of all that hold any. They are float64, or complex128 if any is
/// complex; but if a 64-bit integer type is `wanted` they have that, as doubles would lose digits.
LoadedArray readValues(const TableForm& form, std::optional<std::size_t> column,
                       std::optional<DType> wanted);

} // namespace kernelpad::io
