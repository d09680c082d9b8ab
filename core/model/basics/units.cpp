#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <cmath>
#include <initializer_list>

namespace kernelpad {
namespace {

std::string scaled(double value, double step, std::initializer_list<std::string_view> units)
{
    const auto* unit = units.begin();
    for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit)
        value /= step;
    return fmt::format("{} {}", formatFigure(value), *unit);
}

} // namespace

std::string formatFigure(double value)
{
    const double size = std::abs(value);
    if (size == 0)
        return "0";
    if (!std::isfinite(value))
        return std::isnan(value) ? "NaN" : fmt::format("{}", value);
    if (size < 1e-3 || size >= 999'500)
        return fmt::format("{:.2e}", value);
    const double unit = std::pow(10, std::floor(std::log10(size)) - 2);
    const double rounded = std::round(size / unit) * unit;
    const char* sign = value < 0 ? "-" : "";
    if (rounded >= 99.95)
        return sign + formatCount(static_cast<std::uint64_t>(std::llround(rounded)));
    const int decimals = 2 - static_cast<int>(std::floor(std::log10(rounded * (1 + 1e-9))));
    return fmt::format("{}{:.{}f}", sign, rounded, decimals);
}

std::string formatWhole(double value)
{
    if (!(std::abs(value) < 0x1p53))
        return formatFigure(value);
    return (value < 0 ? "-" : "") +
           formatCount(static_cast<std::uint64_t>(std::llround(std::abs(value))));
}

std::string formatCount(std::uint64_t count)
{
    return count < 1000 ? std::to_string(count)
                        : fmt::format("{},{:03}", formatCount(count / 1000), count % 1000);
}

std::string formatCount(std::uint64_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

std::string formatDuration(double seconds)
{
    return seconds == 0 ? "0 s" : scaled(seconds * 1e9, 1000, {"ns", "µs", "ms", "s"});
}

std::string formatBytes(std::uint64_t bytes)
{
    if (bytes < 1000)
        return fmt::format("{} B", bytes);
    return scaled(static_cast<double>(bytes), 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB"});
}

std::string formatRate(double perSecond, std::string_view unit)
{
    // Bandwidth and arithmetic are quoted in GB/s and GFLOP/s however large they get.
    return scaled(perSecond, 1000, {"", "k", "M", "G"}) + std::string(unit);
}

} // namespace kernelpad
