#include <kernelpad/ui/plots/reduction/histogram.h>

namespace kernelpad::ui {

Bins Bins::covering(const ValueScale& scale, const Interval& positions, int most, bool whole)
{
    // Edges closer than this could not be told apart as doubles.
    const double finest = std::max(std::abs(positions.low), std::abs(positions.high)) * 1e-14;
    const double width = roundStep(std::max({positions.size() / most, finest, whole ? 1 : 1e-250}));
    const double shift = whole ? 0.5 : 0;
    double start = std::floor((positions.low + shift) / width) * width - shift;
    if (start > positions.low)
        start -= width;
    return {scale, start, width, static_cast<std::size_t>((positions.high - start) / width) + 1};
}

std::optional<std::size_t> Bins::binAt(double position) const
{
    const double bin = (position - start) / width;
    if (bin >= 0 && bin < static_cast<double>(count))
        return static_cast<std::size_t>(bin);
    return std::nullopt;
}

Histogram histogramOf(const Plane& plane, const Bins& bins, WorkMeter& progress)
{
    Histogram histogram{bins, std::vector<std::size_t>(bins.count)};
    plane.scan(progress, [&](std::span<const double> values) {
        for (const double value : values)
            if (const auto bin = bins.binAt(bins.scale.position(value)))
                ++histogram.counts[*bin];
    });
    return histogram;
}

} // namespace kernelpad::ui
