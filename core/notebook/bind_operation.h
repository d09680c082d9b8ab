#pragma once

#include <kernelpad/notebook/operations.h>
#include <kernelpad/notebook/step_scope.h>

namespace kernelpad {

/// A step with `op`, with all its expressions worked out and checked.
struct OperationLaunch {
    StepPath path;
    const OperationInfo* operation = nullptr;
    std::vector<std::string> arrays; ///< one for each of the operation's `args`
    /// Likewise, as the operation sees them: an array's own shape may differ by axes of length 1.
    std::vector<ArrayType> types;
    OperationOptions options;
    double bytes = 0;
    double flops = 0;
};

/// As bindStep, for a built-in operation.
std::optional<OperationLaunch> bindOperation(const StepPath& path, const StepScope& scope,
                                             std::vector<Problem>& errors);

/// What the step at `path`, which is the array's `shaperOf`, makes of it. Throws a ProblemError.
ArrayType resultType(const StepPath& path, const ArrayDef& array, const Workspace& workspace);

} // namespace kernelpad
