// In C++ an aggregate is a lambda with real loops, which is defined before its statement. In Python
// it is a generator, or one call of NumPy. One that is the same in every pass is computed once.

#include <kernelpad/export/internal/printer.h>
#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad::host {
namespace {

using expr::Node;

/// Python's own loop is quicker than NumPy's for fewer.
constexpr long double manyPasses = 16;

bool isLogical(std::string_view function)
{
    return function == "any" || function == "all";
}

/// All but the text of an aggregate of these terms.
Code resultOf(std::string_view function, const Code& term, long double passes)
{
    Code result{.kind = term.kind,
                .range = term.range,
                .natural = term.natural,
                .whole = term.whole && function != "mean",
                .varying = term.varying};
    const long double size = term.range.magnitude();
    if (function == "mean") {
        result.kind = std::max(term.kind, Kind::Real);
    } else if (function == "sum") {
        // Sums of 32-bit elements, or of their products, are taken to fit in 64 bits.
        const long double limit = size > 0x1p62L ? size * passes : std::min(size * passes, 0x1p62L);
        result.range = term.isInteger() ? Range{term.range.low >= 0 ? 0 : -limit, limit} : Range{};
    } else if (function == "prod") {
        const long double limit = std::pow(std::max(size, 1.0L), passes);
        result.range = {term.range.low >= 0 ? 0 : -limit, limit};
    }
    result.width = result.range.width() > 64 ? 128 : 64;
    return result;
}

} // namespace

std::string Printer::localName(const std::string& wish)
{
    std::vector<std::string> enclosing;
    for (const Variable& variable : variables_)
        enclosing.push_back(variable.code.text);
    return names_.local(wish, enclosing);
}

void Printer::openRange(const Node& clause, bool atOnce, Loop& loop)
{
    const Code start = operators_.toIndex(print(clause.operands[0]));
    const Code end = operators_.toIndex(print(clause.operands[1]));
    const Code step = operators_.toIndex(print(clause.operands[2]));
    if (start.varying || end.varying || step.varying)
        throw NeedsScalars();
    const bool rises = step.range.low > 0;
    const bool byOne = step.text == "1";
    const std::string limits = (byOne && start.text == "0" ? "" : start.text + ", ") + end.text +
                               (byOne ? "" : ", " + step.text);
    const std::string name = atOnce ? "np.arange(" + limits + ')' : localName(clause.name);
    Code code = integerCode(
        name, rises ? Range{start.range.low, std::max(start.range.low, end.range.high - 1)}
                    : start.range.joined(end.range));
    code.natural = rises && start.natural;
    code.varying = atOnce;
    loop.passes *= code.range.high - code.range.low + 1;
    loop.mayBeEmpty |= !rises || end.range.low <= start.range.high;
    variables_.push_back({clause.name, std::move(code)});

    if (dialect_.hasWholeArrays)
        return loop.clauses.push_back(fmt::format("for {} in range({})", name, limits));
    const char* test = rises                 ? "{0} < {1}"
                       : step.range.high < 0 ? "{0} > {1}"
                                             : "{2} > 0 ? {0} < {1} : {2} < 0 && {0} > {1}";
    loop.clauses.push_back(
        fmt::format("for (Int {} = {}; {}; {})", name, start.text,
                    fmt::format(fmt::runtime(test), name, end.at(Level::Sum), step.at(Level::Sum)),
                    byOne ? "++" + name : name + " += " + step.text));
}

/// `atOnce` makes the one loop variable a NumPy array.
Printer::Loop Printer::printLoop(const Node& node, bool atOnce)
{
    struct Restore {
        Printer& printer;
        std::size_t count = printer.variables_.size();
        std::optional<Position> position = printer.position_;
        bool guarded = printer.guarded_;

        ~Restore()
        {
            printer.variables_.resize(count);
            printer.guarded_ = guarded;
            // An enclosing aggregate of whole arrays may have learnt its shape from a clause.
            if (printer.position_ && printer.position_->variable >= count)
                printer.position_ = position;
        }
    } const restore{*this};

    Loop loop;
    const bool wholeArrays = node.operands.size() == 1;
    if (wholeArrays) {
        Code place = integerCode(localName("k"), {0, 0x1p32L});
        place.varying = atOnce;
        position_ = Position{.variable = variables_.size(), .open = true};
        variables_.push_back({"", std::move(place)});
    }
    for (const Node& clause : std::span(node.operands).subspan(1)) {
        if (clause.kind == Node::Kind::For) {
            openRange(clause, atOnce, loop);
            continue;
        }
        const Code condition = printCondition(clause.operands[0]);
        loop.mayBeEmpty = true;
        if (condition.varying)
            throw NeedsScalars();
        loop.clauses.push_back(dialect_.say(
            "if_clause", condition.at(dialect_.isTyped ? Level::Conditional : Level::Or)));
    }
    loop.term = isLogical(node.name) ? printCondition(node.operands[0])
                                     : operators_.toNumber(print(node.operands[0]));
    if (!wholeArrays)
        return loop;
    if (!position_->array)
        throw inputError("{0}() needs an array, as in {0}(a), or a range.", node.name);
    const Code count = size(*position_->array);
    loop.passes = count.range.high;
    loop.clauses.push_back(dialect_.say("for_clause", variables_.back().code.text, count.text));
    return loop;
}

