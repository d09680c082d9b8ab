#pragma once

#include "verbs.h"

#include <kernelpad/protocol/messages.h>

namespace kernelpad::cli {

/// Whether the files are OpenCL C, and not a notebook.
bool areSources(const std::vector<std::string>& files);

/// A request for the notebook that the files are, or for one with no steps that holds them. With no
/// file it is for the hello notebook.
RunRequest requestFor(const BuildOptions& options, RunRequest::Depth depth);

} // namespace kernelpad::cli
