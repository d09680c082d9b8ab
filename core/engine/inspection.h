#pragma once

#include <kernelpad/engine/job.h>

#include <set>

namespace kernelpad {

/// What a run needs beyond the notebook.
struct Plan {
    std::optional<Program> program;
    std::set<std::string> onDevice; ///< the arrays that a step names
};

/// Does all that needs no launch, as deep as the request asks: builds, works out parameters and
/// shapes, binds the steps, tests the device's limits and only then makes the inputs. It goes on
/// after a fault, so that the report has every one.
Plan inspect(Job& job);

} // namespace kernelpad
