#pragma once

#include <kernelpad/engine/job.h>

namespace kernelpad {

/// Runs both, and says how the results of the first differ from those of the second. Empty if they
/// are the same within rounding, or if both pass the same checks. Also empty if either can't be
/// run, which its timing then reports.
std::string compareResults(const RunRequest& first, const RunRequest& second, OpenDevice& device,
                           Channel& channel);

} // namespace kernelpad
