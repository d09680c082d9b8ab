#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/protocol/simulation_messages.h>
#include <kernelpad/trace/monitor/simulation.h>

namespace kernelpad {

/// Throws a Device error unless this process has loaded the simulator's driver.
SimulatorControl& simulatorControl();

/// The device that the simulator is to imitate for this request, if any.
std::optional<DeviceInfo> limitsFor(const SimulationRequest& request);

/// Runs the notebook on the simulator, which `device` must be.
SimulationReport simulateNotebook(const SimulationRequest& request, OpenDevice& device,
                                  Channel& channel);

} // namespace kernelpad
