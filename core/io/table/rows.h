#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace kernelpad::io {

/// The delimiter of a table with one column.
inline constexpr char noDelimiter = '\n';

struct Row {
    /// Where it starts, from 1.
    std::size_t line = 0;
    /// All of it, without the line end.
    std::string_view text;
    /// Trimmed and without their quotes. A doubled quote inside one stays doubled.
    std::vector<std::string_view> cells;
    /// The last comment line since the row before, without its mark.
    std::string_view comment;
    /// The first blank line since the row before, or 0.
    std::size_t blankLine = 0;
};

/// Splits text with \n line ends into rows, and skips comments and rows with nothing in them.
class RowReader {
public:
    /// The delimiter ' ' stands for any run of spaces and tabs. `line` is that of the text's start.
    RowReader(std::string_view text, char delimiter, std::size_t line = 1);

    /// False at the end. Reusing `row` saves allocating its cells again.
    bool next(Row& row);

    /// A short cut for most rows of a large table. It takes the next line if that is nothing but
    /// `values.size()` numbers in C's notation, none of them beyond 2^53, and otherwise stays put.
    bool nextPlain(char decimal, std::span<double> values);

private:
    void skipBlanks();
    void skipToLineEnd();
    bool atComment() const;
    bool takeQuotedCell(Row& row);
    void takePlainCell(Row& row);
    void takeCells(Row& row);

    const char* next_;
    const char* end_;
    char delimiter_;
    std::size_t line_;
    /// The bytes at which a cell without quotes may end.
    std::array<bool, 256> stops_{};
};

} // namespace kernelpad::io
