#pragma once

#include <kernelpad/engine/device_arrays.h>
#include <kernelpad/notebook/bind_operation.h>

namespace kernelpad {

/// Carries out the steps that are built-in operations, on a run's arrays.
class OperationSteps {
public:
    OperationSteps(Job& job, DeviceArrays& arrays) : job_(job), arrays_(arrays) {}

    LaunchTime launchAndWait(const OperationLaunch& launch);

private:
    Job& job_;
    DeviceArrays& arrays_;
};

} // namespace kernelpad
