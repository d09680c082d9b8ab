#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/protocol/simulation_messages.h>

namespace kernelpad {

/// Sets what Oclgrind reads from the environment. Call it before OpenCL is first used.
void prepareOclgrind(const SimulationRequest& request);

/// Runs the notebook on Oclgrind, which `device` must be.
SimulationReport simulateNotebook(const SimulationRequest& request, OpenDevice& device,
                                  Channel& channel);

} // namespace kernelpad
