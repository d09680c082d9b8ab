#include <kernelpad/io/csv_field.h>
#include <kernelpad/io/files.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/runner/sweep/sweep_export.h>

#include <QDateTime>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <fmt/format.h>

#include <cmath>

namespace kernelpad {
namespace {

/// A number if the text is one.
QJsonValue settingAsJson(const std::string& value)
{
    const QString text = QString::fromStdString(value);
    bool isNumber = false;
    if (const qint64 whole = text.toLongLong(&isNumber); isNumber)
        return whole;
    const double real = text.toDouble(&isNumber);
    return isNumber && std::isfinite(real) ? QJsonValue(real) : QJsonValue(text);
}

QString timestampOf(const SweepTrial& trial)
{
    return QDateTime::fromSecsSinceEpoch(trial.when).toUTC().toString(Qt::ISODate);
}

std::string textCell(std::string text)
{
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' '; }, ' ');
    return text.empty() ? text : io::csvField(text);
}

std::string numberCell(double number, bool isKnown)
{
    return isKnown ? fmt::format("{:.6g}", number) : "";
}

/// The columns after the settings, with this trial's cells.
std::vector<Definition> outcomeCells(const SweepTrial& trial, bool isBest)
{
    const bool ok = trial.isOk();
    const auto rate = [&](bool flops) {
        return numberCell(rateOf(trial, flops) / 1e9, ok && rateOf(trial, flops) > 0);
    };
    const auto flag = [](bool holds) { return holds ? "true" : "false"; };
    return {{"status", std::string(statusName(trial.status))},
            {"ms", numberCell(trial.time.median * 1e3, ok)},
            {"low_ms", numberCell(trial.time.low * 1e3, ok)},
            {"high_ms", numberCell(trial.time.high * 1e3, ok)},
            {"count", ok ? std::to_string(trial.time.count) : ""},
            {"gb_per_s", rate(false)},
            {"gflop_per_s", rate(true)},
            {"best", flag(isBest)},
            {"settled", flag(trial.settled)},
            {"reused", flag(trial.reused)},
            {"timestamp", timestampOf(trial).toStdString()},
            {"error", ok ? "" : std::string(errorKindName(trial.problem.kind))},
            {"message", ok ? "" : textCell(trial.problem.message)}};
}

const char* invalidityOf(const SweepTrial& trial)
{
    if (trial.status != VariantStatus::Failed)
        return trial.isOk() ? "correct" : "correctness";
    return trial.problem.kind == ErrorKind::Build     ? "compile"
           : trial.problem.kind == ErrorKind::Timeout ? "timeout"
                                                      : "runtime";
}

QJsonObject trialAsT4(const SweepTrial& trial, const Notebook& notebook)
{
    QJsonObject configuration;
    for (const Definition& setting : settingsOf(trial, notebook)) {
        const bool clashes = setting.name == "variant" && !notebook.variants.empty();
        configuration[clashes ? "params.variant" : setting.name.c_str()] =
            settingAsJson(setting.value);
    }
    if (!notebook.variants.empty())
        configuration["variant"] = variantTitle(trial.variant).c_str();
    QJsonArray runtimes;
    QJsonArray measurements;
    const auto measure = [&](const char* name, double value, const char* unit) {
        measurements.append(QJsonObject{{"name", name}, {"value", value}, {"unit", unit}});
    };
    if (trial.isOk()) {
        for (const double seconds : trial.samples)
            runtimes.append(seconds * 1e3);
        measure("time", trial.time.median * 1e3, "ms");
        for (const auto& [unit, flops] : {std::pair("GB/s", false), std::pair("GFLOP/s", true)})
            if (rateOf(trial, flops) > 0)
                measure(unit, rateOf(trial, flops) / 1e9, unit);
    }
    return {{"timestamp", timestampOf(trial)},
            {"configuration", configuration},
            {"times", QJsonObject{{"runtimes", runtimes}}},
            {"invalidity", invalidityOf(trial)},
            {"correctness", trial.isOk() ? 1 : 0},
            {"measurements", measurements},
            {"objectives", QJsonArray{"time"}}};
}

} // namespace

