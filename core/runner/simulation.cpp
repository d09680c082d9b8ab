#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/binding/launch_limits.h>
#include <kernelpad/protocol/drivers.h>
#include <kernelpad/runner/run.h>
#include <kernelpad/runner/simulation.h>
#include <kernelpad/trace/monitor/sampling.h>

#include <QFileInfo>
#include <fmt/core.h>

namespace kernelpad {
namespace {

constexpr std::size_t longestList = 200;

/// Whether it may be the simulator that lacks something, and not the notebook.
bool mayBeSimulatorsFault(const Problem& error)
{
    return error.kind == ErrorKind::Build || error.kind == ErrorKind::Launch ||
           error.kind == ErrorKind::Device;
}

/// The simulator has refused the notebook, and `real` is what the user's own device makes of it.
SimulationReport withSecondOpinion(SimulationReport report, const RunReport& real)
{
    if (real.errors.empty()) {
        const Problem& first = report.errors.front();
        report.errors = {
            {ErrorKind::Device,
             fmt::format(
                 "Could not check: {} takes this notebook, but the simulator does not. It says: {}",
                 real.device->name, first.message),
             first.place}};
        report.diagnostics.clear();
    } else if (real.build || real.errors.front().kind == ErrorKind::Cancelled) {
        report.errors = real.errors;
        report.diagnostics =
            real.build && !real.build->ok ? real.build->diagnostics : std::vector<Diagnostic>();
    }
    return report;
}

} // namespace

std::string missingForSimulation()
{
    const std::string driver = simulatorDriver();
    return QFileInfo(QString::fromStdString(driver)).isFile()
               ? ""
               : fmt::format("This needs Kernelpad's simulator, which is not at {}. Install "
                             "Kernelpad again.",
                             driver);
}

DeviceInfo simulatedDevice()
{
    return {.id = simulatorId,
            .platform = simulatorPlatform,
            .name = "Simulated GPU",
            .type = DeviceType::Gpu};
}

bool givesPtx(const DeviceInfo& device)
{
    return hasExtension(device, "cl_nv_compiler_options");
}

struct SimulatorClient::Attempt {
    RunRequest run;
    bool followsRun = false;
    SimulationObserver observer;
    std::chrono::milliseconds limit;
    Progress progress{.text = "Starting the simulator"};
    SimulationReport report;
};

SimulatorClient::SimulatorClient(Scratch& scratch, DriverChoice drivers)
    : worker_(scratch), device_(scratch, std::move(drivers))
{
}

void SimulatorClient::start(SimulationRequest request, SimulationObserver observer,
                            std::chrono::milliseconds limit)
{
    const auto attempt = std::make_shared<Attempt>(
        Attempt{request.run, request.followsRun, std::move(observer), limit});
    current_ = attempt;
    device_.abandon();
    worker_.send(box(std::move(request)),
                 {[attempt](const Notice& notice) {
                      if (const auto* update = unbox<SimulationUpdate>(notice))
                          attempt->report = update->report;
                      if (const auto* progress = std::get_if<Progress>(&notice)) {
                          attempt->progress = *progress;
                          attempt->observer.onProgress(*progress);
                      }
                  },
                  [this](const Ending& ending) { end(ending); }},
                 limit);
}

void SimulatorClient::stop()
{
    if (isBusy())
        (device_.isBusy() ? device_ : worker_).stop();
}

void SimulatorClient::finish(const SimulationReport& report)
{
    std::exchange(current_, nullptr)->observer.onEnd(report);
}

void SimulatorClient::end(const Ending& ending)
{
    SimulationReport report = current_->report;
    if (std::optional<Problem> failure = failureOf(ending, current_->progress, current_->limit)) {
        if (failure->kind == ErrorKind::Crash)
            *failure = {
                ErrorKind::Device,
                fmt::format("Could not check from here on: the simulator ended with {}. That need "
                            "not be the kernel's fault.",
                            ending.cause.empty() ? failure->message : ending.cause),
                failure->place};
        else if (failure->kind == ErrorKind::Timeout)
            failure->message =
                fmt::format("The check was still going on at the time limit of {}. Allow more "
                            "time, or make the notebook smaller.",
                            formatDuration(std::chrono::duration<double>(current_->limit).count()));
        report.errors = {*failure};
        return finish(report);
    }
    report = *unbox<SimulationReport>(ending.answer);
    if (current_->followsRun || !report.steps.empty() ||
        std::ranges::none_of(report.errors, mayBeSimulatorsFault))
        return finish(report);

    current_->run.depth = RunRequest::Depth::Inspect;
    startRun(device_, current_->run,
             {.onEnd =
                  [this, report](const RunOutcome& outcome) {
                      finish(withSecondOpinion(report, outcome.report));
                  }},
             current_->limit);
}

std::string describeVerdict(const SimulationReport& report)
{
    if (!report.findings.empty())
        return formatCount(report.findings.size(), "finding");
    if (!report.errors.empty())
        return report.errors.front().kind == ErrorKind::Cancelled ? "Stopped" : "Could not check";
    if (report.steps.empty())
        return "No kernel to check";
    return report.gaps.empty() ? "No findings" : "No findings in what was checked";
}

std::string describeCoverage(const SimulatedStep& step)
{
    const std::size_t count = step.range.groupCount();
    const bool all = step.groups.size() == count;
    std::string text = fmt::format("{}: {}{} of {}", step.name,
                                   !all        ? formatCount(step.groups.size()) + " of "
                                   : count > 1 ? "all "
                                               : "",
                                   formatCount(count, "work-group"), formatRange(step.range.local));
    if (step.localChosen)
        text += " (the check's choice)";
    if (const std::string numbers = formatRuns(step.groups); !all && !numbers.empty())
        text += numbers.size() > longestList ? ", spread over the launch" : ", numbers " + numbers;
    if (step.launches > 1)
        text += fmt::format(", in the first of {} launches", formatCount(step.launches));
    return text;
}

std::string describeUnreached(const SimulationReport& report)
{
    std::map<std::string, std::vector<std::uint64_t>> files;
    for (const SourceLine& place : report.unreached)
        files[place.file].push_back(static_cast<std::uint64_t>(place.line));
    std::string text;
    for (const auto& [file, lines] : files)
        text += fmt::format("{} {} {}{}", text.empty() ? "No checked work-item ran" : ", or",
                            lines.size() == 1 ? "line" : "lines", formatRuns(lines),
                            file == inlineSourceName ? "" : " of " + file);
    return text.empty() ? text : text + '.';
}

} // namespace kernelpad
