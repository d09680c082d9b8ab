#pragma once

#include <kernelpad/engine/inspection.h>

namespace kernelpad {

/// One pass through a notebook that inspect() found no fault in: uploads the inputs, carries out
/// the steps, reads back, and evaluates the checks. Everything goes into the job's report.
void execute(Job& job, const Plan& plan);

} // namespace kernelpad
