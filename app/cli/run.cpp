#include "findings.h"
#include "json.h"
#include "notebook_options.h"
#include "text.h"
#include "timing.h"

#include <kernelpad/io/write.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/source/source.h>
#include <kernelpad/notebook/values/file_fit.h>

namespace kernelpad::cli {
namespace {

struct RunOptions {
    NotebookOptions notebook;
    TimingOptions timing;
    std::vector<std::string> save;
};

/// The arrays to save in one file.
struct Save {
    std::filesystem::path path;
    std::vector<std::string> names;
};

std::vector<Save> savesOf(const RunOptions& options, const RunRequest& request)
{
    std::vector<Save> saves;
    for (const std::string& text : options.save) {
        const auto [array, path] = arrayAssignment("--save", text, request.notebook);
        requireWritableFormat(path);
        const auto known = std::ranges::find(
            saves, identityOf(path), [](const Save& save) { return identityOf(save.path); });
        (known == saves.end() ? saves.emplace_back(Save{path}) : *known).names.push_back(array);
    }
    for (const Save& save : saves)
        io::requireSafeToSave(save.path, save.names,
                              inputSources(request.notebook, request.folder));
    return saves;
}

void write(const Save& save, const RunRequest& request, const RunReport& report, Result& result)
{
    const std::vector<io::InputSource> inputs = inputSources(request.notebook, request.folder);
    if (!report.errors.empty() && io::isInput(save.path, inputs)) {
        result.warn(
            "The run failed, so its input '{}' was not replaced. To look at the result, save it to "
            "another file.",
            save.path.string());
        return;
    }
    std::vector<io::NamedArray> arrays;
    for (const std::string& name : save.names)
        arrays.push_back({name, findNamed(report.arrays, name)->after->array});
    result.addWarnings(io::writeArrays(save.path, arrays, inputs));
}

void report(const RunOutcome& outcome, const Notebook& notebook, Result& result)
{
    addProblems(result, outcome, notebook);
    result.json = toJson(outcome.report, notebook);
    result.json["output"] = toJson(outcome.output.text);
    result.text = describeRun(outcome, notebook);
    if (outcome.output.droppedBytes > 0)
        result.warn(
            "The kernels printed {} more than the {} that is kept. Print from fewer work-items.",
            formatBytes(outcome.output.droppedBytes), formatBytes(maxOutputBytes));
}

/// The check's findings are already among the run's errors. It usually covers only a part of the
/// work, so its gaps give no warning.
void report(const SimulationReport& check, Result& result)
{
    result.json = merged(result.json, findingsJson(check));
    if (check.steps.empty() && check.gaps.empty())
        return;
    const bool ranNothing = std::ranges::all_of(
        check.steps, [](const SimulatedStep& step) { return step.groups.empty(); });
    result.text += '\n' + describeFindings(check.notes, true) +
                   (ranNothing && !check.gaps.empty() ? check.gaps.front()
                                                      : "Check: " + describeVerdict(check) + '.') +
                   '\n';
}

void run(const RunOptions& options, Result& result)
{
    using enum DevicesRequest::Test;
    const ProgramOptions& program = options.notebook.program;
    Connection connection(result, {options.timing.everyDevice ? All : Chosen, program.device},
                          program.timeout);
    if (!options.timing.noCheck)
        connection.simulator().warmUp();
    const RunRequest request = openNotebook(options.notebook, connection, result);
    const Notebook& notebook = request.notebook;
    if (options.timing.everyDevice) {
        if (!options.save.empty() || !(options.timing.baseline + program.device).empty())
            throw usageError("--every-device can't go with --device, --save or --baseline.");
        return runOnEveryDevice(request, options.timing, connection, result);
    }
    const std::optional<RunRequest> baseline =
        openBaseline(options.timing, options.notebook, connection);
    const bool isUnbuilt = notebook.steps.empty() && areSources(program.files);
    const std::vector<Save> saves = isUnbuilt ? std::vector<Save>() : savesOf(options, request);
    RunOutcome outcome = connection.run(request);
    const SimulationReport check =
        options.timing.noCheck ? SimulationReport() : connection.check(request, outcome.report);
    warnOfFlags(notebook, options.notebook, outcome.report, result);
    report(outcome, notebook, result);
    if (!options.timing.noCheck)
        report(check, result);

    if (outcome.report.ran)
        for (const Save& save : saves)
            write(save, request, outcome.report, result);
    if (options.timing.isWanted())
        addTiming(request, outcome.report, check, baseline, options.timing, connection, result);
}

} // namespace

void addRun(Verb& program)
{
    Verb& verb =
        program.add("run", "Run a notebook or .cl files; without FILE, the hello notebook");
    RunOptions& options = verb.does(run);
    addFlags(verb, options.notebook);
    addFlags(verb, options.timing);
    verb.texts("--save", options.save, "NAME=PATH", "Save a result: npy, npz, csv or png");
}

} // namespace kernelpad::cli
