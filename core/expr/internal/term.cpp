#include <kernelpad/expr/internal/arithmetic.h>
#include <kernelpad/expr/internal/block.h>
#include <kernelpad/expr/internal/loop_plan.h>
#include <kernelpad/expr/internal/random.h>
#include <kernelpad/expr/internal/rounding.h>
#include <kernelpad/expr/internal/term.h>
#include <kernelpad/model/basics/text.h>

#include <fmt/core.h>

#include <charconv>
#include <numbers>

namespace kernelpad::expr {
namespace {

using Kind = Term::Kind;

Term constant(const Number& number)
{
    return {.constant = number};
}

Term variable(Slot slot)
{
    return {.kind = Kind::Variable, .slot = slot, .uses = bitOf(slot)};
}

/// The 2 of "shape2", or maxRank if it is larger than any axis.
std::size_t trailingAxis(std::string_view name, std::size_t prefixLength)
{
    std::size_t axis = maxRank;
    std::from_chars(name.data() + prefixLength, name.data() + name.size(), axis);
    return axis;
}

std::optional<double> findConstant(std::string_view name)
{
    if (name == "pi")
        return std::numbers::pi;
    if (name == "inf")
        return INFINITY;
    return name == "nan" ? std::optional<double>(NAN) : std::nullopt;
}

/// What a bare array stands for: its element at a variable's flat index.
struct Position {
    Slot slot = flatIndexSlot;
    bool open = false;
    /// In an aggregate, the first bare array decides.
    std::optional<Shape> shape;
};

/// The meaning of names at one place in the tree.
struct Context {
    /// The names of the enclosing loop variables, outermost first.
    std::vector<std::string_view> loops;
    Position* position;
};

class Binder {
public:
    Binder(const Scope& scope, const BindOptions& options) : scope_(scope), options_(options) {}

    Term bind(const Node& node, const Context& context)
    {
        switch (node.kind) {
        case Node::Kind::Name:
            return bindName(node, context);
        case Node::Kind::Fact:
            return constant(Wide{fact(node, context)});
        case Node::Kind::Index:
            return bindIndex(node, context);
        case Node::Kind::Operator:
        case Node::Kind::Call:
            return bindOperation(node, context);
        case Node::Kind::Random:
            return bindRandom(node, context);
        case Node::Kind::And:
        case Node::Kind::Or:
        case Node::Kind::Conditional:
            return bindChoice(node, context);
        case Node::Kind::Aggregate:
            return node.operands.size() == 1 ? bindWholeArrays(node, context)
                                             : bindComprehension(node, context);
        default:
            return given(toNumber(node.value));
        }
    }

private:
    /// A number from the text or the scope, which a kernel would hold in its own precision.
    Term given(const Number& number) const
    {
        Term term = constant(number);
        if (options_.precision) {
            term.error = errorOfConstant(number, *options_.precision);
            term.inexact = term.error > 0;
        }
        return term;
    }

    /// Completes a term from its operands, and computes it if it depends on no variable.
    Term finish(Term term) const
    {
        Slots defined = 0;
        for (const Term& operand : term.operands) {
            term.uses |= operand.uses;
            term.loops = term.loops || operand.loops;
            defined |= operand.kind == Kind::For ? bitOf(operand.slot) : 0;
        }
        term.uses &= ~defined;
        if (term.kind == Kind::Aggregate)
            term.plan = std::make_shared<LoopPlan>(term, budget_);
        if (term.uses != 0 || term.kind == Kind::For || term.kind == Kind::If)
            return term;
        if (term.kind == Kind::Aggregate && loopsWithin(term, 1))
            refuseLongWork(term, 1, [](std::size_t, std::size_t) { return Frame(1); });
        if (options_.precision) {
            const Rounded result = evaluateRounded(term, Frame(1), *options_.precision);
            return {.constant = laneOf(result.values, 0),
                    .error = result.errors.front(),
                    .inexact = result.inexact};
        }
        if (term.kind == Kind::Aggregate)
            return constant(evaluateAggregate(term));
        return constant(laneOf(evaluateBlock(term, Frame(1)), 0));
    }

    /// For a part that some lanes skip: what is wrong with it counts only if one doesn't.
    Term bindLazily(const Node& node, const Context& context)
    {
        try {
            return bind(node, context);
        } catch (const std::exception&) {
            return {.kind = Kind::Failure, .failure = std::current_exception()};
        }
    }

    std::optional<Term> findNumber(const std::string& name, const Context& context) const
    {
        for (std::size_t depth = context.loops.size(); depth-- > 0;)
            if (context.loops[depth] == name)
                return variable(firstLoopSlot + static_cast<Slot>(depth));
        if (options_.elements && isElementIndex(name)) {
            if (name == "i")
                return variable(flatIndexSlot);
            const std::size_t axis = trailingAxis(name, 1);
            if (axis >= std::min(options_.elements->size(), maxRank))
                throw Fault(fmt::format("There is no {} in an array of shape {}: the axes count "
                                        "from i0.",
                                        name, formatShape(*options_.elements)));
            return variable(firstAxisSlot + static_cast<Slot>(axis));
        }
        if (const std::optional<Value> value = scope_.number(name))
            return given(toNumber(*value));
        return std::nullopt;
    }

