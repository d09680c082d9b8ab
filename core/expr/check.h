#pragma once

#include <kernelpad/expr/check_outcome.h>
#include <kernelpad/expr/expression.h>
#include <kernelpad/expr/scope.h>

namespace kernelpad::expr {

/// A check holds where |got - want| <= atol + rtol * |want|. By default rtol follows the type and
/// is 0 for integers, and atol is rtol times the mean finite |want|.
struct Tolerance {
    std::optional<double> rtol;
    std::optional<double> atol;
};

// A wrong result is an outcome. An expression that can't be evaluated is an Input error.

/// Compares each element that `where` selects with `equals`, rounded to the array's float type.
CheckOutcome checkArray(const Array& got, const Expression& equals,
                        const std::optional<Expression>& where, const Tolerance& tolerance,
                        const Scope& scope);

CheckOutcome checkValue(const Expression& value, const Expression& equals,
                        const Tolerance& tolerance, const Scope& scope);

} // namespace kernelpad::expr
