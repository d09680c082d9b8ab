#pragma once

#include <kernelpad/expr/expression.h>
#include <kernelpad/expr/scope.h>

namespace kernelpad::expr {

/// The result of an expression that may be one number or a whole array.
struct Tabulated {
    std::variant<Value, Array> result;
    std::string unwrittenRead; ///< the first element that it read and no step wrote, if any
};

/// An expression that takes an array element by element, as `a - b` does, gives an array of that
/// shape. In one that only indexes, as `A[3, i]` does, each of `i`, `i0`, `i1`, … runs through the
/// axis on which it first stands. The dtype is int64, float64 or complex128. Throws an Input error.
Tabulated tabulate(const Expression& expression, const Scope& scope, const ArrayMaker& make = {});

} // namespace kernelpad::expr
