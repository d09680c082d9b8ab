#pragma once

#include <kernelpad/ops/operation.h>

namespace kernelpad::detail {

/// For an operation that can't work in place, with every slot bound. Throws an Argument error if
/// a slot that isn't among its `inputs` overlaps another.
void requireSeparateSlots(const Operation& operation,
                          const std::vector<std::string>& inputs = {"src"});

} // namespace kernelpad::detail
