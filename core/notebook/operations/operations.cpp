#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/operations/operations.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {

const ArrayType& OperationLaunch::dest() const
{
    return types.at(&operation->result() - operation->args.data());
}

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

std::string OperationCall::either(const std::string& flag, const std::string& yes,
                                  const std::string& no) const
{
    const std::string text = option(flag);
    return text == "True"    ? yes
           : text == "False" ? no
                             : fmt::format("({} if ({}) else {})", yes, text, no);
}

std::vector<std::string> OperationCall::lengths() const
{
    std::vector<std::string> all;
    while (all.size() < src.shape.size())
        all.push_back(length(all.size()));
    return all;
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

const OperandInfo& OperationInfo::result() const
{
    return *std::ranges::find_if(args, &OperandInfo::isWritten);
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

std::span<const OperandInfo> operandsOf(const Notebook& notebook, const Step& step)
{
    const OperationInfo* operation = operationOf(step);
    if (!operation)
        return {};
    const OperandInfo& last = operation->args.back();
    const ArrayDef* declared = findNamed(notebook.arrays, last.name);
    const bool isUsed =
        last.use != OperandInfo::Use::WriteIfWanted || findSetting(step.args, last.name) ||
        (declared ? declared->isOutput()
                  : std::ranges::count(notebook.checks, last.name, &Check::array) > 0);
    return std::span(operation->args).first(operation->args.size() - (isUsed ? 0 : 1));
}

const OperandInfo* resultNamed(const Notebook& notebook, const Step& step, const std::string& array)
{
    const OperandInfo* found = nullptr;
    for (const OperandInfo& argument : operandsOf(notebook, step)) {
        if (arrayFor(step, argument) != array)
            continue;
        if (found || !argument.isWritten() || !argument.shape)
            return nullptr;
        found = &argument;
    }
    return found;
}

std::vector<std::string> resultShape(const Step& step, const OperandInfo& result,
                                     const ArrayType& src, DType dtype)
{
    return result.shape({.step = step, .src = src, .dtype = dtype, .followsSource = true});
}

std::optional<StepPath> shaperOf(const Notebook& notebook, const std::string& array)
{
    const ArrayDef* declared = findNamed(notebook.arrays, array);
    if (array.empty() || (declared && (declared->shape || declared->values ||
                                       !declared->file.empty() || !declared->python.empty())))
        return std::nullopt;
    for (StepPath& path : allSteps(notebook))
        if (resultNamed(notebook, *findStep(notebook, path), array))
            return std::move(path);
    return std::nullopt;
}

bool startsAsZeros(const Notebook& notebook, const std::string& array)
{
    const ArrayDef* declared = findNamed(notebook.arrays, array);
    return (!declared || declared->isOutput()) &&
           std::ranges::any_of(stepsOfKind<OperationStep>(notebook), [&](const StepPath& path) {
               const OperandInfo* result = resultNamed(notebook, *findStep(notebook, path), array);
               return result && result->use == OperandInfo::Use::WriteStart;
           });
}

std::vector<std::string> arrayNames(const Notebook& notebook)
{
    std::vector<std::string> names = namesOf(notebook.arrays);
    for (const StepPath& path : allSteps(notebook)) {
        const Step& step = *findStep(notebook, path);
        for (const OperandInfo& argument : operandsOf(notebook, step))
            if (std::string name = arrayFor(step, argument); !name.empty() &&
                                                             resultNamed(notebook, step, name) &&
                                                             std::ranges::count(names, name) == 0)
                names.push_back(std::move(name));
    }
    return names;
}

} // namespace kernelpad
