#pragma once

#include <kernelpad/protocol/client.h>
#include <kernelpad/protocol/simulation_messages.h>
#include <kernelpad/runner/observer.h>

namespace kernelpad {

/// The file of Oclgrind's driver: KERNELPAD_OCLGRIND, or in a usual place. Empty if there is none.
std::string findOclgrind();
/// What to install before notebooks can be checked or traced; empty if nothing is missing.
std::string missingForSimulation();

/// Its `onEnd` is never called from `start`.
using SimulationObserver = Observer<SimulationReport>;

/// Checks and traces notebooks on Oclgrind, in a worker of its own. Keep it between requests: the
/// worker stays warm, and builds each program once. It needs an event loop.
class SimulatorClient {
public:
    /// `scratch` must outlive it, and be the one that the requests' inputs came through. `drivers`
    /// are those of the user's own device, which is asked only if Oclgrind refuses a notebook.
    explicit SimulatorClient(Scratch& scratch, DriverChoice drivers = {});

    /// Takes the place of any request under way, whose observer is then never called again. A
    /// `limit` of zero is none.
    void start(SimulationRequest request, SimulationObserver observer,
               std::chrono::milliseconds limit = {});
    /// A request under way ends with a Cancelled error before this returns.
    void stop();
    bool isBusy() const { return current_ != nullptr; }

private:
    struct Attempt;

    void end(const Ending& ending);
    void finish(const SimulationReport& report);

    std::shared_ptr<Attempt> current_;
    QTimer refusal_; ///< where Oclgrind is missing
    Client worker_;
    Client device_;
    std::vector<std::uint64_t> limits_; ///< that the simulator's worker has taken on
};

/// "2 findings", "No findings", "No findings in what was checked" or "Could not check"
std::string describeVerdict(const SimulationReport& report);
/// "twice: all 782 work-groups of 64", "blur: 14 of 4,096 work-groups of 16 × 16, numbers 0–9, …"
std::string describeCoverage(const SimulatedStep& step);

} // namespace kernelpad
