#pragma once

#include <kernelpad/engine/job.h>

namespace kernelpad {

/// Reports what is wrong with the checks themselves, without evaluating them.
void inspectChecks(Job& job);

/// Adds each check's outcome to the report, and an error for each that fails. The report must have
/// the arrays as they are after the steps.
void runChecks(Job& job);

} // namespace kernelpad
