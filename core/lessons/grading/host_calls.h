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
    struct News {
        std::map<std::string, std::uint64_t> calls; ///< by intercept::callNames
        std::vector<CapturedLaunch> launches;

        std::uint64_t transferredBytes() const;
    };

    /// With `simulates`, the simulator is the only device that the program finds. Throws a Device
    /// error if calls can't be captured.
    explicit HostCalls(bool simulates);

    /// Has the request's Python set itself up for that, before its own code runs.
    void watch(RunRequest& request) const;
    News takeNews();

private:
    QTemporaryDir records_;
    std::string setUp_; ///< Python
    Captured seen_;
};

/// A checked array that no launch has made was computed on the host, which misses the point.
std::optional<Fault> judgeOrigin(const Lesson& lesson, const RunReport& report,
                                 const HostCalls::News& news);
/// Holds the lesson's `kernelTime` against what the launch's event has told the program.
std::optional<Fault> judgeKernelTime(const Lesson& lesson, const RunReport& report,
                                     const HostCalls::News& news);

} // namespace kernelpad
