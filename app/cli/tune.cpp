#include "interruption.h"
#include "json.h"
#include "notebook_options.h"

#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/runner/sweep/sweep.h>
#include <kernelpad/runner/wording.h>

#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

struct TuneOptions {
    NotebookOptions notebook;
    double budget = 0;
};

/// The rest of a long sweep is in the JSON.
constexpr std::size_t mostRows = 100;

QJsonObject trialJson(const SweepTrial& trial, const Notebook& notebook)
{
    QJsonObject params;
    if (const VariantDef* variant = findNamed(notebook.variants, trial.variant))
        for (const Definition& param : variant->params)
            params[QString::fromStdString(param.name)] = valueJson(param.value);
    const Notebook view = withVariant(notebook, trial.variant);
    for (const SweepValue& value : trial.values) {
        const bool isOfOneStep = std::ranges::all_of(
            trial.values, [&](const SweepValue& other) { return other.step == value.step; });
        const std::string step =
            isOfOneStep || value.step.empty() ? "" : stepTitle(*findStep(view, value.step)) + '.';
        params[QString::fromStdString(step + value.name)] = valueJson(value.value);
    }
    const QJsonObject json{{"variant", toJson(variantTitle(trial.variant))},
                           {"label", toJson(trial.label)},
                           {"params", params},
                           {"status", toJson(statusName(trial.status))}};
    if (!trial.isOk())
        return merged(json, {{"ms", QJsonValue()},
                             {"error", errorJson(trial.problem.kind, trial.problem.message)}});
    return merged(merged(json, figuresJson(trial.time, trial.work)),
                  {{"settled", trial.settled}, {"tied", trial.tied}});
}

std::vector<SweepTrial> inOrderOfSpace(std::vector<SweepTrial> trials)
{
    std::ranges::sort(trials, {},
                      [](const SweepTrial& each) { return std::tie(each.space, each.position); });
    return trials;
}

QJsonObject sweepJson(const SweepResult& sweep, const Notebook& notebook)
{
    const auto jsonOf = [&](const SweepTrial& trial) { return trialJson(trial, notebook); };
    return {{"device", toJson(sweep.device)},
            {"variants", listJson(inOrderOfSpace(sweep.trials), jsonOf)},
            {"best", sweep.best ? jsonOf(sweep.trials[*sweep.best]) : QJsonValue()},
            {"current", sweep.current ? jsonOf(*sweep.current) : QJsonValue()},
            {"gain", sweep.gain ? comparisonJson(sweep.gain) : QJsonValue()},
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
    return gain.empty() ? text : text + gain + '\n';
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
    warnOfGuessedStep(request, options.notebook, connection, result);
    const SweepResult sweep =
        runSweep(connection, {request, program.variant, !program.variant.empty(), options.budget,
                              program.timeout});

    result.json = sweepJson(sweep, notebook);
    result.text = describeSweep(sweep, notebook);
    result.addWarnings(sweep.warnings);
    for (const std::string& text : options.notebook.set)
        if (const SweepAxis* axis = findNamed(notebook.sweep.axes, assignedName(text)))
            result.warn("'{}' is swept, so --set changes only what the best is compared with.",
                        axis->name);
    if (sweep.end == SweepResult::End::OutOfTime)
        result.warnings.push_back(describeTally(sweep) + " A larger --budget tries more.");
    if (sweep.end == SweepResult::End::Stopped)
        result.warnings.emplace_back(interruptionWarning);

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
}

} // namespace kernelpad::cli
