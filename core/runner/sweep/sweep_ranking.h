#pragma once

#include <kernelpad/protocol/timing_messages.h>
#include <kernelpad/runner/sweep/sweep_result.h>

// How a sweep's trials stand against each other.

namespace kernelpad {

/// The trials that are right, fastest first.
std::vector<std::size_t> ranking(const std::vector<SweepTrial>& trials);
/// The first of `ranking`, found without sorting.
std::optional<std::size_t> fastestOf(const std::vector<SweepTrial>& trials);

/// A trial that writes less than another is wrong, whichever of them came first.
void failIncomplete(std::vector<SweepTrial>& trials);

/// The trials to time in turns, with the best so far among them; none if that is settled. A later
/// round is for those whose first timing, right or not, beats the winner's.
std::vector<std::size_t> chooseFinalists(const SweepResult& result, int round);

/// Gives the finalists the times that they had in turns, and sets the result's best, ties and gain.
/// `current` is the notebook as it stands: one of the result's trials, or else its `current`, which
/// can't become the best.
void takeFinalTimes(SweepResult& result, const std::vector<SweepTrial*>& finalists,
                    const SweepTrial& current, const std::vector<SubjectTiming>& timings);

} // namespace kernelpad
