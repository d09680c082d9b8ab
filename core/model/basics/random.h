#pragma once

#include <cstdint>

namespace kernelpad {

/// Output number `index` of the generator SplitMix64, counted from 0.
constexpr std::uint64_t splitMix(std::uint64_t seed, std::uint64_t index)
{
    std::uint64_t z = seed + (index + 1) * 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
}

} // namespace kernelpad
