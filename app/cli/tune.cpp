#include "interruption.h"
#include "json.h"
#include "notebook_options.h"

#include <kernelpad/measure/trial_cache.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/runner/sweep/sweep.h>
#include <kernelpad/runner/sweep/sweep_export.h>
#include <kernelpad/runner/wording.h>

#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

struct TuneOptions {
    NotebookOptions notebook;
    double budget = 0;
    bool fresh = false;
    std::vector<std::string> exports;
};

/// The rest of a long sweep is in the JSON.
constexpr std::size_t mostRows = 100;

QJsonObject trialJson(const SweepTrial& trial, const Notebook& notebook)
{
    QJsonObject params;
    for (const Definition& setting : settingsOf(trial, notebook))
        params[QString::fromStdString(setting.name)] = valueJson(setting.value);
    const QJsonObject json{{"variant", toJson(variantTitle(trial.variant))},
                           {"label", toJson(trial.label)},
                           {"params", params},
                           {"reused", trial.reused},
                           {"status", toJson(statusName(trial.status))}};
    if (!trial.isOk())
        return merged(json, {{"ms", QJsonValue()},
                             {"error", errorJson(trial.problem.kind, trial.problem.message)}});
    return merged(merged(json, figuresJson(trial.time, trial.work)),
                  {{"settled", trial.settled}, {"tied", trial.tied}});
}

QJsonObject takenJson(const TakenDefine& taken)
{
    return {{"name", toJson(taken.name)},
            {"variant", toJson(variantTitle(taken.variant))},
            {"file", toJson(taken.place.file)},
            {"line", taken.place.line}};
}

/// Where the source must change to become the best trial's program.
std::string describeTaken(const SweepResult& sweep)
{
    std::vector<std::string> places;
    for (const TakenDefine& taken : sweep.taken)
        if (sweep.best && taken.variant == sweep.trials[*sweep.best].variant)
            places.push_back(
                fmt::format("{} at {}:{}", taken.name, taken.place.file, taken.place.line));
    return places.empty() ? ""
                          : fmt::format("The trials took over the #define of {}. No file was "
                                        "changed: to use the best, put its values there.\n",
                                        joinWords(places));
}

QJsonObject sweepJson(const SweepResult& sweep, const Notebook& notebook)
{
    const auto jsonOf = [&](const SweepTrial& trial) { return trialJson(trial, notebook); };
    return {{"device", toJson(sweep.device)},
            {"variants", listJson(inOrderOfSpace(sweep.trials), jsonOf)},
            {"best", sweep.best ? jsonOf(sweep.trials[*sweep.best]) : QJsonValue()},
            {"current", sweep.current ? jsonOf(*sweep.current) : QJsonValue()},
            {"gain", sweep.gain ? comparisonJson(sweep.gain) : QJsonValue()},
            {"reused", toJson(std::uint64_t{sweep.reusedCount()})},
            {"taken_over", listJson(sweep.taken, takenJson)},
            {"varies_size", sweep.variesSize},
            {"total", toJson(std::uint64_t{sweep.total})},
            {"complete", sweep.end == SweepResult::End::Complete && !sweep.error}};
}

std::string describeSweep(const SweepResult& sweep, const Notebook& notebook)
{
    if (sweep.trials.empty())
        return {};
    std::vector<SweepTrial> rows = sweep.trials;
    const bool isCut = rows.size() > mostRows && !sweep.variesSize;
    if (isCut) {
        std::ranges::sort(
            rows, {}, [](const SweepTrial& row) { return std::pair(row.status, row.time.median); });
        rows.resize(mostRows);
    }
    std::size_t width = 0;
    for (const SweepTrial& row : rows)
        width = std::max(width, countCharacters(row.label));

    std::string text =
        fmt::format("{} on {}\n\n", notebook.title.empty() ? "The notebook" : notebook.title,
                    sweep.device->name);
    const bool flops = countsFlops(sweep);
    for (const SweepTrial& row : inOrderOfSpace(rows)) {
        const bool isBest = sweep.best && row.label == sweep.trials[*sweep.best].label;
        text += fmt::format("{} {:{}}  ", isBest ? '*' : ' ', row.label, width);
        const std::string& why = row.problem.message;
        text += row.isOk()
                    ? fmt::format("{:>8}  {:>7}  {:>12}\n", formatDuration(row.time.median),
                                  describeSpread(row), describeRate(row, flops))
                    : fmt::format("{}: {}\n", describeFault(row), why.substr(0, why.find('\n')));
    }
    if (std::ranges::any_of(rows, [](const SweepTrial& row) { return row.work.scaled; }))
        text += fmt::format("\n{}", scaledRates);
    text += fmt::format("\n{}{}\n{}\n", describeTally(sweep),
                        isCut ? fmt::format(" The fastest {} are listed; --json has all.", mostRows)
                              : "",
                        describeBest(sweep));
    const std::string gain = describeGain(sweep);
    return (gain.empty() ? text : text + gain + '\n') + describeTaken(sweep);
}

