#pragma once

#include <kernelpad/notebook/values/step_scope.h>

namespace kernelpad {

/// Checks the fields of the loop at `path`, but not its steps, and adds any faults to `errors`.
/// Sets its counter in `scope` to 0. False if the loop is known to make no pass.
bool inspectLoop(const StepPath& path, StepScope& scope, std::vector<Problem>& errors);

} // namespace kernelpad
