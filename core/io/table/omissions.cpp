#include <kernelpad/io/input_file.h>
#include <kernelpad/io/table/cell.h>
#include <kernelpad/io/table/omissions.h>
#include <kernelpad/model/basics/text.h>

#include <algorithm>

namespace kernelpad::io {
namespace {

constexpr std::array<std::string_view, 6> summaryLabels{"total", "totals", "grand total",
                                                        "sum",   "mean",   "average"};
/// By themselves, these are as likely to name measurements.
constexpr std::array<std::string_view, 8> companionLabels{"min",    "minimum", "max", "maximum",
                                                          "median", "count",   "std", "stdev"};

/// In small letters, and without a colon.
std::string labelOf(std::string_view line, char delimiter)
{
    Row row;
    if (!RowReader(line.substr(0, 100), delimiter).next(row))
        return {};
    return toLower(row.cells[0].substr(0, row.cells[0].find(':')));
}

} // namespace

void leaveOutSummaries(char delimiter, TableLayout& layout)
{
    std::string_view kept = layout.body;
    std::string_view firstCut;
    std::size_t cutRows = 0;
    bool summarises = false;
    while (true) {
        const std::size_t end = kept.find_last_not_of(" \t\n,;");
        if (end == std::string_view::npos)
            return; // a table of nothing but summaries
        const std::size_t start = kept.rfind('\n', end) + 1;
        const std::string_view line = trim(kept.substr(start));
        const std::string label = labelOf(line, delimiter);
        if (std::ranges::count(summaryLabels, label) > 0)
            summarises = true;
        else if (std::ranges::count(companionLabels, label) == 0)
            break;
        firstCut = line;
        ++cutRows;
        kept = kept.substr(0, start);
    }
    if (!summarises)
        return;
    layout.warnings.push_back(
        cutRows == 1 ? fmt::format("The last row ('{}') was left out as a summary of the others. "
                                   "To keep it, change its label.",
                                   excerpt(firstCut))
                     : fmt::format("The last {} rows, from '{}' on, were left out as a summary of "
                                   "the others. To keep them, change their labels.",
                                   cutRows, excerpt(firstCut)));
    layout.body = kept;
}

void warnOfLabelsLikeComments(std::string_view text, char delimiter, TableLayout& layout)
{
    Row row;
    for (std::size_t at = text.find('#'); at != std::string_view::npos;) {
        const std::size_t end = text.find('\n', at);
        const std::string_view line = text.substr(at, end - at);
        const bool isComment = (at == 0 || text[at - 1] == '\n') && //
                               !startsWithSpreadsheetError(line);
        if (isComment && line.find_first_not_of("# \t") == 1 &&
            RowReader(line.substr(1), delimiter).next(row) && row.cells.size() == layout.width &&
            std::any_of(row.cells.begin() + 1, row.cells.end(),
                        [](std::string_view cell) { return guessCell(cell).isNumber(); })) {
            layout.warnings.push_back(fmt::format(
                "Line {} ('{}') was skipped as a comment. If it is a row, put its label in "
                "quotes; if not, put a space after the #.",
                std::ranges::count(text.substr(0, at), '\n') + 1, excerpt(line)));
            return;
        }
        at = text.find('#', end);
    }
}

} // namespace kernelpad::io
