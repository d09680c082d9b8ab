#pragma once

#include <kernelpad/expr/expression.h>
#include <kernelpad/expr/scope.h>

namespace kernelpad::expr {

/// The words that an `init` may be in place of an expression.
enum class Pattern { Random, Normal, Zeros };

std::optional<Pattern> findPattern(std::string_view init);

/// The array that an `init` describes: "random", "normal", "zeros", or an expression for each
/// element. An integer type drops a fraction; a value that the type can't hold is an Input error
/// that names the element.
Array generate(std::string_view init, DType dtype, const Shape& shape, std::uint64_t seed,
               const Scope& scope, const ArrayMaker& make = {});

/// What generate may ask its scope for. Throws as Expression::parse does.
Names initNames(std::string_view init);

/// The seed of an array that is given none. It is below 2**32.
std::uint64_t defaultSeed(std::string_view arrayName);

} // namespace kernelpad::expr
