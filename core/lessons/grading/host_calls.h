#pragma once

#include <kernelpad/capture/captured.h>
#include <kernelpad/lessons/grading/grade.h>
#include <kernelpad/protocol/messages.h>

#include <QTemporaryDir>

namespace kernelpad {

/// Captures the OpenCL calls that the Python of one worker makes.
class HostCalls {
public:
    /// What the program has done since it was last asked.
    struct Activity {
        std::map<std::string, std::uint64_t> calls; ///< by intercept::callNames
        std::vector<CapturedLaunch> launches;

        std::uint64_t transferredBytes() const;
    };

    /// With `simulates`, the simulator is the only device that the program finds. Throws a Device
    /// error if calls can't be captured.
    explicit HostCalls(bool simulates);

    /// Adds a Python file to the request that switches the capture on before the answer's code
    /// runs.
    void watch(RunRequest& request) const;
    Activity takeActivity();

private:
    QTemporaryDir records_;
    std::string setUp_; ///< the text of that file
    Captured seen_;
};

/// A fault if no launch has produced a checked array, which means that the host computed it.
std::optional<Fault> judgeOrigin(const Lesson& lesson, const RunReport& report,
                                 const HostCalls::Activity& activity);
/// Compares the time that the program returns in `kernelTime` with that of the launch's event.
std::optional<Fault> judgeKernelTime(const Lesson& lesson, const RunReport& report,
                                     const HostCalls::Activity& activity);

} // namespace kernelpad
