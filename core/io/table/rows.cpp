#include <kernelpad/io/input_file.h>
#include <kernelpad/io/table/cell.h>
#include <kernelpad/io/table/rows.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

namespace kernelpad::io {
namespace {

constexpr std::size_t mostCellsInRow = 10'000'000;

bool isBlank(char letter)
{
    return letter == ' ' || letter == '\t';
}

} // namespace

RowReader::RowReader(std::string_view text, char delimiter, std::size_t line)
    : next_(text.data()), end_(text.data() + text.size()), delimiter_(delimiter), line_(line)
{
    for (const char stop : {'\n', '#', delimiter, delimiter == ' ' ? '\t' : delimiter})
        stops_[static_cast<unsigned char>(stop)] = true;
}

bool RowReader::next(Row& row)
{
    row.comment = {};
    row.blankLine = 0;
    while (next_ != end_) {
        const char* start = next_;
        row.line = line_;
        row.cells.clear();
        skipBlanks();
        if (atComment()) {
            const char* mark = next_;
            skipToLineEnd();
            row.comment = {std::find_if(mark, next_, [&](char c) { return c != *mark; }), next_};
        } else {
            takeCells(row);
        }
        row.text = {start, next_};
        if (next_ != end_)
            ++next_;
        ++line_;
        // A lone "" is how a writer keeps an empty cell of a single column from looking blank.
        if (!std::ranges::all_of(row.cells, &std::string_view::empty) || row.text == "\"\"")
            return true;
        if (row.blankLine == 0 && !row.cells.empty())
            row.blankLine = row.line;
    }
    return false;
}

bool RowReader::nextPlain(char decimal, std::span<double> values)
{
    if (decimal == delimiter_)
        return false;
    const fast_float::parse_options notation(fast_float::chars_format::general, decimal);
    const char* at = next_;
    for (double& value : values) {
        while (at != end_ && *at == ' ')
            ++at;
        const auto [last, failure] = fast_float::from_chars_advanced(at, end_, value, notation);
        const char after = &value == &values.back() ? '\n' : delimiter_;
        if (failure != std::errc() || last == end_ || *last != after || last[-1] == ',' ||
            std::abs(value) >= 0x1p53)
            return false;
        at = last + 1;
    }
    next_ = at;
    ++line_;
    return true;
}

void RowReader::skipBlanks()
{
    while (next_ != end_ && isBlank(*next_) && (*next_ != '\t' || delimiter_ != '\t'))
        ++next_;
}

void RowReader::skipToLineEnd()
{
    next_ = std::find(next_, end_, '\n');
}

bool RowReader::atComment() const
{
    const std::string_view rest(next_, end_);
    if (rest.starts_with('#'))
        return !startsWithSpreadsheetError(rest);
    return rest.starts_with('%') || rest.starts_with("//") || rest.starts_with("```");
}

/// A quote that isn't closed at the end of a cell is ordinary text, as in "5 inch.
bool RowReader::takeQuotedCell(Row& row)
{
    if (next_ == end_ || *next_ != '"')
        return false;
    const char* open = next_;
    const char* close = std::find(open + 1, end_, '"');
    while (end_ - close > 1 && close[1] == '"')
        close = std::find(close + 2, end_, '"');
    if (close == end_)
        return false;
    next_ = close + 1;
    if (delimiter_ != ' ')
        skipBlanks();
    if (next_ != end_ && (*next_ == '#' || !stops_[static_cast<unsigned char>(*next_)])) {
        next_ = open;
        return false;
    }
    line_ += static_cast<std::size_t>(std::count(open, close, '\n'));
    // Even an empty cell keeps its place in the text, from which a message finds its line.
    const std::string_view cell = trim({open + 1, close});
    row.cells.push_back(cell.empty() ? std::string_view(close, close) : cell);
    return true;
}

void RowReader::takePlainCell(Row& row)
{
    const char* start = next_;
    const char* last = start;
    for (bool firstHash = true;; firstHash = false, ++last) {
        while (last != end_ && !stops_[static_cast<unsigned char>(*last)])
            ++last;
        next_ = last;
        if (last == end_ || *last != '#')
            break;
        // After a number it starts a comment; elsewhere it is text, as in "Sample #".
        if (firstHash && guessCell(trim({start, last})).isNumber() && isBlank(last[-1])) {
            skipToLineEnd();
            break;
        }
    }
    while (last != start && isBlank(last[-1]))
        --last;
    row.cells.emplace_back(start, static_cast<std::size_t>(last - start));
}

void RowReader::takeCells(Row& row)
{
    while (true) {
        if (!takeQuotedCell(row))
            takePlainCell(row);
        if (delimiter_ == ' ') {
            skipBlanks();
            if (next_ != end_ && *next_ == '#' && atComment())
                skipToLineEnd();
        }
        if (next_ == end_ || *next_ == '\n')
            return;
        if (row.cells.size() == mostCellsInRow)
            throw inputError(
                "Line {} has more than {} cells, which is the limit. Put one value on each "
                "line, or save the data as npy.",
                row.line, formatCount(mostCellsInRow));
        if (delimiter_ != ' ') {
            ++next_;
            skipBlanks();
        }
    }
}

} // namespace kernelpad::io
