#include <kernelpad/notebook/bind_operation.h>

namespace kernelpad {

std::optional<OperationLaunch> bindOperation(const StepPath& path, const StepScope&,
                                             std::vector<Problem>& errors)
{
    errors.push_back({ErrorKind::Input,
                      "Steps can't use built-in operations yet.",
                      {Place::Section::Steps, path, "op"}});
    return std::nullopt;
}

} // namespace kernelpad
