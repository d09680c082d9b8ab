#include <kernelpad/compute/kernel_checks.h>
#include <kernelpad/compute/opencl.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad::detail {
namespace {

/// A type of the user's own may be a typedef of a number, which only its name can show.
bool namesSameType(const ElementType& type, const KernelArgument& argument)
{
    std::string_view name = argument.typeName;
    if (name.ends_with('*'))
        name.remove_suffix(1);
    return name == type.openClName() && type.size() == argument.type.size;
}

[[noreturn]] void refuse(const KernelSignature& kernel, const std::string& reason, int status)
{
    throw Error(ErrorKind::Launch,
                fmt::format("Kernel '{}' can't be launched: {}", kernel.name, reason), status);
}

void requireSameDimensions(const NdRange& range, const KernelSignature& kernel)
{
    if (range.global.empty())
        refuse(kernel, "it has no global size. Give one to three.", CL_INVALID_WORK_DIMENSION);
    const auto check = [&](const WorkSize& size, std::string_view name) {
        if (!size.empty() && size.dimensions() != range.global.dimensions())
            refuse(kernel,
                   fmt::format(
                       "the global size {} has {}, and the {} {} has {}. Give both the same "
                       "number.",
                       range.global.describe(), formatCount(range.global.dimensions(), "dimension"),
                       name, size.describe(), size.dimensions()),
                   CL_INVALID_WORK_DIMENSION);
    };
    check(range.local, "local size");
    check(range.offset, "offset");
}

WorkSize requiredLocalSize(const NdRange& range, const KernelSignature& kernel)
{
    const std::vector<std::size_t>& sizes = kernel.requiredLocalSize;
    const WorkSize required = sizes;
    const std::size_t dimensions = range.global.dimensions();
    const WorkSize local = !range.local.empty() ? range.local
                           : dimensions == 1    ? WorkSize(sizes[0])
                           : dimensions == 2    ? WorkSize(sizes[0], sizes[1])
                                                : required;
    if (local[0] != required[0] || local[1] != required[1] || local[2] != required[2])
        refuse(kernel,
               fmt::format("its reqd_work_group_size is {}, and the launch has work-groups of {}.",
                           required.describe(), local.describe()),
               CL_INVALID_WORK_GROUP_SIZE);
    return local;
}

} // namespace

bool valueFits(const ElementType& type, const KernelArgument& argument)
{
    const TypeLayout& wanted = argument.type;
    if (wanted.size != 0 && wanted.size != type.size())
        return false;
    if (wanted.kind == TypeLayout::Kind::Number)
        return type.scalar() == wanted.scalar || namesSameType(type, argument);
    // A complex number may be a struct of its two parts.
    return wanted.kind == TypeLayout::Kind::Opaque || !type.scalar() ||
           (type.dtype() && isComplex(*type.dtype()));
}

bool arrayFits(const ArrayLayout& array, const KernelArgument& argument)
{
    const TypeLayout& wanted = argument.type;
    const ElementType& type = array.type();
    const Shape& padded = array.paddedShape();
    if (wanted.kind == TypeLayout::Kind::Number) {
        const bool packedTriples = wanted.lanes == 3 && type.size() != wanted.size &&
                                   !padded.empty() && padded.back() % 4 != 0;
        const bool boolAsChar = type.dtype() == DType::Bool && wanted.scalar == DType::Int8;
        return !packedTriples &&
               (type.scalar() == wanted.scalar || boolAsChar || namesSameType(type, argument));
    }
    if (wanted.size == 0)
        return true;
    if (!type.scalar())
        return type.size() == wanted.size;
    // Numbers stand for structs if an element or a row of them has the struct's size.
    return array.paddedBytes() == wanted.size ||
           std::ranges::find(array.strides(), wanted.size) != array.strides().end();
}

bool integerFits(std::uint64_t bits, bool isSigned, DType dtype)
{
    return visitDType(dtype, [&]<typename T>(T) {
        if constexpr (std::is_integral_v<T>)
            return isSigned ? std::in_range<T>(static_cast<std::int64_t>(bits))
                            : std::in_range<T>(bits);
        else
            return false;
    });
}

WorkSize checkedLocalSize(const NdRange& range, const KernelSignature& kernel,
                          const DeviceInfo& device)
{
    requireSameDimensions(range, kernel);
    const WorkSize local =
        kernel.requiredLocalSize.empty() ? range.local : requiredLocalSize(range, kernel);
    for (std::size_t dimension = 0; dimension < local.dimensions(); ++dimension) {
        if (local[dimension] == 0)
            refuse(kernel, fmt::format("the local size {} holds no work-item.", local.describe()),
                   CL_INVALID_WORK_GROUP_SIZE);
        if (dimension < device.maxWorkItemSizes.size() &&
            local[dimension] > device.maxWorkItemSizes[dimension])
            refuse(
                kernel,
                fmt::format("the local size is {} along dimension {}, where {} allows at most {}.",
                            local[dimension], dimension, device.name,
                            device.maxWorkItemSizes[dimension]),
                CL_INVALID_WORK_ITEM_SIZE);
    }
    const std::size_t items = local[0] * local[1] * local[2];
    if (device.maxWorkGroupSize != 0 && items > device.maxWorkGroupSize)
        refuse(kernel,
               fmt::format("work-groups of {} hold {} work-items, and {} allows at most {}. Use a "
                           "smaller local size.",
                           local.describe(), items, device.name, device.maxWorkGroupSize),
               CL_INVALID_WORK_GROUP_SIZE);
    return local;
}

void requireLocalMemory(std::size_t argumentBytes, const KernelSignature& kernel,
                        const DeviceInfo& device)
{
    const std::size_t needed = argumentBytes + kernel.localMemory;
    if (device.localMemSize != 0 && needed > device.localMemSize)
        refuse(kernel,
               fmt::format("a work-group needs {} bytes of local memory ({}), and {} has {} ({}). "
                           "Use smaller tiles or work-groups.",
                           formatCount(needed), formatBytes(needed), device.name,
                           formatCount(device.localMemSize), formatBytes(device.localMemSize)),
               CL_OUT_OF_RESOURCES);
}

void explainRefusedGroups(const WorkSize& global, const WorkSize& local,
                          const KernelSignature& kernel, int status)
{
    for (std::size_t dimension = 0; dimension < local.dimensions(); ++dimension)
        if (global[dimension] % local[dimension] != 0)
            refuse(
                kernel,
                fmt::format("the local size {} doesn't divide the global size {}. Round {} up to "
                            "{}, and have the kernel test its index against the real size.",
                            local.describe(), global.describe(), global[dimension],
                            roundUp(global[dimension], local[dimension])),
                status);
    if (const std::size_t items = local[0] * local[1] * local[2];
        kernel.maxWorkGroupSize != 0 && items > kernel.maxWorkGroupSize)
        refuse(kernel,
               fmt::format("work-groups of {} hold {} work-items, and the device has the resources "
                           "for {} of this kernel's. Use a smaller local size.",
                           local.describe(), items, kernel.maxWorkGroupSize),
               status);
}

} // namespace kernelpad::detail
