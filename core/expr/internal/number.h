#pragma once

#include <kernelpad/expr/value.h>

#include <compare>
#include <optional>
#include <stdexcept>

namespace kernelpad::expr {

using Wide = __int128_t;
using UnsignedWide = __uint128_t;
using Complex = std::complex<double>;

/// An integer past 128 bits, of which only the low bits are known. That is all that `& mask` and
/// `% 2**k` need to give Python's result; any use that needs more is a Fault.
struct Overflowed {
    UnsignedWide low;
};

/// A value in the course of an evaluation.
using Number = std::variant<Wide, double, Complex, Overflowed>;

/// Why an evaluation fails. It leaves the layer as an Error that also quotes the expression, and is
/// a type of its own so that a scope's errors can be told from it.
class Fault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

Number toNumber(const Value& value);

// All of these throw a Fault for an Overflowed.

void requireExact(const Number& number);
/// Throws a Fault for an integer that neither int64 nor uint64 holds.
Value toValue(const Number& number);
Complex toComplex(const Number& number);
/// An integer, or a float that equals one.
std::optional<Wide> wholeValue(const Number& number);
bool isNonZero(const Number& number);
/// Exact, also between an integer and a float. Unequal complex numbers are unordered.
std::partial_ordering compare(const Number& left, const Number& right);
std::string formatNumber(const Number& number);

/// The int64 that the number equals, or a Fault that starts with `what`.
std::int64_t requireInteger(const Number& number, std::string_view what);

constexpr bool fitsInt64(Wide value)
{
    return value >= INT64_MIN && value <= INT64_MAX;
}

} // namespace kernelpad::expr
