#pragma once

#include <kernelpad/compute/kernel.h>
#include <kernelpad/engine/device_arrays.h>
#include <kernelpad/engine/inspection.h>
#include <kernelpad/engine/operations/operation_steps.h>
#include <kernelpad/notebook/values/step_scope.h>

namespace kernelpad {

/// Goes through the notebook's steps and loops, launching each, and adds their figures to the job's
/// report.
class StepRunner {
public:
    /// Each is optional.
    struct Hooks {
        /// Before a kernel's launch, which it may change. False leaves the launch out.
        std::function<bool(const StepPath&, Launch&)> beforeKernel;
        /// Before a built-in operation. False leaves it out.
        std::function<bool(const StepPath&)> beforeOperation;
        /// After any step but a loop.
        std::function<void(const StepPath&, const CommandTime&)> afterLaunch;
        /// After each pass of a loop, with the passes so far. False ends the loop.
        std::function<bool(const StepPath&, std::size_t)> afterPass;
        /// Before a Python step. False leaves it out.
        std::function<bool(const StepPath&)> beforePython;
    };

    StepRunner(Job& job, const Plan& plan, DeviceArrays& arrays, Hooks hooks = {});

    /// Once through all steps; the report's figures start again. Throws a ProblemError.
    void run();
    /// Runs the top-level steps from `first` up to, but not including, `end`.
    void runSome(std::size_t first, std::size_t end);
    /// Continues a loop from `state` until it has made `end` passes in all, or ends by itself.
    void continueLoop(const StepPath& path, LoopState& state, std::size_t end);
    /// Launches one kernel step, with these values for the counters of the loops around it.
    void runAlone(const StepPath& path, const std::map<std::string, std::size_t>& counters);
    /// The counters of the loops that are running now, by name.
    const std::map<std::string, std::size_t>& counters() const { return counters_; }

private:
    StepScope makeScope();
    void runSteps(StepPath path, const StepScope& scope, std::size_t first = 0,
                  std::size_t end = SIZE_MAX);
    void runLoop(const LoopStep& loop, const StepPath& path, const StepScope& scope);
    void runPasses(const StepPath& path, StepScope scope, LoopState& state, std::size_t end);
    void runPass(const StepPath& path, const StepScope& scope, std::size_t pass);
    void runKernel(const StepPath& path, const StepScope& scope);
    void runOperation(const StepPath& path, const StepScope& scope);
    void runPython(const StepPath& path, const StepScope& scope);
    void announce(const StepPath& path);
    CommandTime launchAndWait(const Launch& launch);
    StepResult& record(const StepPath& path, const CommandTime& time, double bytes, double flops);

    Job& job_;
    std::optional<Program> program_;
    DeviceArrays& arrays_;
    Hooks hooks_;
    std::map<std::string, Kernel> kernels_;
    OperationSteps operations_{job_, arrays_};
    StepAnnouncer announcer_;
    std::map<std::string, std::size_t> counters_;
    bool queuesLaunches_ = false; ///< launches are neither waited for nor timed
    double fraction_ = -1;        ///< how far the top-level loop has come; negative outside one
};

} // namespace kernelpad
