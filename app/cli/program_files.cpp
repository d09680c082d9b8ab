#include "program_files.h"

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/editing/include_folders.h>
#include <kernelpad/notebook/file/file_kind.h>
#include <kernelpad/runner/examples.h>

namespace kernelpad::cli {

void addFlags(Verb& verb, ProgramOptions& options)
{
    verb.arguments("FILE", options.files, "A notebook, or .cl files");
    verb.device(options.device);
    verb.text("--options", options.options, "TEXT", "For the compiler, such as \"-D N=4\"");
    verb.text("--variant", options.variant, "NAME", "One of the notebook's variants");
    verb.seconds("--timeout", options.timeout, "Give up after this long");
}

bool areSources(const std::vector<std::string>& files)
{
    for (const std::string& file : files) {
        const FileKind kind = kindOfFile(file);
        if (kind == FileKind::Array)
            throw usageError(
                "'{}' is an array file. Give it to an array of a notebook with --load NAME=PATH.",
                file);
        if (kind == FileKind::Notebook && files.size() > 1)
            throw usageError("Give either one notebook, or .cl files.");
    }
    return !files.empty() && kindOfFile(files.front()) == FileKind::Source;
}

RunRequest requestFor(const ProgramOptions& options, RunRequest::Depth depth)
{
    RunRequest request{
        .depth = depth, .device = options.device, .folder = std::filesystem::current_path()};
    if (areSources(options.files)) {
        request.notebook = notebookForSources(options.files);
    } else if (options.files.empty()) {
        request.notebook = loadExample("hello").notebook;
    } else {
        request.notebook = readNotebook(options.files.front()).notebook;
        request.folder = std::filesystem::absolute(options.files.front()).parent_path();
    }
    const auto addOptions = [&](ProgramDef& program) {
        // A folder that is typed on the command line starts at the working folder.
        program.options +=
            (program.options.empty() || options.options.empty() ? "" : " ") +
            rebaseIncludeFolders(options.options, {}, request.folder / includeBase(program));
    };
    addOptions(request.notebook.program);
    for (VariantDef& variant : request.notebook.variants)
        if (variant.program)
            addOptions(*variant.program);
    return request;
}

} // namespace kernelpad::cli
