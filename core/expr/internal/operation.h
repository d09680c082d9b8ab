#pragma once

#include <kernelpad/expr/internal/number.h>

#include <vector>

namespace kernelpad::expr {

/// The order matters: related operations are picked out as ranges.
enum class Op {
    // Of two operands.
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    Min,
    Max,
    DivUp,
    RoundUp,
    MakeComplex,
    MathOfTwo,
    // Of one.
    Negate,
    Invert,
    Not,
    Abs,
    Sign,
    Round, ///< to an integer, by `ofReal`
    Int,
    RealPart,
    ImaginaryPart,
    Conjugate,
    Angle,
    IsNan,
    IsInf,
    IsFinite,
    Math,
};

/// An operator or a function of the language.
struct Operation {
    std::string_view name;
    Op op;
    double (*ofReal)(double) = nullptr;
    Complex (*ofComplex)(Complex) = nullptr;
    double (*ofTwoReals)(double, double) = nullptr;

    std::size_t arity() const { return op <= Op::MathOfTwo ? 2 : 1; }
};

enum class Aggregate { Sum, Product, Mean, Min, Max, Any, All };

const Operation* findOperation(std::string_view name, std::size_t arity);
std::optional<Aggregate> findAggregate(std::string_view name);
/// Of the operations that are called by name, and of the aggregates.
std::vector<std::string> functionNames();

} // namespace kernelpad::expr
