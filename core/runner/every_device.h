#pragma once

#include <kernelpad/runner/observer.h>
#include <kernelpad/runner/simulation.h>
#include <kernelpad/runner/timing.h>

namespace kernelpad {

/// A notebook on one device: run once and checked, and then timed.
struct DeviceRun {
    DeviceInfo device;
    std::optional<Problem> error; ///< a failed check leaves a time all the same
    std::optional<TimingReport> timing;
};

/// It is updated before each device. After `client.stop()` it ends with those that were done.
using EveryDeviceObserver = Observer<std::vector<DeviceRun>>;

/// Takes the usable ones of `devices` in turn. The request has one subject, and `limit` is for each
/// run. Without a `simulator` the runs go unchecked.
void startOnEveryDevice(Client& client, SimulatorClient* simulator, std::vector<DeviceInfo> devices,
                        TimingRequest request, EveryDeviceObserver observer,
                        std::chrono::milliseconds limit = {});

} // namespace kernelpad
