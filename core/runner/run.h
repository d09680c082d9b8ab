#pragma once

#include <kernelpad/protocol/client.h>

namespace kernelpad {

/// All that came of a request, however it ended. A crash, a time-out or a stop is the report's
/// first error, at the cell that was under way.
struct RunOutcome {
    RunReport report;
    Output output;
    std::string driverMessages;
};

struct RunObserver {
    std::function<void(const Notice&)> onNotice; ///< optional
    std::function<void(const RunOutcome&)> onEnd;
};

/// Builds, inspects or runs a notebook on the client's worker. A worker whose memory or context a
/// kernel may have damaged is not used again.
void startRun(Client& client, RunRequest request, RunObserver observer,
              std::chrono::milliseconds limit = {});

/// Why a request of any kind has no answer of its own, at the cell that `progress` last named.
/// Nothing if it has one.
std::optional<Problem> failureOf(const Ending& ending, const Progress& progress,
                                 std::chrono::milliseconds limit);

/// The program's text with its headers, for guessing.
std::string programText(const BuildResult& build);

/// What the timed steps took together.
double kernelSeconds(const RunReport& report);

} // namespace kernelpad
