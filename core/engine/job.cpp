#include <kernelpad/engine/job.h>
#include <kernelpad/notebook/values/step_scope.h>

namespace kernelpad {
namespace {

/// Only a run calls Python, so that opening or editing a notebook runs none of its code.
Workspace::Storage storageOf(Job& job, Channel& channel)
{
    Workspace::Storage storage = sharedStorage(channel, job.request.inputs);
    storage.overlays = job.request.overlays;
    storage.callPython = [&job, hasCalled = false](const PythonCode& code, const PythonCall& call,
                                                   bool isKept) mutable {
        if (job.request.depth != RunRequest::Depth::Run)
            throw NeedsRun();
        if (!std::exchange(hasCalled, true))
            job.channel.python().forgetModule();
        if (!job.isAmidSteps)
            job.channel.send(
                Progress{Progress::Stage::Preparing, "Calling " + call.function + "()"});
        return job.channel.python().call(code, job.request.folder, call, isKept);
    };
    return storage;
}

} // namespace

Workspace::Storage sharedStorage(Channel& channel, std::vector<Input> known)
{
    return {.known = std::move(known),
            .announce =
                [&channel](const std::string& text) {
                    channel.send(Progress{Progress::Stage::Preparing, text});
                },
            .keep = [&channel](const Array& array) { return channel.arrays().share(array); },
            .make = channel.arrays().maker()};
}

Job::Job(RunRequest wanted, OpenDevice& openDevice, Channel& toClient)
    : request(std::move(wanted)),
      workspace(request.notebook, request.folder, openDevice.info(), storageOf(*this, toClient)),
      device(openDevice),
      channel(toClient), report{.device = openDevice.info(), .setup = openDevice.setup()}
{
}

void Job::checkpoint()
{
    if (request.frame)
        return;
    report.inputs = workspace.inputs();
    channel.send(Partial{report});
}

void StepAnnouncer::announce(Job& job, const StepPath& path, std::string_view verb, double fraction)
{
    if (path == last_ && Clock::now() < next_)
        return;
    last_ = path;
    next_ = Clock::now() + std::chrono::milliseconds(100);
    const Step& step = *findStep(job.notebook(), path);
    job.channel.send(
        Progress{step.as<PythonStep>() ? Progress::Stage::Preparing : Progress::Stage::Launching,
                 std::string(verb) + ' ' + stepTitle(step), stepPlace(path), fraction});
}

} // namespace kernelpad
