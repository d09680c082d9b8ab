#include "timing.h"
#include "json.h"

#include <kernelpad/benchmark/history.h>
#include <kernelpad/measure/distribution.h>
#include <kernelpad/model/device_filter.h>
#include <kernelpad/model/units.h>
#include <kernelpad/runner/every_device.h>
#include <kernelpad/runner/roofline.h>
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

QJsonObject samplesJson(const Samples& samples, double bytes, double flops)
{
    const Estimate time = estimate(samples.seconds);
    const auto rate = [&](double amount) {
        return amount > 0 && time.median > 0 ? QJsonValue(amount / time.median / 1e9)
                                             : QJsonValue();
    };
    return {{"ms", time.median * 1e3},     {"low_ms", time.low * 1e3},
            {"high_ms", time.high * 1e3},  {"min_ms", time.min * 1e3},
            {"max_ms", time.max * 1e3},    {"spread", time.spread},
            {"count", toJson(time.count)}, {"host_ms", estimate(samples.hostSeconds).median * 1e3},
            {"gb_per_s", rate(bytes)},     {"gflop_per_s", rate(flops)}};
}

QJsonObject timingJson(const TimingReport& report, std::size_t subject = 0)
{
    const SubjectTiming& timing = report.subjects.at(subject);
    QJsonObject json = samplesJson(timing.total, timing.bytes, timing.flops);
    json["clock"] = report.hostClock ? "host" : "device";
    json["cache"] = report.coldCache ? "cold" : "warm";
    json["stable"] = report.stable;
    return json;
}

QJsonObject comparisonJson(const TimingReport& report)
{
    constexpr std::array verdicts{"faster", "slower", "same", "unknown"};
    const Comparison comparison = comparisonIn(report).value();
    QJsonObject json = timingJson(report, 1);
    json["verdict"] = verdicts.at(static_cast<std::size_t>(comparison.verdict));
    json["speed_up"] = comparison.speedUp;
    json["speed_up_low"] = comparison.low;
    json["speed_up_high"] = comparison.high;
    return json;
}

/// Each step's `ms` becomes its median.
void addStepFigures(const SubjectTiming& timing, QJsonObject& json)
{
    QJsonArray steps = json["steps"].toArray();
    for (qsizetype i = 0; i < steps.size(); ++i) {
        const StepTiming& step = timing.steps.at(static_cast<std::size_t>(i));
        QJsonObject merged = steps[i].toObject();
        const QJsonObject figures = samplesJson(step.samples, step.step.bytes, step.step.flops);
        for (const QString& key : figures.keys())
            merged[key] = figures[key];
        steps[i] = merged;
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
    const auto row = [&](const std::string& name, const Samples& samples, double bytes,
                         double flops) {
        const Estimate time = estimate(samples.seconds);
        const std::string rates =
            describeRates({.seconds = time.median, .bytes = bytes, .flops = flops});
        text += fmt::format("  {:{}}  {:16}  host {}{}{}\n", name, width, describeEstimate(time),
                            formatDuration(estimate(samples.hostSeconds).median),
                            rates.empty() ? "" : ", ", rates);
    };
    for (const StepTiming& step : timing.steps)
        row(step.step.name, step.samples, step.step.bytes, step.step.flops);
    if (timing.steps.size() > 1)
        row("timed", timing.total, timing.bytes, timing.flops);
    if (report.subjects.size() > 1)
        row("baseline", report.subjects[1].total, report.subjects[1].bytes,
            report.subjects[1].flops);
    if (timing.total.seconds.size() >= 20)
        text += fmt::format("  {:{}}  {}\n", "", width, sketch(timing.total.seconds));
    if (report.subjects.size() > 1)
        text += fmt::format("  Verdict: {}.\n", describeVerdict(report, "the baseline"));
    return text;
}

void addRoofline(const TimingReport& report, const DeviceInfo& device, Result& result)
{
    const std::optional<Roofs> roofs = BenchHistory().roofs(device);
    if (!roofs) {
        result.text +=
            "  After `kernelpad-cli bench`, this also says how near the device's limits that is.\n";
        return;
    }
    constexpr std::array bounds{"memory", "cache", "compute", "launch"};
    QJsonArray points;
    for (const RooflinePoint& point :
         placeUnder(*roofs, report.subjects.front(), report.coldCache)) {
        result.text += fmt::format("  {}: {}.\n", point.name, describeBound(point));
        points.append(QJsonObject{{"name", toJson(point.name)},
                                  {"bound", bounds.at(static_cast<std::size_t>(point.bound))},
                                  {"share", point.share},
                                  {"flop_per_byte", point.intensity}});
    }
    result.json["roofline"] = points;
}

/// False if it can't be timed, which is then an error.
bool tryBaseline(RunRequest& baseline, double timeout, Connection& connection, Result& result)
{
    const RunReport report = connection.run(baseline, timeout).report;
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

void addTiming(RunRequest request, const RunReport& report, std::optional<RunRequest> baseline,
               const TimingOptions& options, double timeout, Connection& connection, Result& result)
{
    if (!canBeTimed(report)) {
        if (report.errors.empty())
            result.warnings.emplace_back(
                "No timed step was launched, so there is nothing to time.");
        return;
    }
    request.inputs = report.inputs;
    std::vector<RunRequest> subjects{request};
    if (baseline) {
        baseline->inputs = report.inputs;
        if (tryBaseline(*baseline, timeout, connection, result))
            subjects.push_back(*baseline);
    }
    const TimingRequest wanted = timingRequest(subjects, options);
    const auto timing = await<TimingReport>([&](const auto& onEnd) {
        startTiming(connection.client(), wanted, {.onEnd = onEnd},
                    limitOf(timeout > 0 ? timeout + wanted.rule.budget : 0));
    });
    if (timing.error)
        throw Error(timing.error->kind,
                    "While timing: " +
                        describe(*timing.error, subjects.at(timing.subjectAtFault).notebook));
    if (timing.hostClock)
        result.warnings.emplace_back("The driver's profiling times are implausible, so the host's "
                                     "clock was used. Its times include the launch.");
    addStepFigures(timing.subjects.front(), result.json);
    result.json["timing"] = timingJson(timing);
    if (timing.subjects.size() > 1)
        result.json["baseline"] = comparisonJson(timing);
    result.text += describeTiming(timing);
    addRoofline(timing, *report.device, result);
}

void runOnEveryDevice(const RunRequest& request, const TimingOptions& options, double timeout,
                      Connection& connection, Result& result)
{
    Client& client = connection.client();
    const auto runs = await<std::vector<DeviceRun>>([&](const auto& onEnd) {
        startOnEveryDevice(client, filterDevices(allDevices(connection.devices().platforms), {}),
                           timingRequest({request}, options), {.onEnd = onEnd}, limitOf(timeout));
    });
    QJsonArray devices;
    for (const DeviceRun& run : runs) {
        QJsonObject json = toJson(run.device);
        json["ok"] = !run.error;
        json["timing"] = run.timing ? timingJson(*run.timing) : QJsonValue();
        devices.append(json);
        result.text += fmt::format(
            "{:5} {:16}  {:6}  {}\n", run.device.id,
            run.timing ? describeEstimate(estimate(run.timing->subjects[0].total.seconds)) : "",
            !run.error   ? "ok"
            : run.timing ? "wrong"
                         : "failed",
            run.device.name);
        if (run.error)
            result.errors.emplace_back(
                run.error->kind,
                fmt::format("On {}: {}", run.device.name, describe(*run.error, request.notebook)));
    }
    result.json["devices"] = devices;
}

} // namespace kernelpad::cli
