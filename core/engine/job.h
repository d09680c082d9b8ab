#pragma once

#include <kernelpad/engine/channel.h>
#include <kernelpad/engine/open_device.h>
#include <kernelpad/model/basics/clock.h>
#include <kernelpad/notebook/values/workspace.h>

namespace kernelpad {

/// Forwards the workspace's progress to the client, and keeps its arrays where the client can map
/// them.
Workspace::Storage sharedStorage(Channel& channel, std::vector<Input> known);

/// One notebook while it is carried out, and the report that grows meanwhile.
struct Job {
    Job(RunRequest wanted, OpenDevice& openDevice, Channel& toClient);
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;

    const Notebook& notebook() const { return request.notebook; }
    /// Sends the report so far, which the client keeps if the worker dies. A frame sends none.
    void checkpoint();

    RunRequest request;
    Workspace workspace;
    OpenDevice& device;
    Channel& channel;
    RunReport report;
    bool quiet = false;       ///< announce no launches, as waking the client would disturb a timing
    bool isAmidSteps = false; ///< steps are running, so no other progress is announced
};

/// Tells the client which step is running, in case it never hears from the worker again. A step
/// that goes on is announced ten times a second at most.
class StepAnnouncer {
public:
    /// `verb` starts the text: "Running".
    void announce(Job& job, const StepPath& path, std::string_view verb, double fraction);

private:
    StepPath last_;
    Clock::time_point next_;
};

} // namespace kernelpad
