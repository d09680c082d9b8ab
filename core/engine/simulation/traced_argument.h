#pragma once

#include <kernelpad/engine/inspection.h>
#include <kernelpad/engine/job.h>
#include <kernelpad/notebook/binding/launch.h>
#include <kernelpad/protocol/simulation_messages.h>
#include <kernelpad/trace/monitor/launch_monitor.h>

// Describes a notebook's launch and its arrays to a LaunchMonitor.

namespace kernelpad {

/// Gives the launch a local size, if it has none.
SimulatedStep describeLaunch(const StepPath& path, Launch& launch, const Job& job);

/// The shadows of the device's arrays before any step has run: an output is unwritten, and an input
/// clean.
std::map<std::string, Shadow> initialShadows(const Plan& plan, const Workspace& workspace);

/// Tells the monitor of the launch's pointers and images. `shadows` has one for each array on the
/// device.
void addArguments(LaunchMonitor& monitor, const Launch& launch, const Workspace& workspace,
                  std::map<std::string, Shadow>& shadows);

} // namespace kernelpad
