#include "json.h"
#include "notebook_options.h"

#include <kernelpad/export/export.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>

#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

struct ExportOptions {
    NotebookOptions notebook;
    std::string to;
    std::string out;
    bool force = false;
};

void exportNotebook(const ExportOptions& options, Result& result)
{
    if (options.to.empty() || options.out.empty())
        throw usageError("Say what to write and where, as in --to python --out FOLDER. "
                         "The kinds are cpp, python and ipynb.");
    const host::Target target = host::parseTarget(options.to);
    Connection connection(result, options.notebook.program);
    RunRequest request = openNotebook(options.notebook, connection, result);
    request.depth = RunRequest::Depth::Inspect;
    const Notebook& notebook = request.notebook;
    const RunOutcome outcome = connection.run(request);
    warnOfFlags(notebook, options.notebook, outcome.report, result);
    addProblems(result, outcome, notebook);
    if (!result.errors.empty())
        return;

    std::vector<host::DataFile> files;
    try {
        files =
            host::exportFiles(notebook, outcome.report, target, options.notebook.program.device);
    } catch (const ProblemError& error) {
        throw Error(error.kind(), describe(error.problem(), notebook));
    }
    if (const std::vector<std::string> atRisk = host::filesAtRisk(options.out, files);
        !options.force && !atRisk.empty())
        throw usageError("'{}' already holds {}, which no export left that way. Nothing was "
                         "written. Choose another folder, or add --force to replace what is there.",
                         options.out, joinWords(atRisk));
    host::saveFiles(options.out, files);

    result.json = {{"folder", toJson(std::filesystem::absolute(options.out).string())},
                   {"files", toJson(namesOf(files))}};
    result.text = fmt::format("Wrote {} to '{}'.\nTo run it there: {}\n", joinWords(namesOf(files)),
                              options.out, host::commandToRun(target));
}

} // namespace

void addExport(Verb& program)
{
    Verb& verb = program.add("export", "Write a notebook as a program that runs without Kernelpad");
    ExportOptions& options = verb.does(exportNotebook);
    addFlags(verb, options.notebook);
    verb.text("--to", options.to, "KIND", "cpp, python or ipynb");
    verb.text("--out", options.out, "FOLDER", "Where the files go; it is made if need be");
    verb.toggle("--force", options.force, "Replace files there even if they are your own");
}

} // namespace kernelpad::cli
