#include <kernelpad/model/convert.h>
#include <kernelpad/model/error.h>
#include <kernelpad/model/units.h>

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

// Values pass in blocks through the widest type of their kind, which holds them exactly. That takes
// 4 loops for each dtype, where direct conversions would take 14.

namespace kernelpad {
namespace {

using Complex = std::complex<double>;

struct Losses {
    std::size_t imaginary = 0;
    std::size_t clipped = 0;
    std::size_t nan = 0;
    std::size_t fractions = 0;
    std::size_t overflowed = 0;
    std::size_t vanished = 0;
    std::size_t rounded = 0;
    std::size_t notBinary = 0;
};

template <typename T>
auto widen(T value)
{
    if constexpr (isComplexType<T>)
        return Complex(value);
    else if constexpr (std::is_same_v<T, Bool8>)
        return std::int64_t{value ? 1 : 0};
    else if constexpr (std::is_same_v<T, std::uint64_t>)
        return value;
    else if constexpr (std::is_integral_v<T>)
        return std::int64_t{value};
    else
        return static_cast<double>(value);
}

template <typename To, typename From>
To toInteger(From value, Losses& losses)
{
    using Limits = std::numeric_limits<To>;
    if constexpr (std::is_integral_v<From>) {
        if (std::in_range<To>(value))
            return static_cast<To>(value);
    } else {
        // Unlike the largest value, the one after it is a power of two, which a double holds.
        constexpr double end = static_cast<double>(To{1} << (Limits::digits - 1)) * 2;
        constexpr auto lowest = static_cast<double>(Limits::min());
        if (value < end && value - lowest > -1) {
            const auto whole = static_cast<To>(value);
            losses.fractions += static_cast<double>(whole) != value;
            return whole;
        }
        if (std::isnan(value)) {
            ++losses.nan;
            return 0;
        }
    }
    ++losses.clipped;
    return value > 0 ? Limits::max() : Limits::min();
}

template <typename To, typename From>
To toFloat(From value, Losses& losses)
{
    using Step = std::conditional_t<std::is_same_v<To, Half>, double, To>;
    const auto result = static_cast<To>(static_cast<Step>(value));
    const auto back = static_cast<double>(result);
    if (std::isinf(back)) {
        losses.overflowed += !std::isinf(static_cast<double>(value));
    } else if constexpr (std::is_integral_v<From>) {
        Losses ofReturn;
        losses.rounded += toInteger<From>(back, ofReturn) != value || ofReturn.clipped > 0;
    } else {
        losses.vanished += back == 0 && value != 0;
    }
    return result;
}

template <typename To, typename From>
To narrow(From value, Losses& losses)
{
    if constexpr (isComplexType<To>) {
        using Part = typename To::value_type;
        if constexpr (isComplexType<From>)
            return {toFloat<Part>(value.real(), losses), toFloat<Part>(value.imag(), losses)};
        else
            return {toFloat<Part>(value, losses), 0};
    } else if constexpr (std::is_same_v<To, Bool8>) {
        losses.notBinary += value != From(0) && value != From(1);
        return {static_cast<std::uint8_t>(value != From(0))};
    } else if constexpr (isComplexType<From>) {
        losses.imaginary += value.imag() != 0;
        return narrow<To>(value.real(), losses);
    } else if constexpr (std::is_integral_v<To>) {
        return toInteger<To>(value, losses);
    } else {
        return toFloat<To>(value, losses);
    }
}

template <typename From>
void store(std::span<const From> values, DType dtype, std::byte* first, Losses& total)
{
    visitDType(dtype, [&]<typename To>(To) {
        Losses losses = total;
        auto* next = reinterpret_cast<To*>(first);
        for (const From& value : values)
            *next++ = narrow<To>(value, losses);
        total = losses;
    });
}

std::vector<std::string> describe(const Losses& losses, DType from, DType to)
{
    std::vector<std::string> warnings;
    const auto add = [&](std::size_t count, std::string_view before, std::string_view after) {
        if (count > 0)
            warnings.push_back(fmt::format("Converting {} to {} {} {}{}.", dtypeName(from),
                                           dtypeName(to), before, formatCount(count, "value"),
                                           after));
    };
    const std::string range = visitDType(to, []<typename T>(T) -> std::string {
        if constexpr (std::is_integral_v<T>)
            return fmt::format(" to the range {} to {}", +std::numeric_limits<T>::min(),
                               +std::numeric_limits<T>::max());
        return {};
    });
    add(losses.imaginary, "dropped the imaginary part of", "");
    add(losses.clipped, "clipped", range);
    add(losses.nan, "turned", " from NaN into 0");
    add(losses.fractions, "dropped the fraction of", "");
    add(losses.overflowed, "turned", " beyond its range into infinity");
    add(losses.vanished, "turned", " too small for its range into 0");
    add(losses.rounded, "rounded", " with more digits than it can hold");
    add(losses.notBinary, "turned", " other than 0 and 1 into 1");
    return warnings;
}

} // namespace

ConvertedArray convert(const Array& array, DType dtype)
{
    if (dtype == array.dtype())
        return {array, {}};
    ArrayBuilder builder(dtype, array.shape());
    Losses losses;
    array.visit([&]<typename T>(std::span<const T> values) {
        using Wide = decltype(widen(T{}));
        std::array<Wide, 512> block;
        for (std::size_t first = 0; first < values.size(); first += block.size()) {
            const std::size_t count = std::min(block.size(), values.size() - first);
            for (std::size_t i = 0; i < count; ++i)
                block[i] = widen(values[first + i]);
            store<Wide>({block.data(), count}, dtype, &builder.bytes()[first * itemSize(dtype)],
                        losses);
        }
    });
    return {std::move(builder).finish(), describe(losses, array.dtype(), dtype)};
}

Array padLastAxis(const Array& array, std::size_t length)
{
    Shape shape = array.shape();
    if (shape.empty() || shape.back() > length)
        throw Error(ErrorKind::Argument,
                    fmt::format("An array of shape {} can't be padded to rows of {}.",
                                formatShape(shape), length));
    if (shape.back() == length)
        return array;
    const std::size_t oldRow = shape.back() * itemSize(array.dtype());
    const std::size_t newRow = length * itemSize(array.dtype());
    shape.back() = length;
    ArrayBuilder builder(array.dtype(), std::move(shape));
    std::ranges::fill(builder.bytes(), std::byte{0});
    for (std::size_t row = 0; row * oldRow < array.bytes().size(); ++row)
        std::memcpy(&builder.bytes()[row * newRow], &array.bytes()[row * oldRow], oldRow);
    return std::move(builder).finish();
}

} // namespace kernelpad
