#pragma once

#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/notebook/values/step_scope.h>

namespace kernelpad {

/// As bindStep, for a built-in operation.
std::optional<OperationLaunch> bindOperation(const StepPath& path, const StepScope& scope,
                                             std::vector<Problem>& errors);

/// The type that an operation gives its result array. `path` is the step that `shaperOf` finds.
/// Throws a ProblemError.
ArrayType resultType(const StepPath& path, const ArrayDef& array, const Workspace& workspace);

} // namespace kernelpad
