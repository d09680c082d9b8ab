#pragma once

#include <kernelpad/notebook/editing/outdated.h>
#include <kernelpad/protocol/simulation_messages.h>
#include <kernelpad/runner/run.h>

namespace kernelpad::ui {

/// A snapshot of all that a result was made from. Session::changesSince tells whether it is out of
/// date.
struct Basis {
    Notebook notebook;
    std::map<std::filesystem::path, std::string> sources; ///< the text of each file
    std::string device;
    std::map<std::string, int> dataVersions; ///< how often each array's file has changed
};

/// The outcome of one inspection or run, and what has changed since it started.
struct Attempt : Basis {
    RunOutcome outcome;
    std::optional<SimulationReport> check; ///< that followed a run, once it has ended
    OutsideChanges since;
    Outdated outdated; ///< against the notebook as it is now
};

/// All that is known about the open notebook.
struct NotebookState {
    std::optional<Attempt> inspection; ///< made as the user types
    std::optional<Attempt> lastRun;    ///< however it ended
    std::optional<Attempt> results;    ///< the last run that got as far as reading back
    std::optional<BuildResult> build;  ///< the latest, from either
    /// From the last build that worked, so that the steps' forms survive an error in the source.
    std::vector<KernelSignature> kernels;
    std::vector<PythonFunction> functions; ///< from the inspection
    std::optional<Progress> running;
    std::vector<ArrayResult> snapshot; ///< from the loop that is running
    /// From Live or Play. The plots show it until the next run has ended.
    std::shared_ptr<const RunReport> frame;
};

} // namespace kernelpad::ui
