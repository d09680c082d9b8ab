#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/notebook/step_scope.h>

namespace kernelpad {

/// Reports what is wrong with the checks themselves, without evaluating them.
void inspectChecks(Job& job);

/// Adds each check's outcome to the report, and an error for each that fails.
void runChecks(Job& job, const StepScope& after);

} // namespace kernelpad
