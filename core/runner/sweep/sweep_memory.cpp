#include <kernelpad/measure/tuning_cache.h>
#include <kernelpad/model/system/system.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/runner/sweep/sweep_memory.h>

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <fmt/format.h>

namespace kernelpad {
namespace {

/// Of a failure's message, which may hold a whole build log.
constexpr qsizetype mostKeptCharacters = 4000;

/// Of the files that a run reads, other than the sources, whose text is in the version.
std::string stampsOfFiles(const Version& version)
{
    // The worker stands for Kernelpad itself, with its built-in headers and operations.
    std::vector<std::filesystem::path> files{QCoreApplication::applicationDirPath().toStdString() +
                                             "/kernelpad-worker"};
    if (!stepsOfKind<OperationStep>(version.notebook).empty())
        files.push_back(TuningCache().file());
    // Each key of a notebook that names a file belongs here.
    for (const ArrayDef& array : version.notebook.arrays)
        if (!array.file.empty())
            files.push_back(version.folder / array.file);
    // And the modules that its Python is likely to import.
    if (!version.notebook.python.isEmpty())
        for (const QString& name : QDir(version.folder).entryList({"*.py"}))
            files.push_back(version.folder / name.toStdString());
    return fmt::format("{}", fmt::join(listOf(files, stampOf), "|"));
}

std::string identityOfDevice(const DeviceInfo& device)
{
    const Property* version = findNamed(device.properties, "CL_DEVICE_VERSION");
    const auto* text = version ? std::get_if<std::string>(&version->value) : nullptr;
    return fmt::format("{}|{}|{}|{}|{}|{} {} {} {}", device.id, device.platform, device.name,
                       device.driverVersion, text ? *text : "", device.computeUnits,
                       device.maxWorkGroupSize, device.localMemSize, device.maxAllocSize);
}

/// Without what makes no difference to a run.
Notebook bareNotebook(Notebook notebook)
{
    notebook.title = notebook.notes = {};
    notebook.sweep = {};
    notebook.comments = notebook.paramComments = notebook.program.comments =
        notebook.python.comments = {};
    for (ArrayDef& array : notebook.arrays)
        array.comments = {};
    for (const StepPath& path : allSteps(notebook))
        findStep(notebook, path)->comments = {};
    for (Check& check : notebook.checks)
        check.comments = {};
    return notebook;
}

std::string hashOfTexts(const std::vector<std::string>& texts)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const std::string& text : texts) {
        hash.addData(QByteArray::number(qulonglong{text.size()}).append(':'));
        hash.addData(QByteArrayView(text.data(), std::ssize(text)));
    }
    return hash.result().toHex().toStdString();
}

/// Whether the failure is the trial's own, and not the machine's or the user's.
bool isWorthKeeping(const SweepTrial& trial)
{
    const ErrorKind kind = trial.problem.kind;
    return trial.isOk() || (kind != ErrorKind::Cancelled && kind != ErrorKind::Device &&
                            kind != ErrorKind::Input && kind != ErrorKind::Python);
}

template <typename Numbers>
QJsonArray packNumbers(const Numbers& numbers)
{
    QJsonArray list;
    for (const auto number : numbers)
        list.append(static_cast<double>(number));
    return list;
}

template <typename Number>
std::vector<Number> unpackNumbers(const QJsonValue& list)
{
    return listOf(list.toArray(),
                  [](const QJsonValue& each) { return static_cast<Number>(each.toDouble()); });
}

/// Calls `visit(name, field)` for each plain field of the record.
template <typename Kept, typename Visit>
void visitKeptFields(Kept& kept, Visit visit)
{
    visit("status", kept.trial.status);
    visit("kind", kept.trial.problem.kind);
    visit("unwritten", kept.trial.unwritten);
    visit("when", kept.trial.when);
    visit("byFlops", kept.trial.goesByFlops);
    visit("bytes", kept.trial.work.bytes);
    visit("flops", kept.trial.work.flops);
    visit("knowsBytes", kept.trial.work.knowsBytes);
    visit("knowsFlops", kept.trial.work.knowsFlops);
    visit("scaled", kept.trial.work.scaled);
    visit("simulated", kept.trial.work.simulated);
    visit("launching", kept.launching);
    visit("kernels", kept.kernels);
    visit("limit", kept.limit);
    visit("hostClock", kept.hostClock);
    visit("crashedBefore", kept.crashedBefore);
}

std::string packTrial(const KeptTrial& kept)
{
    QJsonObject values;
    for (const SweepValue& value : kept.trial.values)
        values[value.name.c_str()] = value.value.c_str();
    QJsonArray steps;
    for (const auto& [path, seconds] : kept.stepSeconds)
        steps.append(QJsonArray{packNumbers(path), seconds});
    QJsonObject json{
        {"values", values},
        {"steps", steps},
        {"samples", packNumbers(kept.trial.samples)},
        {"message", QString::fromStdString(kept.trial.problem.message).left(mostKeptCharacters)}};
    QJsonArray reads;
    for (const auto& [file, stamp] : kept.pythonReads)
        reads.append(QJsonArray{file.c_str(), stamp.c_str()});
    json["pythonReads"] = reads;
    if (kept.reference)
        json["reference"] =
            QJsonArray{kept.reference->trial.c_str(), kept.reference->results.c_str()};
    visitKeptFields(kept,
                    [&](const char* name, auto field) { json[name] = static_cast<double>(field); });
    return QJsonDocument(json).toJson(QJsonDocument::Compact).toStdString();
}

