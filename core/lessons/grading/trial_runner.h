#pragma once

#include <kernelpad/lessons/grading/effort.h>
#include <kernelpad/lessons/grading/submission.h>
#include <kernelpad/protocol/client.h>

namespace kernelpad {

class HostCalls;

/// An answer as grading runs it.
struct Candidate {
    Notebook notebook;  ///< from answerOf
    RunRequest request; ///< with the folder and the unsaved edits
    /// Unset until the program has been built, and its arguments are known.
    std::optional<Renames> renames;
};

/// Throws an Input error as answerOf does.
std::shared_ptr<Candidate> candidateOf(const Lesson& lesson, const Submission& submission);

/// What came of one trial.
struct TrialOutcome {
    std::optional<Fault> fault;
    std::optional<Fault> waste; ///< a limit that isn't kept
    Tallies tallies;
    bool isWhole = true; ///< false if Check left a part out, and so compared no results
    /// The error, if a broken compiler, a full disk or a stalled device could have caused it.
    std::optional<Problem> ambiguousError;
};

/// Runs trials on the simulator and on a device, one at a time on each. It needs an event loop.
class TrialRunner {
public:
    using Then = std::function<void(const TrialOutcome&)>;

    /// `device` must outlive it.
    explicit TrialRunner(Client& device);
    ~TrialRunner();

    /// For the trials that follow. A host program gets a fresh Python.
    void begin(std::string device, std::chrono::milliseconds limit);
    /// `lesson` must last until `then` is called, or until `stop`.
    void start(const Lesson& lesson, const std::shared_ptr<Candidate>& candidate,
               const Trial& trial, Then then);
    /// Kills the workers that are busy. Their trials end with a Cancelled fault.
    void stop();

private:
    struct Job;
    using Shared = std::shared_ptr<Job>;

    void simulate(SimulationRequest request, std::function<void(const SimulationReport&)> then);
    void check(const Shared& job);
    void run(const Shared& job);
    void runHostProgram(const Shared& job);
    /// Has Check follow the launches that the host program has made.
    void checkLaunches(const Shared& job, std::size_t index);
    /// Returns false if the trial has ended, as the kernels don't fit the lesson, or has started
    /// again with renamed arguments.
    bool acceptKernels(const Shared& job, const std::vector<KernelSignature>& kernels);

    Client& device_;
    Client simulator_;
    Client python_;
    std::unique_ptr<HostCalls> calls_;
    std::string selector_;
    std::chrono::milliseconds limit_{};
    bool usesDevice_ = false; ///< the request under way on `device_` is a trial
};

} // namespace kernelpad
