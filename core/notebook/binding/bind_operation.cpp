#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/binding/bind_argument.h>
#include <kernelpad/notebook/binding/bind_operation.h>
#include <kernelpad/notebook/guessing/guess_operation.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad {
namespace {

const OperationInfo& requireOperation(const Step& step)
{
    if (const OperationInfo* operation = operationOf(step))
        return *operation;
    const std::string& op = step.as<OperationStep>()->op;
    const std::vector<std::string> names = namesOf(builtInOperations());
    Step renamed = step;
    const std::string nearest = renamed.as<OperationStep>()->op = nearestName(op, names);
    throw ProblemError({ErrorKind::Input,
                        fmt::format("There is no built-in operation '{}'.{} There are {}.", op,
                                    didYouMean(op, names), joinWords(names)),
                        {},
                        {{"Use " + nearest, {}, renamed}}});
}

void requireKnown(Step step, bool isOption, const std::string& key)
{
    const OperationInfo& operation = *operationOf(step);
    const auto known = isOption ? namesOf(operation.options) : namesOf(operation.args);
    if (std::ranges::count(known, key) > 0)
        return;
    std::erase_if(isOption ? step.as<OperationStep>()->options : step.args,
                  [&](const Setting& setting) { return setting.key == key; });
    refuseArgument(fmt::format("'{}' has no {} '{}'.{} It has {}.", operation.name,
                               isOption ? "option" : "argument", key, didYouMean(key, known),
                               known.empty() ? "none" : joinWords(known)),
                   {{"Remove " + key, {}, step}});
}

// Arrays

const ArrayDef& arrayOf(const Step& step, const OperandInfo& argument, const Workspace& workspace)
{
    const Setting* given = findSetting(step.args, argument.name);
    if (given && given->kind != Setting::Kind::Text)
        refuseArgument("This argument takes the name of an array.");
    const std::string name = arrayFor(step, argument);
    try {
        return workspace.definition(name);
    } catch (const Error& error) {
        std::vector<Fix> fixes;
        if (isIdentifier(name) && !findNamed(workspace.notebook().params, name))
            fixes.push_back({"Add array " + name, guessOperand(step, argument)});
        refuseArgument(
            given ? error.what()
                  : fmt::format("'{}' needs an array for {}. Name one in the step, or add an "
                                "array of that name.",
                                operationOf(step)->name, name),
            fixes);
    }
}

ArrayType sourceType(const Step& step, const OperandInfo& argument, const Workspace& workspace)
{
    const OperationInfo& operation = *operationOf(step);
    const ArrayDef& array = arrayOf(step, argument, workspace);
    const ArrayType& type = workspace.layout(array);
    if (!operation.takes(type.dtype)) {
        std::vector<std::string> names;
        for (const DType dtype : operation.dtypes)
            names.emplace_back(dtypeName(dtype));
        refuseArgument(
            fmt::format("'{}' takes {}, and '{}' holds {}. Give the array one of these dtypes.",
                        operation.name, joinWords(names, "or"), array.name, dtypeName(type.dtype)),
            convertFix(array, isComplex(type.dtype) ? DType::Complex64 : DType::Float32,
                       workspace));
    }
    if (!operation.takes(type.shape))
        refuseArgument(
            fmt::format("'{}' takes an array with {}, and '{}' has the shape {}. Give it a shape "
                        "such as {}.",
                        operation.name,
                        operation.fewestAxes == 2 ? "two axes"
                        : operation.mostAxes == 1 ? "one axis"
                        : operation.mostAxes == 2 ? "one or two axes"
                                                  : "at least one axis",
                        array.name, formatShape(type.shape),
                        operation.mostAxes == 1 ? "[n]" : "[rows, columns]"));
    return type;
}

Shape squeezed(Shape shape)
{
    std::erase(shape, 1);
    return shape;
}

/// The type that an argument after the first must have.
ArrayType wantedType(const OperandInfo& argument, const OperationCall& call,
                     const Workspace& workspace)
{
    return {argument.dtype(call), workspace.shapeFrom(argument.shape(call))};
}

ArrayType operandType(const Step& step, const OperandInfo& argument, const OperationLaunch& launch,
                      const Workspace& workspace)
{
    const OperationInfo& operation = *launch.operation;
    const ArrayDef& array = arrayOf(step, argument, workspace);
    const bool isResult = argument.isWritten();
    if (isResult && !resultNamed(workspace.notebook(), step, array.name))
        refuseArgument(fmt::format(
            "'{}' can't write to '{}' while it {} it. Give {} another array; a new "
            "name is enough.",
            operation.name, array.name,
            operation.args[std::ranges::find(launch.arrays, array.name) - launch.arrays.begin()]
                    .isWritten()
                ? "puts another result in"
                : "reads",
            argument.name));
    const ArrayType& own = workspace.layout(array);
    const auto holds = [&](const std::string& name) {
        return launch.options.contains(name) && launch.option<bool>(name);
    };
    const OperationCall call{step, launch.src(), own.dtype, own.shape, holds};
    ArrayType wanted = wantedType(argument, call, workspace);
    const bool shapeFits = squeezed(own.shape) == squeezed(wanted.shape);
    if (shapeFits && own.dtype == wanted.dtype)
        return wanted;

    std::vector<Fix> fixes;
    if (isResult && array.isOutput() && (array.shape || array.dtype)) {
        fixes.push_back({fmt::format("Let {} shape {}", operation.name, array.name),
                         ArrayDef{.name = array.name, .comments = array.comments}});
        if (array.dtype && wanted.dtype != argument.dtype({step, launch.src(), {}, {}, holds}))
            fixes.back().array->dtype = wanted.dtype;
    } else if (shapeFits) {
        fixes = convertFix(array, wanted.dtype, workspace);
    }
    refuseArgument(fmt::format("'{}' is {}, but with '{}' as {}, '{}' needs {} to be {}.{}",
                               array.name, own.text(), launch.arrays.front(), launch.src().text(),
                               operation.name, argument.name, wanted.text(),
                               isResult && operation.explainMisfit
                                   ? operation.explainMisfit(call, array)
                                   : ""),
                   fixes);
}

// Options

ColumnSpan readColumns(const Setting* given, const StepScope& scope, const OperationLaunch& launch)
{
    const std::size_t count = launch.src().shape.back();
    if (!given)
        return {0, count};
    if (given->kind != Setting::Kind::List || given->items.size() != 2 ||
        std::ranges::count(given->items, Setting::Kind::Text, &Setting::kind) != 2)
        refuseArgument(
            "The columns are two numbers: the first to use, and the one after the last.");
    const std::size_t first = scope.size(given->items[0].text, "The first column");
    const std::size_t end = scope.size(given->items[1].text, "The end of the columns");
    if (first > end || end > count)
        refuseArgument(
            fmt::format("'{}' has {}, so it has no range from {} up to {}. Keep to first <= end "
                        "<= {}; the end itself is left out.",
                        launch.arrays.front(), formatCount(count, "column"), first, end, count));
    return {first, end};
}

OperationLaunch::Value readOption(const Step& step, const OptionInfo& option,
                                  const StepScope& scope, const OperationLaunch& launch)
{
    const Setting* given = findSetting(step.as<OperationStep>()->options, option.name);
    if (option.kind == OptionInfo::Kind::Columns)
        return readColumns(given, scope, launch);
    if (given && given->kind != Setting::Kind::Text)
        refuseArgument(
            fmt::format("'{}' takes one value, and not a list or a table.", option.name));
    std::string text = OperationCall{step}.option(option.name);
    if (option.isCode())
        return text;
    if (option.kind == OptionInfo::Kind::Count)
        return scope.size(text, fmt::format("The option '{}'", option.name));
    if (option.kind == OptionInfo::Kind::Number) {
        double number = NAN;
        if (!text.empty())
            expr::storeValue(scope.evaluate(text), DType::Float64,
                             std::as_writable_bytes(std::span(&number, 1)),
                             fmt::format("The option '{}'", option.name));
        if (!text.empty() && std::isnan(number))
            refuseArgument(
                fmt::format("The option '{}' is NaN, and must be a number.", option.name));
        return number;
    }
    if (option.kind == OptionInfo::Kind::Flag)
        return expr::isTrue(scope.evaluate(text));
    std::vector<std::byte> element(itemSize(launch.src().dtype));
    expr::storeValue(scope.evaluate(text), launch.src().dtype, element,
                     fmt::format("The value for '{}'", launch.arrays.front()));
    return element;
}

/// Each element that is read or written counts once. How much of a result with `WriteStart` is
/// written shows only after the run.
void addCosts(OperationLaunch& launch)
{
    const ArrayType& src = launch.src();
    std::size_t read = elementCount(src.shape);
    for (const auto& [name, value] : launch.options)
        if (const auto* columns = std::get_if<ColumnSpan>(&value); columns && read > 0)
            read = read / src.shape.back() * (columns->end - columns->first);
    launch.bytes = static_cast<double>(read * itemSize(src.dtype));
    for (std::size_t i = 1; i < launch.types.size(); ++i)
        if (launch.operation->args[i].use != OperandInfo::Use::WriteStart)
            launch.bytes += static_cast<double>(launch.types[i].bytes());
    if (read > 0 && launch.operation->flops)
        launch.flops = static_cast<double>(read) * launch.operation->flops(launch);
}

OperationLaunch startLaunch(const StepPath& path, const Workspace& workspace)
{
    const Step& step = *findStep(workspace.notebook(), path);
    OperationLaunch launch{path,
                           atPlace(stepPlace(path, "op"), [&] { return &requireOperation(step); })};
    for (const OperandInfo& argument : operandsOf(workspace.notebook(), step))
        launch.arrays.push_back(arrayFor(step, argument));
    launch.types.push_back(
        atPlace(stepPlace(path, "args." + launch.operation->args.front().name),
                [&] { return sourceType(step, launch.operation->args.front(), workspace); }));
    for (const OperandInfo& argument : launch.operation->args)
        if (argument.use == OperandInfo::Use::ReadAsSource)
            atPlace(stepPlace(path, "args." + argument.name),
                    [&] { sourceType(step, argument, workspace); });
    return launch;
}

} // namespace

