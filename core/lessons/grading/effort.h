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
    /// What would gain most on the modelled GPU; its message is empty if nothing stands out.
    Fault slowest;
};

/// The name under which an effort has the traffic between a host program and its device.
inline constexpr auto hostLink = "host and device";

/// `notebook` is the one that was simulated.
Tallies talliesOf(const Lesson& lesson, const Notebook& notebook, const SimulationReport& report,
                  const Renames& renames);

/// The first of the lesson's limits that isn't kept.
std::optional<Fault> judgeLimits(const Lesson& lesson, const Notebook& notebook,
                                 const Tallies& tallies);
/// Holds the span and the traffic against the solution's.
std::optional<Fault> judgeEffort(const Lesson& lesson, const Effort& own, const Effort& solution);
/// Sets the criterion's verdict and remark.
std::optional<Fault> judgeGoal(const Goal& goal, const Tallies& own, const Effort& solution,
                               Criterion& criterion);

} // namespace kernelpad
