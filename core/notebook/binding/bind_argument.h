#pragma once

#include <kernelpad/notebook/binding/launch.h>
#include <kernelpad/notebook/binding/resolve.h>
#include <kernelpad/notebook/values/step_scope.h>

namespace kernelpad {

/// The fix that gives the array this dtype. None for a raw file, whose dtype says how its bytes are
/// read, or for the result of an operation.
std::vector<Fix> convertFix(const ArrayDef& array, DType dtype, const Workspace& workspace);

/// Reads a step's setting in the way that the argument's type calls for. Throws an Argument error,
/// with fixes where there are any, if it doesn't fit.
Binding bindArgument(const KernelArgument& argument, const Setting& setting,
                     const StepScope& scope);

/// Sets `bytes` and `flops` to what the step states, if it does. False if that fails.
bool readStatedWork(const StepPath& path, const StepScope& scope, double& bytes, double& flops,
                    std::vector<Problem>& errors);

} // namespace kernelpad
