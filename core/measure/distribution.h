#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace kernelpad {

struct SampleRange {
    double low = 0;
    double high = 0;
};

/// From the least sample up to where only stragglers are left, which would squeeze all others into
/// one bar. Never empty, unless the samples are none or all zero.
SampleRange usualRange(std::span<const double> samples);

struct Distribution {
    SampleRange range;
    std::vector<std::size_t> counts; ///< the first and the last also count what lies outside
};

Distribution distributionOf(std::span<const double> samples, SampleRange range, std::size_t bins);

} // namespace kernelpad
