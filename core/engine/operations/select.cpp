#include <kernelpad/engine/operations/maker.h>
#include <kernelpad/ops/built_in/select.h>

namespace kernelpad {

MadeOperation makeSelect(const OperationMaker& maker)
{
    const OperationLaunch& launch = maker.launch;
    const SelectOptions options{launch.option<std::string>("keep"),
                                launch.option<std::string>("extra_code")};
    const auto select =
        std::make_shared<Select>(maker.compiled<SelectTemplate>({options.keep, options.extraCode},
                                                                launch.src().dtype, options),
                                 maker.queue(), launch.src().shape);
    return {.operation = select, .bytesFoundByRunning = [select] {
                return select->array("count").toVector<std::uint64_t>(select->queue()).front() *
                       select->slot("dest").type().size();
            }};
}

} // namespace kernelpad
