#pragma once

#include <kernelpad/compute/device_array.h>
#include <kernelpad/ops/tuner.h>

// What the reductions share, and Transpose with them.

namespace kernelpad::detail {

/// At least 1.
std::size_t computeUnitsOf(const Queue& queue);

/// How long the parts of an axis must be for there to be about `wanted`: a multiple of `unit`.
/// `longest` bounds the rounding error of a running total, and gives way only where the parts would
/// be too many for a launch.
std::size_t partLength(std::size_t length, std::size_t wanted, std::size_t unit,
                       std::size_t longest);

/// For `allows`: whether the value of this name is a power of two up to `most`.
bool isPowerOfTwo(const Tuning& tuning, const std::string& name, std::int64_t most);

/// A matrix of about this many elements to tune on, whose short axis is that of `like` if it can
/// be. It is square if `like` is empty, and one row if that has one axis.
Shape tuningShape(const Shape& like, std::size_t elements);

/// The padded shape of test data: as a slot would have it, or else with no padding.
Shape testPadding(const ElementType& type, const Shape& shape, bool padded);

/// Random numbers: in [0, 1) for each float, and any bits otherwise.
HostArray randomInput(const ElementType& type, const Shape& shape, std::uint64_t seed,
                      bool padded = true);

/// Whether two sums of such numbers differ by no more than their order can explain.
bool isSameSum(double got, double wanted);

} // namespace kernelpad::detail
