#pragma once

#include <kernelpad/protocol/simulation_messages.h>
#include <kernelpad/protocol/timing_messages.h>
#include <kernelpad/runner/version.h>

#include <deque>

namespace kernelpad {

/// One entry of the run history.
struct PastRun {
    std::size_t number = 0; ///< from 1; a baseline from an earlier day is 0
    std::string date;       ///< ISO 8601
    Version version;
    std::string device;
    std::string change;  ///< since the run before
    bool isRight = true; ///< no check failed, and Check found nothing
    double seconds = 0;  ///< of the run's own single pass
    /// Its own samples, and then those of the run `against`, if it was compared with one.
    std::optional<TimingReport> timing;
    std::optional<std::size_t> against;
    bool againstBaseline = false;
    std::optional<SimulationReport> check; ///< that followed it; none for a stored baseline
};

/// The runs of the open notebook, of which one may be pinned as the baseline.
class RunHistory {
public:
    /// The oldest are forgotten, but never the baseline.
    static constexpr std::size_t capacity = 100;

    /// The latest first.
    const std::deque<PastRun>& runs() const { return runs_; }
    /// Null if there is no such run.
    PastRun* find(std::size_t number);
    const PastRun* find(std::size_t number) const;

    /// Sets the run's `number` and `change`.
    void add(PastRun run);
    /// Starts with a baseline that was stored, as number 0.
    void restore(Version version, std::string date);

    void pin(std::optional<std::size_t> number) { pinned_ = number; }
    const PastRun* baseline() const { return pinned_ ? find(*pinned_) : nullptr; }
    /// What the latest run is to be compared with: the baseline, or without one the last right run
    /// that was different. Null if that is nothing, or the latest run itself.
    const PastRun* reference() const;

private:
    std::deque<PastRun> runs_;
    std::optional<std::size_t> pinned_;
};

/// "1.80× faster than the baseline (1.74 to 1.86)". Empty if the run was compared with nothing.
std::string describeVerdict(const PastRun& run);

} // namespace kernelpad
