#pragma once

#include <kernelpad/model/arrays/shape.h>

#include <complex>

namespace kernelpad::test {

using Signal = std::vector<std::complex<double>>;

/// The unnormalised transform over the last `dims` axes, in double precision.
Signal referenceFft(Signal data, const Shape& shape, std::size_t dims, bool inverse);

/// ‖got − want‖ / ‖want‖
double relativeError(const Signal& got, const Signal& want);

} // namespace kernelpad::test
