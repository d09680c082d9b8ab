#include <kernelpad/measure/statistics.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace kernelpad {
namespace {

double quantile(const std::vector<double>& sorted, double fraction)
{
    const double position = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                     position - std::floor(position));
}

/// How many samples may be dropped from each end while the rest still bracket the true median with
/// this confidence. Each sample lies below the median with probability 1/2, so the count below is
/// binomial. Nothing if even all of them don't.
std::optional<std::size_t> droppable(std::size_t count, double confidence)
{
    std::optional<std::size_t> result;
    double logTerm = static_cast<double>(count) * std::log(0.5);
    double tail = 0;
    for (std::size_t k = 0; k < count / 2; ++k) {
        tail += std::exp(logTerm);
        if (2 * tail > 1 - confidence)
            break;
        result = k;
        logTerm += std::log(static_cast<double>(count - k) / static_cast<double>(k + 1));
    }
    return result;
}

} // namespace

Estimate estimate(std::span<const double> samples)
{
    if (samples.empty())
        return {};
    std::vector<double> sorted(samples.begin(), samples.end());
    std::ranges::sort(sorted);
    const double median = quantile(sorted, 0.5);
    const double halfRange = (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / 2;
    const std::size_t dropped = droppable(sorted.size(), 0.95).value_or(0);
    return {.count = sorted.size(),
            .median = median,
            .spread = median > 0 ? halfRange / median : 0,
            .low = sorted[dropped],
            .high = sorted[sorted.size() - 1 - dropped],
            .min = sorted.front(),
            .max = sorted.back()};
}

Comparison compareInTurns(std::span<const double> baseline, std::span<const double> candidate)
{
    std::vector<double> logRatios;
    for (std::size_t i = 0; i < std::min(baseline.size(), candidate.size()); ++i)
        if (baseline[i] > 0 && candidate[i] > 0)
            logRatios.push_back(std::log(baseline[i] / candidate[i]));
    if (logRatios.empty())
        return {};
    std::ranges::sort(logRatios);
    const std::optional<std::size_t> dropped = droppable(logRatios.size(), 0.99);
    Comparison result{.speedUp = std::exp(quantile(logRatios, 0.5)),
                      .low = std::exp(logRatios[dropped.value_or(0)]),
                      .high = std::exp(logRatios[logRatios.size() - 1 - dropped.value_or(0)])};
    using enum Comparison::Verdict;
    if (!dropped)
        result.verdict = TooFewSamples;
    else if (result.low > 1 + smallestRealDifference)
        result.verdict = Faster;
    else if (result.high < 1 / (1 + smallestRealDifference))
        result.verdict = Slower;
    else
        result.verdict = Same;
    return result;
}

} // namespace kernelpad
