#pragma once

#include <kernelpad/engine/inspection.h>
#include <kernelpad/protocol/simulation_messages.h>
#include <kernelpad/trace/monitor/simulation.h>

namespace kernelpad {

/// Records or profiles the launch that `request.probe` names. Throws an Error if it can't.
void probeLaunch(const SimulationRequest& request, Job& job, const Plan& plan,
                 SimulatorControl& simulator, SimulationReport& report);

} // namespace kernelpad