std::optional<OperationLaunch> bindOperation(const StepPath& path, const StepScope& scope,
                                             std::vector<Problem>& errors)
{
    const Workspace& workspace = scope.workspace();
    const Step& step = *findStep(workspace.notebook(), path);
    bool whole = true;
    const auto field = [&](const std::string& name, const std::function<void()>& action) {
        whole = attempt(errors, stepPlace(path, name), action) && whole;
        return whole;
    };

    // A misspelt key is the cause of what would seem to be missing, so nothing more is said.
    if (operationOf(step)) {
        for (const Setting& given : step.args)
            field("args." + given.key, [&] { requireKnown(step, false, given.key); });
        for (const Setting& given : step.as<OperationStep>()->options)
            field("options." + given.key, [&] { requireKnown(step, true, given.key); });
    }
    OperationLaunch launch;
    if (!whole || !field("", [&] { launch = startLaunch(path, workspace); }))
        return std::nullopt;

    for (const OptionInfo& option : launch.operation->options)
        field("options." + option.name, [&] {
            launch.options[option.name] = readOption(step, option, scope, launch);
            if (option.verify)
                option.verify(launch);
        });
    for (const OperandInfo& argument : operandsOf(workspace.notebook(), step))
        if (argument.shape)
            field("args." + argument.name,
                  [&] { launch.types.push_back(operandType(step, argument, launch, workspace)); });
    if (whole)
        addCosts(launch);
    whole = readStatedWork(path, scope, launch.bytes, launch.flops, errors) && whole;
    return whole ? std::optional(std::move(launch)) : std::nullopt;
}

ArrayType resultType(const StepPath& path, const ArrayDef& array, const Workspace& workspace)
{
    const Step& step = *findStep(workspace.notebook(), path);
    const OperationLaunch launch = startLaunch(path, workspace);
    // An array has one type for the whole run, so this option can't use a loop's counter.
    const auto holds = [&](const std::string& name) {
        return atPlace(stepPlace(path, "options." + name), [&] {
            return expr::isTrue(workspace.evaluate(OperationCall{step}.option(name), workspace));
        });
    };
    ArrayType type = wantedType(*resultNamed(workspace.notebook(), step, array.name),
                                {step, launch.src(), array.dtype, {}, holds}, workspace);
    type.dtype = array.dtype.value_or(type.dtype);
    return type;
}

} // namespace kernelpad