std::vector<Definition> settingsOf(const SweepTrial& trial, const Notebook& notebook)
{
    const VariantDef* variant = findNamed(notebook.variants, trial.variant);
    std::vector<Definition> settings = variant ? variant->params : std::vector<Definition>();
    for (const SweepValue& value : trial.values) {
        const bool isOfOneStep = std::ranges::all_of(
            trial.values, [&](const SweepValue& other) { return other.step == value.step; });
        std::string name = value.name;
        if (!isOfOneStep && !value.step.empty()) {
            const Notebook view = withVariant(notebook, trial.variant);
            name = fmt::format("{}.{}", stepTitle(*findStep(view, value.step)), value.name);
        }
        Definition* known = findNamed(settings, name);
        (known ? *known : settings.emplace_back()) = {name, value.value};
    }
    return settings;
}

std::vector<SweepTrial> inOrderOfSpace(std::vector<SweepTrial> trials)
{
    std::ranges::sort(trials, {},
                      [](const SweepTrial& each) { return std::tie(each.space, each.position); });
    return trials;
}

std::string sweepAsCsv(const SweepResult& result, const Notebook& notebook)
{
    const std::vector<SweepTrial> trials = inOrderOfSpace(result.trials);
    std::vector<std::string> names;
    for (const SweepTrial& trial : trials)
        for (const Definition& setting : settingsOf(trial, notebook))
            if (std::ranges::count(names, setting.name) == 0)
                names.push_back(setting.name);

    const std::vector<Definition> outcomes = outcomeCells({}, false);
    std::string table = "variant,label,";
    for (const std::string& name : names) {
        const bool clashes = name == "variant" || name == "label" || findNamed(outcomes, name);
        table += textCell(clashes ? "params." + name : name) + ',';
    }
    table += fmt::format("{}\r\n", fmt::join(namesOf(outcomes), ","));

    const SweepTrial* best = result.best ? &result.trials[*result.best] : nullptr;
    for (const SweepTrial& trial : trials) {
        std::vector<std::string> cells{textCell(variantTitle(trial.variant)),
                                       textCell(trial.label)};
        const std::vector<Definition> settings = settingsOf(trial, notebook);
        for (const std::string& name : names) {
            const Definition* setting = findNamed(settings, name);
            const std::string value = setting ? setting->value : "";
            cells.push_back(settingAsJson(value).isDouble() ? std::string(trim(value))
                                                            : textCell(value));
        }
        const bool isBest = best && best->space == trial.space && best->position == trial.position;
        for (const Definition& cell : outcomeCells(trial, isBest))
            cells.push_back(cell.value);
        table += fmt::format("{}\r\n", fmt::join(cells, ","));
    }
    return table;
}

std::string sweepAsT4(const SweepResult& result, const Notebook& notebook)
{
    QJsonArray results;
    for (const SweepTrial& trial : result.trials)
        results.append(trialAsT4(trial, notebook));
    QJsonObject metadata{{"timeunit", "milliseconds"}};
    if (result.device) {
        metadata["device"] = result.device->name.c_str();
        metadata["driver"] = result.device->driverVersion.c_str();
    }
    const QJsonObject json{
        {"schema_version", "1.0.0"}, {"metadata", metadata}, {"results", results}};
    return QJsonDocument(json).toJson().toStdString();
}

void requireSweepExport(const std::filesystem::path& file, const Notebook& notebook,
                        const std::filesystem::path& folder)
{
    const std::string extension = toLower(file.extension().string());
    if (extension != ".csv" && extension != ".json")
        throw usageError("The trials can't be saved as '{}'. The name must end in .csv for a "
                         "table, or in .json for the T4 format.",
                         file.string());
    for (const ArrayDef& array : notebook.arrays)
        if (!array.file.empty() && identityOf(folder / array.file) == identityOf(file))
            throw usageError("The array '{}' is read from '{}'. Save the trials in another file.",
                             array.name, file.string());
}

void exportSweep(const std::filesystem::path& file, const SweepResult& result,
                 const Notebook& notebook, const std::filesystem::path& folder)
{
    requireSweepExport(file, notebook, folder);
    io::writeFile(file, toLower(file.extension().string()) == ".csv" ? sweepAsCsv(result, notebook)
                                                                     : sweepAsT4(result, notebook));
}

} // namespace kernelpad
