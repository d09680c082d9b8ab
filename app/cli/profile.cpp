#include "json.h"
#include "probe.h"

#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/trace/cost/advice.h>

#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

/// The device's own count, where its driver gives one.
std::optional<std::size_t> registersOf(const ProbeOutcome& outcome, Connection& connection)
{
    if (!outcome.request.device || !givesPtx(*outcome.request.device))
        return std::nullopt;
    RunRequest request = outcome.request.run;
    request.depth = RunRequest::Depth::Build;
    const BuildResult build = connection.run(request).report.build.value_or(BuildResult());
    const KernelSignature* kernel = findNamed(build.kernels, outcome.report.profile->kernel);
    return kernel ? kernel->registers : std::nullopt;
}

QJsonObject lineProfileJson(const LineProfile& line)
{
    return {{"file", toJson(line.place.file)},
            {"line", line.place.line},
            {"runs", std::round(line.runs)},
            {"flops", std::round(line.flops)},
            {"bytes", std::round(line.bytes)},
            {"local_bytes", std::round(line.localBytes)},
            {"lanes", line.lanes}};
}

QJsonObject adviceJson(const Advice& advice)
{
    return {{"kind", toJson(advice.kind)},     {"file", toJson(advice.place.file)},
            {"line", advice.place.line},       {"message", toJson(advice.evidence)},
            {"advice", toJson(advice.remedy)}, {"gain", advice.gain}};
}

void profile(const ProbeOptions& options, Result& result)
{
    Connection connection(result, options.notebook.program);
    const ProbeOutcome outcome = probe(options, {}, connection, result);
    const Profile& counted = *outcome.report.profile;
    const Occupancy occupancy = occupancyOf(counted, registersOf(outcome, connection));
    const ModelledCost cost = modelCost(demandOf(counted), occupancy);
    const std::vector<Advice> advice = adviseOn(counted, occupancy);
    result.json =
        merged(result.json,
               {{"lines", listJson(counted.lines, lineProfileJson)},
                {"scaled", counted.scale != 1},
                {"cost", QJsonObject{{"ms", cost.seconds * 1e3}, {"bound", toJson(cost.bound)}}},
                {"advice", listJson(advice, adviceJson)}});

    constexpr auto row = "{:>15} {:>15} {:>15} {:>6} {:>5}  {}\n";
    result.text = fmt::format(
        "{}: {} on the modelled GPU, bound by {}.\n",
        describeLaunch(outcome.request.probe->state.launch, outcome.request.run.notebook),
        formatDuration(cost.seconds), cost.bound);
    for (const std::string& limit : counted.limits)
        result.text += limit + '\n';
    result.text +=
        '\n' + fmt::format(row, "runs", "flops", "global bytes", "lanes", "cost", "line");
    const std::vector<double> heat = heatOf(counted);
    for (std::size_t i = 0; i < heat.size(); ++i) {
        const LineProfile& line = counted.lines[i];
        result.text += fmt::format(
            row, formatWhole(line.runs), formatWhole(line.flops), formatWhole(line.bytes),
            fmt::format("{:.0f} %", 100 * line.lanes), fmt::format("{:.0f} %", 100 * heat[i]),
            fmt::format("{}:{}", line.place.file, line.place.line));
    }
    for (const Advice& one : advice)
        result.text += fmt::format("\n{}:{}: {}\n  {} The model gains {:.1f}×.\n", one.place.file,
                                   one.place.line, one.evidence, one.remedy, one.gain);
}

} // namespace

void addProfile(Verb& program)
{
    Verb& verb = program.add("profile", "Count what each line costs, and say what would help most");
    addFlags(verb, verb.does(profile));
}

} // namespace kernelpad::cli
