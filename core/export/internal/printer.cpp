#include <kernelpad/export/internal/printer.h>
#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <fmt/core.h>

#include <numbers>

namespace kernelpad::host {
namespace {

using expr::Node;

Code exactly(std::string text, std::size_t value)
{
    const auto number = static_cast<long double>(value);
    return integerCode(std::move(text), {number, number});
}

} // namespace

Printer::Printer(const Dialect& dialect, Names& names, Symbols symbols)
    : dialect_(dialect), operators_(dialect), names_(names), symbols_(std::move(symbols))
{
}

void Printer::forElementsOf(HostArray array, std::uint64_t seed)
{
    const auto add = [&](std::string name, std::string text, std::size_t length) {
        Code code = integerCode(std::move(text), {0, std::max<std::size_t>(length, 1) - 1.0L});
        code.varying = dialect_.hasWholeArrays;
        variables_.push_back({std::move(name), std::move(code)});
    };
    add("i", "i", elementCount(array.shape));
    for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
        const std::string name = fmt::format("i{}", axis);
        add(name, array.shape.size() == 1 ? "i" : name, array.shape[axis]);
    }
    indexCount_ = variables_.size();
    position_ = Position{.array = std::move(array)};
    seed_ = seed;
}

void Printer::useScalars()
{
    variables_.resize(indexCount_);
    for (Variable& variable : variables_)
        variable.code.varying = false;
    guarded_ = false;
}

Code Printer::size(const HostArray& array) const
{
    return exactly(dialect_.say("size", array.name), elementCount(array.shape));
}

Code Printer::length(const HostArray& array, std::size_t axis) const
{
    if (axis >= array.shape.size())
        throw inputError("'{}' has the shape {}, so it has no shape{}.", array.name,
                         formatShape(array.shape), axis);
    return exactly(fmt::format("{}.shape[{}]", array.name, axis), array.shape[axis]);
}

Code Printer::print(const Node& node)
{
    switch (node.kind) {
    case Node::Kind::Name:
        return printName(node);
    case Node::Kind::Fact: {
        const HostArray array = findArray(node, Symbols::Use::Shape);
        if (node.attribute == "ndim")
            return operators_.literal(std::uint64_t{array.shape.size()});
        return node.attribute == "size"
                   ? size(array)
                   : length(array,
                            std::strtoul(&node.attribute[std::size("shape") - 1], nullptr, 10));
    }
    case Node::Kind::Index:
        return printIndex(node);
    case Node::Kind::Operator:
    case Node::Kind::Call: {
        if (node.name == "not")
            return operators_.apply(node.name, printCondition(node.operands[0]));
        Code first = print(node.operands[0]);
        if (node.operands.size() == 1)
            return operators_.apply(node.name, std::move(first));
        return operators_.apply(node.name, std::move(first), print(node.operands[1]), guarded_);
    }
    case Node::Kind::Random:
        return printRandom(node);
    case Node::Kind::And:
    case Node::Kind::Or:
    case Node::Kind::Conditional:
        return printChoice(node);
    case Node::Kind::Aggregate:
        return printAggregate(node);
    default:
        return operators_.literal(node.value);
    }
}

Code Printer::printCondition(const Node& node)
{
    if (node.kind != Node::Kind::And && node.kind != Node::Kind::Or)
        return operators_.toCondition(print(node));
    const Code left = printCondition(node.operands[0]);
    // NumPy's & and | evaluate both sides, and it isn't known yet whether they are needed.
    const Code right = printGuarded(left.varying || anyVarying(),
                                    [&] { return printCondition(node.operands[1]); });
    return operators_.logical(node.kind == Node::Kind::And, left, right);
}

bool Printer::anyVarying() const
{
    return std::ranges::any_of(variables_, [](const Variable& each) { return each.code.varying; });
}

Code Printer::printGuarded(bool guarded, const std::function<Code()>& branch)
{
    const bool wasGuarded = std::exchange(guarded_, guarded_ || guarded);
    Code code = branch();
    guarded_ = wasGuarded;
    return code;
}

Code Printer::printChoice(const Node& node)
{
    const auto branch = [&](bool guarded, std::size_t operand) {
        return printGuarded(guarded, [&] { return print(node.operands[operand]); });
    };
    if (node.kind == Node::Kind::Conditional) {
        const Code condition = printCondition(node.operands[0]);
        Code yes = branch(condition.varying, 1);
        return operators_.choose(condition, std::move(yes), branch(condition.varying, 2));
    }
    const Code left = print(node.operands[0]);
    const Code right = branch(anyVarying(), 1);
    if (left.kind == Kind::Bool && right.kind == Kind::Bool)
        return operators_.logical(node.kind == Node::Kind::And, left, right);
    if (node.kind == Node::Kind::Or)
        return operators_.either(left, right);
    return operators_.choose(operators_.toCondition(left), right,
                             operators_.literal(std::int64_t{0}));
}

