#pragma once

#include "verb.h"

#include <kernelpad/protocol/messages.h>

namespace kernelpad::cli {

/// The flags that say what to build, and where.
struct ProgramOptions {
    std::vector<std::string> files;
    std::string device;
    std::string options;
    std::string variant;
    double timeout = 0;
};

void addFlags(Verb& verb, ProgramOptions& options);

/// Whether the files are OpenCL C, and not a notebook.
bool areSources(const std::vector<std::string>& files);

/// A request for the notebook that the files are, or for one with no steps that holds them. With no
/// file it is for the hello notebook. No variant is chosen yet.
RunRequest requestFor(const ProgramOptions& options, RunRequest::Depth depth);

} // namespace kernelpad::cli
