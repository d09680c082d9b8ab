#pragma once

#include <kernelpad/ops/operation.h>

namespace kernelpad::detail {

/// For an operation that can't work in place, with every slot bound. Throws an Argument error if
/// one that it writes ("dest", "scratch" or "work_area") overlaps another.
void requireSeparateSlots(const Operation& operation);

} // namespace kernelpad::detail
