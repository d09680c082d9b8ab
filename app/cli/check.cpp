#include "json.h"
#include "notebook_options.h"

#include <kernelpad/model/device_filter.h>
#include <kernelpad/model/units.h>
#include <kernelpad/runner/check.h>

#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

struct CheckOptions {
    NotebookOptions notebook;
    std::size_t instructions = CheckRequest().budget / 1'000'000; ///< in millions
    bool counts = false;
};

constexpr std::array accessNames{"read", "write", "atomic"};

QJsonArray toJson(const std::vector<Finding>& findings)
{
    QJsonArray list;
    for (const Finding& finding : findings) {
        const bool hasOther = finding.other.line != 0;
        list.append(
            QJsonObject{{"kind", cli::toJson(findingKindName(finding.kind))},
                        {"file", cli::toJson(finding.place.file)},
                        {"line", finding.place.line},
                        {"other_file", hasOther ? cli::toJson(finding.other.file) : QJsonValue()},
                        {"other_line", hasOther ? finding.other.line : QJsonValue()},
                        {"kernel", cli::toJson(finding.kernel)},
                        {"array", cli::toJson(finding.array)},
                        {"message", cli::toJson(finding.message)},
                        {"advice", cli::toJson(finding.advice)},
                        {"count", cli::toJson(finding.count)}});
    }
    return list;
}

QJsonObject toJson(const CheckedStep& step)
{
    QJsonArray accesses;
    for (const LineCounts& line : step.counts.lines)
        accesses.append(QJsonObject{{"file", cli::toJson(line.place.file)},
                                    {"line", line.place.line},
                                    {"array", cli::toJson(line.array)},
                                    {"kind", accessNames.at(static_cast<std::size_t>(line.kind))},
                                    {"per_item", step.counts.perItem(line.counts)},
                                    {"cost", cli::toJson(line.counts.cost)},
                                    {"ideal_cost", cli::toJson(line.counts.idealCost)}});
    return {{"name", cli::toJson(step.name)},
            {"local", cli::toJson(step.range.local)},
            {"launches", cli::toJson(step.launches)},
            {"groups", cli::toJson(step.range.groupCount())},
            {"groups_checked", cli::toJson(step.groups.size())},
            {"whole", step.whole},
            {"accesses", accesses}};
}

std::string describeFindings(const std::vector<Finding>& findings, bool areNotes)
{
    std::string text;
    for (const Finding& finding : findings)
        text += fmt::format(
            "{}:{}: {}: {}{}\n  {}\n", finding.place.file, finding.place.line,
            areNotes ? "note" : findingKindName(finding.kind), finding.message,
            finding.count > 1 ? fmt::format(" ({} times)", formatCount(finding.count)) : "",
            finding.advice);
    return text;
}

std::string describeCounts(const LaunchCounts& counts)
{
    std::string text;
    for (const LineCounts& line : counts.lines) {
        const std::string neighbours = describeNeighbours(line);
        text +=
            fmt::format("  {}:{}: {} {}: {} per work-item; {}{}\n", line.place.file,
                        line.place.line, accessNames.at(static_cast<std::size_t>(line.kind)),
                        line.array, formatFigure(counts.perItem(line.counts)), describeCost(line),
                        neighbours.empty() ? "" : "; neighbours: " + neighbours);
    }
    return text;
}

/// Nothing if there is none and none is asked for: Oclgrind can do without.
std::optional<DeviceInfo> usersDevice(Connection& connection, const std::string& selector)
{
    const std::vector<DeviceInfo> devices = allDevices(connection.devices().platforms);
    if (selector.empty() && std::ranges::none_of(devices, &DeviceInfo::usable))
        return std::nullopt;
    return selectDevices(devices, selector.empty() ? selectorFromEnvironment() : selector).front();
}

void check(const CheckOptions& options, Result& result)
{
    result.json["findings"] = QJsonArray();
    if (options.notebook.program.files.empty())
        throw Error(ErrorKind::Usage, "Name the notebook or the .cl files to check. See --help.");
    Connection connection(result, options.notebook.program.device);
    CheckRequest request{.run = openNotebook(options.notebook, connection, result),
                         .budget =
                             std::min<std::uint64_t>(options.instructions, 1'000'000) * 1'000'000};
    warnOfGuessedStep(request.run, options.notebook, connection, result);
    request.device = usersDevice(connection, request.run.device);
    Checker checker(connection.scratch(),
                    request.device ? connection.client().drivers() : DriverChoice());
    const auto report = await<CheckReport>([&](const auto& onEnd) {
        checker.start(request, {.onEnd = onEnd}, limitOf(options.notebook.program.timeout));
    });

    result.text = describeFindings(report.findings, false) + describeFindings(report.notes, true);
    QJsonArray steps;
    for (const CheckedStep& step : report.steps) {
        steps.append(toJson(step));
        result.text += "Checked " + describeCoverage(step) + ".\n";
        if (options.counts)
            result.text += describeCounts(step.counts);
    }
    result.json = {{"findings", toJson(report.findings)},
                   {"notes", toJson(report.notes)},
                   {"steps", steps},
                   {"not_checked", cli::toJson(report.gaps)},
                   {"diagnostics", cli::toJson(report.diagnostics)}};
    result.warnings.insert(result.warnings.end(), report.gaps.begin(), report.gaps.end());
    if (!report.findings.empty())
        result.errors.emplace_back(
            ErrorKind::Finding,
            fmt::format("{}. {}", describeVerdict(report), report.findings.front().message));
    else if (report.errors.empty())
        result.text += describeVerdict(report) + ".\n";
    for (const Problem& error : report.errors)
        result.errors.emplace_back(error.kind, describe(error, request.run.notebook));
}

} // namespace

void addCheck(Verb& program)
{
    Verb& verb = program.add(
        "check", "Look for races, bad indices, divergent barriers and uninitialised reads");
    CheckOptions& options = verb.does(check);
    addFlags(verb, options.notebook);
    verb.count("--instructions", options.instructions, "MILLIONS",
               fmt::format("How many to simulate before work-groups are left out; {} by default",
                           options.instructions));
    verb.toggle("--counts", options.counts, "Print each line's memory accesses too");
}

} // namespace kernelpad::cli
