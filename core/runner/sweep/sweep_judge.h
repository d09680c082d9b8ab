#pragma once

#include <kernelpad/model/basics/clock.h>
#include <kernelpad/runner/run.h>
#include <kernelpad/runner/simulation.h>
#include <kernelpad/runner/sweep/sweep_memory.h>
#include <kernelpad/runner/sweep/sweep_references.h>
#include <kernelpad/runner/timing.h>

#include <QThreadPool>

namespace kernelpad {

/// Runs a sweep's notebooks on a worker, one request at a time, and says whether each is right and
/// how fast. Whatever a kernel does, `then` is called, unless the judge is stopped or destroyed.
class SweepJudge : public QObject {
public:
    /// `base` gives all of a request but the notebook. `timeout` is the time that a run's kernels
    /// may take; zero scales it from the runs so far. `goesOn` is called after each request,
    /// with whether that was cancelled. If it returns false, the judge does no more.
    SweepJudge(Client& client, SweepMemory& memory, RunRequest base, double timeout,
               std::function<bool(bool cancelled)> goesOn);

    void stop();
    /// Does `work` on another thread, and then `then` on this one, with the problem if it threw.
    void inBackground(std::function<void()> work,
                      std::function<void(const std::optional<Problem>&)> then);

    void inspect(const Version& version, RunRequest::Depth depth,
                 std::function<void(const RunReport&)> then);
    /// Known after an inspection that has found the device.
    const SweepSetting& setting() const { return setting_; }
    /// Whether any timing so far had to go by the host's clock.
    bool usedHostClock() const { return usedHostClock_; }

    /// A trial to be judged. Without checks, its results must match those of the first that ran
    /// with the same size and `problem`.
    struct Entry {
        SweepTrial trial;
        Version version;
        std::vector<SweepValue> problem; ///< its values of the axes that change the size
        bool mayKeep = true;             ///< false if the version lacks the text of its sources
        bool mayReuse = true;            ///< what an earlier sweep has kept
        std::function<void()> beforeRun; ///< not called for one that is reused
        /// Given the trial, filled in. It has the times of its steps only if it was timed.
        std::function<void(const KeptTrial&)> then;
    };

    void judge(Entry entry);
    /// In turns.
    void time(const std::vector<Version>& versions, const SamplingRule& rule,
              std::function<void(const TimingReport&)> then);
    /// How many trials have become the reference for others.
    std::size_t referenceCount() const { return references_.count(); }

private:
    struct Case;

    RunRequest requestFor(const Version& version) const;
    void run(RunRequest request, double limit, std::function<void(const RunReport&)> then);
    void endRun(RunReport report, const std::function<void(const RunReport&)>& then);
    std::function<void(const Progress&)> beginWatch(double limit);
    void watch(const Progress& progress);
    bool endWatch(Problem* error);
    double limitFor(const ProblemSize& size) const;
    bool reuse(Case& each);
    void noteRun(const Case& each);
    void end(Case& each);
    void reject(Case& each, const Problem& why);
    void verify(const std::shared_ptr<Case>& each, const RunReport& report);
    void check(const std::shared_ptr<Case>& each, const RunReport& report);
    void measure(const std::shared_ptr<Case>& each, double seconds);

    Client& client_;
    SweepMemory& memory_;
    SimulatorClient simulator_{client_.scratch()};
    RunRequest base_;
    double timeout_;
    std::function<bool(bool)> goesOn_;
    SweepSetting setting_;
    std::vector<Input> latestInputs_;
    SweepReferences references_;
    bool stopped_ = false;
    bool usedHostClock_ = false;

    QTimer watchdog_;
    bool timedOut_ = false;
    double limit_ = 0; ///< of the request under way
    Progress progress_;
    Clock::time_point stageBegan_;
    double launching_ = 0;     ///< in the request under way, by the wall's clock
    double longestLaunch_ = 0; ///< of the runs that ended by themselves
    double slowestKernels_ = 0;
    std::size_t largestSize_ = 0;

    QThreadPool pool_; ///< last, so that its work ends before all that it uses goes
};

} // namespace kernelpad
