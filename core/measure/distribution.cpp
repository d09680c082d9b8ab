#include <kernelpad/measure/distribution.h>
#include <kernelpad/measure/statistics.h>

#include <algorithm>

namespace kernelpad {

SampleRange usualRange(std::span<const double> samples)
{
    const Estimate all = estimate(samples);
    const double high = std::min(all.max, all.median * (1 + std::max(10 * all.spread, 0.02)));
    const double margin = std::max(0.0, all.median * 0.01 - (high - all.min)) / 2;
    return {all.min - margin, high + margin};
}

Distribution distributionOf(std::span<const double> samples, SampleRange range, std::size_t bins)
{
    Distribution result{range, std::vector<std::size_t>(bins)};
    const auto count = static_cast<double>(bins);
    for (const double sample : samples) {
        const double place =
            range.high > range.low ? (sample - range.low) / (range.high - range.low) : 0;
        ++result.counts.at(static_cast<std::size_t>(std::clamp(place * count, 0.0, count - 1)));
    }
    return result;
}

} // namespace kernelpad
