#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/runner/run_check.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

/// In instructions, which take a few hundredths of a second.
constexpr std::uint64_t runCheckBudget = 20'000'000;
/// The budget ends the simulation, so this limit is only for a compiler that is stuck.
constexpr std::chrono::seconds runCheckLimit(60);
/// The stack of a driver's thread has a few times this.
constexpr std::size_t manyPrivateBytes = 1 << 20;

/// Launches that were left out are taken to ask as much of each work-item as those that ran.
void addWork(StepResult& step, const SimulationReport& check)
{
    const SimulatedStep* counted = findBy(check.steps, step.path, &SimulatedStep::path);
    if (!counted || counted->work.items == 0 || (step.knowsBytes && step.knowsFlops))
        return;
    const CountedWork& work = counted->work;
    const double factor = step.items / work.items;
    if (!std::exchange(step.knowsBytes, true))
        step.bytes = work.bytes * factor;
    if (!std::exchange(step.knowsFlops, true))
        step.flops = work.flops * factor;
    step.scaled = work.scaled || step.items != work.items;
}

/// A CPU's driver keeps the private memory of a whole work-group on one stack.
void blamePrivateMemory(Problem& crash, const SimulationReport& check)
{
    const SimulatedStep* step = findBy(check.steps, crash.place.path, &SimulatedStep::path);
    const std::size_t items = step ? step->range.groupSize() : 0;
    if (!step || step->privateBytes * items < manyPrivateBytes)
        return;
    crash.message = fmt::format(
        "The kernel crashed, though Check finds no bad index in it. Each work-item has {} of "
        "private memory, so a work-group of {} needs {}, which may be more than the device has. "
        "Use smaller private arrays or smaller work-groups.",
        formatBytes(step->privateBytes), formatCount(items),
        formatBytes(step->privateBytes * items));
}

} // namespace

bool needsCheck(const Notebook& notebook, const RunReport& report)
{
    const auto hasKernel = [&](const StepPath& path) {
        return findStepAs<KernelStep>(notebook, path) != nullptr;
    };
    if (report.ran)
        return std::ranges::any_of(report.steps, [&](const StepResult& step) {
            return step.launches > 0 && hasKernel(step.path);
        });
    const Problem* first = report.errors.empty() ? nullptr : &report.errors.front();
    return first && first->kind == ErrorKind::Crash && report.device &&
           first->place.section == Place::Section::Steps && hasKernel(first->place.path);
}

void startRunCheck(SimulatorClient& simulator, RunRequest run, const DeviceInfo& device,
                   std::function<void(const SimulationReport&)> onEnd)
{
    const auto end = [notebook = run.notebook, onEnd = std::move(onEnd)](SimulationReport report) {
        std::erase_if(report.errors, [&](const Problem& error) {
            const bool isGap = error.kind != ErrorKind::Cancelled;
            const std::string text = describe(error, notebook);
            if (isGap)
                report.gaps.push_back(text.find("Could not check") != std::string::npos
                                          ? text
                                          : "Could not check on the simulator. " + text);
            return isGap;
        });
        report.diagnostics.clear();
        report.inputs.clear();
        onEnd(report);
    };
    simulator.start(
        {.run = std::move(run), .device = device, .budget = runCheckBudget, .followsRun = true},
        {.onEnd = end}, runCheckLimit);
}

void addCheck(RunReport& report, const SimulationReport& check)
{
    for (StepResult& step : report.steps)
        addWork(step, check);
    const bool crashed = !report.errors.empty() && report.errors.front().kind == ErrorKind::Crash;
    if (crashed && check.findings.empty())
        blamePrivateMemory(report.errors.front(), check);
    // A launch on the simulator fails at a bad access, of which the finding says more.
    else if (crashed && isSimulator(*report.device))
        report.errors.erase(report.errors.begin());

    for (const Finding& finding : check.findings)
        report.errors.push_back(
            {ErrorKind::Finding,
             fmt::format("{}. {} {}", findingTitle(finding.kind), finding.message, finding.advice),
             stepPlace(finding.step)});
}

void addCheck(TimingReport& timing, std::size_t subject, const SimulationReport& check)
{
    if (subject >= timing.subjects.size())
        return;
    for (StepTiming& step : timing.subjects[subject].steps)
        addWork(step.step, check);
    if (timing.finding.empty() && !check.findings.empty())
        timing.finding =
            fmt::format("Check finds a fault in {}. {}", subject == 0 ? "this one" : "the other",
                        check.findings.front().message);
}

} // namespace kernelpad
