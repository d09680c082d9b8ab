#include "findings.h"
#include "json.h"
#include "notebook_options.h"

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/runner/simulation.h>

#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

struct CheckOptions {
    NotebookOptions notebook;
    std::size_t instructions = SimulationRequest().budget / 1'000'000; ///< in millions
    bool counts = false;
};

constexpr std::array accessNames{"read", "write", "atomic"};

QJsonObject stepJson(const SimulatedStep& step)
{
    QJsonArray accesses;
    for (const LineCounts& line : step.counts.lines)
        accesses.append(QJsonObject{{"file", toJson(line.place.file)},
                                    {"line", line.place.line},
                                    {"array", toJson(line.array)},
                                    {"kind", accessNames.at(static_cast<std::size_t>(line.kind))},
                                    {"per_item", step.counts.perItem(line.counts)},
                                    {"cost", toJson(line.counts.cost)},
                                    {"ideal_cost", toJson(line.counts.idealCost)}});
    return {{"name", toJson(step.name)},
            {"local", toJson(step.range.local)},
            {"launches", toJson(step.launches)},
            {"groups", toJson(step.range.groupCount())},
            {"groups_checked", toJson(step.groups.size())},
            {"whole", step.whole},
            {"accesses", accesses}};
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

void check(const CheckOptions& options, Result& result)
{
    result.json["findings"] = QJsonArray();
    if (options.notebook.program.files.empty())
        throw usageError("Name the notebook or the .cl files to check. See --help.");
    Connection connection(result, options.notebook.program);
    SimulationRequest request = openSimulation(options.notebook, connection, result);
    request.budget = std::min<std::uint64_t>(options.instructions, 1'000'000) * 1'000'000;
    const SimulationReport report = connection.simulate(request);

    result.text = describeFindings(report.findings, false) + describeFindings(report.notes, true);
    for (const SimulatedStep& step : report.steps) {
        result.text += "Checked " + describeCoverage(step) + ".\n";
        if (options.counts)
            result.text += describeCounts(step.counts);
    }
    if (!report.unreached.empty())
        result.text += describeUnreached(report) + '\n';
    const auto lineJson = [](const SourceLine& place) {
        return QJsonObject{{"file", toJson(place.file)}, {"line", place.line}};
    };
    result.json = merged(findingsJson(report), {{"steps", listJson(report.steps, stepJson)},
                                                {"unreached", listJson(report.unreached, lineJson)},
                                                {"diagnostics", toJson(report.diagnostics)}});
    result.addWarnings(report.gaps);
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
        "check", "Look for races, bad indices, divergent barriers and undefined values");
    CheckOptions& options = verb.does(check);
    addFlags(verb, options.notebook);
    verb.count("--instructions", options.instructions, "MILLIONS",
               fmt::format("How many to simulate before work-groups are left out; {} by default",
                           options.instructions));
    verb.toggle("--counts", options.counts, "Print each line's memory accesses too");
}

} // namespace kernelpad::cli
