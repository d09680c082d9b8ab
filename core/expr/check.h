#pragma once

#include <kernelpad/expr/check_outcome.h>
#include <kernelpad/expr/expression.h>
#include <kernelpad/expr/scope.h>

namespace kernelpad::expr {

/// How far a result may be from what is expected. docs/expressions.md has the rules.
struct Tolerance {
    std::optional<double> rtol;
    std::optional<double> atol;
    /// True if the expected values come from another computation, such as a second kernel. Their
    /// expression then doesn't show how much rounding error to allow for.
    bool opaque = false;
};

/// The rtol of a check that states none: 0 for integers, and otherwise by the type's precision.
constexpr double usualRtol(DType dtype)
{
    if (isInteger(dtype))
        return 0;
    if (dtype == DType::Float16)
        return 1e-3;
    return dtype == DType::Float32 || dtype == DType::Complex64 ? 1e-5 : 1e-12;
}

/// The float type whose rounding a check of a value allows for: the narrowest among the arrays that
/// the value reads, or else among those that `equals` reads.
DType precisionOfValue(const std::vector<DType>& inValue, const std::vector<DType>& inEquals);

// A wrong result is an outcome. An expression that can't be evaluated is an Input error.

/// Compares each element of the scope's array that `where` selects with `equals`.
CheckOutcome checkArray(const std::string& array, const Expression& equals,
                        const std::optional<Expression>& where, const Tolerance& tolerance,
                        const Scope& scope);

CheckOutcome checkValue(const Expression& value, const Expression& equals,
                        const Tolerance& tolerance, const Scope& scope);

} // namespace kernelpad::expr
