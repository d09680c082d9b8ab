#pragma once

#include <kernelpad/expr/syntax.h>

#include <memory>
#include <set>
#include <string>
#include <string_view>

namespace kernelpad::expr {

inline constexpr std::size_t maxExpressionBytes = 10'000;
/// Brackets, signs, powers and conditionals inside one another.
inline constexpr std::size_t maxNesting = 100;
/// Operations that each need the last one's result, as in 1 + 1 + 1 + ...
inline constexpr std::size_t maxChain = 500;
/// `for` clauses and aggregates inside one another.
inline constexpr std::size_t maxLoopNesting = 16;
inline constexpr std::size_t maxRangeLength = std::size_t{1} << 32;

/// The names in an expression.
struct Names {
    /// Numbers ("n", "device.compute_units") and arrays whose elements are read (`a`, `a[0]`). It
    /// also has `i` and `pi` where they are used, as a scope may define them.
    std::set<std::string> plain;
    /// Arrays of which the shape is used: `a.size`, `a.shape0`.
    std::set<std::string> facts;
    /// Arrays whose elements are read as `a.before`.
    std::set<std::string> before;
    /// Those of `plain` that are spelt `a.after` somewhere.
    std::set<std::string> after;
    /// The variables of comprehensions, which are in none of the sets above.
    std::set<std::string> variables;

    bool operator==(const Names&) const = default;
};

/// An immutable, parsed expression. Copies share it, also between threads.
class Expression {
public:
    /// Throws an Input error that quotes the text and names the column and the cause.
    static Expression parse(std::string_view text);

    const std::string& text() const { return parsed_->text; }
    const Names& names() const { return parsed_->names; }
    const Node& root() const { return parsed_->root; }

private:
    struct Parsed {
        std::string text;
        Node root;
        Names names;
    };

    explicit Expression(std::shared_ptr<const Parsed> parsed) : parsed_(std::move(parsed)) {}

    std::shared_ptr<const Parsed> parsed_;
};

/// True for `i`, `i0`, `i1`, ..., which hide the scope's names in `init`, `equals` and `where`.
bool isElementIndex(std::string_view name);
/// True for `if`, `for`, `True` and the other words that can't be the name of anything.
bool isKeyword(std::string_view name);

} // namespace kernelpad::expr
