#include <kernelpad/expr/internal/storage.h>
#include <kernelpad/model/system/wide_loops.h>

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

namespace kernelpad::expr {
namespace {

template <typename Lane, typename T>
std::vector<Lane> loadAs(std::span<const T> values, const Integers& indices)
{
    std::vector<Lane> lanes(indices.size());
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        const T value = values[static_cast<std::size_t>(indices[lane])];
        if constexpr (std::is_same_v<T, Bool8>)
            lanes[lane] = value ? 1 : 0;
        else if constexpr (std::is_same_v<Lane, Number>)
            lanes[lane] = Wide{value};
        else if constexpr (std::is_integral_v<T>)
            lanes[lane] = +value;
        else
            lanes[lane] = static_cast<Lane>(value);
    }
    return lanes;
}

template <typename T>
KERNELPAD_WIDE_LOOP void widen(const T* values, std::span<double> lanes)
{
    for (std::size_t lane = 0; lane < lanes.size(); ++lane)
        lanes[lane] = values[lane];
}

template <typename T, typename Lane>
KERNELPAD_WIDE_LOOP bool areEqual(const T* values, std::span<const Lane> lanes)
{
    int differences = 0;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        if constexpr (std::is_floating_point_v<T>)
            differences |= static_cast<T>(lanes[lane]) != values[lane] ? 1 : 0;
        else
            differences |= std::cmp_not_equal(lanes[lane], +values[lane]) ? 1 : 0;
    }
    return differences == 0;
}

// Each `fit` converts one value, and returns whether the element type holds it.

template <typename T>
bool fit(double value, T& element)
{
    if constexpr (std::is_same_v<T, Bool8>) {
        element.byte = value != 0 ? 1 : 0;
        return true;
    } else if constexpr (std::is_integral_v<T>) {
        // One past the largest value is a power of two, which a double holds exactly.
        constexpr T half = std::numeric_limits<T>::max() / 2 + 1;
        constexpr double end = 2.0 * half;
        constexpr auto lowest = static_cast<double>(std::numeric_limits<T>::lowest());
        const bool fits = value < end && (value > lowest - 1 || value == lowest);
        element = fits ? static_cast<T>(value) : 0;
        return fits;
    } else if constexpr (isComplexType<T>) {
        typename T::value_type real{};
        const bool fits = fit(value, real);
        element = real;
        return fits;
    } else {
        element = static_cast<T>(value);
        return !std::isinf(static_cast<double>(element)) || std::isinf(value);
    }
}

template <typename T>
bool fit(Wide value, T& element)
{
    if constexpr (std::is_integral_v<T>) {
        element = static_cast<T>(value);
        return element == value;
    } else {
        return fit(fitsInt64(value) ? static_cast<double>(static_cast<std::int64_t>(value))
                                    : static_cast<double>(value),
                   element);
    }
}

template <typename T>
bool fit(std::int64_t value, T& element)
{
    return fit(Wide{value}, element);
}

template <typename T>
bool fit(Complex value, T& element)
{
    if constexpr (isComplexType<T>) {
        typename T::value_type real{};
        typename T::value_type imaginary{};
        const bool fits = fit(value.real(), real) && fit(value.imag(), imaginary);
        element = {real, imaginary};
        return fits;
    } else {
        return value.imag() == 0 && fit(value.real(), element);
    }
}

template <typename T>
bool fit(const Number& value, T& element)
{
    if (const auto* real = std::get_if<double>(&value))
        return fit(*real, element);
    const auto* integer = std::get_if<Wide>(&value);
    return integer ? fit(*integer, element) : fit(toComplex(value), element);
}

template <typename T, typename Lane>
std::optional<std::size_t> storeAs(const std::vector<Lane>& lanes, std::byte* first)
{
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        T element{};
        if (!fit(lanes[lane], element))
            return lane;
        std::memcpy(first + lane * sizeof(T), &element, sizeof(T));
    }
    return std::nullopt;
}

std::string describeRange(DType dtype)
{
    return visitDType(dtype, [dtype]<typename T>(T) -> std::string {
        if constexpr (std::is_same_v<T, Bool8>)
            return "0 or 1";
        else if constexpr (std::is_integral_v<T>)
            return fmt::format("integers from {} to {}", +std::numeric_limits<T>::lowest(),
                               +std::numeric_limits<T>::max());
        else
            return dtype == DType::Float16 ? "magnitudes up to 65504" : "magnitudes up to 3.4e+38";
    });
}

} // namespace

Column load(const Array& array, const Integers& indices)
{
    return array.visit([&]<typename T>(std::span<const T> values) -> Column {
        if constexpr (std::is_same_v<T, std::uint64_t>)
            return narrowed(loadAs<Number>(values, indices));
        else if constexpr (isInteger(dtypeOf<T>))
            return loadAs<std::int64_t>(values, indices);
        else if constexpr (isComplexType<T>)
            return loadAs<Complex>(values, indices);
        else
            return loadAs<double>(values, indices);
    });
}

Column loadRun(const Array& array, const Integers& indices)
{
    return array.visit([&]<typename T>(std::span<const T> values) -> Column {
        if constexpr (std::is_floating_point_v<T>) {
            Reals lanes(indices.size());
            widen(values.data() + indices.front(), lanes);
            return lanes;
        } else {
            return load(array, indices);
        }
    });
}

bool isStoredAt(const Column& column, const Array& array, std::size_t first)
{
    return array.visit([&]<typename T>(std::span<const T> values) {
        using Lane = std::conditional_t<std::is_floating_point_v<T>, double, std::int64_t>;
        if constexpr (std::is_arithmetic_v<T>)
            if (const auto* lanes = std::get_if<std::vector<Lane>>(&column))
                return areEqual<T, Lane>(values.data() + first, *lanes);
        return false;
    });
}

std::optional<std::size_t> store(const Column& column, DType dtype, std::byte* first)
{
    return visitDType(dtype, [&]<typename T>(T) {
        return std::visit([first](const auto& lanes) { return storeAs<T>(lanes, first); }, column);
    });
}

std::string describeMisfit(std::string_view what, const Number& number, DType dtype)
{
    const bool imaginary = toComplex(number).imag() != 0 && !isComplex(dtype);
    return fmt::format("{} is {}, but {} holds {}.", what, formatNumber(number), dtypeName(dtype),
                       imaginary ? "real numbers. Take abs(z) or z.real, or use a complex type"
                                 : describeRange(dtype));
}

} // namespace kernelpad::expr
