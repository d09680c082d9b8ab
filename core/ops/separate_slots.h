#pragma once

#include <kernelpad/ops/operation.h>

namespace kernelpad {

/// For an operation that can't work in place. Throws an Argument error if the two slots are bound
/// to the same buffer.
void requireSeparate(const Operation& operation, std::string_view input, std::string_view output);

} // namespace kernelpad
