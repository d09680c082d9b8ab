#include <kernelpad/measure/sampling.h>
#include <kernelpad/measure/statistics.h>

#include <algorithm>
#include <cmath>

namespace kernelpad {
namespace {

/// With fewer, an interval that happens to be narrow would end the sampling.
constexpr std::size_t fewestForStable = 20;

/// A narrow interval isn't enough: a clock that is still speeding up gives one too.
bool isStable(std::span<const double> samples, double precision)
{
    const Estimate all = estimate(samples);
    const std::size_t half = samples.size() / 2;
    const double drift =
        std::abs(estimate(samples.first(half)).median - estimate(samples.last(half)).median);
    return all.high - all.low <= 2 * precision * all.median && drift <= 2 * precision * all.median;
}

} // namespace

Sampling decide(const SamplingRule& rule, std::span<const std::vector<double>> series,
                double elapsed)
{
    const std::size_t count = series.empty() ? 0 : series.front().size();
    if (count < std::max<std::size_t>(rule.fewest, 1))
        return Sampling::GoOn;
    const bool exhausted = elapsed >= rule.budget || count >= rule.most;
    // Sorting after every sample would soon cost more than a small kernel.
    const bool isDue = exhausted || count % (count < 200 ? 10 : 100) == 0;
    if (isDue && count >= fewestForStable &&
        std::ranges::all_of(series, [&](const std::vector<double>& samples) {
            return isStable(samples, rule.precision);
        }))
        return Sampling::Stable;
    return exhausted ? Sampling::Exhausted : Sampling::GoOn;
}

bool arePlausible(std::span<const double> deviceSeconds, std::span<const double> hostSeconds)
{
    if (deviceSeconds.empty())
        return true;
    if (!std::ranges::all_of(deviceSeconds, [](double s) { return std::isfinite(s) && s >= 0; }))
        return false;
    const Estimate device = estimate(deviceSeconds);
    const Estimate host = estimate(hostSeconds);
    // The host's time of one launch holds the device's, and some tens of microseconds more.
    const bool tooLong = device.median > 1.1 * host.median + 2e-6;
    const bool tooShort =
        deviceSeconds.size() >= 3 && host.min > 5e-3 && device.max < host.min / 20;
    return device.median > 0 && !tooLong && !tooShort;
}

} // namespace kernelpad
