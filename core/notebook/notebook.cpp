#include <kernelpad/expr/generate.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/notebook/notebook.h>

#include <algorithm>
#include <utility>

namespace kernelpad {
namespace {

void collectSteps(const std::vector<Step>& steps, StepPath& path, std::vector<StepPath>& paths)
{
    for (std::size_t i = 0; i < steps.size(); ++i) {
        path.push_back(i);
        paths.push_back(path);
        if (const auto* loop = steps[i].as<LoopStep>())
            collectSteps(loop->steps, path, paths);
        path.pop_back();
    }
}

} // namespace

const Step* findStep(const Notebook& notebook, const StepPath& path)
{
    const Step* step = nullptr;
    for (const std::size_t index : path) {
        if (step && !step->as<LoopStep>())
            return nullptr;
        const std::vector<Step>& steps = step ? step->as<LoopStep>()->steps : notebook.steps;
        if (index >= steps.size())
            return nullptr;
        step = &steps[index];
    }
    return step;
}

Step* findStep(Notebook& notebook, const StepPath& path)
{
    return const_cast<Step*>(findStep(std::as_const(notebook), path));
}

std::vector<StepPath> allSteps(const Notebook& notebook)
{
    std::vector<StepPath> paths;
    StepPath path;
    collectSteps(notebook.steps, path, paths);
    return paths;
}

std::string kernelOf(const Step& step)
{
    return step.as<KernelStep>() ? step.as<KernelStep>()->kernel : "";
}

std::optional<std::size_t> playedLoop(const Notebook& notebook)
{
    for (std::size_t index = 0; index < notebook.steps.size(); ++index)
        if (notebook.steps[index].as<LoopStep>())
            return index;
    return std::nullopt;
}

bool launchesKernels(const Notebook& notebook)
{
    return std::ranges::any_of(allSteps(notebook), [&](const StepPath& path) {
        return !kernelOf(*findStep(notebook, path)).empty();
    });
}

bool callsPython(const Notebook& notebook)
{
    const auto calls = [](const auto& cell) { return !cell.python.empty(); };
    return std::ranges::any_of(notebook.arrays, calls) ||
           std::ranges::any_of(notebook.checks, calls) ||
           !stepsOfKind<PythonStep>(notebook).empty();
}

bool isSwapped(const Notebook& notebook, const std::string& array)
{
    return std::ranges::any_of(stepsOfKind<LoopStep>(notebook), [&](const StepPath& path) {
        return std::ranges::count(findStepAs<LoopStep>(notebook, path)->swap, array) > 0;
    });
}

std::int64_t seedOf(const ArrayDef& array)
{
    return array.seed.value_or(static_cast<std::int64_t>(expr::defaultSeed(array.name)));
}

std::string stepTitle(const Step& step)
{
    if (!step.name.empty())
        return step.name;
    if (const auto* operation = step.as<OperationStep>())
        return operation->op;
    if (const auto* call = step.as<PythonStep>())
        return call->function;
    return step.as<LoopStep>() ? "loop" : kernelOf(step);
}

const Setting* findSetting(const std::vector<Setting>& settings, std::string_view key)
{
    return findBy(settings, key, &Setting::key);
}

void putSetting(std::vector<Setting>& settings, Setting setting)
{
    const auto found = std::ranges::find(settings, setting.key, &Setting::key);
    if (found == settings.end())
        settings.push_back(std::move(setting));
    else
        *found = std::move(setting);
}

} // namespace kernelpad
