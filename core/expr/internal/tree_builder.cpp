#include <kernelpad/expr/expression.h>
#include <kernelpad/expr/functions.h>
#include <kernelpad/expr/internal/literal.h>
#include <kernelpad/expr/internal/messages.h>
#include <kernelpad/expr/internal/tree_builder.h>
#include <kernelpad/model/basics/text.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad::expr {
namespace {

using NodeKind = Node::Kind;

std::size_t nodeCount(const Node& node)
{
    std::size_t count = 1;
    for (const Node& operand : node.operands)
        count += nodeCount(operand);
    return count;
}

bool isFactName(std::string_view name)
{
    constexpr std::string_view shape = "shape";
    return name == "size" || name == "ndim" ||
           (name.starts_with(shape) && name.size() > shape.size() &&
            name.find_first_not_of("0123456789", shape.size()) == std::string_view::npos);
}

bool isUndotted(const Node& node)
{
    return node.kind == NodeKind::Name && node.name.find('.') == std::string::npos;
}

std::string explainCall(std::string_view function, std::size_t count)
{
    if (function == "range")
        return "A range belongs after 'for k in', as in sum(k for k in range(n)).";
    if (function == "get_global_id")
        return "The index of an element is i, or i0, i1 and so on for each axis.";
    std::string_view takes;
    if (function == "min" || function == "max")
        takes = "an array, a comprehension, or two or more numbers";
    else if (findAggregate(function))
        takes = "one array or comprehension";
    else if (function == "rand")
        takes = "no arguments";
    else if (function == "clamp")
        takes = "a value and its lower and upper limit";
    else if (findOperation(function, 1) || function == "len")
        takes = "one argument";
    else if (findOperation(function, 2))
        takes = "two arguments";
    if (!takes.empty())
        return fmt::format("{}() takes {}, and is given {}.", function, takes, count);

    std::vector<std::string> names = functionNames();
    names.insert(names.end(), {"rand", "clamp", "len"});
    return fmt::format("There is no function named '{}'.{}", function, didYouMean(function, names));
}

} // namespace

void TreeBuilder::fail(std::string_view token, std::string_view cause) const
{
    throw syntaxError(text_, static_cast<std::size_t>(token.data() - text_.data()), cause);
}

void TreeBuilder::enter(const char* place)
{
    // The whole expression is the first level.
    if (nesting_++ > maxNesting)
        fail({place, place}, fmt::format("More than {} parts are inside one another. Move some of "
                                         "them into parameters or arrays.",
                                         maxNesting));
}

void TreeBuilder::combine(Node node, std::size_t count, std::string_view token)
{
    std::size_t depth = 0;
    for (Entry& entry : std::span(stack_).last(count)) {
        depth = std::max(depth, entry.depth);
        node.operands.push_back(std::move(entry.node));
    }
    // Each clause of a comprehension is evaluated inside the one before it.
    if (node.kind == NodeKind::Aggregate && count > 2)
        depth += count - 2;
    if (depth > maxChain)
        fail(token, fmt::format("More than {} operations follow one another. Put groups of them "
                                "in brackets, or use sum() over a range.",
                                maxChain));
    stack_.resize(stack_.size() - count);
    stack_.push_back({std::move(node), depth + 1});
}

void TreeBuilder::combineOperator(std::string_view symbol, std::size_t count)
{
    combine({.kind = NodeKind::Operator,
             .name = std::string(symbol),
             .operation = findOperation(symbol, count)},
            count, symbol);
}

void TreeBuilder::combineCall(std::string_view function, std::size_t count, std::string_view token)
{
    const Operation* operation = findOperation(function, count);
    if (operation == nullptr)
        fail(token, explainCall(function, count));
    combine({.kind = NodeKind::Call, .name = std::string(function), .operation = operation}, count,
            token);
}

void TreeBuilder::pushInteger(std::int64_t value)
{
    stack_.push_back({{.value = value}});
}

void TreeBuilder::number(std::string_view token)
{
    try {
        stack_.push_back({.node = {.value = readLiteral(token)}, .literal = token});
    } catch (const Fault& fault) {
        fail(token, fault.what());
    }
}

void TreeBuilder::name(std::string_view token)
{
    if (token == "True" || token == "False")
        pushInteger(token == "True" ? 1 : 0);
    else
        stack_.push_back({{.kind = NodeKind::Name, .name = std::string(token)}});
}

void TreeBuilder::makeFact(std::string fact, std::string_view token)
{
    Node& array = stack_.back().node;
    if (!isUndotted(array))
        fail(token, fmt::format("'{}' applies only to the name of an array.", token));
    array = {.kind = NodeKind::Fact, .name = array.name, .attribute = std::move(fact)};
}

void TreeBuilder::attribute(std::string_view token)
{
    const std::string_view after =
        trim(text_.substr(static_cast<std::size_t>(token.data() - text_.data()) + token.size()));
    Node& owner = stack_.back().node;
    if (after.starts_with('('))
        fail(token, fmt::format("A function is called by its name alone, with no prefix or dot: "
                                "{}(x).",
                                token));
    const bool isMoment = token == "before" || token == "after";
    const bool hasMoment = owner.before || owner.after;
    if (token == "real" || token == "imag")
        combineCall(token, 1, token);
    else if (isFactName(token))
        makeFact(std::string(token), token);
    else if (isMoment && isUndotted(owner) && !hasMoment)
        (token == "before" ? owner.before : owner.after) = true;
    else if (isMoment)
        fail(token,
             fmt::format("'.{0}' follows the name of an array directly, as in a.{0}[i].", token));
    else if (owner.kind == NodeKind::Name && (!hasMoment || token == "shape"))
        (owner.name += '.') += token;
    else
        fail(token, fmt::format("A number has no '.{}', only .real and .imag.", token));
}

