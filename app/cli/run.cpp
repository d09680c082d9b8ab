#include "connection.h"
#include "json.h"
#include "program_files.h"
#include "text.h"

#include <kernelpad/io/write.h>
#include <kernelpad/model/text.h>
#include <kernelpad/model/units.h>
#include <kernelpad/notebook/edits.h>
#include <kernelpad/notebook/guess.h>

#include <fmt/format.h>

namespace kernelpad::cli {
namespace {

[[noreturn]] void refuse(const std::string& message)
{
    throw Error(ErrorKind::Usage, message);
}

/// The NAME=VALUE of a flag, with the parameter or array that NAME is.
template <typename Cell>
std::pair<Cell*, std::string> assignment(std::string_view flag, const std::string& text,
                                         std::vector<Cell>& cells)
{
    constexpr const char* noun = std::is_same_v<Cell, ArrayDef> ? "array" : "parameter";
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals + 1 == text.size())
        refuse(fmt::format("{} takes the {}'s name, '=' and a value, not '{}'.", flag, noun, text));
    const std::string_view name = trim(std::string_view(text).substr(0, equals));
    Cell* cell = findNamed(cells, name);
    if (!cell)
        refuse(fmt::format("{}: there is no {} '{}'.{} The notebook has {}.", flag, noun, name,
                           didYouMean(name, namesOf(cells)),
                           cells.empty() ? "none" : joinWords(namesOf(cells))));
    return {cell, text.substr(equals + 1)};
}

const KernelSignature& chooseKernel(const std::vector<KernelSignature>& kernels,
                                    const std::string& name, Result& result)
{
    if (kernels.empty())
        throw Error(ErrorKind::Build,
                    "The program has no kernel. A kernel is a function marked __kernel.");
    if (name.empty() && kernels.size() > 1)
        result.warnings.push_back(fmt::format("The program has the kernels {}. The first is run; "
                                              "choose another with --kernel.",
                                              joinWords(namesOf(kernels))));
    const KernelSignature* kernel = name.empty() ? &kernels.front() : findNamed(kernels, name);
    if (!kernel)
        refuse(fmt::format("--kernel: there is no kernel '{}'.{} The program has {}.", name,
                           didYouMean(name, namesOf(kernels)), joinWords(namesOf(kernels))));
    return *kernel;
}

void addStep(Notebook& notebook, const BuildResult& build, const RunOptions& options,
             Result& result)
{
    const Shape global = parseSizes("--global", options.global);
    const Shape local = parseSizes("--local", options.local);
    if (global.size() > 3 || local.size() > 3)
        refuse("--global and --local have at most three dimensions.");
    // The guesses must suit a given local size just as they would a required one.
    KernelSignature kernel = chooseKernel(build.kernels, options.kernel, result);
    if (!local.empty() && elementCount(local) != 0) {
        kernel.requiredLocalSize = local;
        kernel.requiredLocalSize.resize(3, 1);
    }
    addGuessedStep(notebook, kernel, programText(build), global);
    const auto spell = [](const Shape& sizes, std::vector<std::string>& target) {
        if (!sizes.empty())
            target = splitList(formatShape(sizes));
    };
    spell(global, notebook.steps.back().global);
    spell(local, notebook.steps.back().local);
}

/// Before the run, which may be long.
void requireWritableFormat(const std::filesystem::path& path)
{
    const std::vector<std::string> formats = io::writableExtensions();
    const std::string extension = toLower(path.extension().string());
    if (extension.empty() || std::ranges::count(formats, extension.substr(1)) == 0)
        refuse(fmt::format("--save: the extension of '{}' chooses the format, and must be {}.",
                           path.string(), joinWords(formats, "or")));
}

/// The arrays to save, by file.
using Saves = std::map<std::string, std::vector<std::string>>;

Saves applyFlags(Notebook& notebook, const RunOptions& options)
{
    for (const std::string& text : options.set) {
        const auto [param, value] = assignment("--set", text, notebook.params);
        param->value = value;
        clearGuess(notebook.paramComments, param->name);
    }
    for (const std::string& text : options.load) {
        const auto [array, path] = assignment("--load", text, notebook.arrays);
        giveFile(*array, std::filesystem::absolute(path).string());
        array->delimiter = options.delimiter;
        array->decimal = options.decimal;
    }
    for (const std::string& text : options.keys) {
        const auto [array, key] = assignment("--key", text, notebook.arrays);
        if (array->file.empty())
            refuse(fmt::format("--key: '{}' comes from no file. Give it one with --load.",
                               array->name));
        array->key = key;
    }
    Saves saves;
    for (const std::string& text : options.save) {
        const auto [array, path] = assignment("--save", text, notebook.arrays);
        requireWritableFormat(path);
        saves[path].push_back(array->name);
    }
    return saves;
}

void warnOfGuesses(const Notebook& notebook, const RunReport& report, Result& result)
{
    std::vector<std::string> guesses;
    for (const ParamResult& param : report.params)
        if (isGuess(notebook.paramComments, param.name) && param.fileOf.empty())
            guesses.push_back(param.name + " = " + param.value);
    for (const ArrayResult& array : report.arrays)
        if (const ArrayDef& definition = *findNamed(notebook.arrays, array.name);
            isGuess(definition.comments, ""))
            guesses.push_back(fmt::format("{} as {} {}", array.name,
                                          definition.isOutput() ? "an output" : definition.init,
                                          formatArrayType(array.dtype, array.shape)));
    if (!guesses.empty())
        result.warnings.push_back(fmt::format("Guessed from the signature: {}. Change them with "
                                              "--set, --load, --global and --local.",
                                              fmt::join(guesses, "; ")));
}

void warnOfOverruledFlags(Notebook notebook, const RunOptions& options, const RunReport& report,
                          Result& result)
{
    for (const std::string& text : options.set) {
        const ParamResult* param =
            findNamed(report.params, assignment("--set", text, notebook.params).first->name);
        if (param && !param->fileOf.empty())
            result.warnings.push_back(
                fmt::format("--set {} has no effect: the file of '{}' makes it {}.", text,
                            param->fileOf, param->value));
    }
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

} // namespace

void run(const RunOptions& options, Result& result)
{
    RunRequest request = requestFor(options.build, RunRequest::Depth::Run);
    Notebook& notebook = request.notebook;
    const bool guess = areSources(options.build.files);
    if (!guess && !(options.kernel + options.global + options.local).empty())
        refuse("--kernel, --global and --local are for .cl files. A notebook has its own steps.");

    Connection connection(result, false);
    if (guess) {
        // With no steps yet, this only builds.
        const RunOutcome built = connection.run(request, options.build.timeout);
        if (!built.report.errors.empty())
            return report(built, notebook, result);
        addStep(notebook, *built.report.build, options, result);
    }
    const Saves saves = applyFlags(notebook, options);
    const RunOutcome outcome = connection.run(request, options.build.timeout);
    if (notebook.steps.empty())
        result.warnings.emplace_back("The notebook has no steps, so no kernel is launched.");
    warnOfGuesses(notebook, outcome.report, result);
    warnOfOverruledFlags(notebook, options, outcome.report, result);
    report(outcome, notebook, result);

    for (const auto& [path, names] : outcome.report.ran ? saves : Saves()) {
        std::vector<io::NamedArray> arrays;
        for (const std::string& name : names)
            arrays.push_back({name, findNamed(outcome.report.arrays, name)->after->array});
        for (std::string& warning : io::writeArrays(path, arrays))
            result.warnings.push_back(std::move(warning));
    }
}

} // namespace kernelpad::cli
