#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/operations/operations.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {

std::string OperationCall::option(const std::string& name) const
{
    const OptionInfo& info = *findNamed(operationOf(step)->options, name);
    const Setting* given = findSetting(step.as<OperationStep>()->options, name);
    const std::string& text = given && !trim(given->text).empty() ? given->text : info.fallback;
    // A bare value of the file, such as `identity = -inf`, has another spelling in OpenCL C.
    constexpr std::pair<const char*, const char*> words[] = {
        {"inf", "INFINITY"}, {"-inf", "-INFINITY"}, {"nan", "NAN"}, {"True", "1"}, {"False", "0"}};
    for (const auto& [word, spelling] : words)
        if (info.isCode() && text == word)
            return spelling;
    return text;
}

std::string OperationCall::length(std::size_t axis) const
{
    return followsSource
               ? fmt::format("{}.shape{}", arrayFor(step, operationOf(step)->args.front()), axis)
               : std::to_string(src.shape.at(axis));
}

std::string OperationCall::size() const
{
    return followsSource ? arrayFor(step, operationOf(step)->args.front()) + ".size"
                         : std::to_string(elementCount(src.shape));
}

OptionInfo columnsOption()
{
    return {"columns", "Columns", OptionInfo::Kind::Columns, "",
            "The first column to use, and the one after the last."};
}

PlainKernel kernelOverRows(const OperationCall& call, std::string prelude)
{
    const Setting* range = findSetting(call.step.as<OperationStep>()->options, "columns");
    const bool given = range && range->items.size() == 2;
    return {std::move(prelude),
            {call.rows()},
            {{"columns", call.columns()},
             {"first", given ? range->items[0].text : "0"},
             {"end", given ? range->items[1].text : call.columns()}}};
}

std::string defineElement(DType dtype)
{
    return fmt::format("#define Element {}\n",
                       dtype == DType::Float16 ? "ushort" : openClName(dtype));
}

bool OperationInfo::takes(DType dtype) const
{
    return dtypes.empty() || std::ranges::count(dtypes, dtype) > 0;
}

bool OperationInfo::takes(const Shape& shape) const
{
    return shape.size() >= fewestAxes && shape.size() <= mostAxes;
}

const std::vector<OperationInfo>& builtInOperations()
{
#define KERNELPAD_DESCRIBE(Name) describe##Name(),
    static const std::vector operations{KERNELPAD_FOR_EACH_OPERATION(KERNELPAD_DESCRIBE)};
    return operations;
}

const OperationInfo* operationOf(const Step& step)
{
    const auto* kind = step.as<OperationStep>();
    return kind ? findNamed(builtInOperations(), kind->op) : nullptr;
}

std::string arrayFor(const Step& step, const OperandInfo& argument)
{
    const Setting* given = findSetting(step.args, argument.name);
    return given ? given->text : argument.name;
}

std::string resultOf(const Step& step)
{
    const OperationInfo* operation = operationOf(step);
    if (!operation)
        return {};
    std::string result = arrayFor(step, operation->args.back());
    const bool isRead = std::ranges::any_of(operation->args, [&](const OperandInfo& argument) {
        return (!argument.shape || &argument != &operation->args.back()) &&
               arrayFor(step, argument) == result;
    });
    return isRead ? "" : result;
}

std::vector<std::string> resultShape(const Step& step, const ArrayType& src, DType result)
{
    return operationOf(step)->args.back().shape(
        {.step = step, .src = src, .dtype = result, .followsSource = true});
}

std::optional<StepPath> shaperOf(const Notebook& notebook, const std::string& array)
{
    const ArrayDef* declared = findNamed(notebook.arrays, array);
    if (array.empty() || (declared && (declared->shape || declared->values ||
                                       !declared->file.empty() || !declared->python.empty())))
        return std::nullopt;
    for (StepPath& path : allSteps(notebook))
        if (resultOf(*findStep(notebook, path)) == array)
            return std::move(path);
    return std::nullopt;
}

std::vector<std::string> arrayNames(const Notebook& notebook)
{
    std::vector<std::string> names = namesOf(notebook.arrays);
    for (const StepPath& path : allSteps(notebook))
        if (std::string result = resultOf(*findStep(notebook, path));
            !result.empty() && std::ranges::count(names, result) == 0)
            names.push_back(std::move(result));
    return names;
}

} // namespace kernelpad
