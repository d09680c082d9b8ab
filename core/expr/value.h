#pragma once

#include <kernelpad/model/arrays/dtype.h>

#include <complex>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace kernelpad::expr {

/// A number of the expression language. True and False are 1 and 0. A result is a uint64 only from
/// 2**63 up, but a small one, such as a std::size_t, is accepted everywhere.
using Value = std::variant<std::int64_t, double, std::complex<double>, std::uint64_t>;

/// Text that evaluates to the same value: "5", "5.0", "1e+20", "inf", "(1.0+2.0j)".
std::string formatValue(const Value& value);

// The functions below throw an Input error that starts with `what` ("The global size").

/// OpenCL C for a define: as formatValue, but with INFINITY, NAN and a suffix on a large uint64.
/// Refuses a complex number.
std::string formatOpenCl(const Value& value, std::string_view what);

/// Accepts a whole double, such as 1e6. The error for 2.5 suggests `//`.
std::int64_t toInteger(const Value& value, std::string_view what);
/// As toInteger, but refuses a negative number.
std::size_t toSize(const Value& value, std::string_view what);
/// Refuses a complex number whose imaginary part isn't zero.
double toDouble(const Value& value, std::string_view what);

/// Writes one element into the first itemSize(dtype) bytes, which need not be aligned. Refuses a
/// value that is out of the type's range, or not whole for an integer type.
void storeValue(const Value& value, DType dtype, std::span<std::byte> bytes, std::string_view what);

/// Anything but zero is true.
bool isTrue(const Value& value);

} // namespace kernelpad::expr
