#pragma once

#include <kernelpad/compute/context.h>
#include <kernelpad/compute/handle.h>
#include <kernelpad/model/source/signature.h>
#include <kernelpad/model/source/source.h>

// Asking the driver about a program. Users of the library reach all this through Program.

namespace kernelpad::detail {

/// What PoCL puts before the name of a kernel that shares it with a built-in function.
inline constexpr std::string_view renamedKernelPrefix = "_cl_";

Handle<cl_program> createProgram(const Context& context, const std::string& text);

/// The text with one argument given to each kernel that has none. `readSignatures` ignores it.
std::string withFillerArguments(std::string_view text);

/// The kernels of a program that was built from `source` with -cl-kernel-arg-info, in source order.
std::vector<KernelSignature> readSignatures(cl_program program, const Context& context,
                                            const Device& device, const AssembledSource& source);

} // namespace kernelpad::detail
