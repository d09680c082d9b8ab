#include <kernelpad/model/identity.h>
#include <kernelpad/model/text.h>
#include <kernelpad/model/units.h>
#include <kernelpad/notebook/bind_argument.h>
#include <kernelpad/notebook/bind_operation.h>
#include <kernelpad/notebook/guess_operation.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

[[noreturn]] void refuse(std::string message, std::vector<Fix> fixes = {})
{
    throw ProblemError({ErrorKind::Argument, std::move(message), {}, std::move(fixes)});
}

Place fieldOf(const StepPath& path, std::string field)
{
    return {Place::Section::Steps, path, std::move(field)};
}

std::string spell(const ArrayType& type)
{
    return formatArrayType(type.dtype, type.shape);
}

const OperationInfo& operationOf(const Step& step)
{
    if (const OperationInfo* operation = findOperation(step.op))
        return *operation;
    const std::vector<std::string> names = namesOf(builtInOperations());
    Step renamed = step;
    renamed.op = nearestName(step.op, names);
    throw ProblemError({ErrorKind::Input,
                        fmt::format("There is no built-in operation '{}'.{} There are {}.", step.op,
                                    didYouMean(step.op, names), joinWords(names)),
                        {},
                        {{"Use " + renamed.op, {}, renamed}}});
}

void requireKnown(const Step& step, std::vector<Setting> Step::*list, const std::string& key,
                  const std::vector<std::string>& known)
{
    if (std::ranges::count(known, key) > 0)
        return;
    Step without = step;
    std::erase_if(without.*list, [&](const Setting& setting) { return setting.key == key; });
    refuse(fmt::format("'{}' has no {} '{}'.{} It has {}.", step.op,
                       list == &Step::args ? "argument" : "option", key, didYouMean(key, known),
                       known.empty() ? "none" : joinWords(known)),
           {{"Remove " + key, {}, without}});
}

// Arrays

const ArrayDef& arrayOf(const Step& step, const OperandInfo& argument, const Workspace& workspace)
{
    const Setting* given = findSetting(step.args, argument.name);
    if (given && given->kind != Setting::Kind::Text)
        refuse("This argument takes the name of an array.");
    const std::string name = arrayFor(step, argument);
    try {
        return workspace.definition(name);
    } catch (const Error& error) {
        std::vector<Fix> fixes;
        if (isIdentifier(name) && !findNamed(workspace.notebook().params, name))
            fixes.push_back({"Add array " + name, guessOperand(step, argument)});
        refuse(given ? error.what()
                     : fmt::format("'{}' needs an array for {}. Name one in the step, or add an "
                                   "array of that name.",
                                   step.op, name),
               fixes);
    }
}

ArrayType sourceType(const Step& step, const OperationInfo& operation, const Workspace& workspace)
{
    const ArrayDef& array = arrayOf(step, operation.args.front(), workspace);
    const ArrayType& type = workspace.layout(array);
    if (!operation.takes(type.dtype)) {
        std::vector<std::string> names;
        for (const DType dtype : operation.dtypes)
            names.emplace_back(dtypeName(dtype));
        refuse(fmt::format("'{}' takes {}, and '{}' holds {}. Give the array one of these dtypes.",
                           step.op, joinWords(names, "or"), array.name, dtypeName(type.dtype)),
               convertFix(array, isComplex(type.dtype) ? DType::Complex64 : DType::Float32,
                          workspace));
    }
    if (!operation.takes(type.shape))
        refuse(
            fmt::format("'{}' takes an array with {}, and '{}' has the shape {}. Give it a shape "
                        "such as [rows, columns].",
                        step.op,
                        operation.fewestAxes == 2 ? "two axes"
                        : operation.mostAxes == 2 ? "one or two axes"
                                                  : "at least one axis",
                        array.name, formatShape(type.shape)));
    return type;
}

Shape squeezed(Shape shape)
{
    std::erase(shape, 1);
    return shape;
}

