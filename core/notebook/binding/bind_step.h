#pragma once

#include <kernelpad/notebook/binding/bind_argument.h>

namespace kernelpad {

/// Works out the launch for the kernel step at `path`, and tests it against the kernel and the
/// device. Gives nothing if there is a fault, each of which is added to `errors`, or if an
/// expression has to wait for a run.
std::optional<Launch> bindStep(const StepPath& path, const std::vector<KernelSignature>& kernels,
                               StepScope scope, std::vector<Problem>& errors);

/// Warnings of the step's `args` that its kernel doesn't have, or has no longer.
std::vector<Problem> unusedArguments(const Notebook& notebook, const StepPath& path,
                                     const std::vector<KernelSignature>& kernels);

/// The images that the kernel, going by the program's text, reads or writes only as another type
/// than they hold. OpenCL leaves the result undefined, and no driver says so.
std::vector<Problem> imageFaults(const Launch& launch, const StepPath& path,
                                 std::string_view source, const Workspace& workspace);

} // namespace kernelpad
