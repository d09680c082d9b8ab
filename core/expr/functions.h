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

/// The type of a function's result. Those up to Whole give an integer for integers.
enum class Gives {
    Same,    ///< the widest of its operands' types, so integers stay integers
    Part,    ///< likewise, but a complex number gives a real one
    Integer, ///< and it takes only integers
    Whole,   ///< an integer, rounded from a real number
    Truth,
    Float, ///< a real number, or a complex one if an operand is complex
    Real,
    Pair, ///< a complex number, from its two parts
};

/// What a function's graph is like, as far as that bears on its range and its rounding error.
enum class Curve {
    Other,
    Exact,    ///< it rounds nothing
    Bounded,  ///< from -1 to 1
    Wave,     ///< from -1 to 1, and periodic
    Poles,    ///< periodic, with poles
    Sawtooth, ///< a remainder
};

/// An operator or a function of the language. The table in functions.cpp has them all.
struct Operation {
    std::string_view name;
    Op op;
    Gives gives = Gives::Same;
    /// How an export spells it for floats: a function's name, or a form with {} for the operand.
    /// Empty where the language's own operator always does.
    std::string_view python;
    std::string_view cpp;
    double (*ofReal)(double) = nullptr;
    Complex (*ofComplex)(Complex) = nullptr;
    double (*ofTwoReals)(double, double) = nullptr;
    Curve curve = Curve::Other;

    std::size_t arity() const { return op <= Op::MathOfTwo ? 2 : 1; }
};

enum class Aggregate { Sum, Product, Mean, Min, Max, Any, All };

const Operation* findOperation(std::string_view name, std::size_t arity);
std::optional<Aggregate> findAggregate(std::string_view name);
/// Of the operations that are called by name, and of the aggregates.
std::vector<std::string> functionNames();

} // namespace kernelpad::expr
