#include <kernelpad/expr/internal/column.h>

namespace kernelpad::expr {
namespace {

template <typename T>
Number numberOf(const T& value)
{
    if constexpr (std::is_same_v<T, std::int64_t>)
        return Wide{value};
    else
        return value;
}

template <typename T>
Complex complexOf(const T& value)
{
    if constexpr (std::is_same_v<T, Number>)
        return toComplex(value);
    else if constexpr (std::is_same_v<T, std::int64_t>)
        return static_cast<double>(value);
    else
        return value;
}

template <typename To, typename Convert>
std::vector<To> converted(Column column, Convert convert)
{
    if (auto* same = std::get_if<std::vector<To>>(&column))
        return std::move(*same);
    std::vector<To> result(laneCount(column));
    std::visit([&](const auto& values) { std::ranges::transform(values, result.begin(), convert); },
               column);
    return result;
}

template <typename To, typename Held>
std::vector<To> unwrapped(const Numbers& numbers)
{
    std::vector<To> values(numbers.size());
    std::ranges::transform(numbers, values.begin(),
                           [](const Number& n) { return static_cast<To>(std::get<Held>(n)); });
    return values;
}

} // namespace

std::size_t laneCount(const Column& column)
{
    return std::visit([](const auto& values) { return values.size(); }, column);
}

Number laneOf(const Column& column, std::size_t lane)
{
    return std::visit([lane](const auto& values) { return numberOf(values[lane]); }, column);
}

Column repeated(const Number& number, std::size_t count)
{
    if (const auto* integer = std::get_if<Wide>(&number); integer && fitsInt64(*integer))
        return Integers(count, static_cast<std::int64_t>(*integer));
    if (const auto* real = std::get_if<double>(&number))
        return Reals(count, *real);
    if (const auto* complex = std::get_if<Complex>(&number))
        return Complexes(count, *complex);
    return Numbers(count, number);
}

Column narrowed(Numbers numbers)
{
    const auto all = [&](auto test) { return std::ranges::all_of(numbers, test); };
    if (all([](const Number& n) {
            return std::holds_alternative<Wide>(n) && fitsInt64(std::get<Wide>(n));
        }))
        return unwrapped<std::int64_t, Wide>(numbers);
    if (all([](const Number& n) { return std::holds_alternative<double>(n); }))
        return unwrapped<double, double>(numbers);
    if (all([](const Number& n) { return std::holds_alternative<Complex>(n); }))
        return unwrapped<Complex, Complex>(numbers);
    return numbers;
}

Numbers toNumbers(Column column)
{
    return converted<Number>(std::move(column), [](const auto& x) { return numberOf(x); });
}

Complexes toComplexes(Column column)
{
    return converted<Complex>(std::move(column), [](const auto& x) { return complexOf(x); });
}

Reals toReals(Column column)
{
    return converted<double>(std::move(column), [](const auto& x) { return complexOf(x).real(); });
}

Integers toIntegers(Column column, std::string_view what)
{
    return converted<std::int64_t>(
        std::move(column), [what](const auto& x) { return requireInteger(numberOf(x), what); });
}

bool hasComplex(const Column& column)
{
    if (const auto* numbers = std::get_if<Numbers>(&column))
        return std::ranges::any_of(
            *numbers, [](const Number& n) { return std::holds_alternative<Complex>(n); });
    return std::holds_alternative<Complexes>(column);
}

bool isExactAsReals(const Column& column)
{
    constexpr std::int64_t limit = std::int64_t{1} << 53;
    if (const auto* integers = std::get_if<Integers>(&column))
        return std::ranges::all_of(*integers, [](auto x) { return x >= -limit && x <= limit; });
    return std::holds_alternative<Reals>(column);
}

std::pair<Lanes, Lanes> splitByTruth(const Column& column)
{
    Lanes yes(laneCount(column));
    Lanes no(yes.size());
    std::uint32_t trueCount = 0;
    std::visit(
        [&](const auto& values) {
            // Without a branch, which random data would mispredict half of the time.
            for (std::uint32_t lane = 0; lane < values.size(); ++lane) {
                yes[trueCount] = lane;
                no[lane - trueCount] = lane;
                trueCount += complexOf(values[lane]) != 0.0 ? 1 : 0;
            }
        },
        column);
    yes.resize(trueCount);
    no.resize(no.size() - trueCount);
    return {std::move(yes), std::move(no)};
}

Column gather(const Column& column, const Lanes& lanes)
{
    return std::visit([&](const auto& values) -> Column { return gather(values, lanes); }, column);
}

Column merge(Column first, const Lanes& firstLanes, Column second, const Lanes& secondLanes)
{
    if (first.index() != second.index()) {
        first = toNumbers(std::move(first));
        second = toNumbers(std::move(second));
    }
    return std::visit(
        [&]<typename Values>(const Values& firstValues) -> Column {
            const auto& secondValues = std::get<Values>(second);
            Values merged(firstLanes.size() + secondLanes.size());
            for (std::size_t at = 0; at < firstLanes.size(); ++at)
                merged[firstLanes[at]] = firstValues[at];
            for (std::size_t at = 0; at < secondLanes.size(); ++at)
                merged[secondLanes[at]] = secondValues[at];
            return merged;
        },
        first);
}

} // namespace kernelpad::expr
