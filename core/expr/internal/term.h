#pragma once

#include <kernelpad/expr/expression.h>
#include <kernelpad/expr/functions.h>
#include <kernelpad/expr/internal/precision.h>
#include <kernelpad/expr/scope.h>

#include <exception>

namespace kernelpad::expr {

/// A variable, which has a value for each lane.
using Slot = unsigned;
/// A bit for each slot.
using Slots = std::uint64_t;

inline constexpr Slot flatIndexSlot = 0;
inline constexpr Slot firstAxisSlot = 1;
inline constexpr Slot firstLoopSlot = firstAxisSlot + maxRank;
/// Inside an aggregate, the outer lane whose result a lane adds to.
inline constexpr Slot ownerSlot = firstLoopSlot + maxLoopNesting;
static_assert(ownerSlot < 64);

constexpr Slots bitOf(Slot slot)
{
    return Slots{1} << slot;
}

class UnwrittenReads;
struct LoopPlan;

/// An array that a term reads, with its name for error messages.
struct NamedArray {
    std::string name;
    Array array;
    /// With a mask of unwritten elements, each read of one is reported to `reads`.
    std::optional<Array> unwritten;
    UnwrittenReads* reads = nullptr;
};

/// An expression whose names have been looked up, and whose parts that are the same for every lane
/// have been computed. It needs no scope, so any thread can evaluate it.
struct Term {
    enum class Kind {
        Constant,
        Failure, ///< throws `failure` if a lane gets here
        Variable,
        Load,   ///< from `array`, at one flat index or one for each axis
        Random, ///< from the key `constant`, mixed with each operand
        Operation,
        And,
        Or,
        Conditional,
        Aggregate, ///< of operands[0], over the For and If clauses that follow it
        For,       ///< sets `slot`
        If,
    };

    Kind kind = Kind::Constant;
    Aggregate aggregate = Aggregate::Sum;
    Slot slot = 0;
    /// The variables that the value depends on.
    Slots uses = 0;
    /// Whether there is an aggregate in it, so that one lane may be much work.
    bool loops = false;
    /// Whether only the value counts, so that a float will do for the integer that it equals. That
    /// keeps `x if x > 0 else 0` out of the slow form of a column.
    bool anyType = false;
    Number constant;
    /// How far rounding may have moved a Constant. Only a term bound with a precision has it.
    double error = 0;
    bool inexact = false; ///< a Constant that the precision can't hold, as for Rounded::inexact
    std::exception_ptr failure;
    const Operation* operation = nullptr;
    std::shared_ptr<const NamedArray> array;
    std::shared_ptr<LoopPlan> plan; ///< of an Aggregate
    std::vector<Term> operands;
};

/// Whether each pass of this clause of an Aggregate runs further loops.
bool loopsWithin(const Term& aggregate, std::size_t clause);

/// What bindTerm needs besides the tree and the scope.
struct BindOptions {
    /// The shape of the array for whose elements it is bound. Without one the result is a Constant.
    const Shape* elements = nullptr;
    std::uint64_t seed = 0;
    /// Gives each Constant its `error`, for evaluateRounded.
    std::optional<Precision> precision;
    /// Told of each read of an unwritten element. It must outlive the term.
    UnwrittenReads* reads = nullptr;
};

/// Throws a Fault, or what the scope throws.
Term bindTerm(const Node& root, const Scope& scope, const BindOptions& options);

} // namespace kernelpad::expr
