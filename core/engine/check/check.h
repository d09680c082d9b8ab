#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/protocol/check_messages.h>

namespace kernelpad {

/// Runs the notebook on Oclgrind, which `device` must be.
CheckReport checkNotebook(const CheckRequest& request, OpenDevice& device, Channel& channel);

} // namespace kernelpad
