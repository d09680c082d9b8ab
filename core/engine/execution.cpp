#include <kernelpad/engine/checks.h>
#include <kernelpad/engine/execution.h>
#include <kernelpad/engine/step_runner.h>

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

void runOnce(Job& job, const Plan& plan)
{
    DeviceArrays arrays(job, plan.onDevice);
    StepRunner steps(job, plan, arrays,
                     job.request.live ? snapshots(job, arrays) : StepRunner::Hooks());
    const bool finished = attempt(job.report.errors, {}, [&] { steps.run(); });
    // After an overrun the arrays are still worth a look; after anything else they are not.
    if (!finished && job.report.errors.back().kind != ErrorKind::Overrun)
        return;
    job.channel.send(Progress{Progress::Stage::Transferring, "Reading back"});
    arrays.readBack(finished);
    job.report.ran = true;
    job.checkpoint();
    if (finished)
        runChecks(job, StepScope(job.workspace, [&](const ArrayDef& array) {
                      return findNamed(job.report.arrays, array.name)->after->array;
                  }));
}

} // namespace

void execute(Job& job, const Plan& plan)
{
    job.checkpoint();
    job.channel.send(Progress{Progress::Stage::Transferring, "Uploading"});
    attempt(job.report.errors, {}, [&] { runOnce(job, plan); });
}

} // namespace kernelpad
