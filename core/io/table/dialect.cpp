#include <kernelpad/io/input_file.h>
#include <kernelpad/io/table/cell.h>
#include <kernelpad/io/table/dialect.h>
#include <kernelpad/model/basics/text.h>

#include <algorithm>
#include <functional>

namespace kernelpad::io {
namespace {

struct Delimiter {
    char letter;
    std::string_view name;
    std::string_view plural;
};

/// Those that are least likely to stand inside a cell come first.
constexpr std::array delimiters{Delimiter{'\t', "tab", "tabs"},
                                Delimiter{';', "semicolon", "semicolons"},
                                Delimiter{'|', "bar", "bars"}, Delimiter{',', "comma", "commas"},
                                Delimiter{' ', "space", "spaces"}};

bool contains(std::string_view text, char letter)
{
    return text.find(letter) != std::string_view::npos;
}

/// How much of the first rows turns into numbers when they are split this way. A row counts for
/// little if it has an unusual width, or text that holds one of the `likelier` delimiters.
std::size_t scoreSplit(const std::vector<SampleRow>& rows, std::string_view likelier,
                       const char* end)
{
    const std::size_t width = usualWidth(rows);
    std::size_t score = 0;
    for (const SampleRow& row : rows) {
        if (row.text.data() > end)
            break;
        std::size_t numberBytes = 0;
        bool sound = row.cells.size() == width;
        for (const std::string_view cell : row.cells) {
            if (guessCell(cell).kind != CellKind::Text)
                numberBytes += cell.size();
            else if (cell.find_first_of(likelier) != std::string_view::npos)
                sound = false;
        }
        score += numberBytes * (sound ? 16 : 1);
    }
    return width > 1 ? score : 0;
}

/// "1 2", but not "1 234", which may be one number.
bool isRunOfNumbers(std::string_view cell)
{
    Row parts;
    return guessCell(cell).kind == CellKind::Text && RowReader(cell, ' ').next(parts) &&
           std::ranges::none_of(parts.cells, [](std::string_view part) {
               return guessCell(part).kind == CellKind::Text;
           });
}

/// Whether the spaces in these rows only stand in text, as in "1 March 2024". A comma may be a
/// decimal mark, so it also needs a header to bear it out.
bool spacesAreText(const std::vector<SampleRow>& rows, char delimiter)
{
    const std::size_t width = usualWidth(rows);
    const auto values = std::ranges::find_if(rows, &SampleRow::numbers);
    if (delimiter == ',' && (values == rows.begin() || std::prev(values)->cells.size() != width))
        return false;
    return std::ranges::none_of(rows, [&](const SampleRow& row) {
        return (row.numbers > 0 && row.cells.size() != width) ||
               std::ranges::any_of(row.cells, isRunOfNumbers);
    });
}

char bestSplit(std::string_view text)
{
    // Samples differ in length with the delimiter, so all are scored over the rows that they share.
    std::array<std::vector<SampleRow>, delimiters.size()> samples;
    const char* end = text.data() + text.size();
    for (std::size_t i = 0; i < delimiters.size(); ++i) {
        const char letter = delimiters.at(i).letter;
        if (contains(text, letter) || (letter == ' ' && contains(text, '\t')))
            samples.at(i) = sampleRows(text, letter);
        if (!samples.at(i).empty())
            end = std::min(end, samples.at(i).back().text.data());
    }
    char best = noDelimiter;
    const std::vector<SampleRow>* bestRows = nullptr;
    std::size_t bestScore = 0;
    std::string likelier;
    for (std::size_t i = 0; i < delimiters.size(); ++i) {
        const char letter = delimiters.at(i).letter;
        if (letter == ' ' && bestRows && spacesAreText(*bestRows, best))
            break;
        if (const std::size_t score = scoreSplit(samples.at(i), likelier, end); score > bestScore) {
            best = letter;
            bestRows = &samples.at(i);
            bestScore = score;
        }
        likelier += letter;
    }
    return best;
}

/// Lines such as 1,5 are one column with decimal commas, or two columns of whole numbers.
char settleLoneCommas(std::string_view text, char best, char decimal,
                      std::vector<std::string>& warnings)
{
    const std::vector<SampleRow> rows = sampleRows(text, noDelimiter);
    const auto values = std::ranges::find_if(rows, &SampleRow::numbers);
    const auto hasComma = [](const Row& row) {
        return contains(row.cells[0], ',') && !contains(row.text, '"');
    };
    const auto example = std::find_if(values, rows.end(), hasComma);
    const bool oneColumnFits = std::all_of(values, rows.end(), [](const Row& row) {
        return parseCell(row.cells[0], ',').kind != CellKind::Text;
    });
    const bool headed = std::any_of(rows.begin(), values, std::mem_fn(&SampleRow::isHeading));
    // A row that doesn't read as one cell, or a header of two names, rules out a single column.
    if (example == rows.end() || !oneColumnFits || contains(values->comment, ',') ||
        (headed && contains(std::prev(values)->text, ',')))
        return best;
    if (decimal != 0)
        return decimal == ',' ? noDelimiter : ',';

    const bool leadingZero = std::any_of(values, rows.end(), [](const Row& row) {
        return row.cells[0].find(",0") != std::string_view::npos && !row.cells[0].ends_with(",0");
    });
    const std::string line = fmt::format("Line {} ('{}')", example->line, excerpt(example->text));
    if (headed || leadingZero) {
        warnings.push_back(line + " was read as one number. If it is two, set 'delimiter' to ','.");
        return noDelimiter;
    }
    if (const auto lone = std::find_if_not(values, rows.end(), hasComma); lone != rows.end())
        throw inputError(
            "{} is ambiguous. If it is one number with a decimal comma, set 'decimal' to ','. "
            "If it is two, then line {} has 1 value where it should have 2.",
            line, lone->line);
    warnings.push_back(line + " was read as two numbers. If it is one with a decimal comma, set "
                              "'decimal' to ','; to confirm two, set 'delimiter' to ','.");
    return ',';
}

/// A column such as 1.250, 950, 12.000 was written with points between thousands: a program that
/// pads fractions with zeros pads them all.
void refuseDoubtfulPoints(const TableLayout& layout, char delimiter)
{
    constexpr std::size_t enoughRows = 1000;
    std::vector<bool> hasBare(layout.width);
    std::vector<std::pair<std::size_t, std::string_view>> padded(layout.width);
    RowReader reader(layout.body, delimiter, layout.bodyLine);
    for (Row row; reader.next(row) && row.line < layout.bodyLine + enoughRows;) {
        for (std::size_t column = 0; column < std::min(row.cells.size(), layout.width); ++column) {
            const std::string_view cell = row.cells[column];
            if (!parseCell(cell, '.').isNumber())
                continue;
            if (!parseCell(cell, ',').isNumber())
                return; // only a decimal point explains it
            if (!contains(cell, '.') && cell != "0" && cell.size() <= 4 &&
                std::isdigit(static_cast<unsigned char>(cell.back())))
                hasBare[column] = true;
            else if (contains(cell, '.') && cell.ends_with('0') && padded[column].first == 0)
                padded[column] = {row.line, cell};
        }
    }
    for (std::size_t column = 0; column < layout.width; ++column)
        if (hasBare[column] && padded[column].first != 0)
            throw inputError(
                "'{}' on line {} is ambiguous. Set 'decimal' to ',' if its point stands between "
                "thousands, or to '.' if it is a decimal mark.",
                excerpt(padded[column].second), padded[column].first);
}

} // namespace

char parseDelimiter(const std::string& option)
{
    const std::string name = option == "\\t" ? "tab" : toLower(option);
    for (const Delimiter& delimiter : delimiters)
        if (name == std::string{delimiter.letter} || name == delimiter.name ||
            name == delimiter.plural)
            return delimiter.letter;
    if (option.empty() || (option.size() == 1 && contains(":&~^/", option[0])))
        return option.c_str()[0];
    throw inputError(
        "'{}' can't be a delimiter. Set 'delimiter' to ',', ';', '|', ':', 'tab' or 'space'.",
        excerpt(option));
}

char parseDecimalMark(const std::string& option)
{
    if (!option.empty() && option != "." && option != ",")
        throw inputError("'{}' can't be a decimal mark. Set 'decimal' to '.' or ','.",
                         excerpt(option));
    return option.c_str()[0];
}

std::string_view delimiterName(char delimiter)
{
    const auto* known = std::ranges::find(delimiters, delimiter, &Delimiter::letter);
    return known == delimiters.end() ? "" : known->plural;
}

char findDelimiter(std::string_view text, char decimal, std::vector<std::string>& warnings)
{
    const char best = bestSplit(text);
    return best == ',' || best == noDelimiter ? settleLoneCommas(text, best, decimal, warnings)
                                              : best;
}

char findDecimalMark(const TableLayout& layout, char delimiter, std::vector<std::string>& warnings)
{
    // Semicolons hint at a language in which a point can stand between thousands.
    const bool commasInCells =
        contains(layout.body, ',') && (delimiter != ',' || contains(layout.body, '"'));
    if (!commasInCells && contains(layout.body, '.'))
        refuseDoubtfulPoints(layout, delimiter);
    if (!commasInCells && (delimiter != ';' || !contains(layout.body, '.')))
        return '.';

    // The first cell that is a number under one mark alone settles it. 1,234 is one under both.
    std::string_view doubtful;
    std::size_t doubtfulLine = 0;
    RowReader reader(layout.body, delimiter, layout.bodyLine);
    for (Row row; reader.next(row);) {
        for (const std::string_view cell : row.cells) {
            if (!contains(cell, '.') && !contains(cell, ','))
                continue;
            const bool withPoint = parseCell(cell, '.').isNumber();
            if (withPoint != parseCell(cell, ',').isNumber())
                return withPoint ? '.' : ',';
            if (withPoint &&
                (doubtful.empty() || (contains(cell, ',') && !contains(doubtful, ',')))) {
                doubtful = cell;
                doubtfulLine = row.line;
            }
        }
    }
    const char mark = contains(doubtful, ',') ? ',' : '.';
    if (delimiter == ';' && !doubtful.empty())
        warnings.push_back(fmt::format("The '{}' in '{}' on line {} was read as a decimal mark. If "
                                       "it stands between thousands, set 'decimal' to '{}'.",
                                       mark, excerpt(doubtful), doubtfulLine,
                                       mark == ',' ? '.' : ','));
    else if (mark == ',')
        throw inputError(
            "'{}' on line {} is ambiguous. Set 'decimal' to ',' if its comma is a decimal "
            "mark, or to '.' if it stands between thousands.",
            excerpt(doubtful), doubtfulLine);
    return mark;
}

} // namespace kernelpad::io
