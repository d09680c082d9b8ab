#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/notebook/values/workspace.h>
#include <kernelpad/runner/open_operation.h>

#include <QByteArray>
#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

/// Each step keeps its path.
void keepOnlyOperations(std::vector<Step>& steps)
{
    for (Step& step : steps) {
        if (step.as<OperationStep>())
            continue;
        LoopStep once{.repeat = "1"};
        if (const auto* loop = step.as<LoopStep>())
            once = {.repeat = "1", .index = loop->index, .steps = loop->steps};
        keepOnlyOperations(once.steps);
        step = {.kind = std::move(once)};
    }
}

/// A learner's own kernel is often called just what the operation's is.
void avoidNames(Notebook& opened, const std::vector<KernelSignature>& taken)
{
    for (const KernelSignature& kernel : taken) {
        const std::string other = "built_in_" + kernel.name;
        opened.program.source = QByteArray::fromStdString(opened.program.source)
                                    .replace("\nvoid " + kernel.name + '(', "\nvoid " + other + '(')
                                    .toStdString();
        for (Step& step : opened.steps)
            if (kernelOf(step) == kernel.name)
                step.as<KernelStep>()->kernel = other;
    }
}

/// Kernels can't shape an array as the operation did. Its lengths are written in terms of the
/// source's, so that they go on following it in the other variants.
void declareResults(Notebook& notebook, const Notebook& view, const StepPath& path,
                    const RunReport& report)
{
    const Step& step = *findStep(view, path);
    const ArrayResult& src =
        *findNamed(report.arrays, arrayFor(step, operationOf(step)->args.front()));
    for (const OperandInfo& argument : operandsOf(view, step)) {
        const ArrayResult& result = *findNamed(report.arrays, arrayFor(step, argument));
        if (shaperOf(view, result.name) != path && !startsAsZeros(view, result.name))
            continue;
        ArrayDef* declared = findNamed(notebook.arrays, result.name);
        ArrayDef& array =
            declared ? *declared : notebook.arrays.emplace_back(ArrayDef{result.name});
        if (startsAsZeros(view, result.name))
            array.init = "zeros";
        if (shaperOf(view, result.name) == path) {
            array.dtype = result.dtype;
            array.shape = resultShape(step, argument, {src.dtype, src.shape}, result.dtype);
        }
    }
}

void replaceStep(Notebook& view, const StepPath& path, const Notebook& opened)
{
    std::vector<Step> launches;
    // Scratch memory starts as zeros, and must on every pass of a loop.
    for (const ArrayDef& array : opened.arrays)
        if (path.size() > 1 && array.init == "zeros")
            launches.push_back(
                {.kind = OperationStep{"fill"}, .args = {{.key = "data", .text = array.name}}});
    launches.insert(launches.end(), opened.steps.begin(), opened.steps.end());
    for (Step& launch : launches)
        launch.timed = findStep(view, path)->timed;
    if (launches.size() == 1)
        launches.front().name = findStep(view, path)->name;

    std::vector<Step>& steps = stepsIn(view, {path.begin(), path.end() - 1});
    steps.insert(steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(path.back())),
                 launches.begin(), launches.end());
}

} // namespace

RunRequest requestToOpenOperations(RunRequest request)
{
    request.depth = RunRequest::Depth::Run;
    request.sendsSnapshots = false;
    request.openOperations = true;
    request.notebook.checks.clear();
    if (!launchesKernels(request.notebook))
        request.notebook.program = {};
    keepOnlyOperations(request.notebook.steps);
    return request;
}

OpenedOperation openOperation(Notebook& notebook, const std::string& from, const StepPath& path,
                              const RunReport& report)
{
    Notebook view = withVariant(notebook, from);
    const Step step = *findStep(view, path);
    const std::string& op = step.as<OperationStep>()->op;
    const auto result = std::ranges::find(report.steps, path, &StepResult::path);
    if (result == report.steps.end() || !result->asKernels)
        throw Error(report.errors.at(0).kind, describe(report.errors.front(), view));
    Notebook opened = *result->asKernels;
    if (opened.program.source.empty())
        throw argumentError("'{}' launches no kernel for so small an array. Give it a larger one.",
                            op);

    ProgramDef program;
    if (launchesKernels(view)) {
        avoidNames(opened, report.build->kernels);
        program = view.program;
        program.source += program.source.empty() ? "" : "\n";
        for (const Definition& define : program.defines)
            program.source += "#undef " + define.name + '\n';
    }
    const auto line = static_cast<int>(std::ranges::count(program.source, '\n')) + 1;
    program.source += opened.program.source;

    if (!opened.steps.empty()) {
        declareResults(notebook, view, path, report);
        notebook.arrays.insert(notebook.arrays.end(), opened.arrays.begin(), opened.arrays.end());
        replaceStep(view, path, opened);
    }
    std::string name = op + "-source";
    for (int number = 2; findNamed(notebook.variants, name); ++number)
        name = fmt::format("{}-source{}", op, number);
    // The launches suit just these sizes, so the variant keeps its own parameters.
    notebook.variants.push_back({name, view.params, std::move(program), view.steps});
    return {name, line};
}

} // namespace kernelpad
