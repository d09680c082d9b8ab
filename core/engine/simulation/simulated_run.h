#pragma once

#include <kernelpad/engine/simulation/simulation_budget.h>
#include <kernelpad/engine/step_runner.h>
#include <kernelpad/protocol/simulation_messages.h>
#include <kernelpad/trace/cost/profiler.h>
#include <kernelpad/trace/monitor/launch_monitor.h>

namespace kernelpad {

/// One pass through a notebook's steps on the simulator. It shares the request's budget among the
/// launches, and remembers which arrays lack what a real run would have put there.
class SimulatedRun {
public:
    /// The arguments must outlive it.
    SimulatedRun(const SimulationRequest& request, Job& job, const Plan& plan,
                 SimulatorControl& simulator, SimulationReport& report);
    ~SimulatedRun() { simulator_.listen({}); }

    /// Fills the report. Throws an Error for a fault of the notebook or the request.
    void run(DeviceArrays& arrays);

private:
    /// Ends the steps early: the traced launch is over, or the client has moved on.
    struct Finished {};

    /// What is known of a kernel step beyond its SimulatedStep.
    struct Tally {
        std::size_t reached = 0;    ///< launches, with those that were left out
        std::size_t partial = 0;    ///< launches that ran only some work-groups
        std::uint64_t unjudged = 0; ///< work-items that depended on skipped work
        bool stopped = false;
        std::string failure;
        std::set<std::string> written;
    };

    bool beforeKernel(const StepPath& path, Launch& launch);
    bool beforeOperation(const StepPath& path);
    bool beforePython(const StepPath& path);
    void afterLaunch(const StepPath& path);
    bool afterPass(const StepPath& path, std::size_t passes);

    bool isNeededLater(const StepPath& operation) const;
    void leaveOut(const Tally& tally, const Launch& launch);
    bool isInEndedLoop(const StepPath& path) const;
    bool mustLeaveOut(const StepPath& path);
    bool mentionsIncomplete(const std::string& text) const;
    LaunchMonitor::Setup setupFor(const StepPath& path, const Launch& launch, bool traced);
    void announce(const StepPath& path, std::uint64_t instructions);
    void forget(const std::string& array);
    void addGap(const StepPath& path, const std::string& text);
    void describeGaps();
    void listUnreached();
    void finishTrace();

    const SimulationRequest& request_;
    Job& job_;
    const Plan& plan_;
    SimulatorControl& simulator_;
    SimulationReport& report_;
    std::optional<StepPath> traced_;
    std::map<std::string, Shadow> shadows_;
    std::map<StepPath, Tally> tallies_;
    std::set<StepPath> endedLoops_;           ///< loops that were ended early
    std::map<std::string, Shadow> variables_; ///< of the program's global variables
    Taint newVariables_ = taint::clean;       ///< the taint of such a variable at its first use
    std::map<int, bool> reached_;             ///< by line of the assembled program
    std::optional<LaunchMonitor> monitor_;    ///< while a kernel of the notebook's runs
    std::optional<Profiler> profiler_;        ///< likewise, if profiles are wanted
    LaunchRange profiledRange_;
    std::size_t bytesReadBack_ = 0;
    SimulationBudget budget_;
    StepAnnouncer announcer_;
};

} // namespace kernelpad
