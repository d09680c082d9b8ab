#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/protocol/timing_messages.h>

namespace kernelpad {

/// Warms up, and then takes samples until the request's rule says to stop. Inputs are restored
/// between passes, outside the timed spans.
TimingReport timeSubjects(const TimingRequest& request, OpenDevice& device, Channel& channel);

} // namespace kernelpad
