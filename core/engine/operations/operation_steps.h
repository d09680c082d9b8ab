#pragma once

#include <kernelpad/engine/device_arrays.h>
#include <kernelpad/engine/operations/maker.h>
#include <kernelpad/notebook/binding/bind_operation.h>

namespace kernelpad {

/// Compiles the OpenCL C among the step's options, if it has any. Throws a Build error at the
/// option that is at fault.
void testUserCode(Job& job, const OperationLaunch& launch);

/// Carries out the steps that are built-in operations, on a run's arrays. They use the tuning that
/// is in the user's cache, and never search.
class OperationSteps {
public:
    OperationSteps(Job& job, DeviceArrays& arrays) : job_(job), arrays_(arrays) {}

    /// The time is that of the kernels alone. A step is set up once, unless its options change.
    CommandTime launchAndWait(const OperationLaunch& launch);
    /// What the step has just moved beyond the `bytes` of its launch.
    double bytesFoundByRunning(const OperationLaunch& launch) const;

private:
    struct Prepared {
        MadeOperation made;
        std::map<std::string, OperationLaunch::Value> options;
    };

    const MadeOperation& prepare(const OperationLaunch& launch);
    void open(const OperationLaunch& launch, const MadeOperation& made);

    Job& job_;
    DeviceArrays& arrays_;
    std::map<StepPath, Prepared> prepared_;
};

} // namespace kernelpad