    [[noreturn]] void refuseUnknown(const std::string& name, const Context& context) const
    {
        const std::string owner = name.substr(0, name.find('.'));
        if (owner != name && scope_.shape(owner))
            throw Fault(fmt::format("There is no '{}'. An array has .size, .ndim, .shape0, .shape1 "
                                    "and so on, .before, .after, .real and .imag.",
                                    name));
        if (isElementIndex(name))
            throw Fault(fmt::format("'{}' is the index of an element, so only init, equals and "
                                    "where of an array have it.",
                                    name));
        if (name == "true" || name == "false")
            throw Fault("True and False start with a capital letter.");
        if (owner == "np" || owner == "numpy" || owner == "math")
            throw Fault(
                fmt::format("There is no '{}'. Constants need no prefix: pi, inf and nan.", name));
        std::vector<std::string> names = scope_.names();
        names.insert(names.end(), context.loops.begin(), context.loops.end());
        throw Fault(fmt::format("There is no parameter or array named '{}'.{}", name,
                                didYouMean(name, names)));
    }

    Shape requireShape(const std::string& name, const Context& context) const
    {
        if (findNumber(name, context))
            throw Fault(fmt::format("'{}' is a number, but it is used as an array.", name));
        std::optional<Shape> shape = scope_.shape(name);
        if (!shape)
            refuseUnknown(name, context);
        return std::move(*shape);
    }

    Term loadFrom(const Node& node, std::vector<Term> indices)
    {
        const std::string name = node.before ? node.name + ".before" : node.name;
        std::shared_ptr<const NamedArray>& array = arrays_[name];
        if (!array)
            array = std::make_shared<NamedArray>(NamedArray{
                name, scope_.array(node.name, node.before),
                options_.reads && !node.before ? scope_.unwritten(node.name) : std::nullopt,
                options_.reads});
        return finish({.kind = Kind::Load, .array = array, .operands = std::move(indices)});
    }

    Term bindName(const Node& node, const Context& context)
    {
        if (node.before || node.after)
            return bindBareArray(node, requireShape(node.name, context), *context.position);
        if (std::optional<Term> number = findNumber(node.name, context))
            return std::move(*number);
        if (const std::optional<Shape> shape = scope_.shape(node.name))
            return bindBareArray(node, *shape, *context.position);
        if (const std::optional<double> value = findConstant(node.name))
            return given(*value);
        refuseUnknown(node.name, context);
    }

    Term bindBareArray(const Node& node, const Shape& shape, Position& position)
    {
        if (position.open && (!position.shape || elementCount(*position.shape) == 1))
            position.shape = elementCount(shape) == 1 ? position.shape.value_or(shape) : shape;
        if (elementCount(shape) == 1)
            return loadFrom(node, {constant(Wide{0})});
        if (!position.shape)
            throw Fault(fmt::format("'{0}' is an array of shape {1}, and one number is needed "
                                    "here. Try {0}[0], {0}.size or sum({0}).",
                                    node.name, formatShape(shape)));
        if (shape != *position.shape)
            throw Fault(fmt::format("'{0}' has the shape {1}, so it has no element for each place "
                                    "in {2}. Say which one is meant, as in {0}[{3}].",
                                    node.name, formatShape(shape), formatShape(*position.shape),
                                    position.open                                          ? "0"
                                    : elementCount(shape) == elementCount(*position.shape) ? "i"
                                                                                           : "i0"));
        return loadFrom(node, {variable(position.slot)});
    }

    std::size_t fact(const Node& node, const Context& context) const
    {
        const Shape shape = requireShape(node.name, context);
        if (node.attribute == "size")
            return elementCount(shape);
        if (node.attribute == "ndim")
            return shape.size();
        const std::size_t axis = trailingAxis(node.attribute, std::string_view("shape").size());
        if (axis >= shape.size())
            throw Fault(fmt::format("'{}' has the shape {}, so it has no {}: the axes count from "
                                    "shape0.",
                                    node.name, formatShape(shape), node.attribute));
        return shape[axis];
    }

    std::vector<Term> bindOperands(const Node& node, const Context& context)
    {
        std::vector<Term> operands;
        operands.reserve(node.operands.size());
        for (const Node& operand : node.operands)
            operands.push_back(bind(operand, context));
        return operands;
    }

    Term bindIndex(const Node& node, const Context& context)
    {
        const Shape shape = requireShape(node.name, context);
        if (node.operands.size() != 1 && node.operands.size() != shape.size())
            throw Fault(fmt::format("'{}' has the shape {} and is given {} indices. Give one for "
                                    "each axis, or one flat index.",
                                    node.name, formatShape(shape), node.operands.size()));
        return loadFrom(node, bindOperands(node, context));
    }

