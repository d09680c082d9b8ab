#include "fft_reference.h"

#include <bit>
#include <numbers>

namespace kernelpad::test {
namespace {

/// Forward, for a length that is a power of two.
void radixTwo(Signal& data)
{
    const std::size_t n = data.size();
    Signal next(n);
    for (std::size_t done = 1; done < n; done *= 2) {
        const std::size_t runs = n / 2 / done;
        for (std::size_t k = 0; k < done; ++k) {
            const auto twiddle = std::polar(1.0, -std::numbers::pi * static_cast<double>(k) /
                                                     static_cast<double>(done));
            for (std::size_t run = 0; run < runs; ++run) {
                const auto even = data[2 * k * runs + run];
                const auto odd = data[(2 * k + 1) * runs + run] * twiddle;
                next[k * runs + run] = even + odd;
                next[(k + done) * runs + run] = even - odd;
            }
        }
        data.swap(next);
    }
}

/// Forward, for any length: as a convolution with a chirp, after Bluestein.
void anyLength(Signal& data)
{
    const std::size_t n = data.size();
    if (std::has_single_bit(n))
        return radixTwo(data);
    const std::size_t size = std::bit_ceil(2 * n);
    Signal chirp(n);
    Signal a(size);
    Signal b(size);
    for (std::size_t i = 0; i < n; ++i) {
        chirp[i] = std::polar(1.0, -std::numbers::pi * static_cast<double>(i * i % (2 * n)) /
                                       static_cast<double>(n));
        a[i] = data[i] * chirp[i];
        b[i] = b[(size - i) % size] = std::conj(chirp[i]);
    }
    radixTwo(a);
    radixTwo(b);
    for (std::size_t i = 0; i < size; ++i)
        a[i] *= b[i];
    radixTwo(a);
    for (std::size_t i = 0; i < n; ++i)
        data[i] = a[(size - i) % size] * chirp[i] / static_cast<double>(size);
}

} // namespace

Signal referenceFft(Signal data, const Shape& shape, std::size_t dims, bool inverse)
{
    std::size_t stride = 1;
    for (auto length = shape.rbegin(); dims-- > 0; stride *= *length++) {
        const std::size_t n = *length;
        Signal line(n);
        for (std::size_t index = 0; index < data.size() / n; ++index) {
            const std::size_t start = index / stride * stride * n + index % stride;
            for (std::size_t i = 0; i < n; ++i)
                line[i] = data[start + i * stride];
            anyLength(line);
            for (std::size_t i = 0; i < n; ++i)
                data[start + i * stride] = line[inverse ? (n - i) % n : i];
        }
    }
    return data;
}

double relativeError(const Signal& got, const Signal& want)
{
    double error = 0;
    double norm = 0;
    for (std::size_t i = 0; i < want.size(); ++i) {
        error += std::norm(got.at(i) - want[i]);
        norm += std::norm(want[i]);
    }
    return std::sqrt(error / norm);
}

} // namespace kernelpad::test
