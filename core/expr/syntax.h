#pragma once

#include <kernelpad/expr/value.h>

#include <string>
#include <vector>

namespace kernelpad::expr {

struct Operation;

/// A piece of a parsed expression. Spellings with one meaning give one tree: `a < b < c` is
/// `a < b and b < c`, `z.real` is `real(z)`, `a.shape[0]` and `len(a)` are `a.shape0`,
/// `min(x, y, z)` is `min(min(x, y), z)`, and a range always has three operands.
struct Node {
    enum class Kind {
        Literal,     ///< `value`, which is never negative
        Name,        ///< `name`, perhaps dotted: a number, an index, a constant or a bare array
        Fact,        ///< `name`.`attribute`, which is size, ndim, shape0, shape1, ...
        Index,       ///< `name`[operands...]
        Operator,    ///< the symbol `name` on one or two operands
        Call,        ///< the function `name` of the operands
        Random,      ///< rand(); `value` counts the calls from 0 in the order of the text
        And,         ///< operands[0] and operands[1]
        Or,          ///< operands[0] or operands[1]
        Conditional, ///< operands[1] if operands[0] else operands[2]
        Aggregate, ///< `name`(operands[0] clauses...); without clauses, over the bare arrays in it
        For,       ///< the clause `for name in range(operands...)`
        If,        ///< the clause `if operands[0]`
    };

    Kind kind = Kind::Literal;
    std::string name;
    std::string attribute;
    bool before = false; ///< a Name or Index is of `name.before`
    bool after = false;  ///< it is of `name.after`, which means the same as the plain name
    Value value;
    const Operation* operation = nullptr; ///< what an Operator or Call computes
    std::vector<Node> operands;
};

} // namespace kernelpad::expr
