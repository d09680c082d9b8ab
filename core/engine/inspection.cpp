#include <kernelpad/engine/build.h>
#include <kernelpad/engine/checks.h>
#include <kernelpad/engine/conditions.h>
#include <kernelpad/engine/inspection.h>
#include <kernelpad/engine/operations/operation_steps.h>
#include <kernelpad/engine/python/python_calls.h>
#include <kernelpad/engine/struct_fields.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/notebook/binding/bind_step.h>
#include <kernelpad/notebook/binding/launch_limits.h>
#include <kernelpad/notebook/binding/loop.h>
#include <kernelpad/notebook/editing/controls.h>

namespace kernelpad {
namespace {

/// Larger arrays are generated only for a run, not for a preview.
constexpr std::size_t maxPreviewElements = 1 << 22;

void describeParams(Job& job)
{
    for (std::size_t i = 0; i < job.notebook().params.size(); ++i) {
        const std::string& name = job.notebook().params[i].name;
        attempt(job.report.errors, {Place::Section::Params, {i}}, [&] {
            const std::string value = expr::formatValue(*job.workspace.number(name));
            job.report.params.push_back({name, value, job.workspace.fileBehind(name)});
        });
    }
}

void describeArrays(Job& job)
{
    for (const ArrayDef& array : job.workspace.arrays())
        attempt(job.report.errors, job.workspace.placeOf(array), [&] {
            const ArrayType& layout = job.workspace.layout(array);
            job.report.arrays.push_back({array.name, layout.dtype, layout.shape});
        });
}

StepResult resultFor(const Job& job, const StepPath& path)
{
    const Step& step = *findStep(job.notebook(), path);
    const bool isOperation = step.as<OperationStep>() != nullptr;
    return {.path = path,
            .name = stepTitle(step),
            .timed = step.timed && !step.as<PythonStep>(),
            .knowsBytes = isOperation || !step.bytes.empty(),
            .knowsFlops = isOperation || !step.flops.empty(),
            .simulated = isSimulator(job.device.info()) && !step.as<PythonStep>()};
}

void inspectKernelStep(Job& job, const StepPath& path, const StepScope& scope, const Plan& plan)
{
    const std::vector<KernelSignature>& kernels = job.report.build->kernels;
    StepResult result = resultFor(job, path);
    if (const std::optional<Launch> launch = bindStep(path, kernels, scope, job.report.errors)) {
        result.global = launch->global;
        result.local = launch->local;
        noteStructs(job.report, *launch);
        const auto isImage = [](const Binding& each) {
            return std::holds_alternative<ImageBinding>(each);
        };
        if (std::ranges::any_of(launch->args, isImage))
            for (Problem& fault :
                 imageFaults(*launch, path, compiledText(plan.program->source(), job.device),
                             job.workspace))
                job.report.errors.push_back(std::move(fault));
    }
    job.report.steps.push_back(std::move(result));
    for (Problem& warning : unusedArguments(job.notebook(), path, kernels))
        job.report.warnings.push_back(std::move(warning));
}

void inspectOperationStep(Job& job, const StepPath& path, const StepScope& scope)
{
    job.report.steps.push_back(resultFor(job, path));
    if (const std::optional<OperationLaunch> launch = bindOperation(path, scope, job.report.errors))
        attempt(job.report.errors, stepPlace(path), [&] { testUserCode(job, *launch); });
}

/// A loop that makes no pass now may make some later, with other values of the counters.
bool dependsOnPass(const Problem& problem)
{
    const std::string& field = problem.place.field;
    return field != "kernel" && field != "op" && field != "swap" && field != "index" &&
           field != "while" && field != "python" && field != "writes";
}

/// Loops are tested at their first pass.
void inspectSteps(Job& job, StepPath path, const StepScope& scope, Plan& plan)
{
    const std::vector<Step>& steps = stepsIn(job.notebook(), path);
    for (path.push_back(0); path.back() < steps.size(); ++path.back()) {
        const Step& step = steps[path.back()];
        for (const StepArgument& argument :
             argumentsOf(job.notebook(), step, job.report.build->kernels))
            plan.onDevice.insert(argument.array);
        if (step.as<KernelStep>())
            inspectKernelStep(job, path, scope, plan);
        if (step.as<OperationStep>())
            inspectOperationStep(job, path, scope);
        if (step.as<PythonStep>()) {
            job.report.steps.push_back(resultFor(job, path));
            inspectPythonStep(job, path, scope);
        }
        const auto* loop = step.as<LoopStep>();
        if (!loop)
            continue;
        plan.onDevice.insert(loop->swap.begin(), loop->swap.end());
        StepScope inner = scope;
        const bool mayRun = inspectLoop(path, inner, job.report.errors);
        if (job.request.depth == RunRequest::Depth::Inspect) {
            std::vector<Problem> ignored; // inspectLoop has reported any fault of `repeat`
            attempt(ignored, {}, [&] {
                job.report.loops.push_back(
                    {path, scope.size(loop->repeat, "The number of passes")});
            });
        }
        std::vector<Problem>& errors = job.report.errors;
        const auto errorsBefore = std::ssize(errors);
        inspectSteps(job, path, inner, plan);
        if (!mayRun)
            errors.erase(std::remove_if(errors.begin() + errorsBefore, errors.end(), dependsOnPass),
                         errors.end());
    }
}

void makeInputs(Job& job)
{
    const bool forRun = job.request.depth == RunRequest::Depth::Run;
    for (ArrayResult& result : job.report.arrays) {
        const ArrayDef& array = job.workspace.definition(result.name);
        const bool isCheap = (array.init.empty() && array.python.empty()) ||
                             elementCount(result.shape) <= maxPreviewElements;
        if (array.isOutput() || !(forRun ? job.report.errors.empty() : isCheap))
            continue;
        attempt(job.report.errors, job.workspace.placeOf(array), [&] {
            const Input& input = job.workspace.input(array);
            result.before = {input.array, input.summary};
            result.description = input.description;
            result.columnNames = input.columnNames;
            if (!input.fields.empty())
                result.fields =
                    listOf(input.fields, [](const auto& field) { return FieldResult{field}; });
            splitFields(result, job.channel.arrays());
            for (const std::string& warning : input.warnings)
                job.report.warnings.push_back(
                    {ErrorKind::Input, warning, job.workspace.placeOf(array, "file")});
        });
    }
}

} // namespace

Plan inspect(Job& job)
{
    Plan plan{.program = buildProgram(job)};
    if (job.request.depth == RunRequest::Depth::Build)
        return plan;
    job.checkpoint();

    describeParams(job);
    std::ranges::move(controlProblems(job.notebook()), std::back_inserter(job.report.warnings));
    describeArrays(job);
    inspectPython(job);
    if (plan.program)
        inspectSteps(job, {}, StepScope(job.workspace), plan);
    // What is left over belongs to a step that is at fault, or that never runs.
    std::erase_if(plan.onDevice,
                  [&](const std::string& name) { return !findNamed(job.report.arrays, name); });
    attempt(job.report.errors, {}, [&] { checkDeviceMemory(plan.onDevice, job.workspace); });
    if (job.request.frame)
        std::erase_if(job.report.arrays, [&](const ArrayResult& array) {
            return !plan.onDevice.contains(array.name);
        });
    else
        inspectChecks(job);
    job.checkpoint();

    makeInputs(job);
    job.report.inputs = job.workspace.inputs();
    return plan;
}

} // namespace kernelpad
