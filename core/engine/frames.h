#pragma once

#include <kernelpad/engine/inspection.h>
#include <kernelpad/engine/job.h>

namespace kernelpad {

/// Carries out the request's `frame` on a notebook that inspect() found no fault in. It uploads
/// only what the device's buffers don't hold already, and evaluates no check.
void makeFrame(Job& job, const Plan& plan);

} // namespace kernelpad
