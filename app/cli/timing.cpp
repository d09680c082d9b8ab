#include "timing.h"
#include "json.h"

#include <kernelpad/benchmark/history.h>
#include <kernelpad/measure/distribution.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/runner/every_device.h>
#include <kernelpad/runner/roofline.h>
#include <kernelpad/runner/run_check.h>
#include <kernelpad/runner/wording.h>

#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

TimingRequest timingRequest(std::vector<RunRequest> subjects, const TimingOptions& options)
{
    const std::size_t count = subjects.size();
    return {std::move(subjects),
            {.budget = options.budget > 0 ? options.budget : static_cast<double>(count),
             .fewest = count > 1 ? fewestToCompare : SamplingRule().fewest},
            options.cold};
}

QJsonObject samplesJson(const Samples& samples, const StepResult& work)
{
    return merged(figuresJson(estimate(samples.seconds), work),
                  {{"host_ms", estimate(samples.hostSeconds).median * 1e3}});
}

QJsonObject timingJson(const TimingReport& report, std::size_t subject = 0)
{
    const SubjectTiming& timing = report.subjects.at(subject);
    QJsonObject json = samplesJson(timing.total, timing.sum());
    json["clock"] = clockName(report.hostClock, report.simulated);
    json["cache"] = report.coldCache ? "cold" : "warm";
    json["stable"] = report.stable;
    return json;
}

/// Each step's `ms` becomes its median.
void addStepFigures(const SubjectTiming& timing, QJsonObject& json)
{
    QJsonArray steps = json["steps"].toArray();
    for (qsizetype i = 0; i < steps.size(); ++i) {
        const StepTiming& step = timing.steps.at(static_cast<std::size_t>(i));
        steps[i] = merged(steps[i].toObject(), samplesJson(step.samples, step.step));
    }
    json["steps"] = steps;
}

/// The samples as a row of bars, from the quickest to the slowest but for a few stragglers.
std::string sketch(const std::vector<double>& seconds)
{
    constexpr std::array bars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const Distribution distribution = distributionOf(seconds, usualRange(seconds), 24);
    const std::size_t tallest = std::ranges::max(distribution.counts);
    std::string text = formatDuration(distribution.range.low) + ' ';
    for (const std::size_t count : distribution.counts)
        text += bars.at(divUp(count * (bars.size() - 1), tallest));
    return text + ' ' + formatDuration(distribution.range.high);
}

std::string describeTiming(const TimingReport& report)
{
    const SubjectTiming& timing = report.subjects.front();
    std::size_t width = 9;
    for (const StepTiming& step : timing.steps)
        width = std::max(width, step.step.name.size());
    std::string text = fmt::format("\nTiming: {}\n", describeMethod(report));
    const auto row = [&](const std::string& name, const Samples& samples, StepResult work) {
        const Estimate time = estimate(samples.seconds);
        work.seconds = time.median;
        const std::string rates = describeRates(work);
        text += fmt::format("  {:{}}  {:16}  host {}{}{}\n", name, width, describeEstimate(time),
                            formatDuration(estimate(samples.hostSeconds).median),
                            rates.empty() ? "" : ", ", rates);
    };
    for (const StepTiming& step : timing.steps)
        row(step.step.name, step.samples, step.step);
    if (timing.steps.size() > 1)
        row("timed", timing.total, timing.sum());
    if (report.subjects.size() > 1)
        row("baseline", report.subjects[1].total, report.subjects[1].sum());
    if (timing.total.seconds.size() >= 20)
        text += fmt::format("  {:{}}  {}\n", "", width, sketch(timing.total.seconds));
    if (report.subjects.size() > 1)
        text += fmt::format(
            fmt::runtime(comparisonIn(report) ? "  Verdict: {}.\n" : "  There is {}.\n"),
            describeVerdict(report, "the baseline"));
    return text;
}

/// Also adds a sentence on each step to the text, after `prefix`.
QJsonArray placeSteps(const Roofs& roofs, const TimingReport& report, std::size_t subject,
                      std::string_view prefix, std::string& text)
{
    constexpr std::array bounds{"memory", "cache", "compute", "launch"};
    QJsonArray points;
    for (const RooflinePoint& point :
         placeUnder(roofs, report.subjects.at(subject), report.coldCache)) {
        text += fmt::format("  {}{}: {}.\n", prefix, point.name, describeBound(point));
        points.append(QJsonObject{{"name", toJson(point.name)},
                                  {"bound", bounds.at(static_cast<std::size_t>(point.bound))},
                                  {"share", point.share},
                                  {"flop_per_byte", point.intensity}});
    }
    return points;
}

void addFigures(const TimingReport& report, const DeviceInfo& device, Result& result)
{
    addStepFigures(report.subjects.front(), result.json);
    result.json["timing"] = timingJson(report);
    result.text += describeTiming(report);
    const std::optional<Roofs> roofs = BenchHistory().roofs(device);
    if (roofs)
        result.json["roofline"] = placeSteps(*roofs, report, 0, "", result.text);
    else if (!report.simulated)
        result.text +=
            "  After `kernelpad-cli bench`, this also says how near the device's limits that is.\n";
    if (report.subjects.size() > 1) {
        QJsonObject baseline = merged(timingJson(report, 1), comparisonJson(comparisonIn(report)));
        baseline["difference"] = nullIfEmpty(report.difference);
        if (roofs)
            baseline["roofline"] = placeSteps(*roofs, report, 1, "The baseline's ", result.text);
        result.json["baseline"] = baseline;
    }
}

