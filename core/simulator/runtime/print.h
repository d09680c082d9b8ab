#pragma once

#include <kernelpad/simulator/runtime/memory.h>

namespace kernelpad::simulator {

/// What a kernel's printf prints. A conversion that is malformed, or has no value, stays as it is.
std::string formatPrint(const Call& call, const Memory& memory);

} // namespace kernelpad::simulator
