#include "text.h"
#include "result.h"

#include <kernelpad/io/format.h>
#include <kernelpad/io/scan.h>
#include <kernelpad/io/write.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/runner/wording.h>

#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

std::string describeTimes(const RunReport& report)
{
    std::size_t width = 9;
    for (const StepResult& step : report.steps)
        width = std::max(width, step.name.size());
    std::string text;
    const auto row = [&](std::string_view name, double seconds, const std::string& detail) {
        text += fmt::format("  {:{}}  {:>8}{}{}\n", name, width, formatDuration(seconds),
                            detail.empty() ? "" : "  ", detail);
    };
    row("build", report.build->seconds, "");
    row("upload", report.upload.seconds, describeTransfer(report.upload));
    for (const StepResult& step : report.steps) {
        const std::string rates = describeRates(step);
        row(step.name, step.seconds, describeSizes(step) + (rates.empty() ? "" : ", ") + rates);
    }
    row("read-back", report.readBack.seconds, describeTransfer(report.readBack));
    return text;
}

} // namespace

std::string describeSummary(const ArrayValues& values)
{
    const ArraySummary& summary = values.summary;
    const auto formatExtreme = isInteger(values.array.dtype()) ? formatWhole : formatFigure;
    std::string text = "no finite values";
    if (summary.min)
        text = fmt::format("min {}, max {}, mean {}, norm {}", formatExtreme(*summary.min),
                           formatExtreme(*summary.max), formatFigure(*summary.mean),
                           formatFigure(*summary.norm));
    if (summary.nanCount > 0)
        text += fmt::format(", {} NaN", formatCount(summary.nanCount));
    if (summary.infCount > 0)
        text += fmt::format(", {} infinite", formatCount(summary.infCount));
    if (summary.unwrittenCount > 0)
        text += fmt::format(", {} unwritten", formatCount(summary.unwrittenCount));
    return text;
}

std::string describeRun(const RunOutcome& outcome, const Notebook& notebook)
{
    const RunReport& report = outcome.report;
    std::string text = outcome.output.text;
    if (!text.empty() && !text.ends_with('\n'))
        text += '\n';
    if (!report.ran)
        return text;

    text +=
        fmt::format("{} on {} ({})\n\n{}", notebook.title.empty() ? "The notebook" : notebook.title,
                    deviceTitle(*report.device), report.device->id, describeTimes(report));
    for (const ArrayResult& array : report.arrays) {
        const bool unchanged =
            array.before && array.before->array.bytes().data() == array.after->array.bytes().data();
        text += fmt::format("\n{}  {}\n", array.name, formatArrayType(array.dtype, array.shape));
        if (array.before && !unchanged)
            text += fmt::format("  before     {}\n", describeSummary(*array.before));
        text += fmt::format("  {:9}  {}\n", unchanged ? "unchanged" : "after",
                            describeSummary(*array.after));
    }
    if (!notebook.checks.empty())
        text += fmt::format("\n{}\n", describeChecks(report, notebook));
    for (const CheckResult& check : report.checks)
        if (check.outcome.passed)
            text += fmt::format("  {}\n", check.message);
    return text;
}

Shape parseSizes(std::string_view flag, std::string text)
{
    const std::string typed = text;
    std::ranges::replace(text, 'x', ',');
    std::erase_if(text, [](char c) { return c == '(' || c == ')'; });
    Shape sizes;
    for (const std::string& entry : splitList(text)) {
        const auto size = io::parseExactly<std::size_t>(entry);
        if (!size || (entry.size() > 1 && entry[0] == '0') || typed.starts_with("0x"))
            throw usageError("{} takes a whole number for each dimension, such as 4096 or "
                             "64,64, not '{}'.",
                             flag, typed);
        sizes.push_back(*size);
    }
    return sizes;
}

void requireWritableFormat(const std::filesystem::path& path)
{
    if (!io::formatToWrite(path))
        throw usageError("--save: the extension of '{}' chooses the format, and must be {}.",
                         path.string(), joinWords(io::writableExtensions(), "or"));
}

} // namespace kernelpad::cli
