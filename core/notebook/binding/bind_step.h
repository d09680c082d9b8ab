#pragma once

#include <kernelpad/notebook/binding/bind_argument.h>

namespace kernelpad {

/// Works out the launch for the kernel step at `path`, and tests it against the kernel and the
/// device. Gives nothing if there is a fault, each of which is added to `errors`, or if an
/// expression has to wait for a run.
std::optional<Launch> bindStep(const StepPath& path, const std::vector<KernelSignature>& kernels,
                               StepScope scope, std::vector<Problem>& errors);

/// A warning for each of the step's `args` that its kernel doesn't have.
std::vector<Problem> unusedArguments(const Notebook& notebook, const StepPath& path,
                                     const std::vector<KernelSignature>& kernels);

/// Finds images that the source reads or writes with the wrong function, such as read_imagef on
/// integers. OpenCL leaves the result undefined, and no driver reports it.
std::vector<Problem> imageFaults(const Launch& launch, const StepPath& path,
                                 std::string_view source, const Workspace& workspace);

} // namespace kernelpad
