#include "notebook_options.h"
#include "text.h"

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/runner/guess_trials.h>

#include <fmt/format.h>

namespace kernelpad::cli {
namespace {

/// The NAME=VALUE of a flag, with the parameter or array that NAME is.
template <typename Cell>
std::pair<Cell*, std::string> assignment(std::string_view flag, const std::string& text,
                                         std::vector<Cell>& cells)
{
    constexpr const char* noun = std::is_same_v<Cell, ArrayDef> ? "array" : "parameter";
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals + 1 == text.size())
        throw usageError("{} takes the {}'s name, '=' and a value, not '{}'.", flag, noun, text);
    const std::string_view name = assignedName(text);
    Cell* cell = findNamed(cells, name);
    if (!cell)
        throw usageError("{}: there is no {} '{}'.{} The notebook has {}.", flag, noun, name,
                         didYouMean(name, namesOf(cells)),
                         cells.empty() ? "none" : joinWords(namesOf(cells)));
    return {cell, text.substr(equals + 1)};
}

const KernelSignature& chooseKernel(const std::vector<KernelSignature>& kernels,
                                    const std::string& name, Result& result)
{
    if (kernels.empty())
        throw Error(ErrorKind::Build,
                    "The program has no kernel. A kernel is a function marked __kernel.");
    if (name.empty() && kernels.size() > 1)
        result.warn("The program has the kernels {}. The first is run; "
                    "choose another with --kernel.",
                    joinWords(namesOf(kernels)));
    const KernelSignature* kernel = name.empty() ? &kernels.front() : findNamed(kernels, name);
    if (!kernel)
        throw usageError("--kernel: there is no kernel '{}'.{} The program has {}.", name,
                         didYouMean(name, namesOf(kernels)), joinWords(namesOf(kernels)));
    return *kernel;
}

void addStep(Notebook& notebook, const BuildResult& build, const NotebookOptions& options,
             Result& result)
{
    const Shape global = parseSizes("--global", options.global);
    const Shape local = parseSizes("--local", options.local);
    if (global.size() > 3 || local.size() > 3)
        throw usageError("--global and --local have at most three dimensions.");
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
    spell(global, notebook.steps.back().as<KernelStep>()->global);
    spell(local, notebook.steps.back().as<KernelStep>()->local);
}

/// The notebook's own, and those that only its variants have.
std::vector<Definition> allParams(const Notebook& notebook)
{
    std::vector<Definition> params = notebook.params;
    for (const VariantDef& variant : notebook.variants)
        for (const Definition& param : variant.params)
            if (!findNamed(params, param.name))
                params.push_back(param);
    return params;
}

void applyFlags(Notebook& notebook, const NotebookOptions& options)
{
    for (const std::string& text : options.set) {
        std::vector<Definition> known = allParams(notebook);
        const auto [param, value] = assignment("--set", text, known);
        if (Definition* own = findNamed(notebook.params, param->name))
            own->value = value;
        for (VariantDef& variant : notebook.variants)
            if (Definition* own = findNamed(variant.params, param->name))
                own->value = value;
        clearGuess(notebook.paramComments, param->name);
    }
    const TableOptions& table = options.table;
    if (options.load.empty() && !(table.delimiter + table.decimal + table.header).empty())
        throw usageError(
            "--delimiter, --decimal and --header are for the tables that --load gives. A "
            "notebook's own arrays have the keys 'delimiter', 'decimal' and 'header'.");
    for (const std::string& text : options.load) {
        const auto [array, path] = assignment("--load", text, notebook.arrays);
        giveFile(*array, std::filesystem::absolute(path).string());
        array->delimiter = table.delimiter;
        array->decimal = table.decimal;
        array->header = table.hasHeader();
    }
    const auto ofFile = [&](std::string_view flag, const std::string& text) {
        auto given = assignment(flag, text, notebook.arrays);
        if (given.first->file.empty())
            throw usageError("{}: '{}' comes from no file. Give it one with --load.", flag,
                             given.first->name);
        return given;
    };
    for (const std::string& text : options.convert) {
        const auto [array, words] = ofFile("--convert", text);
        std::ranges::copy(splitList(words), std::back_inserter(array->convert));
    }
    for (const std::string& text : options.keys) {
        const auto [array, key] = ofFile("--key", text);
        array->key = key;
    }
}

void warnOfGuesses(const Notebook& notebook, const RunReport& report, Result& result)
{
    std::vector<std::string> guesses;
    for (const ParamResult& param : report.params)
        if (isGuess(notebook.paramComments, param.name) && param.fileOf.empty())
            guesses.push_back(param.name + " = " + param.value);
    for (const ArrayResult& array : report.arrays)
        if (const ArrayDef* definition = findNamed(notebook.arrays, array.name);
            definition && isGuess(definition->comments, ""))
            guesses.push_back(fmt::format("{} as {} {}", array.name,
                                          definition->isOutput() ? "an output" : definition->init,
                                          formatArrayType(array.dtype, array.shape)));
    if (!guesses.empty())
        result.warn("Guessed from the signature: {}. Change them with "
                    "--set, --load, --global and --local.",
                    fmt::join(guesses, "; "));
}

void warnOfOverruledFlags(const NotebookOptions& options, const RunReport& report, Result& result)
{
    for (const std::string& text : options.set) {
        const ParamResult* param = findNamed(report.params, assignedName(text));
        if (param && !param->fileOf.empty())
            result.warn("--set {} has no effect: the file of '{}' makes it {}.", text,
                        param->fileOf, param->value);
    }
}

} // namespace

