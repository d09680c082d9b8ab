#pragma once

#include <kernelpad/lessons/grading/exam.h>

// Whether a right answer also does its work as the lesson means it to.

namespace kernelpad {

/// All that was counted of one trial.
struct Tallies {
    /// By kernel, with the lesson's names for the arguments.
    std::map<std::string, LaunchCounts> kernels;
    std::map<std::string, std::uint64_t> calls; ///< of a host program
    Effort effort;
    /// The change that would save most time on the modelled GPU; its message is empty if none
    /// would.
    Fault slowest;
};

/// The key in `Effort::traffic` for transfers between a host program and its device.
inline constexpr auto hostLink = "host and device";

/// `notebook` is the one that was simulated.
Tallies talliesOf(const Lesson& lesson, const Notebook& notebook, const SimulationReport& report,
                  const Renames& renames);

/// The first of the lesson's limits that isn't kept.
std::optional<Fault> judgeLimits(const Lesson& lesson, const Notebook& notebook,
                                 const Tallies& tallies);
/// Compares the span and the traffic with the solution's.
std::optional<Fault> judgeEffort(const Lesson& lesson, const Effort& own, const Effort& solution);
/// Sets the criterion's verdict and remark.
std::optional<Fault> judgeGoal(const Goal& goal, const Tallies& own, const Effort& solution,
                               Criterion& criterion);

} // namespace kernelpad
