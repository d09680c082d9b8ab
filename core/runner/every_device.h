#pragma once

#include <kernelpad/runner/timing.h>

namespace kernelpad {

/// A notebook on one device: run once and checked, and then timed.
struct DeviceRun {
    DeviceInfo device;
    std::optional<Problem> error; ///< a failed check leaves a time all the same
    std::optional<TimingReport> timing;
};

struct EveryDeviceObserver {
    /// Optional. Before each device, with the results so far.
    std::function<void(const DeviceInfo&, const std::vector<DeviceRun>&)> onNext;
    /// After `client.stop()` too, with those that were done.
    std::function<void(const std::vector<DeviceRun>&)> onEnd;
};

/// Takes the usable ones of `devices` in turn. The request has one subject, and `limit` is for each
/// run.
void startOnEveryDevice(Client& client, std::vector<DeviceInfo> devices, TimingRequest request,
                        EveryDeviceObserver observer, std::chrono::milliseconds limit = {});

} // namespace kernelpad
