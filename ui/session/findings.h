#pragma once

#include <kernelpad/notebook/outdated.h>
#include <kernelpad/runner/run.h>

namespace kernelpad::ui {

/// A report, with what it is a report of.
struct Attempt {
    Notebook notebook;
    RunOutcome outcome;
    OutsideChanges since;
    Outdated outdated; ///< against the notebook as it is now
};

/// All that is known about the open notebook.
struct Findings {
    std::optional<Attempt> inspection; ///< made as the user types
    std::optional<Attempt> lastRun;    ///< however it ended
    std::optional<Attempt> results;    ///< the last run that got as far as reading back
    std::optional<BuildResult> build;  ///< the latest, from either
    /// Of the last build that worked, so that forms stay put while the source has a slip in it.
    std::vector<KernelSignature> kernels;
    std::optional<Progress> running;
    std::vector<ArrayResult> live; ///< from the loop that is running
};

} // namespace kernelpad::ui
