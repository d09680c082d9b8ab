#pragma once

#include <kernelpad/expr/internal/frame.h>

#include <functional>

namespace kernelpad::expr {

/// An expression for each element of an array. It turns a Fault into an Input error that names the
/// element. Only the constructor uses the scope; after it, any thread may evaluate.
class Elementwise {
public:
    Elementwise(Expression expression, const Scope& scope, Shape shape, std::uint64_t seed = 0);

    Slots uses() const { return term_.uses; }
    bool loops() const { return term_.loops; }
    /// For a frame of elements that has at least one. No lane of the result is Overflowed, and an
    /// integer may come as the float that equals it.
    Column evaluate(const Frame& frame) const;

private:
    Column evaluateExactly(const Frame& frame) const;

    Expression expression_;
    Shape shape_;
    Term term_;
};

/// Calls `function` for each block of these elements, in order.
void forEachBlock(const Shape& shape, std::size_t first, std::size_t count, Slots uses,
                  const std::function<void(std::size_t first, const Frame&)>& function);

} // namespace kernelpad::expr
