#pragma once

#include <kernelpad/runner/simulation.h>

namespace kernelpad {

/// Which launch to probe. With nothing, it is the last one that writes the recording's element, or
/// else the last of all.
struct LaunchChoice {
    StepPath step;                   ///< a kernel step; empty for any
    std::optional<std::size_t> pass; ///< the default is the step's last
    std::optional<LaunchId> before;  ///< for an element: only a launch before this one counts
};

struct ProbeOutcome {
    /// As it went to the simulator, with the launch's state. Another recording of the same launch
    /// can start from it.
    SimulationRequest request;
    SimulationReport report;
};

/// Finds the launch, gets its inputs from the device if any step comes before it, and records or
/// profiles it. `request.probe` says which of the two. To stop it, call `stopProbe`.
void startProbe(Client& device, SimulatorClient& simulator, SimulationRequest request,
                const LaunchChoice& choice, Observer<ProbeOutcome> observer,
                std::chrono::milliseconds limit = {});
void stopProbe(Client& device, SimulatorClient& simulator);

/// "twice", or "relax, pass 7" for a step in a loop.
std::string describeLaunch(const LaunchId& launch, const Notebook& notebook);

/// The program as it is compiled for `target`: "device", "ptx", or an AMD chip such as "gfx1030".
/// The report has its `assembly` or an error. `client` should be one that nothing else uses.
void startAssembly(Client& client, RunRequest run, const std::optional<DeviceInfo>& device,
                   const std::string& target, std::function<void(const SimulationReport&)> onEnd,
                   std::chrono::milliseconds limit = {});

} // namespace kernelpad
