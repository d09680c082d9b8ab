#include <kernelpad/io/input_file.h>
#include <kernelpad/io/table/cell.h>
#include <kernelpad/io/table/layout.h>
#include <kernelpad/io/table/number_header.h>
#include <kernelpad/io/table/omissions.h>
#include <kernelpad/model/basics/units.h>

#include <algorithm>
#include <map>
#include <set>

namespace kernelpad::io {
namespace {

using Rows = std::vector<SampleRow>;

constexpr std::size_t mostSampledRows = 1000;

bool isText(const Row& row, std::size_t column)
{
    return column < row.cells.size() && guessCell(row.cells[column]).kind == CellKind::Text;
}

/// Whether `row` has text only where `other` has too.
bool hasTextLike(const Row& row, const Row& other)
{
    for (std::size_t column = 0; column < row.cells.size(); ++column)
        if (isText(row, column) && !isText(other, column))
            return false;
    return true;
}

/// Dashes under a header are a rule, or say that the columns have no units.
bool isDashes(const Row& row)
{
    return row.text.find('-') != std::string_view::npos &&
           row.text.find_first_not_of("-\" \t,;|") == std::string_view::npos;
}

/// Whether a row without numbers is one like `next`, with at most its labels.
bool lacksItsValues(const SampleRow& row, const SampleRow& next)
{
    return row.numbers == 0 && row.cells.size() == next.cells.size() && hasTextLike(row, next) &&
           !isDashes(row);
}

/// Whether the first cells of the rows from `first` on are different whole numbers, as the index of
/// pandas or R is, also after its rows have been sorted or filtered.
bool numbersRows(const Rows& rows, std::size_t first)
{
    std::set<std::string_view> seen;
    for (std::size_t i = first; i < rows.size(); ++i)
        if (!isWhole(rows[i].cells[0]) || !seen.insert(rows[i].cells[0]).second)
            return false;
    return first < rows.size();
}

/// ",0,1,2": what pandas writes above columns that have no names.
bool startsWithColumnNumbers(const Rows& rows)
{
    const auto& cells = rows.front().cells;
    return cells.size() > 1 && cells[0].empty() && countsFromZero(std::span(cells).subspan(1)) &&
           numbersRows(rows, 1);
}

/// Titles, export details such as "Rate,100" and headers all start with text; but so do the rows of
/// a table whose first column holds labels.
std::size_t findFirstValues(const Rows& rows)
{
    if (startsWithColumnNumbers(rows))
        return 1;
    const auto indexOf = [&](auto found) { return static_cast<std::size_t>(found - rows.begin()); };
    std::size_t first = indexOf(std::ranges::find_if(rows, &SampleRow::numbers));
    if (first == rows.size())
        return indexOf(std::ranges::find_if_not(rows, &SampleRow::isHeading));

    // Rows with numbers are details if rows of another form follow a heading below them.
    const std::size_t width = usualWidth(rows);
    std::size_t detailWidth = 0;
    for (std::size_t i = first; i + 1 < rows.size() && (rows[i].labelled || rows[i].isHeading());
         ++i) {
        const SampleRow& below = rows[i + 1];
        if (!rows[i].isHeading())
            detailWidth = std::max(detailWidth, rows[i].filled);
        if (below.isHeading())
            continue;
        const bool header = rows[i].isHeading() && rows[i].filled > 1 &&
                            !hasTextLike(rows[i], below) &&
                            (detailWidth < rows[i].filled || !below.labelled);
        const bool narrow = !below.labelled && rows[i].cells.size() < width && detailWidth < width;
        if (header || narrow)
            first = i + 1;
    }
    while (first > 0 && lacksItsValues(rows[first - 1], rows[first]) &&
           (first > 1 || !rows[0].isHeading()))
        --first;
    return first;
}

std::vector<std::string> namesIn(const Row& row, std::size_t width)
{
    std::vector<std::string> names(width);
    for (std::size_t column = 0; column < std::min(width, row.cells.size()); ++column) {
        std::string_view cell = row.cells[column];
        if (cell.starts_with('\'')) // it keeps a spreadsheet from taking the name as a formula
            cell = cell.substr(1, cell.size() - (cell.ends_with('\'') ? 2 : 1));
        names[column] = QString::fromUtf8(cell.data(), std::ssize(cell))
                            .replace(QStringLiteral("\"\""), QStringLiteral("\""))
                            .simplified()
                            .toStdString();
    }
    return names;
}

bool isInBrackets(std::string_view cell)
{
    return cell.starts_with('(') || cell.starts_with('[');
}

/// Names differ from each other more than units or the names of groups do.
std::size_t distinctNames(const std::vector<std::string>& names)
{
    std::set<std::string_view> distinct;
    for (const std::string& name : names)
        if (!name.empty() && !isInBrackets(name))
            distinct.insert(name);
    return distinct.size();
}

void findHeaders(const Rows& rows, std::size_t first, char delimiter, TableLayout& layout)
{
    const std::size_t mostHeaders =
        layout.width == 1 && (first == 0 || !isDashes(rows[first - 1])) ? 1 : 3;
    for (std::size_t i = first; i-- > 0 && layout.headers.size() < mostHeaders;) {
        const SampleRow& row = rows[i];
        if (row.cells.size() < layout.leastWidth || row.filled > layout.width) {
            if (i + 1 == first && row.filled > 1 && row.isHeading() && delimiter != ' ')
                layout.warnings.push_back(fmt::format(
                    "Line {} has {} for {}, so it was skipped as a title.", row.line,
                    formatCount(row.filled, "name"), formatCount(layout.leastWidth, "column")));
            break;
        }
        layout.headers.push_back(namesIn(row, layout.width));
        if (distinctNames(layout.headers.back()) >= distinctNames(layout.headers.front())) {
            std::swap(layout.headers.front(), layout.headers.back());
            layout.headerLine = row.line;
        }
        if (i > 0 && (!rows[i - 1].isHeading() || rows[i - 1].line + 1 != row.line))
            break;
    }
    // numpy.savetxt writes its header as a comment.
    if (Row row; layout.headers.empty() && RowReader(rows[first].comment, delimiter).next(row) &&
                 row.cells.size() == layout.width)
        layout.headers.push_back(namesIn(row, layout.width));
}

/// Whether a row that was taken as a heading may be values that are badly written.
bool mayHoldValues(const SampleRow& row)
{
    const QString text = QString::fromStdString(excerpt(row.text));
    const auto* digit = std::ranges::find_if(text, [](QChar c) { return c.isDigit(); });
    const bool leads = std::none_of(text.begin(), digit, [](QChar c) { return c.isLetter(); });
    const bool fraction = text.end() - digit > 2 && digit[1] == u'.' && digit[2].isDigit();
    return row.numbers > 0 || isDashes(row) || (leads && digit != text.end()) || fraction;
}

/// An unnamed column, or one that pandas has read and named.
bool isIndexName(std::string_view name)
{
    return name.empty() || name == "Unnamed: 0";
}

/// Whether a row above the values that was taken as a heading may be a row of values.
bool isDoubtfulHeading(const Rows& rows, std::size_t row, std::size_t first,
                       const TableLayout& layout)
{
    const SampleRow& heading = rows[row];
    if (heading.line == layout.headerLine && heading.numbers > 0 && heading.texts == 0)
        return false; // a header of numbers has been settled
    // In one column, the row under the header is taken for the header, and that for a title.
    const bool underHeader =
        layout.width == 1 ? row + 1 == first && row > 0 && rows[row - 1].line + 1 == heading.line &&
                                rows[row - 1].isHeading()
                          : layout.headerLine > 0 && heading.line > layout.headerLine;
    const auto isUnit = [](std::string_view cell) { return cell.empty() || isInBrackets(cell); };
    return mayHoldValues(heading) || (underHeader && !std::ranges::all_of(heading.cells, isUnit));
}

} // namespace

Rows sampleRows(std::string_view text, char delimiter)
{
    constexpr std::size_t enoughCells = 4000;
    Rows rows;
    RowReader reader(text, delimiter);
    std::size_t cells = 0;
    std::size_t valueRows = 0;
    while (rows.size() < mostSampledRows && (cells < enoughCells || valueRows < 3)) {
        SampleRow row;
        if (!reader.next(row))
            break;
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            const Cell cell = guessCell(row.cells[column]);
            if (cell.kind == CellKind::Empty)
                continue;
            if (row.filled == 0)
                row.labelled = cell.kind == CellKind::Text;
            row.filled = column + 1;
            row.numbers += cell.isNumber();
            row.texts += cell.kind == CellKind::Text;
        }
        cells += row.cells.size();
        // The bound on cells keeps wide rows of text alone from filling the memory.
        valueRows += row.numbers > 0 || cells > 250 * enoughCells;
        rows.push_back(std::move(row));
    }
    return rows;
}