    Term bindOperation(const Node& node, const Context& context)
    {
        std::vector<Term> operands = bindOperands(node, context);
        const Term& left = operands.front();
        const Term& right = operands.back();
        if (left.kind == Kind::Constant && right.kind == Kind::Constant && !options_.precision)
            return constant(operands.size() == 1
                                ? compute(*node.operation, left.constant)
                                : compute(*node.operation, left.constant, right.constant));
        return finish({.kind = Kind::Operation,
                       .operation = node.operation,
                       .operands = std::move(operands)});
    }

    Term bindRandom(const Node& node, const Context& context) const
    {
        const auto call = static_cast<std::uint64_t>(std::get<std::int64_t>(node.value));
        Term term{.kind = Kind::Random, .constant = Wide{splitMix(options_.seed, call)}};
        for (Slot depth = 0; depth < context.loops.size(); ++depth)
            term.operands.push_back(variable(firstLoopSlot + depth));
        term.operands.push_back(options_.elements ? variable(flatIndexSlot) : constant(Wide{0}));
        return finish(std::move(term));
    }

    Term bindChoice(const Node& node, const Context& context)
    {
        const bool conditional = node.kind == Node::Kind::Conditional;
        const bool isAnd = node.kind == Node::Kind::And;
        Term condition = bind(node.operands[0], context);
        if (condition.kind == Kind::Constant) {
            const bool holds = isNonZero(condition.constant);
            if (conditional)
                return bind(node.operands[holds ? 1 : 2], context);
            return holds == isAnd ? bind(node.operands[1], context) : std::move(condition);
        }
        Term term{.kind = conditional ? Kind::Conditional : (isAnd ? Kind::And : Kind::Or)};
        term.operands.push_back(std::move(condition));
        for (std::size_t branch = 1; branch < node.operands.size(); ++branch)
            term.operands.push_back(bindLazily(node.operands[branch], context));
        return finish(std::move(term));
    }

    static Slot openLoop(Context& context, std::string_view name)
    {
        if (context.loops.size() == maxLoopNesting)
            throw Fault(fmt::format("More than {} loops are inside one another.", maxLoopNesting));
        context.loops.push_back(name);
        return firstLoopSlot + static_cast<Slot>(context.loops.size() - 1);
    }

    static Term emptyAggregate(const Node& node)
    {
        return {.kind = Kind::Aggregate,
                .aggregate = findAggregate(node.name).value(),
                .loops = true,
                .operands = std::vector<Term>(1)};
    }

    Term bindComprehension(const Node& node, Context context)
    {
        Term term = emptyAggregate(node);
        for (const Node& clause : std::span(node.operands).subspan(1)) {
            Term bound{.kind = clause.kind == Node::Kind::For ? Kind::For : Kind::If};
            for (const Node& operand : clause.operands)
                bound.operands.push_back(term.operands.size() == 1 ? bind(operand, context)
                                                                   : bindLazily(operand, context));
            if (bound.kind == Kind::For)
                bound.slot = openLoop(context, clause.name);
            term.operands.push_back(finish(std::move(bound)));
        }
        term.operands[0] = bindLazily(node.operands[0], context);
        return finish(std::move(term));
    }

    Term bindWholeArrays(const Node& node, Context context)
    {
        Position position{.slot = openLoop(context, {}), .open = true};
        context.position = &position;
        Term term = emptyAggregate(node);
        term.operands[0] = bind(node.operands[0], context);
        if (!position.shape)
            throw Fault(fmt::format("{0}() needs an array, as in {0}(a), or a range, as in "
                                    "{0}(a[k] for k in range(n)).",
                                    node.name));
        term.operands.push_back(
            {.kind = Kind::For,
             .slot = position.slot,
             .operands = {constant(Wide{0}), constant(Wide{elementCount(*position.shape)}),
                          constant(Wide{1})}});
        return finish(std::move(term));
    }

    const Scope& scope_;
    BindOptions options_;
    std::map<std::string, std::shared_ptr<const NamedArray>> arrays_;
    std::shared_ptr<WorkBudget> budget_ = std::make_shared<WorkBudget>();
};

} // namespace

bool loopsWithin(const Term& aggregate, std::size_t clause)
{
    return aggregate.operands[0].loops ||
           std::ranges::any_of(
               std::span(aggregate.operands).subspan(clause + 1),
               [](const Term& next) { return next.kind == Kind::For || next.loops; });
}

Term bindTerm(const Node& root, const Scope& scope, const BindOptions& options)
{
    Position position{.shape = options.elements ? std::optional(*options.elements) : std::nullopt};
    return Binder(scope, options).bind(root, {.position = &position});
}

} // namespace kernelpad::expr
