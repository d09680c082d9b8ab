#pragma once

#include <kernelpad/protocol/client.h>
#include <kernelpad/runner/observer.h>

namespace kernelpad {

/// All that came of a request, however it ended. A crash, a time-out or a stop is the report's
/// first error, at the cell that was under way.
struct RunOutcome {
    RunReport report;
    Output output;
    std::string driverMessages;
};

/// Its updates are all the notices other than progress.
using RunObserver = Observer<RunOutcome, Notice>;

/// Builds, inspects or runs a notebook on the client's worker. A worker whose memory or context a
/// kernel may have damaged is not used again. A fault that may be the device's goes to
/// `findCulprit`.
void startRun(Client& client, RunRequest request, RunObserver observer,
              std::chrono::milliseconds limit = {});

/// After a crash, a time-out or a build that fails at no line: builds and runs a kernel that is
/// known to be right. `then` gets the same fault if that works, and otherwise a Device error.
void findCulprit(Client& client, const std::string& device, const Problem& fault,
                 std::function<void(const Problem&)> then);

/// The error for a request that crashed, timed out, was stopped or got a Failure, at the cell that
/// `progress` names. Nothing if the request got its proper answer.
std::optional<Problem> failureOf(const Ending& ending, const Progress& progress,
                                 std::chrono::milliseconds limit);

/// The program's text with its headers, for guessing.
std::string programText(const BuildResult& build);

/// What the timed steps took together.
double kernelSeconds(const RunReport& report);

} // namespace kernelpad
