#pragma once

#include <kernelpad/engine/channel.h>
#include <kernelpad/engine/open_device.h>
#include <kernelpad/notebook/workspace.h>

namespace kernelpad {

/// One request while it is carried out, and the report that grows meanwhile.
struct Job {
    const RunRequest& request;
    const Workspace& workspace;
    OpenDevice& device;
    Channel& channel;
    RunReport report;

    const Notebook& notebook() const { return request.notebook; }

    /// Sends the report so far, which then stands if the worker dies.
    void checkpoint()
    {
        report.inputs = workspace.inputs();
        channel.send(Partial{report});
    }
};

} // namespace kernelpad