/// Nothing if the record is damaged, or a file that the trial's Python read has changed.
std::optional<KeptTrial> unpackTrial(const std::string& record, const SweepTrial& trial)
{
    const QJsonDocument json = QJsonDocument::fromJson(QByteArray::fromStdString(record));
    KeptTrial kept{trial};
    bool isWhole = true;
    visitKeptFields(kept, [&]<typename Field>(const char* name, Field& field) {
        isWhole = isWhole && json[name].isDouble();
        if constexpr (std::is_floating_point_v<Field>)
            field = json[name].toDouble();
        else
            field = static_cast<Field>(json[name].toInteger());
    });
    kept.trial.samples = unpackNumbers<double>(json["samples"]);
    kept.trial.time = estimate(kept.trial.samples);
    kept.trial.problem.message = json["message"].toString().toStdString();
    kept.trial.reused = true;
    for (const QJsonValue step : json["steps"].toArray())
        kept.stepSeconds[unpackNumbers<std::size_t>(step[0])] = step[1].toDouble();
    for (const QJsonValue read : json["pythonReads"].toArray())
        kept.pythonReads[read[0].toString().toStdString()] = read[1].toString().toStdString();
    if (const QJsonValue reference = json["reference"]; reference.isArray())
        kept.reference = ReferenceId{reference[0].toString().toStdString(),
                                     reference[1].toString().toStdString()};
    const bool isCurrent = std::ranges::all_of(
        kept.pythonReads, [](const auto& read) { return stampOf(read.first) == read.second; });
    return isWhole && isCurrent ? std::optional(kept) : std::nullopt;
}

} // namespace

void KeptTrial::notePythonReads(const std::vector<Input>& inputs)
{
    for (const Input& input : inputs)
        for (const std::filesystem::path& file : input.reads)
            if (!pythonReads.contains(file.string()))
                pythonReads[file.string()] = stampOf(file);
}

bool KeptTrial::isFinal(double limitNow) const
{
    if (!trial.isOk() && trial.problem.kind == ErrorKind::Timeout)
        return limitNow <= limit;
    if (!trial.isOk() && trial.problem.kind == ErrorKind::Crash)
        return crashedBefore;
    return kernels <= limitNow;
}

SweepMemory::Key SweepMemory::keyOf(const Version& version, const std::vector<SweepValue>& values,
                                    const DeviceInfo& device)
{
    const std::string stamps = stampsOfFiles(version);
    std::vector<std::string> outside{identityOfDevice(device), stamps};
    for (const auto& [file, bytes] : version.files)
        outside.insert(outside.end(), {file.string(), bytes});
    const std::string surroundings = hashOfTexts(outside);

    const Notebook notebook = bareNotebook(version.notebook);
    Notebook family = notebook;
    for (const SweepValue& value : values)
        applyValues(family, {{value.name, "swept", value.step}});
    return {hashOfTexts({surroundings, formatNotebook(notebook)}),
            hashOfTexts({surroundings, formatNotebook(family)}), stamps};
}

std::optional<KeptTrial> SweepMemory::recall(const Key& key, const SweepTrial& trial) const
{
    const std::optional<std::string> record =
        keeps_ && !own_.contains(key.trial) ? cache_.find(key.trial) : std::nullopt;
    return record ? unpackTrial(*record, trial) : std::nullopt;
}

std::set<Variant> SweepMemory::positionsOf(const std::string& family, const SweepSpace& space) const
{
    std::set<Variant> positions;
    for (const std::string& record : keeps_ ? cache_.list(family) : std::vector<std::string>()) {
        // One that may have to run again mustn't spend the budget before the others are listed.
        const std::optional<KeptTrial> kept = unpackTrial(record, {});
        if (!kept || !kept->isFinal(std::numeric_limits<double>::infinity()))
            continue;
        const QJsonObject json = QJsonDocument::fromJson(record.c_str()).object();
        const QJsonObject values = json["values"].toObject();
        Variant position;
        for (const SweepDimension& axis : space.axes) {
            const std::string value = values[axis.name.c_str()].toString().toStdString();
            if (const auto found = std::ranges::find(axis.values, value);
                found != axis.values.end())
                position.push_back(found - axis.values.begin());
        }
        if (position.size() == space.axes.size())
            positions.insert(position);
    }
    return positions;
}

void SweepMemory::keep(const Key& key, const Version& version, const KeptTrial& kept)
{
    if (!isWorthKeeping(kept.trial) || stampsOfFiles(version) != key.stamps)
        return;
    own_.insert(key.trial);
    write([&] { cache_.store(key.trial, key.family, packTrial(kept)); });
}

void SweepMemory::forget(const std::string& family)
{
    write([&] { cache_.forget(family); });
}

void SweepMemory::write(const std::function<void()>& change)
{
    try {
        if (keeps_ && failure_.empty())
            change();
    } catch (const Error& error) {
        failure_ = error.what();
    }
}

} // namespace kernelpad
