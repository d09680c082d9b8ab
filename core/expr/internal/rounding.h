#pragma once

#include <kernelpad/expr/internal/frame.h>

// How far a kernel that computes an expression rightly may be from its true value. Each operation
// passes on the errors of its operands, and adds that of its own rounding.

namespace kernelpad::expr {

/// The values of some lanes, each with a bound on its error.
struct Rounded {
    Column values;
    Reals errors;
    /// Whether a constant such as 0.1 went into it. Without one, a value that lies exactly on a
    /// threshold does so in the kernel too, so `<` can be told from `<=` there.
    bool inexact = false;
};

/// As evaluateBlock, for a term that was bound with this precision.
Rounded evaluateRounded(const Term& term, const Frame& frame, const Precision& precision);

/// The same, for an Aggregate.
Rounded evaluateAggregate(const Term& term, const Frame& frame, const Precision& precision);

/// One operation on operands that have errors.
Rounded computeRounded(const Operation& operation, Rounded operand, const Precision& precision);
Rounded computeRounded(const Operation& operation, Rounded left, Rounded right,
                       const Precision& precision);

/// The summed errors of `count` products of exact operands, whose magnitudes add up to `sizes`.
double errorOfProducts(std::size_t count, double sizes, const Precision& precision);

/// 0 for an integer, and for a float such as 0.5 that every precision holds.
double errorOfConstant(const Number& number, const Precision& precision);

} // namespace kernelpad::expr
