#pragma once

#include <kernelpad/expr/functions.h>

#include <cmath>
#include <functional>

// What each operation means. Columns have faster loops for the common cases, and come here for the
// rest and for every error.

namespace kernelpad::expr {

Number compute(const Operation& operation, const Number& operand);
Number compute(const Operation& operation, const Number& left, const Number& right);

/// Calls `use` with the function object for one of + - * /.
template <typename Use>
auto withArithmetic(Op op, Use use)
{
    switch (op) {
    case Op::Add:
        return use(std::plus());
    case Op::Subtract:
        return use(std::minus());
    case Op::Multiply:
        return use(std::multiplies());
    default:
        return use(std::divides());
    }
}

/// The remainder with the sign of the divisor.
inline double modulo(double x, double y)
{
    const double remainder = std::fmod(x, y);
    if (remainder == 0)
        return std::copysign(0.0, y);
    return (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

/// The quotient that goes with `modulo`: 1 // 0.1 is 9, though 1 / 0.1 rounds to 10.
inline double floorDivide(double x, double y)
{
    if (y == 0)
        return x / y;
    const double remainder = std::fmod(x, y);
    const bool borrow = remainder != 0 && (remainder < 0) != (y < 0);
    const double quotient = (x - remainder) / y - (borrow ? 1 : 0);
    if (quotient == 0)
        return std::copysign(0.0, x / y);
    const double below = std::floor(quotient);
    return quotient - below > 0.5 ? below + 1 : below;
}

inline double power(double base, double exponent)
{
    return exponent == 2 ? base * base : std::pow(base, exponent);
}

// A NaN wins, so that max(abs(a - b)) can't hide one. Of two equal values the first is kept.

inline double smaller(double x, double y)
{
    return y < x || std::isnan(y) ? y : x;
}

inline double larger(double x, double y)
{
    return y > x || std::isnan(y) ? y : x;
}

} // namespace kernelpad::expr
