#pragma once

#include <kernelpad/model/basics/random.h>

#include <cstdint>

namespace kernelpad::expr {

/// The top bits as a fraction in [0, 1). With no more of them than a float type has digits, it
/// can't round up to 1.
constexpr double unitFraction(std::uint64_t bits, int digits = 53)
{
    return static_cast<double>(static_cast<std::int64_t>(bits >> (64 - digits))) /
           static_cast<double>(std::int64_t{1} << digits);
}

} // namespace kernelpad::expr
