#pragma once

#include <kernelpad/measure/statistics.h>
#include <kernelpad/protocol/client.h>
#include <kernelpad/protocol/timing_messages.h>

namespace kernelpad {

struct TimingObserver {
    std::function<void(const Progress&)> onProgress; ///< optional
    /// A crash, a time-out or a stop is the report's error.
    std::function<void(const TimingReport&)> onEnd;
};

void startTiming(Client& client, TimingRequest request, TimingObserver observer,
                 std::chrono::milliseconds limit = {});

} // namespace kernelpad
