#include <kernelpad/engine/operations/maker.h>
#include <kernelpad/ops/built_in/sort.h>

namespace kernelpad {

MadeOperation makeSort(const OperationMaker& maker)
{
    const OperationLaunch& launch = maker.launch;
    const SortOptions options{launch.option<bool>("descending"), launch.arrays.size() > 2};
    const auto sort = maker.compiled<SortTemplate>(
        {options.descending ? "descending" : "", options.order ? "order" : ""}, launch.src().dtype,
        options);
    return {std::make_shared<Sort>(sort, maker.queue(), launch.src().shape)};
}

} // namespace kernelpad
