#pragma once

#include <kernelpad/ui/plots/reduction/plane.h>
#include <kernelpad/ui/plots/reduction/scale.h>

namespace kernelpad::ui {

/// Bins of equal width along a scale. Each includes its lower edge.
struct Bins {
    ValueScale scale;
    double start = 0;
    double width = 1;
    std::size_t count = 0;

    /// Bins of a round width, about `most` at most, that cover these positions. Bins for `whole`
    /// numbers have their edges between those, so that each takes in equally many.
    static Bins covering(const ValueScale& scale, const Interval& positions, int most, bool whole);

    double edge(std::size_t bin) const { return start + static_cast<double>(bin) * width; }
    std::optional<std::size_t> binAt(double position) const;

    bool operator==(const Bins&) const = default;
};

struct Histogram {
    Bins bins;
    std::vector<std::size_t> counts;
};

/// Counts every element that falls in a bin; NaN and infinities fall in none.
Histogram histogramOf(const Plane& plane, const Bins& bins, WorkMeter& progress);

} // namespace kernelpad::ui
