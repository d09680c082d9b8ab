#pragma once

#include <kernelpad/measure/statistics.h>
#include <kernelpad/protocol/client.h>
#include <kernelpad/protocol/timing_messages.h>
#include <kernelpad/runner/observer.h>

namespace kernelpad {

using TimingObserver = Observer<TimingReport>;

void startTiming(Client& client, TimingRequest request, TimingObserver observer,
                 std::chrono::milliseconds limit = {});

/// A run's limit as that of its timing, which may also use up its budget. Zero is none.
std::chrono::milliseconds withBudget(std::chrono::milliseconds limit, const SamplingRule& rule);

/// Whether a run was sound enough to repeat: it launched something, and at worst it is wrong.
bool canBeTimed(const RunReport& report);

/// Enough passes of each of two notebooks for a verdict.
inline constexpr std::size_t fewestToCompare = 10;
/// Enough seconds for a verdict on a noisy machine. Steady times need far less.
inline constexpr double secondsToCompare = 1;

/// Why the times of its subjects can't be compared. Empty if they can.
std::string objectionTo(const TimingReport& report);
/// The first subject against the second; nothing if there is no second, or there is an objection.
std::optional<Comparison> comparisonIn(const TimingReport& report);

/// That comparison in words, for a report of two subjects.
std::string describeVerdict(const TimingReport& report, std::string_view other);

/// "412 samples, warm cache", with all that should make a reader careful.
std::string describeMethod(const TimingReport& report);

} // namespace kernelpad
