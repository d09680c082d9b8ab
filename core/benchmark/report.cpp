#include <kernelpad/benchmark/chart.h>
#include <kernelpad/benchmark/json.h>
#include <kernelpad/benchmark/report.h>
#include <kernelpad/io/csv_field.h>
#include <kernelpad/io/files.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>

#include <QString>
#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

std::string numberOf(std::span<const BenchRun> runs, std::size_t run)
{
    return runs.size() > 1 ? fmt::format("({}) ", run + 1) : "";
}

std::string cellOf(const BenchPoint& point)
{
    const std::string figure =
        fmt::format("{:>8} {:<9}", formatFigure(point.value), describeSpread(point.spread));
    if (point.gigaflops > 0)
        return fmt::format("{}{:>9}{:>12} GFLOP/s", figure, formatDuration(point.seconds),
                           formatFigure(point.gigaflops));
    return point.shape.empty()
               ? figure
               : fmt::format("{}{:>9}{:>5.0f} % of the copy", figure, formatDuration(point.seconds),
                             100 * point.shareOfCopy);
}

/// The test's figures, in a column for each run.
std::string tableText(const BenchTest& test, std::span<const BenchRun> runs)
{
    // The first cell of a row is its title.
    std::vector<std::vector<std::string>> rows;
    std::string notes;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const BenchResult* result = runs[i].find(test.name);
        if (!result)
            continue;
        for (const BenchPoint& point : result->points) {
            auto row = std::ranges::find(rows, titleOf(point), [](const auto& r) { return r[0]; });
            if (row == rows.end())
                row = rows.insert(row, {titleOf(point)});
            row->resize(i + 2);
            row->back() = cellOf(point);
        }
        if (const std::string status = describeStatus(*result); !status.empty())
            notes += fmt::format("  {}{}\n", numberOf(runs, i), status);
    }
    const bool isWide = test.name == operationsTest;
    std::string text;
    for (const std::vector<std::string>& row : rows) {
        std::string line = fmt::format("{:<{}}", row[0], isWide ? 26 : 22);
        for (const std::string& cell : std::span(row).subspan(1))
            line += fmt::format("{:<{}}", cell, isWide ? 47 : 19);
        text += fmt::format("  {}\n", trim(line));
    }
    return text + notes;
}

} // namespace

std::string benchText(std::span<const BenchRun> runs)
{
    std::string text;
    for (std::size_t i = 0; i < runs.size(); ++i)
        text += fmt::format("{}{}: {}, driver {}; measured in {}\n", numberOf(runs, i),
                            titleOf(runs[i]), runs[i].device.platform, runs[i].device.driver,
                            formatDuration(runs[i].seconds));
    for (const BenchTest& test : benchTests())
        if (const std::string table = tableText(test, runs); !table.empty())
            text += fmt::format("\n{}, {}{}\n{}", test.title, test.unit,
                                test.axis.empty() ? "" : ", against " + toLower(test.axis), table);

    std::string summary;
    for (const std::string& name : headlineTestNames()) {
        std::string row;
        for (std::size_t i = 0; i < runs.size(); ++i) {
            const BenchPoint* point = headlineOf(runs[i], name);
            row += fmt::format("{:<36}", point ? describeFigure(*point, benchTest(name).unit) +
                                                     "  " + describeRatio(runs, i, name)
                                               : "");
        }
        if (!trim(row).empty())
            summary +=
                fmt::format("  {}\n", trim(fmt::format("{:<16}{}", benchTest(name).title, row)));
    }
    return text + (summary.empty() ? "" : "\nIn short\n" + summary);
}

std::string benchCsv(std::span<const BenchRun> runs)
{
    // The byte-order mark makes Excel read the text as UTF-8.
    std::string text = "\xEF\xBB\xBF"
                       "device,platform,driver,date,test,figure,x,value,unit,spread,ms,"
                       "share_of_copy,note\r\n";
    const auto optional = [](double value) { return value > 0 ? fmt::format("{}", value) : ""; };
    for (const BenchRun& run : runs) {
        for (const BenchResult& result : run.results) {
            const std::string start = fmt::format(
                "{},{},{},{},{}", io::csvField(run.device.name), io::csvField(run.device.platform),
                io::csvField(run.device.driver), io::csvField(run.date), result.test);
            for (const BenchPoint& point : result.points)
                text += fmt::format("{},{},{},{:.6g},{},{:.3g},{:.6g},{},\r\n", start,
                                    io::csvField(titleOf(point)), optional(point.x), point.value,
                                    benchTest(result.test).unit, point.spread, point.seconds * 1e3,
                                    optional(point.shareOfCopy));
            if (result.status != BenchResult::Status::Measured || !result.reason.empty())
                text +=
                    fmt::format("{},,,,,,,,{}\r\n", start, io::csvField(describeStatus(result)));
        }
    }
    return text;
}

void requireBenchFormat(const std::filesystem::path& file)
{
    const std::string extension = toLower(file.extension().string());
    if (extension != ".json" && extension != ".csv" && extension != ".html")
        throw usageError("The extension of '{}' chooses the format, and must be html, json "
                         "or csv.",
                         file.string());
}

void exportBenchRuns(const std::filesystem::path& file, std::span<const BenchRun> runs)
{
    requireBenchFormat(file);
    const std::string extension = toLower(file.extension().string());
    io::writeFile(file, extension == ".json"  ? benchJsonText(runs)
                        : extension == ".csv" ? benchCsv(runs)
                                              : benchHtml(runs));
}

} // namespace kernelpad
