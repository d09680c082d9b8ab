#include <kernelpad/model/basics/bytes.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/python/python_call.h>

namespace kernelpad {
namespace {

/// None for an argument that keeps its default.
std::optional<CheckOperand> operandFor(const PythonFunction& function,
                                       const PythonArgument& argument, const expr::Scope& scope,
                                       bool inCheck)
{
    const auto isKnown = [&](const std::string& name) {
        return std::ranges::count(scope.names(), name) > 0;
    };
    CheckOperand operand =
        inCheck ? checkOperandOf(argument.name, isKnown) : CheckOperand{argument.name};
    if (isKnown(operand.name))
        return operand;
    if (argument.hasDefault)
        return std::nullopt;
    throw Error(ErrorKind::Python,
                fmt::format("{}() takes '{}', and no array, parameter or counter has that name "
                            "here.{}",
                            function.name, argument.name,
                            didYouMean(argument.name, scope.names())));
}

} // namespace

void requireOperands(const PythonFunction& function, const expr::Scope& scope, bool inCheck)
{
    for (const PythonArgument& argument : function.args)
        operandFor(function, argument, scope, inCheck);
}

PythonCall bindCall(const PythonFunction& function, const expr::Scope& scope, bool inCheck,
                    const std::vector<std::string>& earlier)
{
    PythonCall call{function.name};
    for (const PythonArgument& argument : function.args) {
        const std::optional<CheckOperand> operand = operandFor(function, argument, scope, inCheck);
        if (!operand)
            continue;
        if (const std::optional<expr::Value> number = scope.number(operand->name))
            call.operands.push_back({argument, *number});
        else
            call.operands.push_back(
                {argument,
                 scope.array(operand->name,
                             operand->before || std::ranges::count(earlier, argument.name) > 0)});
    }
    return call;
}

std::string recipeOf(const PythonCall& call, const PythonCode& code)
{
    std::string recipe = fmt::format("python {} {}", call.function, call.seed);
    for (const SourcePart& part : code.parts)
        recipe += fmt::format(" {}", quickHash(part.bytes));
    for (const auto& [argument, value] : call.operands) {
        const Array* array = std::get_if<Array>(&value);
        recipe += fmt::format("|{}={}", argument.name,
                              array ? formatArrayType(array->dtype(), array->shape()) +
                                          std::to_string(quickHash(array->bytes()))
                                    : expr::formatValue(std::get<expr::Value>(value)));
    }
    for (const PythonResult& result : call.results)
        recipe += fmt::format("|{} {}{}", result.name, result.dtype ? dtypeName(*result.dtype) : "",
                              formatShape(result.shape));
    return recipe;
}

} // namespace kernelpad
