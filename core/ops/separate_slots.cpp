#include <kernelpad/compute/status.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ops/separate_slots.h>

#include <algorithm>

namespace kernelpad::detail {
namespace {

/// Where the slot's memory starts in its allocation.
std::size_t offsetOf(const Slot& slot)
{
    return queryValue<std::size_t>(clGetMemObjectInfo, slot.buffer().handle(), CL_MEM_OFFSET);
}

bool overlap(const Slot& a, const Slot& b)
{
    return a.buffer().sharesAllocationWith(b.buffer()) &&
           std::max(offsetOf(a), offsetOf(b)) <
               std::min(offsetOf(a) + a.requiredBytes(), offsetOf(b) + b.requiredBytes());
}

} // namespace

void requireSeparateSlots(const Operation& operation, const std::vector<std::string>& inputs)
{
    for (const auto& [output, written] : operation.visibleSlots()) {
        if (std::ranges::count(inputs, output) > 0)
            continue;
        for (const auto& [name, other] : operation.visibleSlots())
            if (name != output && overlap(written, other))
                throw argumentError("Operation '{0}' can't work in place, and '{1}' and '{2}' "
                                    "share memory. Give '{2}' memory of its own.",
                                    operation.name(), name, output);
    }
}

} // namespace kernelpad::detail