/// Of an argument after the first.
ArrayType operandType(const Step& step, const OperandInfo& argument, const OperationLaunch& launch,
                      const Workspace& workspace)
{
    const ArrayDef& array = arrayOf(step, argument, workspace);
    const bool isResult = &argument == &launch.operation->args.back();
    if (isResult && resultOf(step).empty())
        refuse(
            fmt::format("'{}' can't write to '{}' while it reads it. Give {} another array; a new "
                        "name is enough.",
                        step.op, array.name, argument.name));
    const ArrayType& own = workspace.layout(array);
    const ArrayType& src = launch.types.front();
    ArrayType wanted = argument.type({src, launch.options, own.dtype, own.shape});
    const bool shapeFits = squeezed(own.shape) == squeezed(wanted.shape);
    if (shapeFits && own.dtype == wanted.dtype)
        return wanted;

    std::vector<Fix> fixes;
    if (isResult && array.isOutput() && (array.shape || array.dtype)) {
        fixes.push_back({fmt::format("Let {} shape {}", step.op, array.name),
                         ArrayDef{.name = array.name, .comments = array.comments}});
        if (array.dtype && wanted.dtype != argument.type({src, launch.options}).dtype)
            fixes.back().array->dtype = wanted.dtype;
    } else if (shapeFits) {
        fixes = convertFix(array, wanted.dtype, workspace);
    }
    std::string message = fmt::format("'{}' is {}, but with '{}' as {}, '{}' needs {} to be {}.",
                                      array.name, spell(own), launch.arrays.front(), spell(src),
                                      step.op, argument.name, spell(wanted));
    if (isResult && step.op == "fft" && isComplex(src.dtype) && !array.dtype && array.isOutput())
        message += fmt::format(" With no dtype it is real, which asks for the transform back to "
                               "real numbers. For a complex result, give it the dtype {}.",
                               dtypeName(src.dtype));
    refuse(message, fixes);
}

// Options

const std::string& textOf(const Step& step, const OptionInfo& option)
{
    const Setting* given = findSetting(step.options, option.name);
    if (given && given->kind != Setting::Kind::Text)
        refuse(fmt::format("'{}' takes one value, and not a list or a table.", option.name));
    return given && !trim(given->text).empty() ? given->text : option.fallback;
}

/// What a bare value of the file, such as `identity = -inf`, is called in OpenCL C.
std::string asOpenCl(const std::string& text)
{
    constexpr std::pair<const char*, const char*> words[] = {
        {"inf", "INFINITY"}, {"-inf", "-INFINITY"}, {"nan", "NAN"}, {"True", "1"}, {"False", "0"}};
    for (const auto& [word, spelling] : words)
        if (text == word)
            return spelling;
    return text;
}

void requireFittingIdentity(const OperationLaunch& launch)
{
    const std::string fault = faultOfIdentity(launch.options.identity, launch.types.front().dtype);
    if (!fault.empty())
        refuse(fmt::format("It doesn't fit '{}': {}", launch.arrays.front(), fault));
}

void readColumns(const Setting* given, const StepScope& scope, OperationLaunch& launch)
{
    const Shape& shape = launch.types.front().shape;
    std::size_t& first = launch.options.first;
    std::size_t& end = launch.options.end = shape.back();
    if (given) {
        if (given->kind != Setting::Kind::List || given->items.size() != 2 ||
            std::ranges::count(given->items, Setting::Kind::Text, &Setting::kind) != 2)
            refuse("The columns are two numbers: the first to use, and the one after the last.");
        first = scope.size(given->items[0].text, "The first column");
        end = scope.size(given->items[1].text, "The end of the columns");
    }
    if (first > end || end > shape.back())
        refuse(fmt::format("'{}' has {}, so it has no range from {} up to {}. Keep to first <= end "
                           "<= {}; the end itself is left out.",
                           launch.arrays.front(), formatCount(shape.back(), "column"), first, end,
                           shape.back()));
    if (launch.operation->needsColumns && first == end && (shape.size() == 1 || shape[0] > 0))
        refuse(fmt::format("'{}' needs at least one column, and there is none from {} up to {}.",
                           launch.operation->name, first, end));
}

void readOption(const Step& step, const OptionInfo& option, const StepScope& scope,
                OperationLaunch& launch)
{
    const ArrayType& src = launch.types.front();
    OperationOptions& options = launch.options;
    switch (option.kind) {
    case OptionInfo::Kind::Value:
        options.value.resize(itemSize(src.dtype));
        return expr::storeValue(scope.evaluate(textOf(step, option)), src.dtype, options.value,
                                fmt::format("The value for '{}'", launch.arrays.front()));
    case OptionInfo::Kind::Dims:
        options.dims = scope.size(textOf(step, option), "The number of axes");
        if (options.dims < 1 || options.dims > std::min<std::size_t>(3, src.shape.size()))
            refuse(
                fmt::format("'{}' can't transform {} axes of '{}', whose shape is {}. It takes 1 "
                            "to 3, and no more than the array has.",
                            step.op, options.dims, launch.arrays.front(), formatShape(src.shape)));
        return;
    case OptionInfo::Kind::Columns:
        return readColumns(findSetting(step.options, option.name), scope, launch);
    case OptionInfo::Kind::Flag:
        options.*option.flag = expr::isTrue(scope.evaluate(textOf(step, option)));
        if (options.inverse && !isComplex(src.dtype))
            refuse(fmt::format("A transform of real numbers is always forward, and '{}' holds {}. "
                               "For the inverse, give it a complex dtype.",
                               launch.arrays.front(), dtypeName(src.dtype)));
        return;
    case OptionInfo::Kind::Code:
        options.*option.code = asOpenCl(textOf(step, option));
        if (option.code == &OperationOptions::identity)
            requireFittingIdentity(launch);
    }
}

