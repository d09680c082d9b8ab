#include "json.h"
#include "notebook_options.h"
#include "text.h"
#include "timing.h"

#include <kernelpad/io/write.h>
#include <kernelpad/model/units.h>

#include <fmt/format.h>

namespace kernelpad::cli {
namespace {

struct RunOptions {
    NotebookOptions notebook;
    TimingOptions timing;
    std::vector<std::string> save;
};

/// The arrays to save, by file.
using Saves = std::map<std::string, std::vector<std::string>>;

Saves savesOf(const RunOptions& options, const RunRequest& request)
{
    Saves saves;
    for (const std::string& text : options.save) {
        const auto [array, path] = arrayAssignment("--save", text, request.notebook);
        requireWritableFormat(path);
        for (const ArrayDef& loaded : request.notebook.arrays)
            protectOtherKeys(path, request.folder / loaded.file, loaded.key);
        saves[path].push_back(array);
    }
    return saves;
}

void report(const RunOutcome& outcome, const Notebook& notebook, Result& result)
{
    addProblems(result, outcome, notebook);
    result.json = toJson(outcome.report, notebook);
    result.json["output"] = toJson(outcome.output.text);
    result.text = describeRun(outcome, notebook);
    if (outcome.output.droppedBytes > 0)
        result.warnings.push_back(fmt::format(
            "The kernels printed {} more than the {} that is kept. Print from fewer work-items.",
            formatBytes(outcome.output.droppedBytes), formatBytes(maxOutputBytes)));
}

void run(const RunOptions& options, Result& result)
{
    Connection connection(result);
    const RunRequest request = openNotebook(options.notebook, connection, result);
    const Notebook& notebook = request.notebook;
    const double timeout = options.notebook.program.timeout;
    if (options.timing.everyDevice) {
        if (!options.save.empty() ||
            !(options.timing.baseline + options.notebook.program.device).empty())
            throw Error(ErrorKind::Usage,
                        "--every-device can't go with --device, --save or --baseline.");
        return runOnEveryDevice(request, options.timing, timeout, connection, result);
    }
    const std::optional<RunRequest> baseline =
        openBaseline(options.timing, options.notebook, connection);
    const bool isUnbuilt = notebook.steps.empty() && areSources(options.notebook.program.files);
    const Saves saves = isUnbuilt ? Saves() : savesOf(options, request);
    const RunOutcome outcome = connection.run(request, timeout);
    warnOfFlags(notebook, options.notebook, outcome.report, result);
    report(outcome, notebook, result);

    for (const auto& [path, names] : outcome.report.ran ? saves : Saves()) {
        std::vector<io::NamedArray> arrays;
        for (const std::string& name : names)
            arrays.push_back({name, findNamed(outcome.report.arrays, name)->after->array});
        for (std::string& warning : io::writeArrays(path, arrays))
            result.warnings.push_back(std::move(warning));
    }
    if (options.timing.isWanted())
        addTiming(request, outcome.report, baseline, options.timing, timeout, connection, result);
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
