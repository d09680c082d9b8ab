#pragma once

#include <kernelpad/io/table/rows.h>

#include <optional>
#include <string>

namespace kernelpad::io {

/// One of the first rows of a table, with what its cells seem to hold.
struct SampleRow : Row {
    std::size_t numbers = 0;
    std::size_t texts = 0;
    /// The number of cells up to the last that isn't empty.
    std::size_t filled = 0;
    /// Whether the first cell that isn't empty is text.
    bool labelled = false;

    bool isHeading() const { return texts > 0 && numbers == 0; }
};

/// Enough rows to tell a table's form.
std::vector<SampleRow> sampleRows(std::string_view text, char delimiter);

/// The commonest number of cells, among those rows of the sample that hold a number.
std::size_t usualWidth(const std::vector<SampleRow>& rows, std::size_t first = 0);

/// Where a table's values are, and what its columns are called.
struct TableLayout {
    /// The text from the first row of values on, and the line of that row.
    std::string_view body;
    std::size_t bodyLine = 1;
    /// The cells in a row, and the fewest that it may have: a delimiter at its end is optional.
    std::size_t width = 0;
    std::size_t leastWidth = 0;
    /// The rows above the values that have a name for each column. The main one is the first.
    std::vector<std::vector<std::string>> headers;
    /// The line of the main header, or 0 if it has none or that is a comment.
    std::size_t headerLine = 0;
    /// Whether the first column only numbers the rows, as pandas and R make it do.
    bool indexed = false;
    std::vector<std::string> warnings;

    /// Empty for a column without one.
    std::string_view name(std::size_t column) const;
    /// For messages: the column's name, or else its number.
    std::string label(std::size_t column) const;
};

/// `header` says whether the first row of numbers is a header, if no row of names stands above it.
/// Refuses a table without numbers, and one that leaves that in doubt.
TableLayout findLayout(std::string_view text, char delimiter, std::optional<bool> header);

} // namespace kernelpad::io
