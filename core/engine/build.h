#pragma once

#include <kernelpad/engine/job.h>

namespace kernelpad {

/// Builds the notebook's program, and adds the outcome to the report.
std::optional<Program> buildProgram(Job& job);

} // namespace kernelpad
