#pragma once

#include <cstddef>
#include <span>
#include <vector>

// When to stop taking samples, and whether to believe them. Nothing here reads a clock.

namespace kernelpad {

struct SamplingRule {
    double budget = 1;       ///< seconds of the wall's clock, warm-up included
    double precision = 0.01; ///< the wanted half-width of a median's interval, over the median
    std::size_t fewest = 3;  ///< taken even past the budget
    std::size_t most = 2000;
};

enum class Sampling { GoOn, Stable, Exhausted };

/// `series` has the samples so far of each thing that is timed in turns.
Sampling decide(const SamplingRule& rule, std::span<const std::vector<double>> series,
                double elapsed);

/// Whether a driver's own times can be those of the launches that the host timed from outside. Some
/// drivers give zero, run backwards, or count in the wrong unit.
bool arePlausible(std::span<const double> deviceSeconds, std::span<const double> hostSeconds);

} // namespace kernelpad
