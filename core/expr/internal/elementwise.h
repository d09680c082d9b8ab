#pragma once

#include <kernelpad/expr/internal/rounding.h>

#include <functional>

namespace kernelpad::expr {

/// An expression for each element of an array. It turns a Fault into an Input error that names the
/// element. Only the constructor uses the scope; after it, any thread may evaluate.
class Elementwise {
public:
    /// Without a `shape` it is an expression for one value, which has no `i`.
    Elementwise(Expression expression, const Scope& scope, std::optional<Shape> shape,
                BindOptions options = {});

    Slots uses() const { return term_.uses; }
    bool loops() const { return term_.loops; }
    /// Throws an Input error if the elements that `where` selects, or all without one, would take
    /// more passes than the limit.
    void requireAffordable(const Elementwise* where = nullptr) const;
    /// For a frame of elements that has at least one. No lane of the result is Overflowed, and an
    /// integer may come as the float that equals it.
    Column evaluate(const Frame& frame) const;
    /// The same with the errors of rounding, for elements that `evaluate` has taken. The options
    /// must have had a precision.
    Rounded evaluateRounded(const Frame& frame) const;

private:
    Column evaluateExactly(const Frame& frame) const;

    Expression expression_;
    std::optional<Shape> shape_;
    std::optional<Precision> precision_;
    Term term_;
};

/// Calls `function` for each block of these elements, in order.
void forEachBlock(const Shape& shape, std::size_t first, std::size_t count, Slots uses,
                  const std::function<void(std::size_t first, const Frame&)>& function);

} // namespace kernelpad::expr
