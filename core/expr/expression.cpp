#include <kernelpad/expr/expression.h>
#include <kernelpad/expr/internal/messages.h>
#include <kernelpad/expr/internal/tree_builder.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>

#include <algorithm>

namespace kernelpad::expr {
namespace {

/// `variables` are those of the enclosing comprehensions.
void collectNames(const Node& node, std::vector<std::string_view>& variables, Names& names)
{
    using Kind = Node::Kind;
    const bool named =
        node.kind == Kind::Name || node.kind == Kind::Index || node.kind == Kind::Fact;
    if (named && std::ranges::find(variables, node.name) == variables.end())
        (node.kind == Kind::Fact ? names.facts : (node.before ? names.before : names.plain))
            .insert(node.name);
    if (node.after)
        names.after.insert(node.name);
    if (node.kind == Kind::For)
        names.variables.insert(node.name);

    if (node.kind != Kind::Aggregate) {
        for (const Node& operand : node.operands)
            collectNames(operand, variables, names);
        return;
    }
    const std::size_t outer = variables.size();
    for (const Node& clause : std::span(node.operands).subspan(1)) {
        collectNames(clause, variables, names);
        if (clause.kind == Kind::For)
            variables.push_back(clause.name);
    }
    collectNames(node.operands.front(), variables, names);
    variables.resize(outer);
}

} // namespace

Expression Expression::parse(std::string_view text)
{
    if (trim(text).empty())
        throw inputError("The expression is empty. Write a number or a formula, such as 2 * n.");
    if (text.size() > maxExpressionBytes)
        throw inputError("The expression {} has {}, and the limit is {}. Move parts of it into "
                         "parameters or arrays.",
                         quote(text), formatCount(text.size(), "byte"),
                         formatCount(maxExpressionBytes));
    Parsed parsed{.text = std::string(text), .root = parseTree(text)};
    std::vector<std::string_view> variables;
    collectNames(parsed.root, variables, parsed.names);
    return Expression(std::make_shared<const Parsed>(std::move(parsed)));
}

bool isElementIndex(std::string_view name)
{
    return name.starts_with('i') &&
           name.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

bool isKeyword(std::string_view name)
{
    constexpr std::array<std::string_view, 9> keywords{"and", "or", "not",  "if",   "else",
                                                       "for", "in", "True", "False"};
    return std::ranges::find(keywords, name) != keywords.end();
}

} // namespace kernelpad::expr
