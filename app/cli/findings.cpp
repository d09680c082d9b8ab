#include "findings.h"
#include "json.h"

#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

QJsonObject findingJson(const Finding& finding)
{
    const bool hasOther = finding.other.line != 0;
    return {{"kind", toJson(findingKindName(finding.kind))},
            {"file", toJson(finding.place.file)},
            {"line", finding.place.line},
            {"other_file", hasOther ? toJson(finding.other.file) : QJsonValue()},
            {"other_line", hasOther ? finding.other.line : QJsonValue()},
            {"kernel", toJson(finding.kernel)},
            {"array", toJson(finding.array)},
            {"message", toJson(finding.message)},
            {"advice", toJson(finding.advice)},
            {"count", toJson(finding.count)}};
}

} // namespace

QJsonObject findingsJson(const SimulationReport& report)
{
    return {{"findings", listJson(report.findings, findingJson)},
            {"notes", listJson(report.notes, findingJson)},
            {"not_checked", toJson(report.gaps)}};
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

} // namespace kernelpad::cli
