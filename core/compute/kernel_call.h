#pragma once

#include <kernelpad/compute/kernel.h>

namespace kernelpad {

/// One launch, as Queue::recordKernels saw it.
struct KernelCall {
    /// A null pointer is an empty Buffer. All else is the bytes that the driver was given.
    using Argument = std::variant<std::vector<std::byte>, Buffer, LocalMemory>;

    Program program;
    std::string kernel;
    NdRange range;
    std::vector<Argument> args;
};

} // namespace kernelpad
