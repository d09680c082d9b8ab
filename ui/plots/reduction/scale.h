#pragma once

#include <kernelpad/ui/plots/reduction/extent.h>
#include <kernelpad/ui/plots/reduction/interval.h>

#include <optional>
#include <string>
#include <vector>

namespace kernelpad::ui {

struct Tick {
    double position;
    std::string label;
};

/// Places finite values along an axis. Positions are always moderate numbers, so the arithmetic of
/// drawing can't overflow, even for values from -1e308 to 1e308.
class ValueScale {
public:
    /// A linear scale for values of ordinary size.
    ValueScale() = default;

    static ValueScale linear(const Extent& values);
    /// Decades run outwards on both sides of zero, which has a place of its own a little short of
    /// the `smallest` magnitude that occurs. So no value is left out.
    static ValueScale logarithmic(const Extent& values, double smallest);

    double position(double value) const
    {
        return firstDecade_ ? logPosition(value) : value * factor_;
    }
    double value(double position) const;
    /// The positions of these values; never empty, even if they are all equal or none is finite.
    Interval span(const Extent& values) const;
    /// About `most` round values at most, with labels that tell them apart.
    std::vector<Tick> ticks(const Interval& positions, int most) const;

    bool operator==(const ValueScale&) const = default;

private:
    double logPosition(double value) const;
    std::vector<Tick> decadeTicks(const Interval& positions, int most) const;

    double factor_ = 1;
    std::optional<int> firstDecade_;
    double gap_ = 1; ///< from zero to the first decade
};

/// The smallest of 1, 2 or 5 times a power of ten that is at least `size`.
double roundStep(double size);

/// Round whole numbers from 0 up, for indices and counts.
std::vector<Tick> wholeTicks(const Interval& range, int most);

} // namespace kernelpad::ui
