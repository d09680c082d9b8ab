#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace kernelpad::ui {

/// The NaN that a plot reads in place of an element that no step has written.
inline constexpr std::uint64_t unwrittenBits = 0x7FF8'0000'0BAD'F00D;

/// What a plot must know of a block of elements: the range and mean of the finite ones, and which
/// other kinds occur.
struct Extent {
    double min = std::numeric_limits<double>::infinity();
    double max = -std::numeric_limits<double>::infinity();
    double mean = 0;
    float weight = 0; ///< about how many elements are finite
    bool nan = false;
    bool plusInfinity = false;
    bool minusInfinity = false;
    bool unwritten = false;

    static Extent of(double value)
    {
        if (std::isfinite(value))
            return {value, value, value, 1};
        if (std::bit_cast<std::uint64_t>(value) == unwrittenBits)
            return {.unwritten = true};
        return {.nan = std::isnan(value), .plusInfinity = value > 0, .minusInfinity = value < 0};
    }

    bool hasFinite() const { return weight > 0; }
    bool hasNonFinite() const { return nan || plusInfinity || minusInfinity || unwritten; }

    void merge(const Extent& other)
    {
        nan = nan || other.nan;
        plusInfinity = plusInfinity || other.plusInfinity;
        minusInfinity = minusInfinity || other.minusInfinity;
        unwritten = unwritten || other.unwritten;
        if (!other.hasFinite())
            return;
        min = std::min(min, other.min);
        max = std::max(max, other.max);
        weight += other.weight;
        const double share = other.weight / weight;
        mean = std::min(std::max(mean * (1 - share) + other.mean * share, min), max);
    }

    /// The value that stands for the block where only one can: the extreme farther from the mean,
    /// so that a peak or a dip shows against any background.
    double outlier() const
    {
        // A look-up, because in noise a branch here would be guessed wrong half the time.
        const std::array ends{min, max};
        return ends[max / 2 - mean / 2 >= mean / 2 - min / 2];
    }
};

} // namespace kernelpad::ui