std::size_t usualWidth(const Rows& rows, std::size_t first)
{
    // A row counts for less if it may be an export detail, and for more if a header bears it out.
    std::map<std::size_t, std::size_t> votes;
    std::size_t best = 0;
    for (std::size_t i = first; i < rows.size(); ++i) {
        if (rows[i].isHeading())
            continue;
        const std::size_t width = rows[i].cells.size();
        const bool headed = i > 0 && rows[i - 1].isHeading() && rows[i - 1].cells.size() == width;
        votes[width] += (rows[i].labelled ? 2 : 4) + (headed ? 1 : 0);
        if (votes[width] > votes[best] || (votes[width] == votes[best] && width > best))
            best = width;
    }
    return best;
}

std::string_view TableLayout::name(std::size_t column) const
{
    return headers.empty() ? std::string_view() : headers.front()[column];
}

std::string TableLayout::label(std::size_t column) const
{
    return name(column).empty() ? std::to_string(column) : std::string(name(column));
}

TableLayout findLayout(std::string_view text, char delimiter, std::optional<bool> header)
{
    Rows rows = sampleRows(text, delimiter);
    if (rows.empty())
        throw inputError("It has no rows, only blank lines and comments.");
    std::size_t first = findFirstValues(rows);
    if (first == rows.size())
        throw inputError(
            "It has no row of numbers{}: line {} is '{}'. A table needs plain numbers, such "
            "as -1.5, between commas, semicolons, tabs or spaces.",
            rows.size() == mostSampledRows ? " among its first 1,000" : "", rows.back().line,
            excerpt(rows.back().text));

    TableLayout layout;
    const bool hasNames = first > 0 && rows[first - 1].cells.size() == rows[first].cells.size() &&
                          (rows[first - 1].filled > 1 || rows[first].cells.size() == 1);
    if (!hasNames && first + 1 < rows.size() &&
        (header ? *header : isNumberHeader(std::span(rows).subspan(first), layout.warnings)))
        ++first;
    layout.body = text.substr(static_cast<std::size_t>(rows[first].text.data() - text.data()));
    layout.bodyLine = rows[first].line;
    layout.width = usualWidth(rows, first);
    const bool lastUsed =
        std::any_of(rows.begin() + static_cast<std::ptrdiff_t>(first), rows.end(),
                    [&](const SampleRow& row) { return row.filled >= layout.width; });
    layout.leastWidth = lastUsed || layout.width == 1 ? layout.width : layout.width - 1;
    findHeaders(rows, first, delimiter, layout);
    if (isText(rows[first], 0))
        warnOfLabelsLikeComments(text, delimiter, layout);
    leaveOutSummaries(delimiter, layout);
    while (rows.back().text.data() >= layout.body.data() + layout.body.size())
        rows.pop_back();
    layout.indexed = layout.headerLine > 0 && layout.width > 1 && isIndexName(layout.name(0)) &&
                     numbersRows(rows, first);

    for (std::size_t i = 0; i < first && !layout.indexed; ++i) {
        if (isDoubtfulHeading(rows, i, first, layout)) {
            layout.warnings.push_back(
                fmt::format("Line {} ('{}') was taken as a heading: the values start on line {}.",
                            rows[i].line, excerpt(rows[i].text), layout.bodyLine));
            break;
        }
    }
    return layout;
}

} // namespace kernelpad::io
