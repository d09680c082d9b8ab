#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/notebook/binding/launch.h>
#include <kernelpad/protocol/simulation_messages.h>
#include <kernelpad/trace/monitor/launch_monitor.h>

// A launch in the monitor's terms.

namespace kernelpad {

/// Gives the launch a local size, if it has none.
SimulatedStep describeLaunch(const StepPath& path, Launch& launch, const Job& job);

/// `shadows` has one for each array on the device.
void addArguments(LaunchMonitor& monitor, const Launch& launch, const Workspace& workspace,
                  std::map<std::string, Shadow>& shadows);

} // namespace kernelpad
