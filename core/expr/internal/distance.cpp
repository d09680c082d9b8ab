#include <kernelpad/expr/internal/distance.h>

#include <cmath>

namespace kernelpad::expr {
namespace {

double roundPart(DType dtype, double value)
{
    if (dtype == DType::Float16)
        return static_cast<double>(Half(value));
    return dtype == DType::Float32 || dtype == DType::Complex64 ? static_cast<float>(value) : value;
}

double distance(double got, double want)
{
    const double difference = std::abs(got - want);
    if (!std::isnan(difference))
        return difference;
    return got == want || (std::isnan(got) && std::isnan(want)) ? 0 : HUGE_VAL;
}

double distance(Complex got, Complex want)
{
    const auto isNan = [](Complex z) { return std::isnan(z.real()) || std::isnan(z.imag()); };
    if (isNan(got) || isNan(want))
        return isNan(got) == isNan(want) ? 0 : HUGE_VAL;
    return std::hypot(distance(got.real(), want.real()), distance(got.imag(), want.imag()));
}

double distance(std::int64_t got, std::int64_t want)
{
    return static_cast<double>(static_cast<std::uint64_t>(std::max(got, want)) -
                               static_cast<std::uint64_t>(std::min(got, want)));
}

double distance(const Number& got, const Number& want)
{
    const std::optional<Wide> x = wholeValue(got);
    const std::optional<Wide> y = wholeValue(want);
    if (!x || !y)
        return distance(toComplex(got), toComplex(want));
    return static_cast<double>(static_cast<UnsignedWide>(std::max(*x, *y)) -
                               static_cast<UnsignedWide>(std::min(*x, *y)));
}

template <typename T>
double magnitude(const T& value)
{
    if constexpr (std::is_same_v<T, Number>)
        return std::holds_alternative<Overflowed>(value) ? HUGE_VAL : std::abs(toComplex(value));
    else if constexpr (std::is_same_v<T, Complex>)
        return std::abs(value);
    else
        return std::abs(static_cast<double>(value));
}

template <typename T>
Distances measureLanes(const std::vector<T>& got, const std::vector<T>& want)
{
    Distances result{Reals(got.size()), Reals(got.size())};
    for (std::size_t lane = 0; lane < got.size(); ++lane) {
        result.differences[lane] = distance(got[lane], want[lane]);
        result.magnitudes[lane] = magnitude(want[lane]);
    }
    return result;
}

} // namespace

Reals magnitudesOf(const Column& column)
{
    Reals magnitudes(laneCount(column));
    std::visit(
        [&](const auto& values) {
            std::ranges::transform(values, magnitudes.begin(),
                                   [](const auto& value) { return magnitude(value); });
        },
        column);
    return magnitudes;
}

Column roundedTo(DType dtype, Column column)
{
    if (isInteger(dtype))
        return column;
    if (isComplex(dtype) || hasComplex(column)) {
        Complexes values = toComplexes(std::move(column));
        for (Complex& value : values)
            value = {roundPart(dtype, value.real()), roundPart(dtype, value.imag())};
        return values;
    }
    Reals values = toReals(std::move(column));
    for (double& value : values)
        value = roundPart(dtype, value);
    return values;
}

Distances measure(Column got, Column want)
{
    if (got.index() != want.index())
        return measureLanes(toNumbers(std::move(got)), toNumbers(std::move(want)));
    return std::visit(
        [&]<typename Values>(const Values& values) {
            return measureLanes(values, std::get<Values>(want));
        },
        got);
}

} // namespace kernelpad::expr
