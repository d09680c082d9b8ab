#pragma once

#include <kernelpad/expr/expression.h>
#include <kernelpad/expr/scope.h>

namespace kernelpad::expr {

/// The one value of an expression; `seed` is for rand(). Throws an Input error that quotes the
/// expression and names the cause.
Value evaluate(const Expression& expression, const Scope& scope, std::uint64_t seed = 0);

} // namespace kernelpad::expr
