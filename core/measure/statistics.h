#pragma once

#include <cstddef>
#include <span>

// Times are skewed, and a busy machine throws in a few wild ones. So every figure here goes by the
// samples' order, and assumes nothing about their distribution.

namespace kernelpad {

struct Estimate {
    std::size_t count = 0;
    double median = 0;
    /// Half the distance between the quartiles, over the median: half of the samples lie about
    /// this near.
    double spread = 0;
    /// The 95 % interval of the median; with fewer than six samples, their range.
    double low = 0;
    double high = 0;
    double min = 0;
    double max = 0;
};

/// All zero for no samples.
Estimate estimate(std::span<const double> samples);

/// A difference smaller than this is no real one, however certain: code that merely lies elsewhere
/// in memory can differ by as much.
inline constexpr double smallestRealDifference = 0.02;

struct Comparison {
    enum class Verdict {
        Faster,
        Slower,
        Same,         ///< no real difference
        TooFewSamples ///< to tell any difference from chance
    };

    Verdict verdict = Verdict::TooFewSamples;
    double speedUp = 1; ///< the baseline's time over the candidate's
    /// Its 99 % interval.
    double low = 1;
    double high = 1;
};

/// Of times that were taken in turns, so that `baseline[i]` and `candidate[i]` met the same noise.
/// A pair with a time that isn't positive is left out.
Comparison compareInTurns(std::span<const double> baseline, std::span<const double> candidate);

} // namespace kernelpad
