#pragma once

#include <kernelpad/protocol/messages.h>

// "Open Source": a built-in operation's kernels, as a variant to study and to change.

namespace kernelpad {

/// The request for a run that launches no kernel of the user's and each operation once, and so
/// gives them their `asKernels`.
RunRequest requestToOpenOperations(RunRequest request);

struct OpenedOperation {
    std::string variant;
    int line = 1; ///< where the operation starts in the variant's `source`
};

/// Adds a copy of the variant `from` in which the operation at `path` is ordinary source and steps.
/// `report` answers the request above. Throws an Error, and changes nothing, if it has no kernels.
OpenedOperation openOperation(Notebook& notebook, const std::string& from, const StepPath& path,
                              const RunReport& report);

} // namespace kernelpad
