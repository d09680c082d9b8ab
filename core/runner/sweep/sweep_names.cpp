#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/notebook/binding/resolve.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/runner/sweep/sweep_names.h>

#include <fmt/core.h>

#include <utility>

namespace kernelpad {

TextVisitor wordCollector(NameSet& words)
{
    return [&words](const std::string& text) {
        for (auto end = text.begin(); end != text.end();) {
            const auto start = std::find_if(end, text.end(), isWordCharacter);
            end = std::find_if_not(start, text.end(), isWordCharacter);
            words.emplace(start, end);
        }
    };
}

NameSet withIngredients(NameSet names, std::vector<Definition> params)
{
    for (std::size_t known = 0; std::exchange(known, names.size()) != names.size();)
        for (Definition& param : params)
            if (names.contains(param.name))
                wordCollector(names)(param.value);
    return names;
}

NameSet namesInUse(const Contender& contender)
{
    Notebook notebook = contender.notebook;
    NameSet names = namesInSteps(notebook, contender.kernels);
    for (const PythonFunction& function : contender.functions)
        for (const PythonArgument& argument : function.args)
            names.insert(argument.name);
    for (ArrayDef& array : notebook.arrays)
        visitTexts(array, wordCollector(names));
    for (const Definition& define : notebook.program.defines)
        names.insert(define.name);
    for (const StepPath& path : stepsOfKind<KernelStep>(notebook))
        for (std::size_t i = 0; i < findStepAs<KernelStep>(notebook, path)->global.size(); ++i)
            names.insert(fmt::format("local{}", i));
    return withIngredients(std::move(names), notebook.params);
}

const SweepAxis* axisBehind(const Notebook& notebook, const std::string& define)
{
    NameSet names{define};
    std::string value = findNamed(notebook.program.defines, define)->value;
    wordCollector(names)(value);
    names = withIngredients(names, notebook.params);
    for (const SweepAxis& axis : notebook.sweep.axes)
        if (names.contains(axis.name))
            return &axis;
    return nullptr;
}

NameSet namesInSteps(Notebook notebook, const std::vector<KernelSignature>& kernels)
{
    NameSet names;
    const TextVisitor collect = wordCollector(names);
    for (Definition& define : notebook.program.defines)
        collect(define.value);
    for (const StepPath& path : allSteps(notebook)) {
        Step& step = *findStep(notebook, path);
        visitTexts(step, collect);
        for (const StepArgument& argument : argumentsOf(notebook, step, kernels))
            if (argument.isByName)
                names.emplace(argument.name);
    }
    return names;
}

} // namespace kernelpad