SweepResult runSweep(Connection& connection, SweepRequest request)
{
    Client& client = connection.client();
    request.isInterrupted = Interruption::happened;
    std::optional<Sweep> sweep;
    const Interruption interruption([&] { sweep->stop(); });
    const auto onProgress = [](const Progress& progress) {
        fmt::print(stderr, "{}\n", progress.text);
    };
    return await<SweepResult>([&](const auto& onEnd) {
        sweep.emplace(client, std::move(request), SweepObserver{onProgress, onEnd});
    });
}

void tune(const TuneOptions& options, Result& result)
{
    Connection connection(result, options.notebook.program);
    const ProgramOptions& program = options.notebook.program;
    const RunRequest request = openNotebook(options.notebook, connection, result);
    const Notebook& notebook = request.notebook;
    for (const std::string& file : options.exports)
        requireSweepExport(file, notebook, request.folder);
    warnOfGuessedStep(request, options.notebook, connection, result);
    const SweepResult sweep = runSweep(connection, {.run = request,
                                                    .variant = program.variant,
                                                    .onlyVariant = !program.variant.empty(),
                                                    .budget = options.budget,
                                                    .timeout = program.timeout,
                                                    .cache = TrialCache::userFile(),
                                                    .fresh = options.fresh});

    result.json = sweepJson(sweep, notebook);
    result.text = describeSweep(sweep, notebook);
    result.addWarnings(sweep.warnings);
    for (const std::string& text : options.notebook.set)
        if (const SweepAxis* axis = findNamed(notebook.sweep.axes, assignedName(text)))
            result.warn("'{}' is swept, so --set changes only what the best is compared with.",
                        axis->name);
    if (sweep.end == SweepResult::End::OutOfTime)
        result.warnings.push_back(describeTally(sweep) +
                                  " Tune again to go on, or give a larger --budget.");
    if (sweep.end == SweepResult::End::Stopped)
        result.warnings.emplace_back(interruptionWarning);
    for (const std::string& file : options.exports)
        try {
            if (!sweep.trials.empty())
                exportSweep(file, sweep, notebook, request.folder);
        } catch (const Error& error) {
            result.errors.push_back(error);
        }

    if (const std::optional<Problem>& error = sweep.error) {
        const bool inSweep =
            error->place.section == Place::Section::Notebook && !error->place.field.empty();
        throw Error(error->kind,
                    inSweep ? fmt::format("Sweep, {}: {}", error->place.field, error->message)
                            : describe(*error, notebook));
    }
    if (!sweep.trials.empty() && std::ranges::none_of(sweep.trials, &SweepTrial::isOk)) {
        const SweepTrial& first = sweep.trials.front();
        throw Error(first.problem.kind, fmt::format("None gave right results. The first ({}): {}",
                                                    first.label, first.problem.message));
    }
}

} // namespace

void addTune(Verb& program)
{
    Verb& verb = program.add("tune", "Find the fastest variant, parameters or local size");
    TuneOptions& options = verb.does(tune);
    options.notebook.keepVariants = true;
    addFlags(verb, options.notebook);
    verb.seconds("--budget", options.budget, "Start no further trial after this long");
    verb.toggle("--fresh", options.fresh, "Forget the kept trials, and try all again");
    verb.texts("--export", options.exports, "PATH", "Save the trials: csv, or json for T4");
}

} // namespace kernelpad::cli
