#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/plots/reduction/scale.h>

#include <fmt/core.h>

namespace kernelpad::ui {
namespace {

int decadeOf(double value)
{
    return static_cast<int>(std::floor(std::log10(std::abs(value))));
}

double largestMagnitude(const Extent& values)
{
    return values.hasFinite() ? std::max(std::abs(values.min), std::abs(values.max)) : 0;
}

std::vector<double> multiplesWithin(const Interval& range, double step)
{
    const double first = std::ceil(range.low / step - 1e-9);
    const double count = std::min(std::floor(range.high / step + 1e-9) - first + 1, 100.0);
    std::vector<double> multiples(count > 0 ? static_cast<std::size_t>(count) : 0);
    for (std::size_t i = 0; i < multiples.size(); ++i)
        multiples[i] = (first + static_cast<double>(i)) * step;
    return multiples;
}

/// "1e+06" as "1e6".
std::string scientific(double value, int digits)
{
    const std::string text = fmt::format("{:.{}e}", value, std::clamp(digits, 0, 16));
    const std::size_t exponent = text.find('e') + 1;
    return text.substr(0, exponent) + std::to_string(std::stoi(text.substr(exponent)));
}

/// A multiple of `step` on an axis that reaches `largest`.
std::string labelOf(double value, double step, double largest)
{
    if (value == 0)
        return "0";
    const int last = decadeOf(step * 1.001);
    if (largest >= 1e6 || largest < 1e-3)
        return scientific(value, decadeOf(value * (1 + 1e-15)) - last);
    if (last >= 0)
        return formatWhole(value);
    return fmt::format("{:.{}f}", value, -last);
}

std::vector<Tick> linearTicks(const Interval& range, int most, double unit)
{
    double step = roundStep(range.size() / most);
    // One label alone would not tell the scale.
    while (multiplesWithin(range, step).size() < 2 && step > range.size() / 4)
        step = roundStep(step * 0.39);
    const double largest = std::max(std::abs(range.low), std::abs(range.high)) * unit;
    std::vector<Tick> ticks;
    for (const double position : multiplesWithin(range, step))
        if (std::isfinite(position * unit * (1 + 1e-15)) && std::isnormal(step * unit))
            ticks.push_back({position, labelOf(position * unit, step * unit, largest)});
    return ticks;
}

} // namespace

double roundStep(double size)
{
    const double power = std::pow(10.0, decadeOf(size));
    for (const double factor : {1, 2, 5})
        if (factor * power >= size * (1 - 1e-9))
            return factor * power;
    return 10 * power;
}

ValueScale ValueScale::linear(const Extent& values)
{
    const double largest = largestMagnitude(values);
    ValueScale scale;
    if (largest > 1e100)
        scale.factor_ = 1e-200;
    else if (largest > 0 && largest < 1e-100)
        scale.factor_ = 1e200;
    return scale;
}

ValueScale ValueScale::logarithmic(const Extent& values, double smallest)
{
    ValueScale scale;
    if (const double largest = largestMagnitude(values); largest > 0) {
        scale.firstDecade_ = decadeOf(std::min(smallest, largest));
        scale.gap_ = std::max(1.0, (decadeOf(largest) - *scale.firstDecade_) / 6.0);
    }
    return scale;
}

double ValueScale::logPosition(double value) const
{
    if (value == 0)
        return 0;
    const double decades = std::log10(std::abs(value)) - *firstDecade_;
    return std::copysign(decades >= 0 ? gap_ + decades : gap_ * std::pow(10.0, decades), value);
}

double ValueScale::value(double position) const
{
    if (!firstDecade_)
        return position / factor_;
    const double decades = std::abs(position) - gap_;
    return decades >= 0 ? std::copysign(std::pow(10.0, *firstDecade_ + decades), position)
                        : position / gap_ * std::pow(10.0, *firstDecade_);
}

Interval ValueScale::span(const Extent& values) const
{
    if (!values.hasFinite())
        return {};
    const Interval exact{position(values.min), position(values.max)};
    const double size = std::max(std::abs(exact.low), std::abs(exact.high));
    if (exact.size() > size * 1e-13)
        return exact;
    double margin = size * 1e-13;
    if (exact.size() == 0)
        margin = size == 0 || firstDecade_ ? 1 : size / 2;
    return {exact.low - margin, exact.high + margin};
}

std::vector<Tick> ValueScale::ticks(const Interval& positions, int most) const
{
    most = std::max(most, 2);
    if (!firstDecade_)
        return linearTicks(positions, most, 1 / factor_);

    std::vector<Tick> candidates = decadeTicks(positions, most);
    const Interval values{value(positions.low), value(positions.high)};
    if (candidates.size() < 2 && std::isnormal(values.size())) {
        candidates = linearTicks(values, most, 1);
        for (Tick& tick : candidates)
            tick.position = position(tick.position);
    }
    std::vector<Tick> kept;
    for (const Tick& tick : candidates) {
        const auto crowds = [&](const Tick& other) {
            return std::abs(other.position - tick.position) < 0.6 * positions.size() / most;
        };
        if (std::ranges::none_of(kept, crowds))
            kept.push_back(tick);
    }
    std::ranges::sort(kept, {}, &Tick::position);
    return kept;
}

/// The most important come first.
std::vector<Tick> ValueScale::decadeTicks(const Interval& positions, int most) const
{
    std::vector<Tick> found;
    const auto offer = [&](double place, const std::string& label) {
        if (place >= positions.low && place <= positions.high)
            found.push_back({place, label});
    };
    offer(0, "0");
    const double reach = std::max(-positions.low, positions.high) - gap_;
    const Interval decades{1.0 * *firstDecade_, std::min(*firstDecade_ + reach, 308.0)};
    const int step = static_cast<int>(roundStep(std::max(1.0, positions.size() / most)));
    for (const int factor : {1, 2, 5}) {
        if (factor > 1 && positions.size() * 2.5 > most)
            break;
        for (int decade = *firstDecade_; decade <= decades.high; ++decade) {
            if (decade % step != 0)
                continue;
            const double place = gap_ + decade - decades.low + std::log10(factor);
            const double size = factor * std::pow(10.0, decade);
            const std::string label = std::abs(decade) <= 3 ? labelOf(size, size, 1)
                                                            : fmt::format("{}e{}", factor, decade);
            offer(place, label);
            offer(-place, "-" + label);
        }
    }
    return found;
}

std::vector<Tick> wholeTicks(const Interval& range, int most)
{
    const double step = roundStep(std::max(1.0, range.size() / std::max(most, 1)));
    std::vector<Tick> ticks;
    for (const double position : multiplesWithin({std::max(range.low, 0.0), range.high}, step)) {
        const auto whole = static_cast<std::uint64_t>(std::llround(position));
        const bool millions = step >= 1e6 && whole > 0;
        ticks.push_back(
            {position, millions ? formatCount(whole / 1'000'000) + "M" : formatCount(whole)});
    }
    return ticks;
}

} // namespace kernelpad::ui
