#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Figures for people: three significant digits and a unit that suits them, in any locale.

namespace kernelpad {

/// "0.00123", "12.0", "129", "1,230", "1.23e+09"
std::string formatFigure(double value);
/// "-65,535": the nearest whole number with every digit, or a figure where a double lacks some.
std::string formatWhole(double value);
/// "50,000"
std::string formatCount(std::uint64_t count);
/// "1 element", "50,000 elements"
std::string formatCount(std::uint64_t count, std::string_view noun);
/// "12.1 µs"
std::string formatDuration(double seconds);
/// "195 KiB"
std::string formatBytes(std::uint64_t bytes);
/// "33.0 GB/s" for the unit "B/s"
std::string formatRate(double perSecond, std::string_view unit);

} // namespace kernelpad