void TreeBuilder::open(std::string_view token)
{
    openings_.push_back({token, stack_.size()});
}

TreeBuilder::Opening TreeBuilder::close()
{
    const Opening last = openings_.back();
    openings_.pop_back();
    return last;
}

void TreeBuilder::prefix(std::string_view)
{
    if (const std::string_view symbol = close().token; symbol != "+")
        combineOperator(symbol, 1);
}

void TreeBuilder::infix(std::string_view)
{
    const std::string_view symbol = close().token;
    // Python would make 2^10 equal 8, which nobody who writes it wants.
    if (const std::string_view base = stack_[stack_.size() - 2].literal;
        symbol == "^" && (base == "2" || base == "10"))
        fail(symbol, fmt::format("^ is the exclusive or of bits. For a power, write {0}**n; if you "
                                 "do mean the bits, write n ^ {0}.",
                                 base));
    if (symbol == "and" || symbol == "or")
        combine({.kind = symbol == "and" ? NodeKind::And : NodeKind::Or}, 2, symbol);
    else
        combineOperator(symbol, 2);
}

void TreeBuilder::chain(std::string_view)
{
    const std::string_view symbol = close().token;
    const Entry& earlier = stack_[stack_.size() - 2];
    const Node& comparison =
        earlier.node.kind == NodeKind::And ? earlier.node.operands.back() : earlier.node;
    // Chains inside chains would double the tree at each level.
    copiedNodes_ += nodeCount(comparison.operands.back());
    if (copiedNodes_ > maxExpressionBytes)
        fail(symbol, "Too many chained comparisons are inside one another.");
    Entry middle{comparison.operands.back(),
                 earlier.depth - (&comparison == &earlier.node ? 1 : 2)};
    stack_.insert(stack_.end() - 1, std::move(middle));
    combineOperator(symbol, 2);
    combine({.kind = NodeKind::And}, 2, symbol);
}

void TreeBuilder::conditional(std::string_view token)
{
    std::swap(stack_[stack_.size() - 3], stack_[stack_.size() - 2]);
    combine({.kind = NodeKind::Conditional}, 3, token);
}

void TreeBuilder::index(std::string_view)
{
    const Opening bracket = close();
    const std::size_t count = stack_.size() - bracket.stackSize;
    Node& array = stack_[bracket.stackSize - 1].node;
    constexpr std::string_view shape = ".shape";
    if (array.kind == NodeKind::Name && array.name.ends_with(shape)) {
        const Node axis = std::move(stack_.back().node);
        if (count != 1 || axis.kind != NodeKind::Literal ||
            !std::holds_alternative<std::int64_t>(axis.value))
            fail(bracket.token, "The axis must be a plain number, as in a.shape[0] or a.shape0.");
        array.name.resize(array.name.size() - shape.size());
        stack_.pop_back();
        makeFact("shape" + formatValue(axis.value), bracket.token);
        return;
    }
    if (array.kind == NodeKind::Index)
        fail(bracket.token, "All indices go in one pair of brackets: A[i, j], not A[i][j].");
    if (array.kind != NodeKind::Name)
        fail(bracket.token, "Only the name of an array takes an index, as in a[i] or a.before[i].");
    combine(
        {.kind = NodeKind::Index, .name = array.name, .before = array.before, .after = array.after},
        count, bracket.token);
    stack_.erase(stack_.end() - 2);
}

void TreeBuilder::call(std::string_view)
{
    const auto [function, stackSize] = close();
    const std::size_t count = stack_.size() - stackSize;
    const bool comprehension = count > 1 && stack_[stackSize + 1].node.kind == NodeKind::For;
    if (findAggregate(function) && (comprehension || count == 1)) {
        combine({.kind = NodeKind::Aggregate, .name = std::string(function)}, count, function);
    } else if (comprehension) {
        fail(function, fmt::format("{}() doesn't take a 'for'. Those that do are sum, prod, mean, "
                                   "min, max, any and all.",
                                   function));
    } else if (function == "rand" && count == 0) {
        stack_.push_back({{.kind = NodeKind::Random, .value = randomCalls_++}});
    } else if (function == "len" && count == 1) {
        makeFact("shape0", function);
    } else if (const bool clamp = function == "clamp" && count == 3;
               clamp || ((function == "min" || function == "max") && count > 2)) {
        std::vector<Entry> rest;
        for (Entry& entry : std::span(stack_).last(count - 1))
            rest.push_back(std::move(entry));
        stack_.resize(stackSize + 1);
        for (std::size_t at = 0; at < rest.size(); ++at) {
            stack_.push_back(std::move(rest[at]));
            combineCall(clamp ? (at == 0 ? "max" : "min") : function, 2, function);
        }
    } else {
        combineCall(function, count, function);
    }
}

void TreeBuilder::forClause(std::string_view)
{
    const auto [variable, stackSize] = close();
    const std::size_t count = stack_.size() - stackSize;
    if (isKeyword(variable))
        fail(variable, fmt::format("'{}' can't be the name of a variable.", variable));
    if (count > 3)
        fail(variable, fmt::format("range() takes a start, an end and a step at most, and is "
                                   "given {}.",
                                   count));
    if (count == 1) {
        pushInteger(0);
        std::swap(stack_[stackSize], stack_.back());
    }
    if (count < 3)
        pushInteger(1);
    combine({.kind = NodeKind::For, .name = std::string(variable)}, 3, variable);
}

void TreeBuilder::ifClause(std::string_view token)
{
    combine({.kind = NodeKind::If}, 1, token);
}

} // namespace kernelpad::expr
