#pragma once

#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/protocol/client.h>
#include <kernelpad/protocol/simulation_messages.h>
#include <kernelpad/runner/observer.h>

namespace kernelpad {

/// Why notebooks can't be checked or traced; empty if they can.
std::string missingForSimulation();

/// The simulated GPU for a list to choose from. It has its id and names, and no limits.
DeviceInfo simulatedDevice();

/// Whether its driver gives a program's assembly.
bool givesPtx(const DeviceInfo& device);

/// Its `onEnd` is never called from `start`.
using SimulationObserver = Observer<SimulationReport>;

/// Checks and traces notebooks on the simulator, in a worker of its own. Keep it between requests:
/// the worker stays warm, and builds each program once. It needs an event loop.
class SimulatorClient {
public:
    /// `scratch` must outlive it, and be the one that the requests' inputs came through. `drivers`
    /// are those of the user's own device, which is asked only if the simulator refuses a notebook.
    explicit SimulatorClient(Scratch& scratch, DriverChoice drivers = {});

    /// Takes the place of any request under way, whose observer is then never called again. A
    /// `limit` of zero is none.
    void start(SimulationRequest request, SimulationObserver observer,
               std::chrono::milliseconds limit = {});
    /// Starts the worker, so that the first request needn't wait for that.
    void warmUp()
    {
        worker_.send(DevicesRequest{.device = simulatorId}, {.onEnd = [](const Ending&) {}});
    }
    /// The user's own drivers have changed.
    void setDrivers(DriverChoice drivers) { device_.setDrivers(std::move(drivers)); }
    /// A request under way ends with a Cancelled error before this returns.
    void stop();
    bool isBusy() const { return current_ != nullptr; }
    /// 0 while there is no worker.
    qint64 processId() const { return worker_.processId(); }

private:
    struct Attempt;

    void end(const Ending& ending);
    void finish(const SimulationReport& report);

    std::shared_ptr<Attempt> current_;
    Client worker_;
    Client device_;
};

/// "2 findings", "No findings", "No findings in what was checked" or "Could not check"
std::string describeVerdict(const SimulationReport& report);
/// "twice: all 782 work-groups of 64", "blur: 14 of 4,096 work-groups of 16 × 16, numbers 0–9, …"
std::string describeCoverage(const SimulatedStep& step);
/// "No checked work-item ran lines 7–9, 14 of blur.cl." Empty if all lines were run.
std::string describeUnreached(const SimulationReport& report);

} // namespace kernelpad
