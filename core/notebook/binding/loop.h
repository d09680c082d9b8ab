#pragma once

#include <kernelpad/notebook/values/step_scope.h>

namespace kernelpad {

/// Adds the faults in the own fields of the loop at `path` to `errors`, and sets its counter in
/// `scope` to 0. False if the loop is known to make no pass.
bool inspectLoop(const StepPath& path, StepScope& scope, std::vector<Problem>& errors);

} // namespace kernelpad
