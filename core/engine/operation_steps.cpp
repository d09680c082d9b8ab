#include <kernelpad/engine/operation_steps.h>

namespace kernelpad {

LaunchTime OperationSteps::launchAndWait(const OperationLaunch&)
{
    throw Error(ErrorKind::Input, "Steps can't use built-in operations yet.");
}

} // namespace kernelpad
