#pragma once

#include <kernelpad/compute/array_layout.h>
#include <kernelpad/compute/nd_range.h>
#include <kernelpad/model/devices/device_info.h>
#include <kernelpad/model/source/signature.h>

// What a kernel can take, and what a device can run. These need no driver.

namespace kernelpad::detail {

/// Whether a value of this type is what an argument of that layout expects.
bool valueFits(const ElementType& type, const KernelArgument& argument);
/// Whether a pointer argument reads an array as what it holds.
bool arrayFits(const ArrayLayout& array, const KernelArgument& argument);
/// Whether an integer, given as its two's complement, lies in the range of an integer dtype.
bool integerFits(std::uint64_t bits, bool isSigned, DType dtype);

/// The local size to launch with. Throws a Launch error if the range is malformed or the device
/// can't run such work-groups.
WorkSize checkedLocalSize(const NdRange& range, const KernelSignature& kernel,
                          const DeviceInfo& device);
/// Throws a Launch error if the kernel's own local memory and that of its arguments are too much.
void requireLocalMemory(std::size_t argumentBytes, const KernelSignature& kernel,
                        const DeviceInfo& device);
/// After the driver has refused a launch: throws a Launch error if its work-groups are the cause.
/// Only the driver can decide these cases. Some run uneven groups, and NVIDIA's runs larger groups
/// than it reports for a kernel.
void explainRefusedGroups(const WorkSize& global, const WorkSize& local,
                          const KernelSignature& kernel, int status);

} // namespace kernelpad::detail
