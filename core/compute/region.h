#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

namespace kernelpad {
namespace detail {

/// An unsigned index that has wrapped round must stay out of range, and not count from the end.
template <std::integral Integer>
constexpr std::ptrdiff_t signedIndex(Integer index)
{
    return std::in_range<std::ptrdiff_t>(index) ? static_cast<std::ptrdiff_t>(index) : PTRDIFF_MAX;
}

} // namespace detail

/// NumPy's `start:stop:step`: `Slice{}` is a whole axis, `Slice{2, 5}` is 2:5 and `Slice{-3}` is
/// -3:. Negative bounds count from the end, and the step is positive. A bound beyond the axis is an
/// error, where NumPy would shorten the slice.
struct Slice {
    std::optional<std::ptrdiff_t> start;
    std::optional<std::ptrdiff_t> stop;
    std::ptrdiff_t step = 1;
};

struct NewAxis {};
/// Adds an axis of length 1.
inline constexpr NewAxis newAxis;

/// What to take of one axis. An integer takes one position and drops the axis.
struct AxisIndex {
    // NOLINTBEGIN(google-explicit-constructor): a region is written as a list of these
    template <std::integral Integer>
    AxisIndex(Integer position) : value(detail::signedIndex(position))
    {
    }
    AxisIndex(Slice slice) : value(slice) {}
    AxisIndex(NewAxis axis) : value(axis) {}
    // NOLINTEND(google-explicit-constructor)

    std::variant<std::ptrdiff_t, Slice, NewAxis> value;
};

/// A part of an array: `{1, Slice{2, 5}}` is NumPy's `[1, 2:5]`. Axes left out are taken whole.
using Region = std::vector<AxisIndex>;

} // namespace kernelpad