Code Printer::use(const Variable& variable)
{
    used_.insert(variable.code.text);
    return variable.code;
}

std::optional<Code> Printer::findNumber(const std::string& name)
{
    const auto found =
        std::ranges::find(variables_.rbegin(), variables_.rend(), name, &Variable::name);
    return found == variables_.rend() ? symbols_.number(name) : use(*found);
}

HostArray Printer::findArray(const Node& node, Symbols::Use how) const
{
    std::optional<HostArray> array =
        symbols_.array(node.name, node.before ? Symbols::Use::Before : how);
    if (!array)
        throw inputError("There is no parameter or array named '{}'.", node.name);
    return std::move(*array);
}

Code Printer::printName(const Node& node)
{
    if (const std::optional<Code> number = node.before ? std::nullopt : findNumber(node.name))
        return *number;
    if (!symbols_.array(node.name, Symbols::Use::Shape)) {
        if (node.name == "inf" || node.name == "nan")
            return operators_.literal(node.name == "inf" ? HUGE_VAL : std::nan(""));
        if (node.name == "pi")
            return {dialect_.say("pi"), Kind::Real, {std::numbers::pi, std::numbers::pi}};
    }
    return printBareArray(node);
}

Code Printer::element(const HostArray& array, std::string text, bool varying) const
{
    const bool huge = array.dtype == DType::UInt64;
    if (huge && varying)
        throw NeedsScalars();
    const bool isWide = array.dtype == DType::Float64 || array.dtype == DType::Complex128 ||
                        (array.dtype == DType::Int64 && varying);
    if (dialect_.isTyped ? huge : !isWide)
        text = dialect_.say("widen", text);
    Code code = elementCode(std::move(text), array.dtype);
    code.width = huge ? 128 : 64;
    code.varying = varying;
    return code;
}

Code Printer::printBareArray(const Node& node)
{
    const HostArray array = findArray(node, Symbols::Use::Elements);
    const bool single = elementCount(array.shape) == 1;
    if (position_ && position_->open &&
        (!position_->array || elementCount(position_->array->shape) == 1))
        position_->array = array;
    if (!single && (!position_ || position_->array->shape != array.shape))
        throw inputError(
            "'{0}' has the shape {1}, which doesn't fit here. Say which element is meant, "
            "as in {0}[0].",
            node.name, formatShape(array.shape));
    const bool varying = !single && variables_[position_->variable].code.varying;
    if (varying && !(selected_ && position_->variable == 0))
        return element(array, array.name, true);
    const std::string index = single ? "0" : use(variables_[position_->variable]).text;
    return element(
        array,
        dialect_.say(array.shape.size() == 1 ? "element" : "flat_element", array.name, index),
        varying);
}

Code Printer::printIndex(const Node& node)
{
    const HostArray array = findArray(node, Symbols::Use::Elements);
    const bool flat = node.operands.size() != array.shape.size();
    if (flat && node.operands.size() != 1)
        throw inputError(
            "'{}' has the shape {} and is given {} indices. Give one for each axis, or one "
            "flat index.",
            node.name, formatShape(array.shape), node.operands.size());
    std::vector<std::string> indices;
    bool varying = false;
    for (const Node& operand : node.operands) {
        const Code index = operators_.toInteger(print(operand));
        const Code end = flat ? size(array) : length(array, indices.size());
        const bool inside = index.range.low >= 0 && index.range.high < end.range.high;
        if (guarded_ && end.range.high == 0)
            throw NeedsScalars();
        indices.push_back(guarded_ && !inside
                              ? fmt::format("np.clip({}, 0, {} - 1)", index.text, end.text)
                              : index.text);
        varying |= index.varying;
    }
    return element(
        array, dialect_.say(flat ? "flat_element" : "element", array.name, join(indices)), varying);
}

Code Printer::printRandom(const Node& node)
{
    Code result{.kind = Kind::Real, .range = {0, 1}};
    std::vector<std::string> keys{expr::formatValue(node.value)};
    const auto add = [&](const Variable& variable) {
        if (variable.code.varying && variable.name.empty())
            throw NeedsScalars();
        keys.push_back(use(variable).text);
        result.varying |= variable.code.varying;
    };
    for (std::size_t loop = indexCount_; loop < variables_.size(); ++loop)
        add(variables_[loop]);
    if (indexCount_ > 0)
        add(variables_.front());
    else
        keys.emplace_back("0");
    result.text = dialect_.say("random", static_cast<std::int64_t>(seed_), join(keys));
    return result;
}

} // namespace kernelpad::host