/// Runs the baseline once, and checks it on the simulator unless `check` is null. False, with an
/// error in the result, if it can't be timed.
bool tryBaseline(RunRequest& baseline, SimulationReport* check, Connection& connection,
                 Result& result)
{
    RunReport report = connection.run(baseline).report;
    if (check)
        *check = connection.check(baseline, report);
    baseline.inputs = report.inputs;
    const std::string fault = report.errors.empty()
                                  ? "It launches no timed step."
                                  : describe(report.errors.front(), baseline.notebook);
    if (!canBeTimed(report))
        result.errors.emplace_back(report.errors.empty() ? ErrorKind::Usage
                                                         : report.errors.front().kind,
                                   "The baseline can't be timed. " + fault);
    else if (!report.errors.empty())
        result.warnings.push_back("The baseline's result is wrong. " + fault);
    return canBeTimed(report);
}

} // namespace

void addFlags(Verb& verb, TimingOptions& options)
{
    verb.toggle("--time", options.time, "Repeat the steps until their times are steady");
    verb.toggle("--cold", options.cold, "Time with the device's caches emptied before each step");
    verb.seconds("--budget", options.budget, "Time for no longer than this; 1 for each notebook");
    verb.text("--baseline", options.baseline, "VARIANT|FILE",
              "Time in turns with this, and compare");
    verb.toggle("--every-device", options.everyDevice, "Run, check and time on each device");
    verb.toggle("--no-check", options.noCheck,
                "Leave out the check on the simulator, and the rates that it counts");
}

std::optional<RunRequest> openBaseline(const TimingOptions& options, NotebookOptions notebook,
                                       Connection& connection)
{
    if (options.baseline.empty())
        return std::nullopt;
    const bool isFile = std::filesystem::path(options.baseline).has_extension();
    notebook.program.variant = isFile ? "" : options.baseline;
    if (isFile)
        notebook.program.files = {options.baseline};
    Result unheard; // the notebook itself has given the same warnings
    return openNotebook(notebook, connection, unheard);
}

void addTiming(RunRequest request, const RunReport& report, const SimulationReport& check,
               std::optional<RunRequest> baseline, const TimingOptions& options,
               Connection& connection, Result& result)
{
    if (!canBeTimed(report)) {
        if (report.errors.empty())
            result.warn("No timed step was launched, so there is nothing to time.");
        return;
    }
    request.inputs = report.inputs;
    std::vector<RunRequest> subjects{request};
    SimulationReport baselineCheck;
    if (baseline) {
        baseline->inputs = report.inputs;
        if (tryBaseline(*baseline, options.noCheck ? nullptr : &baselineCheck, connection, result))
            subjects.push_back(*baseline);
    }
    const TimingRequest wanted = timingRequest(subjects, options);
    auto timing = await<TimingReport>([&](const auto& onEnd) {
        startTiming(connection.client(), wanted, {.onEnd = onEnd},
                    withBudget(connection.limit(), wanted.rule));
    });
    if (timing.error)
        throw Error(timing.error->kind,
                    "While timing: " +
                        describe(*timing.error, subjects.at(timing.subjectAtFault).notebook));
    addCheck(timing, 0, check);
    addCheck(timing, 1, baselineCheck);
    if (timing.hostClock && !report.hostClock)
        result.warnings.emplace_back(hostClockWarning);
    if (!timing.difference.empty())
        result.warn(
            "The results aren't those of the baseline, so there is no verdict on the speed. {}",
            timing.difference);
    else if (subjects.size() > 1 && !comparisonIn(timing))
        result.warn("There is no verdict on the speed. {}", objectionTo(timing));
    addFigures(timing, *report.device, result);
}

void runOnEveryDevice(const RunRequest& request, const TimingOptions& options,
                      Connection& connection, Result& result)
{
    Client& client = connection.client();
    const auto runs = await<std::vector<DeviceRun>>([&](const auto& onEnd) {
        startOnEveryDevice(client, options.noCheck ? nullptr : &connection.simulator(),
                           filterDevices(allDevices(connection.devices().platforms), {}),
                           timingRequest({request}, options), {.onEnd = onEnd}, connection.limit());
    });
    QJsonArray devices;
    for (const DeviceRun& run : runs) {
        QJsonObject json = toJson(run.device);
        json["ok"] = !run.error;
        json["timing"] = run.timing ? timingJson(*run.timing) : QJsonValue();
        result.text += fmt::format(
            "{:5} {:16}  {:6}  {}\n", run.device.id,
            run.timing ? describeEstimate(estimate(run.timing->subjects[0].total.seconds)) : "",
            !run.error   ? "ok"
            : run.timing ? "wrong"
                         : "failed",
            run.device.name);
        if (run.timing && run.timing->hostClock)
            result.warn("On {}: {}", run.device.name, hostClockWarning);
        if (run.error) {
            const std::string message = describe(*run.error, request.notebook);
            json["error"] = errorJson(run.error->kind, message);
            result.errors.emplace_back(run.error->kind,
                                       fmt::format("On {}: {}", run.device.name, message));
        }
        devices.append(json);
    }
    result.json["devices"] = devices;
}

} // namespace kernelpad::cli
