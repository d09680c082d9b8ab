#include <kernelpad/engine/device_arrays.h>
#include <kernelpad/engine/frames.h>
#include <kernelpad/engine/step_runner.h>

namespace kernelpad {
namespace {

void playLoop(Job& job, const Plan& plan, std::size_t loop)
{
    const FrameRequest& frame = *job.request.frame;
    const bool goesOn = frame.from && frame.from->pass <= *frame.pass &&
                        DeviceArrays::canHold(job, plan.onDevice, frame.from->arrays);
    // If the earlier frame can't be continued, as when a shape has changed, this one is of pass 0.
    const std::size_t end = goesOn || !frame.from ? *frame.pass : 0;
    LoopState state = goesOn ? *frame.from : LoopState();
    DeviceArrays arrays(job, plan.onDevice, DeviceArrays::Protection::Guarded, state.arrays);
    StepRunner steps(job, plan, arrays);
    if (!goesOn)
        steps.runSome(0, loop);
    steps.continueLoop({loop}, state, end);
    state.arrays = arrays.held();
    steps.runSome(loop + 1, job.notebook().steps.size());
    arrays.readBack();
    job.report.loop = std::move(state);
}

} // namespace

void makeFrame(Job& job, const Plan& plan)
{
    job.quiet = true;
    job.channel.send(Progress{Progress::Stage::Launching, "Running"});
    job.report.ran = attempt(job.report.errors, {}, [&] {
        if (const std::optional<std::size_t> loop = playedLoop(job.notebook());
            loop && job.request.frame->pass)
            return playLoop(job, plan, *loop);
        DeviceArrays arrays(job, plan.onDevice);
        StepRunner(job, plan, arrays).run();
        arrays.readBack();
    });
    job.report.inputs = job.workspace.inputs();
}

} // namespace kernelpad