/// Each element that is read or written counts once.
void addCosts(OperationLaunch& launch)
{
    const ArrayType& src = launch.types.front();
    std::size_t read = elementCount(src.shape);
    if (read > 0 && findNamed(launch.operation->options, "columns"))
        read = read / src.shape.back() * (launch.options.end - launch.options.first);
    launch.bytes = static_cast<double>(read * itemSize(src.dtype));
    for (std::size_t i = 1; i < launch.types.size(); ++i)
        launch.bytes += static_cast<double>(launch.types[i].bytes());
    if (read > 0 && launch.operation->flops)
        launch.flops = static_cast<double>(read) *
                       launch.operation->flops(src, launch.types.back(), launch.options);
}

OperationLaunch startLaunch(const StepPath& path, const Workspace& workspace)
{
    const Step& step = *findStep(workspace.notebook(), path);
    OperationLaunch launch{path, atPlace(fieldOf(path, "op"), [&] { return &operationOf(step); })};
    for (const OperandInfo& argument : launch.operation->args)
        launch.arrays.push_back(arrayFor(step, argument));
    launch.types.push_back(atPlace(fieldOf(path, "args." + launch.operation->args.front().name),
                                   [&] { return sourceType(step, *launch.operation, workspace); }));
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
        whole = attempt(errors, fieldOf(path, name), action) && whole;
        return whole;
    };

    // A misspelt key is the cause of what would seem to be missing, so nothing more is said.
    if (const OperationInfo* known = findOperation(step.op)) {
        for (const Setting& given : step.args)
            field("args." + given.key,
                  [&] { requireKnown(step, &Step::args, given.key, namesOf(known->args)); });
        for (const Setting& given : step.options)
            field("options." + given.key,
                  [&] { requireKnown(step, &Step::options, given.key, namesOf(known->options)); });
    }
    OperationLaunch launch;
    if (!whole || !field("", [&] { launch = startLaunch(path, workspace); }))
        return std::nullopt;

    for (const OptionInfo& option : launch.operation->options)
        field("options." + option.name, [&] { readOption(step, option, scope, launch); });
    for (const OperandInfo& argument : launch.operation->args)
        if (argument.type)
            field("args." + argument.name,
                  [&] { launch.types.push_back(operandType(step, argument, launch, workspace)); });
    if (whole)
        addCosts(launch);
    if (!step.bytes.empty())
        field("bytes",
              [&] { launch.bytes = amountOfWork(step.bytes, scope, "The number of bytes"); });
    if (!step.flops.empty())
        field("flops",
              [&] { launch.flops = amountOfWork(step.flops, scope, "The number of operations"); });
    return whole ? std::optional(std::move(launch)) : std::nullopt;
}

ArrayType resultType(const StepPath& path, const ArrayDef& array, const Workspace& workspace)
{
    const Step& step = *findStep(workspace.notebook(), path);
    OperationLaunch launch = startLaunch(path, workspace);
    // No other options change a type, and the others may use a loop's counter.
    if (const OptionInfo* option = findNamed(launch.operation->options, "combine"))
        launch.options.combine =
            atPlace(fieldOf(path, "options.combine"), [&] { return textOf(step, *option); });
    if (const OptionInfo* option = findNamed(launch.operation->options, "amplitudes"))
        atPlace(fieldOf(path, "options.amplitudes"), [&] {
            launch.options.amplitudes =
                expr::isTrue(workspace.evaluate(textOf(step, *option), workspace));
        });
    ArrayType type =
        launch.operation->args.back().type({launch.types.front(), launch.options, array.dtype});
    type.dtype = array.dtype.value_or(type.dtype);
    return type;
}

} // namespace kernelpad
