#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/system/system.h>
#include <kernelpad/notebook/binding/launch_limits.h>
#include <kernelpad/runner/run.h>
#include <kernelpad/runner/simulation.h>
#include <kernelpad/trace/monitor/sampling.h>

#include <QCoreApplication>
#include <QFileInfo>
#include <fmt/core.h>

namespace kernelpad {
namespace {

std::string firstFile(const QStringList& candidates)
{
    for (const QString& candidate : candidates)
        if (QFileInfo(candidate).isFile())
            return QFileInfo(candidate).absoluteFilePath().toStdString();
    return {};
}

std::string findPlugIn()
{
    return firstFile({QCoreApplication::applicationDirPath() + '/' +
                      libraryFileName("kernelpad-oclgrind").c_str()});
}

std::vector<std::uint64_t> limitsOf(const std::optional<DeviceInfo>& device)
{
    if (!device)
        return {};
    return {device->maxWorkGroupSize, device->localMemSize, device->computeUnits,
            device->maxConstantBufferSize};
}

/// Whether it may be Oclgrind that lacks something, and not the notebook.
bool mayBeOclgrinds(const Problem& error)
{
    return error.kind == ErrorKind::Build || error.kind == ErrorKind::Launch ||
           error.kind == ErrorKind::Device;
}

/// Oclgrind has refused the notebook, and `real` is what the user's own device makes of it.
SimulationReport withSecondOpinion(SimulationReport report, const RunReport& real)
{
    if (real.errors.empty()) {
        const Problem& first = report.errors.front();
        report.errors = {
            {ErrorKind::Device,
             fmt::format("Could not check: {} takes this notebook, but Oclgrind, which "
                         "simulates OpenCL 1.2, does not. It says: {}",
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

std::string findOclgrind()
{
    if (const QString chosen = qEnvironmentVariable("KERNELPAD_OCLGRIND"); !chosen.isEmpty())
        return firstFile({chosen});
    QStringList candidates;
    for (const QString folder : systemLibraryFolders)
        for (const char* inner : {"/oclgrind/", "/"})
            candidates << folder + inner + libraryFileName("oclgrind-rt-icd").c_str();
    return firstFile(candidates);
}

std::string missingForSimulation()
{
    if (findPlugIn().empty())
        return "This needs Oclgrind, a simulator of OpenCL devices, and Kernelpad was built "
               "without it. Install the packages oclgrind, liboclgrind-dev and llvm-14-dev, and "
               "build again.";
    if (findOclgrind().empty())
        return "This needs Oclgrind, a simulator of OpenCL devices. Install the package oclgrind "
               "(sudo apt install oclgrind), or set KERNELPAD_OCLGRIND to its "
               "liboclgrind-rt-icd.so.";
    return {};
}

struct SimulatorClient::Attempt {
    RunRequest run;
    SimulationObserver observer;
    std::chrono::milliseconds limit;
    Progress progress{.text = "Starting Oclgrind"};
    SimulationReport report;
};

SimulatorClient::SimulatorClient(Scratch& scratch, DriverChoice drivers)
    : worker_(scratch, std::vector<std::string>()), device_(scratch, std::move(drivers))
{
    refusal_.setSingleShot(true);
}

void SimulatorClient::start(SimulationRequest request, SimulationObserver observer,
                            std::chrono::milliseconds limit)
{
    const auto attempt =
        std::make_shared<Attempt>(Attempt{request.run, std::move(observer), limit});
    current_ = attempt;
    refusal_.stop();
    device_.abandon();
    worker_.abandon();
    worker_.setDrivers(std::vector{findOclgrind()});
    if (std::exchange(limits_, limitsOf(request.device)) != limits_)
        worker_.stop();

    if (const std::string missing = missingForSimulation(); !missing.empty()) {
        refusal_.disconnect();
        refusal_.callOnTimeout([this, missing] {
            finish({.errors = {{ErrorKind::Device, missing}}});
        });
        return refusal_.start(0);
    }
    request.plugIn = findPlugIn();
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
    if (refusal_.isActive()) {
        refusal_.stop();
        finish({.errors = {{ErrorKind::Cancelled, "Stopped."}}});
    } else if (isBusy()) {
        (device_.isBusy() ? device_ : worker_).stop();
    }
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
                fmt::format("Could not check from here on: Oclgrind ended with {}. That need "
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
    if (!report.steps.empty() || std::ranges::none_of(report.errors, mayBeOclgrinds))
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
    if (!all && !step.groups.empty())
        text += ", numbers " + formatRuns(step.groups);
    if (step.launches > 1)
        text += fmt::format(", in the first of {} launches", formatCount(step.launches));
    return text;
}

} // namespace kernelpad
