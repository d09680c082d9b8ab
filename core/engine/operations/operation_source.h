#pragma once

#include <kernelpad/compute/kernel_call.h>
#include <kernelpad/engine/device_arrays.h>
#include <kernelpad/notebook/binding/bind_operation.h>

// A built-in operation as a user could have written it: see StepResult::asKernels. It has no
// source if the operation launches nothing.

namespace kernelpad {

/// From the launches that the step has just made on these arrays.
Notebook asKernels(const std::vector<KernelCall>& calls, const OperationLaunch& launch,
                   const Job& job, DeviceArrays& arrays);

/// From the kernels that VkFFT wrote. The result has no steps, as VkFFT launches them itself.
Notebook asKernels(const std::vector<std::string>& generated, const OperationLaunch& launch,
                   const Job& job);

} // namespace kernelpad
