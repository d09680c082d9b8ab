#include <kernelpad/model/arrays/convert.h>
#include <kernelpad/model/arrays/summary.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <map>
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
        losses.rounded += back != value && std::abs(value) < 0x1p63 && std::trunc(value) == value;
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

/// Names two different values that have become one, going by a sample. Among very many values a
/// few always do, which tells nothing.
std::string describeMerging(const Array& from, const Array& to)
{
    constexpr std::size_t half = 2048;
    if (from.dtype() < DType::Float16 || to.dtype() < DType::Float16 || isComplex(from.dtype()) ||
        isComplex(to.dtype()) || to.dtype() > from.dtype())
        return {};
    const auto at = [](const Array& array, std::size_t index) {
        return array.visit(
            [index](auto values) { return static_cast<double>(std::real(widen(values[index]))); });
    };
    std::map<double, std::size_t> distinct;
    const std::size_t stride = std::max<std::size_t>(from.size() / half, 1);
    for (std::size_t i = 0; i < from.size(); i += i < half ? 1 : stride)
        if (std::isfinite(at(to, i)) && at(to, i) != 0)
            distinct.emplace(at(from, i), i);
    std::size_t merged = 0;
    std::pair<std::size_t, std::size_t> example;
    for (auto low = distinct.begin(); low != distinct.end() && std::next(low) != distinct.end();
         ++low)
        if (const std::size_t next = std::next(low)->second;
            at(to, low->second) == at(to, next) && merged++ == 0)
            example = {low->second, next};
    if (merged <= distinct.size() / 200)
        return {};
    return fmt::format("Converting {} to {} merged distinct values: {} and {} both became {}.",
                       dtypeName(from.dtype()), dtypeName(to.dtype()),
                       formatElement(from, example.first), formatElement(from, example.second),
                       formatElement(to, example.first));
}

/// The value of a full channel of a picture: the largest of an integer type, or 1.
double fullScaleOf(DType dtype)
{
    return visitDType(dtype, []<typename T>(T) {
        if constexpr (std::is_integral_v<T>)
            return static_cast<double>(std::numeric_limits<T>::max());
        return 1.0;
    });
}

Array roundedTo(DType dtype, ArrayBuilder values)
{
    for (double& value : values.values<double>())
        value = isInteger(dtype) ? std::nearbyint(value) : value;
    return convert(std::move(values).finish(), dtype).array;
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
    ConvertedArray result{std::move(builder).finish(), describe(losses, array.dtype(), dtype),
                          losses.clipped + losses.overflowed > 0,
                          losses.imaginary + losses.nan + losses.fractions + losses.notBinary > 0};
    if (std::string merging = describeMerging(array, result.array); !merging.empty())
        result.warnings.push_back(std::move(merging));
    return result;
}

Array scaleTo(const Array& array, DType dtype)
{
    const Array wide = convert(array, DType::Float64).array;
    const bool isPixels = array.dtype() == DType::UInt8 || array.dtype() == DType::UInt16;
    const ArraySummary summary = summarize(wide);
    const double low = isPixels ? 0 : summary.min.value_or(0);
    const double high = isPixels ? fullScaleOf(array.dtype()) : summary.max.value_or(0);
    const double factor = high > low ? fullScaleOf(dtype) / (high - low) : 0;
    ArrayBuilder scaled(DType::Float64, array.shape());
    std::ranges::transform(wide.values<double>(), scaled.values<double>().begin(),
                           [=](double value) { return (value - low) * factor; });
    return roundedTo(dtype, std::move(scaled));
}

Array withChannels(const Array& picture, std::size_t channels)
{
    const Shape& shape = picture.shape();
    const std::size_t had = shape.size() == 3 ? shape[2] : 1;
    if (shape.size() < 2 || shape.size() > 3 || had == 0 || had > 4 || isComplex(picture.dtype()))
        throw inputError("Only a picture can be given other channels, and this is {}.",
                         formatArrayType(picture.dtype(), shape));
    const Array wide = convert(picture, DType::Float64).array;
    ArrayBuilder result(DType::Float64, channels == 1 ? Shape{shape[0], shape[1]}
                                                      : Shape{shape[0], shape[1], channels});
    const double opaque = fullScaleOf(picture.dtype());
    double* next = result.values<double>().data();
    for (std::size_t first = 0; first < wide.size(); first += had) {
        const std::span<const double> pixel = wide.values<double>().subspan(first, had);
        const std::array rgba{pixel[0], pixel[had > 2 ? 1 : 0], pixel[had > 2 ? 2 : 0],
                              had % 2 == 0 ? pixel.back() : opaque};
        if (channels > 1)
            next = std::copy_n(rgba.begin(), channels, next);
        else
            *next++ = had > 2 ? 0.299 * rgba[0] + 0.587 * rgba[1] + 0.114 * rgba[2] : pixel[0];
    }
    return roundedTo(picture.dtype(), std::move(result));
}

Array padLastAxis(const Array& array, std::size_t length)
{
    Shape shape = array.shape();
    if (shape.empty() || shape.back() > length)
        throw argumentError("An array of shape {} can't be padded to rows of {}.",
                            formatShape(shape), length);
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
