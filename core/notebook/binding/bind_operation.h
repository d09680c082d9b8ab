#pragma once

#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/notebook/values/step_scope.h>

namespace kernelpad {

/// As bindStep, for a built-in operation.
std::optional<OperationLaunch> bindOperation(const StepPath& path, const StepScope& scope,
                                             std::vector<Problem>& errors);

/// What the step at `path`, which is the array's `shaperOf`, makes of it. Throws a ProblemError.
ArrayType resultType(const StepPath& path, const ArrayDef& array, const Workspace& workspace);

} // namespace kernelpad
