#pragma once

#include <algorithm>

namespace kernelpad::ui {

struct Interval {
    double low = 0;
    double high = 1;

    double size() const { return high - low; }
    double at(double fraction) const { return low + fraction * size(); }
    double fractionOf(double position) const { return (position - low) / size(); }
    /// The part between two fractions.
    Interval part(const Interval& fractions) const
    {
        return {at(fractions.low), at(fractions.high)};
    }

    bool operator==(const Interval&) const = default;
};

/// The part of a plot that is in view, as fractions of the whole from its left and its top. So it
/// stays meaningful when the values change.
struct Zoom {
    Interval x;
    Interval y;

    bool operator==(const Zoom&) const = default;
};

/// An interval of this size that starts at `low`, shrunk and pushed to lie within 0 to 1.
inline Interval fractionsFrom(double low, double size)
{
    if (size > 1 - 1e-9)
        return {};
    const double start = std::clamp(low, 0.0, 1 - size);
    return {start, start + size};
}

} // namespace kernelpad::ui
