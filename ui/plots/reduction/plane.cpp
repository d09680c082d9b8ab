#include <kernelpad/ui/plots/reduction/extent.h>
#include <kernelpad/ui/plots/reduction/plane.h>

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace kernelpad::ui {
namespace {

template <typename T>
auto widened(T value)
{
    if constexpr (isComplexType<T>)
        return std::complex<double>(value);
    else
        return static_cast<double>(value);
}

template <typename T>
std::uint64_t distance(T first, T second)
{
    return static_cast<std::uint64_t>(std::max(first, second)) -
           static_cast<std::uint64_t>(std::min(first, second));
}

template <typename T>
auto difference(T after, T before)
{
    // Large 64-bit integers that differ by one are the same double.
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8)
        return static_cast<double>(distance(after, before)) * (after < before ? -1 : 1);
    else
        return widened(after) - widened(before);
}

double partOf(double value, Part)
{
    return value;
}

double partOf(std::complex<double> value, Part part)
{
    switch (part) {
    case Part::Magnitude:
        return std::abs(value);
    case Part::Phase:
        return std::arg(value);
    case Part::Real:
        return value.real();
    case Part::Imaginary:
        break;
    }
    return value.imag();
}

} // namespace

void Plane::read(std::size_t row, std::size_t column, std::span<double> values) const
{
    array.visit([&]<typename T>(std::span<const T> elements) {
        const std::size_t stride = slice.columnStride;
        std::size_t index = slice.flatIndex({row, column, channel});
        if (subtracted) {
            const std::span<const T> others = subtracted->values<T>();
            for (double& value : values) {
                value = partOf(difference(elements[index], others[index]), part);
                index += stride;
            }
            return;
        }
        // The compiler vectorises a run of fixed length.
        constexpr std::size_t run = 8;
        std::size_t done = 0;
        for (; stride == 1 && done + run <= values.size(); done += run)
            for (std::size_t i = 0; i < run; ++i)
                values[done + i] = partOf(widened(elements[index + done + i]), part);
        for (; done < values.size(); ++done)
            values[done] = partOf(widened(elements[index + done * stride]), part);
    });
    const auto blank = [&](const Array& mask, bool where) {
        const std::span<const std::byte> bytes =
            mask.bytes().subspan(slice.flatIndex({row, column, channel}));
        for (std::size_t i = 0; i < values.size(); ++i)
            if ((bytes[i * slice.columnStride] != std::byte{0}) == where)
                values[i] = std::bit_cast<double>(unwrittenBits);
    };
    if (unwritten)
        blank(*unwritten, true);
    if (only)
        blank(*only, false);
}

double Plane::at(std::size_t row, std::size_t column) const
{
    double value = 0;
    read(row, column, {&value, 1});
    return value;
}

void Plane::scan(WorkMeter& progress,
                 const std::function<void(std::span<const double>)>& consume) const
{
    std::vector<double> buffer(2048);
    for (std::size_t row = 0; row < slice.rows; ++row) {
        for (std::size_t column = 0; column < slice.columns; column += buffer.size()) {
            const std::span piece(buffer.data(), std::min(buffer.size(), slice.columns - column));
            progress.advance(piece.size());
            read(row, column, piece);
            consume(piece);
        }
    }
}

std::vector<Array> Plane::arrays() const
{
    std::vector<Array> all{array};
    for (const std::optional<Array>* other : {&subtracted, &unwritten, &only})
        if (*other)
            all.push_back(**other);
    return all;
}

bool Plane::operator==(const Plane& other) const
{
    return slice == other.slice && channel == other.channel && part == other.part &&
           std::ranges::equal(arrays(), other.arrays(), sharesElements);
}

bool sharesElements(const Array& first, const Array& second)
{
    return first.bytes().data() == second.bytes().data() && first.dtype() == second.dtype() &&
           first.shape() == second.shape();
}

double smallestMagnitude(const Plane& plane, WorkMeter& progress)
{
    double smallest = std::numeric_limits<double>::infinity();
    plane.scan(progress, [&smallest](std::span<const double> values) {
        for (const double value : values)
            if (std::abs(value) < smallest && value != 0)
                smallest = std::abs(value);
    });
    return smallest;
}

std::string formatDifference(const Array& after, const Array& before, std::size_t index)
{
    return after.visit([&]<typename T>(std::span<const T> elements) -> std::string {
        const T now = elements[index];
        const T then = before.values<T>()[index];
        if constexpr (std::is_integral_v<T>) {
            return fmt::format("{}{}", now < then ? "-" : "", distance(now, then));
        } else if constexpr (isComplexType<T>) {
            return fmt::format("{}{:+}j", (now - then).real(), (now - then).imag());
        } else {
            const double change = difference(now, then);
            const bool single =
                sizeof(T) < 8 && std::abs(change) <= std::numeric_limits<float>::max();
            return single ? fmt::format("{}", static_cast<float>(change))
                          : fmt::format("{}", change);
        }
    });
}

} // namespace kernelpad::ui
