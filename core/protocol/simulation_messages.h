#pragma once

#include <kernelpad/protocol/probe_messages.h>
#include <kernelpad/trace/cost/profile.h>

namespace kernelpad {

/// Which launch to record. The steps before it run first, and none after it.
struct TraceRequest {
    StepPath step;        ///< a kernel step; empty for the first
    std::size_t pass = 0; ///< which of that step's launches, from 0
    /// By number (see LaunchRange). Empty: from the first on, as many as the limits allow.
    std::vector<std::uint64_t> groups;
    std::size_t maxGroups = 256;
    std::size_t maxBytes = 16 << 20; ///< an access takes 48 and its value
};

/// Checks or traces a notebook on the simulator.
struct SimulationRequest {
    RunRequest run; ///< its `device` is the user's own
    /// The user's own device, whose limits the simulator then takes on, also for `device.*` in
    /// expressions. Without it they are generous.
    std::optional<DeviceInfo> device;
    /// About how many instructions to simulate, at a few hundred million a second. A notebook that
    /// needs more is checked on some work-groups and passes, the same ones on every machine.
    std::uint64_t budget = 500'000'000;
    std::optional<TraceRequest> trace;
    /// If all of the notebook ran and gave no finding, evaluate its checks on the simulator's
    /// results. Those that fail are among the report's errors, as in a run.
    bool evaluateChecks = false;
    /// The device has run the notebook already. The work-groups are then spread over each launch,
    /// which gives the best estimate of its work.
    bool followsRun = false;
    /// Either of these takes the place of the check.
    std::optional<ProbeRequest> probe;
    std::string assembly; ///< "ptx", or an AMD chip

    /// Also profile each launch, which makes the check several times as slow.
    bool profiles = false;
};

/// What was run of one kernel step.
struct SimulatedStep {
    StepPath path;
    std::string name;
    LaunchRange range;        ///< of its first launch
    bool localChosen = false; ///< the step gives no local size, so the check chose this one
    std::size_t launches = 0;
    std::vector<std::uint64_t> groups; ///< those that ran in its first launch, in ascending order
    bool whole = true;                 ///< every work-item of every launch ran to its end
    LaunchCounts counts;               ///< of all its launches
    CountedWork work;                  ///< of those that could be counted
    std::size_t privateBytes = 0;      ///< of one work-item's arrays and structs
    std::vector<Profile> profiles;     ///< of each launch, if they were asked for
};

struct SimulationReport {
    /// Why the check didn't start or didn't finish: the notebook's own faults, Stop, the time
    /// limit, or (as a Device error) that the simulator is missing or can't run this notebook.
    /// What was found before is kept.
    std::vector<Problem> errors;
    std::vector<Diagnostic> diagnostics; ///< of a build that failed
    std::vector<Finding> findings;       ///< in the order of their lines
    std::vector<Finding> notes;          ///< no faults, such as a harmless race or the first NaN
    std::vector<SimulatedStep> steps;
    std::vector<std::string> gaps; ///< sentences on all that was left out or could not be checked
    /// The lines of the launched kernels that no checked work-item ran, in order.
    std::vector<SourceLine> unreached;
    std::optional<Trace> trace; ///< if one was asked for, unless there is an error
    std::vector<Input> inputs;  ///< to be offered to the next request
    std::optional<Recording> recording;
    std::optional<Profile> profile;
    Assembly assembly;
    std::vector<KernelSignature> kernels; ///< of a program that has been built
    std::vector<CheckResult> checks;      ///< if they were evaluated
};

/// The report so far, which stands if the worker dies.
struct SimulationUpdate {
    SimulationReport report;
};

} // namespace kernelpad
