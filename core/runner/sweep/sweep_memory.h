#pragma once

#include <kernelpad/measure/trial_cache.h>
#include <kernelpad/runner/sweep/sweep_plan.h>

namespace kernelpad {

/// Names the results that a trial without checks was compared with. Either half is enough: another
/// notebook may give the very same results, and one notebook may give slightly different ones.
struct ReferenceId {
    std::string trial;
    std::string results;

    bool matches(const ReferenceId& other) const
    {
        return trial == other.trial || results == other.results;
    }
};

/// A trial that has ended, with all that a later sweep needs in place of running it.
struct KeptTrial {
    SweepTrial trial;
    std::map<StepPath, double> stepSeconds;
    std::optional<ReferenceId> reference;
    double launching = 0; ///< the seconds that its run spent on launches, by the host's clock
    double kernels = 0;   ///< the seconds of its run's kernels, by the device's clock
    double limit = 0;     ///< the time limit that its kernels had
    bool hostClock = false;
    bool crashedBefore = false;
    /// The files that the notebook's Python has read, with their stamps. Only a run finds them, so
    /// they can't be a part of the key.
    std::map<std::string, std::string> pythonReads;

    /// Fills in `pythonReads` from the inputs of the trial's run.
    void notePythonReads(const std::vector<Input>& inputs);

    /// Whether running it again under this limit can only give the same. A crash must have
    /// happened twice, as a worker can also be killed from outside.
    bool isFinal(double limitNow) const;
};

/// Keeps a sweep's trials for later sweeps, and finds those of earlier ones.
class SweepMemory {
public:
    struct Key {
        std::string trial;  ///< a hash of all that the trial depends on
        std::string family; ///< the same, but for the values of its axes
        std::string stamps; ///< of the files that it reads when it runs
    };

    /// With an empty `file` it keeps nothing.
    explicit SweepMemory(const std::filesystem::path& file) : cache_(file), keeps_(!file.empty()) {}

    /// `version` has the values already. It hashes the sources, so it can be slow.
    static Key keyOf(const Version& version, const std::vector<SweepValue>& values,
                     const DeviceInfo& device);

    /// The trial, filled in as an earlier sweep has left it. Nothing if there is none, or if a file
    /// that its Python read has changed.
    std::optional<KeptTrial> recall(const Key& key, const SweepTrial& trial) const;
    /// Where in the space the family has trials that are worth listing before any other.
    std::set<Variant> positionsOf(const std::string& family, const SweepSpace& space) const;
    /// Writes it at once, unless its failure says nothing of the trial, or a file has changed
    /// since the key was made.
    void keep(const Key& key, const Version& version, const KeptTrial& kept);
    void forget(const std::string& family);

    /// Why the trials can't be kept, if they can't.
    const std::string& failure() const { return failure_; }

private:
    void write(const std::function<void()>& change);

    TrialCache cache_;
    bool keeps_;
    std::set<std::string> own_; ///< the keys that this sweep has written
    std::string failure_;
};

} // namespace kernelpad
