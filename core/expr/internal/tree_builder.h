#pragma once

#include <kernelpad/expr/syntax.h>

namespace kernelpad::expr {

/// Makes the tree from what the grammar recognises, on a stack: operands arrive before their
/// operator. Each argument is the piece of the text that was matched. Throws Input errors.
class TreeBuilder {
public:
    explicit TreeBuilder(std::string_view text) : text_(text) {}

    std::string_view text() const { return text_; }
    Node finish() && { return std::move(stack_.back().node); }

    /// Around each part that the grammar recurses into.
    void enter(const char* place);
    void leave() { --nesting_; }

    void number(std::string_view token);
    void name(std::string_view token);
    void attribute(std::string_view token);

    /// Notes an operator, function name or opening bracket, for one of the calls that follow.
    void open(std::string_view token);
    void prefix(std::string_view);
    void infix(std::string_view);
    /// A comparison that follows another.
    void chain(std::string_view);
    void conditional(std::string_view);
    void index(std::string_view);
    void call(std::string_view);
    void forClause(std::string_view);
    void ifClause(std::string_view);

private:
    struct Entry {
        Node node;
        std::size_t depth = 1;
        /// How a Literal was written.
        std::string_view literal;
    };

    struct Opening {
        std::string_view token;
        std::size_t stackSize;
    };

    [[noreturn]] void fail(std::string_view token, std::string_view cause) const;
    Opening close();
    /// Replaces the top `count` entries with the node, as its operands.
    void combine(Node node, std::size_t count, std::string_view token);
    void combineOperator(std::string_view symbol, std::size_t count);
    void combineCall(std::string_view function, std::size_t count, std::string_view token);
    void pushInteger(std::int64_t value);
    /// Turns the array's name on top into one of its facts.
    void makeFact(std::string fact, std::string_view token);

    std::string_view text_;
    std::vector<Entry> stack_;
    std::vector<Opening> openings_;
    std::size_t nesting_ = 0;
    std::size_t copiedNodes_ = 0;
    std::int64_t randomCalls_ = 0;
};

/// The grammar.
Node parseTree(std::string_view text);

} // namespace kernelpad::expr
