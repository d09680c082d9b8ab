#pragma once

#include <cstdint>

namespace kernelpad::expr {

/// Output number `index` of the generator SplitMix64, counted from 0.
constexpr std::uint64_t splitMix(std::uint64_t seed, std::uint64_t index)
{
    std::uint64_t z = seed + (index + 1) * 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
}

/// The top bits as a fraction in [0, 1). With no more of them than a float type has digits, it
/// can't round up to 1.
constexpr double unitFraction(std::uint64_t bits, int digits = 53)
{
    return static_cast<double>(static_cast<std::int64_t>(bits >> (64 - digits))) /
           static_cast<double>(std::int64_t{1} << digits);
}

} // namespace kernelpad::expr
