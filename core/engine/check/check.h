#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/protocol/check_messages.h>

namespace kernelpad {

/// Sets what Oclgrind reads from the environment. Call it before OpenCL is first used.
void prepareOclgrind(const CheckRequest& request);

/// Runs the notebook on Oclgrind, which `device` must be.
CheckReport checkNotebook(const CheckRequest& request, OpenDevice& device, Channel& channel);

} // namespace kernelpad
