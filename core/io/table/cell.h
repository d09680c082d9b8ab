#pragma once

#include <complex>
#include <string_view>

namespace kernelpad::io {

enum class CellKind {
    Real,
    Complex, ///< as NumPy writes it: 1+2j
    Empty,
    Missing, ///< NA, #DIV/0! and the like
    Text,
};

struct Cell {
    CellKind kind;
    std::complex<double> value;

    bool isNumber() const { return kind == CellKind::Real || kind == CellKind::Complex; }
};

/// Reads a trimmed cell. `decimal` is '.' or ','; the other mark may stand between thousands.
Cell parseCell(std::string_view text, char decimal);

/// What a cell is while the decimal mark is unknown: a number if either mark makes it one.
Cell guessCell(std::string_view text);

/// Whether the text begins as #N/A or #DIV/0! does, and so is no comment.
bool startsWithSpreadsheetError(std::string_view text);

} // namespace kernelpad::io
