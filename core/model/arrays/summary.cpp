#include <kernelpad/model/arrays/summary.h>
#include <kernelpad/model/basics/parallel.h>
#include <kernelpad/model/system/wide_loops.h>

#include <cmath>
#include <limits>

namespace kernelpad {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// Widened to doubles, a block stays in the first-level cache.
constexpr std::size_t blockSize = 1024;
/// A thread's share. It is fixed, so that the figures don't depend on the number of threads.
constexpr std::size_t chunkSize = 1024 * blockSize;

using Block = std::array<double, blockSize>;

/// Figures over some of the elements. The sums are those of the values times 2^-exponent().
struct Totals {
    double min = infinity;
    double max = -infinity;
    double sum = 0;
    double squares = 0;
    std::size_t nanCount = 0;
    std::size_t infCount = 0;
    std::size_t unwrittenCount = 0;

    /// 0, unless the squares of the values would overflow or vanish.
    int exponent() const
    {
        const double peak = std::max(-min, max);
        return peak <= 0 || (peak > 0x1p-400 && peak < 0x1p400) ? 0 : std::ilogb(peak);
    }

    void add(const Totals& other)
    {
        const int own = exponent();
        min = std::min(min, other.min);
        max = std::max(max, other.max);
        const int shift = own - exponent();
        const int otherShift = other.exponent() - exponent();
        sum = std::ldexp(sum, shift) + std::ldexp(other.sum, otherShift);
        squares = std::ldexp(squares, 2 * shift) + std::ldexp(other.squares, 2 * otherShift);
        nanCount += other.nanCount;
        infCount += other.infCount;
        unwrittenCount += other.unwrittenCount;
    }
};

/// Right only for finite values of ordinary size. Its independent lanes become vector code.
template <typename T>
KERNELPAD_WIDE_LOOP Totals quickTotals(const T* block)
{
    constexpr std::size_t lanes = 16;
    std::array<double, lanes> min{};
    std::array<double, lanes> max{};
    std::array<double, lanes> sum{};
    std::array<double, lanes> squares{};
    min.fill(infinity);
    max.fill(-infinity);
    for (std::size_t first = 0; first < blockSize; first += lanes) {
#pragma GCC unroll 1 // unrolled, it would stay scalar
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            const auto value = static_cast<double>(block[first + lane]);
            min[lane] = min[lane] < value ? min[lane] : value;
            max[lane] = max[lane] > value ? max[lane] : value;
            sum[lane] += value;
            squares[lane] += value * value;
        }
    }
    Totals totals{std::ranges::min(min), std::ranges::max(max)};
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        totals.sum += sum[lane];
        totals.squares += squares[lane];
    }
    return totals;
}

Totals carefulTotals(std::span<const double> values)
{
    Totals totals;
    for (const double value : values) {
        if (std::isfinite(value)) {
            totals.min = std::min(totals.min, value);
            totals.max = std::max(totals.max, value);
        } else {
            ++(std::isnan(value) ? totals.nanCount : totals.infCount);
        }
    }
    const int exponent = totals.exponent();
    for (const double value : values) {
        if (std::isfinite(value)) {
            const double scaled = exponent == 0 ? value : std::ldexp(value, -exponent);
            totals.sum += scaled;
            totals.squares += scaled * scaled;
        }
    }
    return totals;
}

template <typename T>
double summarisedValue(T value)
{
    if constexpr (isComplexType<T>) {
        const double real = value.real();
        const double imaginary = value.imag();
        const double square = real * real + imaginary * imaginary;
        return std::isnormal(square) || std::isnan(square) ? std::sqrt(square)
                                                           : std::hypot(real, imaginary);
    } else {
        return static_cast<double>(value);
    }
}

template <typename T>
Totals blockTotals(std::span<const T> values, std::span<const Bool8> unwritten)
{
    Block block;
    if (values.size() < blockSize || !unwritten.empty()) {
        std::size_t count = 0;
        for (std::size_t i = 0; i < values.size(); ++i)
            if (unwritten.empty() || !unwritten[i])
                block[count++] = summarisedValue(values[i]);
        Totals totals = carefulTotals(std::span(block).first(count));
        totals.unwrittenCount = values.size() - count;
        return totals;
    }
    const auto isRight = [](const Totals& totals) {
        return std::isfinite(totals.squares) && totals.exponent() == 0;
    };
    if constexpr (std::is_arithmetic_v<T>)
        if (const Totals totals = quickTotals(values.data()); isRight(totals))
            return totals;
    for (std::size_t i = 0; i < blockSize; ++i)
        block[i] = summarisedValue(values[i]);
    const Totals totals = quickTotals(block.data());
    return isRight(totals) ? totals : carefulTotals(block);
}

Totals chunkTotals(const Array& array, std::span<const Bool8> unwritten, std::size_t chunk)
{
    const std::size_t end = std::min(array.size(), (chunk + 1) * chunkSize);
    Totals totals;
    array.visit([&](auto values) {
        for (std::size_t first = chunk * chunkSize; first < end; first += blockSize) {
            const std::size_t count = std::min(blockSize, end - first);
            totals.add(
                blockTotals(values.subspan(first, count),
                            unwritten.empty() ? unwritten : unwritten.subspan(first, count)));
        }
    });
    return totals;
}

Totals arrayTotals(const Array& array, std::span<const Bool8> unwritten)
{
    std::vector<Totals> chunks(divUp(array.size(), chunkSize));
    runInParallel(chunks.size(),
                  [&](std::size_t chunk) { chunks[chunk] = chunkTotals(array, unwritten, chunk); });

    Totals totals;
    for (const Totals& chunk : chunks)
        totals.add(chunk);
    return totals;
}

} // namespace

ArraySummary summarize(const Array& array, const std::optional<Array>& unwritten)
{
    const Totals totals =
        arrayTotals(array, unwritten ? unwritten->values<Bool8>() : std::span<const Bool8>());
    ArraySummary summary{.nanCount = totals.nanCount,
                         .infCount = totals.infCount,
                         .unwrittenCount = totals.unwrittenCount};
    const std::size_t finite =
        array.size() - totals.nanCount - totals.infCount - totals.unwrittenCount;
    if (finite > 0) {
        const double mean = std::ldexp(totals.sum / static_cast<double>(finite), totals.exponent());
        summary.min = totals.min;
        summary.max = totals.max;
        summary.mean = std::clamp(mean, totals.min, totals.max);
        summary.norm = std::ldexp(std::sqrt(totals.squares), totals.exponent());
    }
    return summary;
}

} // namespace kernelpad
