#pragma once

#include <kernelpad/notebook/binding/launch.h>
#include <kernelpad/notebook/values/workspace.h>
#include <kernelpad/trace/trace.h>

namespace kernelpad {

/// The memory behind an argument, as its kernel sees it. Nothing for a value or a sampler.
std::optional<TracedArray> describeArgument(const KernelArgument& argument, const Binding& binding,
                                            const Workspace& workspace);

} // namespace kernelpad
