#pragma once

#include <kernelpad/engine/job.h>

namespace kernelpad {

/// The notebook's program as one text, with its unsaved edits. Throws a ProblemError.
AssembledSource assembleProgram(const RunRequest& request, const Workspace& workspace);

/// Builds the notebook's program, and adds the outcome to the report.
std::optional<Program> buildProgram(Job& job);

} // namespace kernelpad