void addFlags(Verb& verb, NotebookOptions& options)
{
    addFlags(verb, options.program);
    verb.texts("--set", options.set, "NAME=VALUE", "Change a parameter");
    verb.texts("--load", options.load, "NAME=PATH", "Give an array this file");
    verb.texts("--key", options.keys, "NAME=KEY", "The member, dataset, field or column to load");
    verb.texts("--convert", options.convert, "NAME=HOW",
               "Load it as grey, rgb or rgba; scale or clip it");
    addFlags(verb, options.table);
    verb.text("--kernel", options.kernel, "NAME", "For .cl files: the kernel, else the first");
    verb.text("--global", options.global, "64,64", "For .cl files: the global size");
    verb.text("--local", options.local, "8,8", "For .cl files: the local size");
}

std::optional<bool> TableOptions::hasHeader() const
{
    const std::string word = toLower(header);
    if (!word.empty() && word != "true" && word != "yes" && word != "false" && word != "no")
        throw usageError("--header takes true or false, not '{}'.", header);
    return word.empty() ? std::nullopt : std::optional(word == "true" || word == "yes");
}

void addFlags(Verb& verb, TableOptions& options)
{
    verb.text("--delimiter", options.delimiter, "TEXT",
              "Between a table's cells: , ; | tab or space");
    verb.text("--decimal", options.decimal, "MARK", "A table's decimal mark: . or ,");
    verb.text("--header", options.header, "true|false",
              "Whether a first row of numbers is a header");
}

RunRequest openNotebook(const NotebookOptions& options, Connection& connection, Result& result)
{
    RunRequest request = requestFor(options.program, RunRequest::Depth::Run);
    Notebook& notebook = request.notebook;
    if (areSources(options.program.files)) {
        // With no steps yet, this only builds.
        const RunOutcome built = connection.run(request);
        if (!built.report.errors.empty())
            return request;
        addStep(notebook, *built.report.build, options, result);
    } else if (!(options.kernel + options.global + options.local).empty()) {
        throw usageError(
            "--kernel, --global and --local are for .cl files. A notebook has its own steps.");
    }
    applyFlags(notebook, options);
    if (areSources(options.program.files))
        notebook = await<Notebook>([&](const auto& onEnd) {
            connection.simulator().setDrivers(connection.client().drivers());
            startGuessTrials(connection.simulator(), {request, connection.usersDevice()}, onEnd);
        });
    if (options.keepVariants)
        return request;
    notebook = withVariant(notebook, options.program.variant);
    for (const std::string& text : options.set)
        if (!findNamed(notebook.params, assignedName(text)))
            result.warn("--set {} has no effect on this variant, which lacks that parameter.",
                        text);
    return request;
}

SimulationRequest openSimulation(const NotebookOptions& options, Connection& connection,
                                 Result& result)
{
    connection.simulator().warmUp();
    SimulationRequest request{.run = openNotebook(options, connection, result)};
    warnOfGuessedStep(request.run, options, connection, result);
    request.device = connection.usersDevice();
    if (request.device)
        connection.simulator().setDrivers(connection.client().drivers());
    return request;
}

void warnOfFlags(const Notebook& notebook, const NotebookOptions& options, const RunReport& report,
                 Result& result)
{
    if (!report.build || !report.build->ok)
        return;
    if (notebook.steps.empty())
        result.warn("The notebook has no steps, so no kernel is launched.");
    warnOfGuesses(notebook, report, result);
    warnOfOverruledFlags(options, report, result);
}

void warnOfGuessedStep(RunRequest request, const NotebookOptions& options, Connection& connection,
                       Result& result)
{
    if (!areSources(options.program.files))
        return;
    request.depth = RunRequest::Depth::Inspect;
    warnOfFlags(request.notebook, options, connection.run(request).report, result);
}

std::string_view assignedName(std::string_view text)
{
    return trim(text.substr(0, text.find('=')));
}

std::pair<std::string, std::string> arrayAssignment(std::string_view flag, const std::string& text,
                                                    const Notebook& notebook)
{
    std::vector<ArrayDef> arrays;
    for (std::string& name : arrayNames(notebook))
        arrays.push_back({std::move(name)});
    const auto [array, value] = assignment(flag, text, arrays);
    return {array->name, value};
}

} // namespace kernelpad::cli
