#include <kernelpad/engine/checks.h>
#include <kernelpad/engine/execution.h>
#include <kernelpad/engine/step_runner.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

/// Shows the arrays between a loop's passes, and spends at most a fifth of its time on that.
StepRunner::Hooks snapshots(Job& job, DeviceArrays& arrays)
{
    static constexpr std::chrono::milliseconds interval(100);
    return {.afterPass = [&job, &arrays, due = Clock::now() + interval](const StepPath&,
                                                                        std::size_t) mutable {
        if (const Clock::time_point start = Clock::now(); start >= due) {
            job.channel.send(Snapshot{arrays.snapshot()});
            due = start + std::max<Clock::duration>(interval, 5 * (Clock::now() - start));
        }
        return true;
    }};
}

/// Whether a verdict would change if poison were taken for a value, or a value for poison.
bool mayRestOnPoison(const CheckResult& check)
{
    const expr::CheckOutcome& outcome = check.outcome;
    return outcome.differing == 0 &&
           (outcome.unwritten > 0 || outcome.matchingNans > 0 || !outcome.unwrittenRead.empty());
}

void warnIfUnwritten(Job& job, const ArrayResult& result)
{
    const ArrayDef& array = job.workspace.definition(result.name);
    if (!array.isOutput() || !result.after->unwritten)
        return;
    const std::span<const Bool8> flags = result.after->unwritten->values<Bool8>();
    const auto first = static_cast<std::size_t>(std::ranges::find(flags, Bool8{1}) - flags.begin());
    const std::size_t count = result.after->summary.unwrittenCount;
    const std::string extent =
        count == flags.size()
            ? fmt::format("No element of the output '{}' seems", array.name)
            : fmt::format("{} of the {} elements of the output '{}', from {}{} on, seem never",
                          formatCount(count), formatCount(flags.size()), array.name, array.name,
                          formatShape(unravelIndex(first, result.shape)));
    Fix fix{"Start " + array.name + " as zeros", array};
    fix.array->init = "zeros";
    job.report.warnings.push_back(
        {ErrorKind::Check,
         extent + " to have been written. See that the global size covers the array; if the kernel "
                  "adds to what is there, start it as zeros.",
         job.workspace.placeOf(array),
         {fix}});
}

/// The rare verdict that may rest on poison is made again, once a second run has shown which
/// elements come from it.
void judge(Job& job, const Plan& plan, DeviceArrays& arrays)
{
    const RunReport unchecked = job.report;
    runChecks(job);
    const bool hasOutputs = std::ranges::any_of(plan.onDevice, [&](const std::string& name) {
        return job.workspace.definition(name).isOutput();
    });
    if (!hasOutputs || std::ranges::none_of(job.report.checks, mayRestOnPoison))
        return;
    job.report = unchecked;
    job.channel.mute(true);
    arrays.confirmUnwritten([&] { StepRunner(job, plan, arrays).run(); });
    job.channel.mute(false);
    runChecks(job);
}

void runOnce(Job& job, const Plan& plan)
{
    DeviceArrays arrays(job, plan.onDevice);
    StepRunner steps(job, plan, arrays,
                     job.request.sendsSnapshots ? snapshots(job, arrays) : StepRunner::Hooks());
    const bool finished = attempt(job.report.errors, {}, [&] { steps.run(); });
    // After an overrun the arrays are still worth a look; after anything else they are not.
    if (!finished && job.report.errors.back().kind != ErrorKind::Overrun)
        return;
    job.channel.send(Progress{Progress::Stage::Transferring, "Reading back"});
    arrays.readBack();
    job.report.ran = true;
    job.report.hostClock = !job.device.queue().hasRightClock();
    if (job.report.hostClock)
        job.report.warnings.push_back({ErrorKind::Device, hostClockWarning});
    job.checkpoint();
    if (!finished)
        return;
    judge(job, plan, arrays);
    for (const ArrayResult& result : job.report.arrays)
        warnIfUnwritten(job, result);
}

} // namespace

void execute(Job& job, const Plan& plan)
{
    job.checkpoint();
    job.channel.send(Progress{Progress::Stage::Transferring, "Uploading"});
    attempt(job.report.errors, {}, [&] { runOnce(job, plan); });
    job.report.inputs = job.workspace.inputs();
}

} // namespace kernelpad
