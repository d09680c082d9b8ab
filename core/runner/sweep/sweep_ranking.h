#pragma once

#include <kernelpad/runner/sweep/sweep_result.h>

// How a sweep's trials stand against each other.

namespace kernelpad {

/// The trials that are right, fastest first.
std::vector<std::size_t> ranking(const std::vector<SweepTrial>& trials);
/// The first of them. It is quicker.
std::optional<std::size_t> fastestOf(const std::vector<SweepTrial>& trials);

/// A trial that writes less than another is wrong, whichever of them came first.
void failIncomplete(std::vector<SweepTrial>& trials);

/// The trials to time in turns, with the best so far among them; none if that is settled. A later
/// round is for those whose first timing, right or not, beats the winner's.
std::vector<std::size_t> chooseFinalists(const SweepResult& result, int round);

} // namespace kernelpad
