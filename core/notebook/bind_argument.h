#pragma once

#include <kernelpad/notebook/launch.h>
#include <kernelpad/notebook/step_scope.h>

namespace kernelpad {

/// True for a global or constant pointer and for an image.
bool takesArray(const KernelArgument& argument);

/// The name of the array that the step gives such an argument.
std::string arrayFor(const Step& step, const KernelArgument& argument);

/// The fix that gives the array this dtype. None for a raw file, whose dtype says how its bytes are
/// read, or for the result of an operation.
std::vector<Fix> convertFix(const ArrayDef& array, DType dtype, const Workspace& workspace);

/// Reads a step's setting in the way that the argument's type calls for. Throws an Argument error,
/// with fixes where there are any, if it doesn't fit.
Binding bindArgument(const KernelArgument& argument, const Setting& setting,
                     const StepScope& scope);

/// The value of a step's `bytes` or `flops`; `what` starts the error's message.
double amountOfWork(const std::string& text, const StepScope& scope, std::string_view what);

} // namespace kernelpad