Code Printer::printAggregate(const Node& node)
{
    if (const auto found = hoisted_.find(&node); found != hoisted_.end())
        return found->second;
    std::set<std::string> usedOutside = std::exchange(used_, {});
    const std::size_t loopsBefore = loopsPrinted_;
    const Loop loop = printLoop(node, false);
    std::vector<std::string> parameters;
    for (const Variable& variable : variables_)
        if (used_.contains(variable.code.text) &&
            std::ranges::count(parameters, variable.code.text) == 0)
            parameters.push_back(variable.code.text);
    used_.merge(usedOutside);

    Code result = resultOf(node.name, loop.term, loop.passes);
    result = dialect_.isTyped
                 ? cppAggregate(node.name, loop, parameters, std::move(result))
                 : pythonAggregate(node, loop, loopsPrinted_ == loopsBefore, std::move(result));
    if (!parameters.empty() || result.varying || variables_.empty()) {
        ++loopsPrinted_;
        return result;
    }
    const std::string name = names_.fresh(node.name + "_value");
    prelude_.push_back(dialect_.say("let", name, result.text));
    result.text = name;
    result.level = Level::Atom;
    loopsPrinted_ = loopsBefore;
    return hoisted_[&node] = result;
}

Code Printer::pythonAggregate(const Node& node, const Loop& loop, bool innermost, Code result)
{
    const std::string& function = node.name;
    if (result.isHuge() && result.varying)
        throw NeedsScalars();
    const bool wholeArrays = node.operands.size() == 1;
    if (!result.isHuge() && !result.varying && innermost && loop.clauses.size() == 1 &&
        (wholeArrays || loop.passes >= manyPasses)) {
        try {
            if (const Code terms = printLoop(node, true).term; terms.varying) {
                result.text = fmt::format("np.{}({})", function, terms.text);
                if (result.kind == Kind::Integer)
                    result.text = "int(" + result.text + ')';
                return result;
            }
        } catch (const NeedsScalars&) { // NOLINT(bugprone-empty-catch): the generator will do
        }
    }

    const bool extreme = function == "min" || function == "max";
    std::string form = function + "({})";
    if (function == "prod")
        form = "math.prod({})";
    else if (extreme && (result.varying || !result.isInteger()))
        form = "reduce(np." + function + "imum, ({}))";
    else if (isLogical(function) && result.varying)
        form = function == "any" ? "reduce(np.logical_or, ({}), np.array(False))"
                                 : "reduce(np.logical_and, ({}), np.array(True))";
    if (result.varying && loop.mayBeEmpty && (function == "sum" || function == "prod"))
        form = "np.asarray(" + form + ')';
    result.text = fmt::format(fmt::runtime(form), loop.term.text + ' ' + join(loop.clauses, " "));
    return result;
}

Code Printer::cppAggregate(const std::string& function, const Loop& loop,
                           const std::vector<std::string>& parameters, Code result)
{
    const std::string name = names_.fresh(function + "_of");
    const std::string type = isLogical(function) ? "bool" : Operators::cppType(result);
    const std::string& term = loop.term.text;
    // The longer type stands in for a compensated sum, and the unsigned one may wrap.
    const std::string totalType = type == "double"   ? "long double"
                                  : type == "Int128" ? "UInt128"
                                                     : type;

    std::string start = fmt::format("{} so_far = {};", totalType, function == "prod" ? 1 : 0);
    std::string pass = fmt::format("so_far {}= {};", function == "prod" ? '*' : '+',
                                   type == "Complex" ? operators_.toComplex(loop.term).text : term);
    std::string end = fmt::format("return {}(so_far);", type);
    if (function == "mean") {
        start += " double terms = 0;";
        pass.insert(pass.size() - 1, ", ++terms");
        end = fmt::format("return {}(so_far / terms);", type);
    } else if (function == "min" || function == "max") {
        const char* edge = type == "double" ? "HUGE_VAL"
                           : type == "Int"  ? "INT64_MAX"
                                            : "Int128(~UInt128(0) / 2)";
        start = fmt::format("{} so_far = {}{};", type, function == "max" ? "-" : "", edge);
        pass = fmt::format("so_far = {}imum(so_far, {});", function, term);
        end = "return so_far;";
    } else if (isLogical(function)) {
        start = fmt::format("bool so_far = {};", function == "all");
        pass = fmt::format("so_far {}= {};", function == "all" ? '&' : '|', term);
        end = "return so_far;";
    }

    prelude_.push_back(
        fmt::format("const auto {} = [&]{} {{", name,
                    parameters.empty() ? "" : "(Int " + join(parameters, ", Int ") + ')'));
    std::string indent = "    ";
    prelude_.push_back(indent + start);
    for (const std::string& clause : loop.clauses) {
        prelude_.push_back(indent + clause);
        indent += "    ";
    }
    prelude_.insert(prelude_.end(), {indent + pass, "    " + end, "};"});
    result.text = fmt::format("{}({})", name, join(parameters));
    return result;
}

} // namespace kernelpad::host
