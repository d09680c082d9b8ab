#include <kernelpad/io/input_file.h>
#include <kernelpad/io/table/cell.h>
#include <kernelpad/io/table/number_header.h>

#include <algorithm>

namespace kernelpad::io {
namespace {

/// The row's numbers, if they are whole and rise from left to right. Labels are passed over.
std::vector<double> risingNumbers(const Row& row)
{
    std::vector<double> numbers;
    for (const std::string_view text : row.cells) {
        const Cell cell = guessCell(text);
        if (!cell.isNumber())
            continue;
        if (!isWhole(text) || (!numbers.empty() && cell.value.real() <= numbers.back()))
            return {};
        numbers.push_back(cell.value.real());
    }
    return numbers;
}

bool hasEvenSteps(const std::vector<double>& numbers)
{
    for (std::size_t i = 2; i < numbers.size(); ++i)
        if (numbers[i] - numbers[i - 1] != numbers[1] - numbers[0])
            return false;
    return true;
}

/// Whether each column that has a number in the first row has one with a decimal mark below it.
bool hasFractionsBelow(std::span<const SampleRow> rows)
{
    for (std::size_t column = 0; column < rows[0].cells.size(); ++column) {
        const auto hasFraction = [column](const Row& row) {
            return column < row.cells.size() &&
                   row.cells[column].find_first_of(".,") != std::string_view::npos;
        };
        if (isWhole(rows[0].cells[column]) && std::ranges::none_of(rows.subspan(1), hasFraction))
            return false;
    }
    return true;
}

} // namespace

bool isWhole(std::string_view cell)
{
    return !cell.empty() && cell.find_first_not_of("0123456789") == std::string_view::npos;
}

bool countsFromZero(std::span<const std::string_view> cells)
{
    for (std::size_t i = 0; i < cells.size(); ++i)
        if (cells[i] != std::to_string(i))
            return false;
    return true;
}

bool isNumberHeader(std::span<const SampleRow> rows, std::vector<std::string>& warnings)
{
    const std::vector<double> numbers = risingNumbers(rows[0]);
    const std::vector<double> next = risingNumbers(rows[1]);
    const bool isOrderly = hasEvenSteps(numbers) && numbers.size() > 1 && numbers[0] >= 100;
    const bool areYears = isOrderly && numbers[0] >= 1800 && numbers.back() <= 2200;
    const bool nextIsAlike = next.size() == numbers.size() && (!areYears || next[0] >= 1800);
    if (numbers.size() < 2 || nextIsAlike)
        return false;

    const std::string line = fmt::format("Line {} ('{}')", rows[0].line, excerpt(rows[0].text));
    const bool isWide = numbers.size() > 2;
    const bool isSetApart = isWide && hasFractionsBelow(rows);
    const bool isFromPandas = countsFromZero(std::span(rows[0].cells).first(rows[0].filled));
    if (isFromPandas && isSetApart) {
        warnings.push_back(line + " only numbers the columns, so it was taken as the header. If it "
                                  "holds values, set 'header' to false.");
        return true;
    }
    if (areYears || (isWide && isOrderly) || (isSetApart && rows.size() > 2))
        throw inputError(
            "{} is ambiguous: it may be a header of numbers, such as years or wavelengths. Set "
            "'header' to true if it is, or to false if it holds values.",
            line);
    if (isFromPandas)
        warnings.push_back(line + " was read as values, but may be the header that pandas gives "
                                  "columns without names. Set 'header' to true or false.");
    return false;
}

} // namespace kernelpad::io
