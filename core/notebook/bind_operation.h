#pragma once

#include <kernelpad/notebook/step_scope.h>

namespace kernelpad {

/// A step with `op`, with all its expressions worked out and checked.
struct OperationLaunch {
    double bytes = 0;
    double flops = 0;
};

/// As bindStep, for a built-in operation.
std::optional<OperationLaunch> bindOperation(const StepPath& path, const StepScope& scope,
                                             std::vector<Problem>& errors);

} // namespace kernelpad
