#include <kernelpad/engine/python/python_calls.h>
#include <kernelpad/model/basics/formatted_errors.h>

namespace kernelpad {

void inspectPython(Job& job)
{
    const Workspace& workspace = job.workspace;
    attempt(job.report.errors, {}, [&] { job.report.python = workspace.python(); });
    for (const ArrayDef& array : job.notebook().arrays)
        if (!array.python.empty())
            attempt(job.report.errors, workspace.placeOf(array, "python"), [&] {
                requireOperands(workspace.python().function(array.python), workspace, false);
            });
}

void inspectPythonStep(Job& job, const StepPath& path, const StepScope& scope)
{
    const PythonStep& step = *findStepAs<PythonStep>(job.notebook(), path);
    attempt(job.report.errors, stepPlace(path, "python"),
            [&] { requireOperands(job.workspace.python().function(step.function), scope, false); });
    for (const std::string& array : step.writes)
        attempt(job.report.errors, stepPlace(path, "writes"), [&] {
            job.workspace.definition(array);
            if (std::ranges::count(step.writes, array) > 1)
                throw inputError("It names '{}' twice.", array);
        });
}

std::vector<Array> callPythonStep(const Job& job, const PythonStep& step, const StepScope& scope,
                                  std::size_t pass)
{
    const Workspace& workspace = job.workspace;
    PythonCall call = bindCall(workspace.python().function(step.function), scope, false);
    call.seed = pass;
    for (const std::string& array : step.writes) {
        const ArrayType& type = workspace.layout(workspace.definition(array));
        call.results.push_back({array, type.dtype, type.shape});
    }
    return listOf(workspace.call(call, pass), &Input::array);
}

Array callPythonCheck(const Job& job, const Check& check, const StepScope& scope,
                      const std::vector<std::string>& earlier)
{
    PythonCall call = bindCall(job.workspace.python().function(check.python), scope, true, earlier);
    call.results = {check.array.empty()
                        ? PythonResult{.name = "a single value", .shape = {1}}
                        : PythonResult{.name = check.array, .shape = *scope.shape(check.array)}};
    return job.workspace.call(call).front().array;
}

} // namespace kernelpad
