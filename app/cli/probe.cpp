#include "probe.h"
#include "json.h"

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>

#include <fmt/format.h>

namespace kernelpad::cli {
namespace {

LaunchChoice choiceOf(const ProbeOptions& options, const Notebook& notebook)
{
    LaunchChoice choice;
    const std::vector<StepPath> steps = stepsOfKind<KernelStep>(notebook);
    const auto title = [&](const StepPath& path) { return stepTitle(*findStep(notebook, path)); };
    for (const StepPath& path : steps)
        if (title(path) == options.step)
            choice.step = path;
    if (!options.step.empty() && choice.step.empty())
        throw usageError("--step: no step that launches a kernel is called '{}'. There are: {}.",
                         options.step, fmt::join(listOf(steps, title), ", "));
    bool isNumber = true;
    if (!options.pass.empty())
        choice.pass = QString::fromStdString(options.pass).toULongLong(&isNumber);
    if (!isNumber)
        throw usageError("--pass takes a whole number from 0 up, and not '{}'.", options.pass);
    return choice;
}

} // namespace

void addFlags(Verb& verb, ProbeOptions& options)
{
    addFlags(verb, options.notebook);
    verb.text("--step", options.step, "NAME", "The step; by default that of the last launch");
    verb.text("--pass", options.pass, "N",
              "Which of the step's launches, from 0; by default its last");
}

ProbeOutcome probe(const ProbeOptions& options, const ProbeRequest& wanted, Connection& connection,
                   Result& result)
{
    SimulationRequest request = openSimulation(options.notebook, connection, result);
    request.probe = wanted;
    const Notebook& notebook = request.run.notebook;
    // Source files that don't build have no step.
    if (notebook.steps.empty())
        for (const Problem& error : connection.run(request.run).report.errors)
            throw Error(error.kind, describe(error, notebook));
    const LaunchChoice choice = choiceOf(options, notebook);
    Client own(connection.scratch());
    auto outcome = await<ProbeOutcome>([&](const auto& onEnd) {
        startProbe(request.device ? connection.client() : own, connection.simulator(), request,
                   choice, {.onEnd = onEnd}, connection.limit());
    });
    if (const std::vector<Problem>& errors = outcome.report.errors; !errors.empty())
        throw Error(errors.front().kind, describe(errors.front(), notebook));
    const LaunchId& launch = outcome.request.probe->state.launch;
    result.json["step"] = toJson(stepTitle(*findStep(notebook, launch.step)));
    result.json["pass"] = toJson(launch.pass);
    return outcome;
}

} // namespace kernelpad::cli
