#include <kernelpad/engine/job.h>

namespace kernelpad {

Workspace::Storage sharedStorage(Channel& channel, std::vector<Input> known)
{
    return {std::move(known),
            [&channel](const std::string& text) {
                channel.send(Progress{Progress::Stage::Preparing, text});
            },
            [&channel](const Array& array) { return channel.arrays().share(array); }};
}

Job::Job(RunRequest wanted, OpenDevice& openDevice, Channel& toClient)
    : request(std::move(wanted)), workspace(request.notebook, request.folder, openDevice.info(),
                                            sharedStorage(toClient, request.inputs)),
      device(openDevice),
      channel(toClient), report{.device = openDevice.info(), .setup = openDevice.setup()}
{
}

void Job::checkpoint()
{
    report.inputs = workspace.inputs();
    channel.send(Partial{report});
}

void StepAnnouncer::announce(Job& job, const StepPath& path, std::string_view verb, double fraction)
{
    if (path == last_ && Clock::now() < next_)
        return;
    last_ = path;
    next_ = Clock::now() + std::chrono::milliseconds(100);
    job.channel.send(Progress{Progress::Stage::Launching,
                              std::string(verb) + ' ' + stepTitle(*findStep(job.notebook(), path)),
                              stepPlace(path), fraction});
}

} // namespace kernelpad
