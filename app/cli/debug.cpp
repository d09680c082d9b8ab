#include "json.h"
#include "probe.h"

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/trace/replay/replay.h>

#include <QRegularExpression>
#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

struct DebugOptions {
    ProbeOptions probe;
    std::string item;
    std::string element;
};

constexpr qsizetype longestHistory = 200'000;

/// "5,3", "(5, 3)" or "3][5"; none for anything else.
std::optional<Shape> parseNumbers(const QString& text)
{
    Shape numbers;
    bool isNumber = true;
    for (const QString& word :
         text.split(QRegularExpression(R"([\s,()\[\]]+)"), Qt::SkipEmptyParts))
        if (isNumber)
            numbers.push_back(word.toULongLong(&isNumber));
    return isNumber && !numbers.empty() ? std::optional(numbers) : std::nullopt;
}

RecordingRequest requestOf(const DebugOptions& options)
{
    if (options.item.empty() == options.element.empty())
        throw usageError("Give either --item, such as 5,3, or --element, such as 'c[3, 5]'.");
    if (!options.item.empty()) {
        if (const std::optional<Shape> id = parseNumbers(QString::fromStdString(options.item)))
            return {.item = *id};
        throw usageError("--item takes a global id such as 5,3, and not '{}'.", options.item);
    }
    const QString text = QString::fromStdString(options.element);
    if (const std::optional<Shape> index = parseNumbers(text.section('[', 1)))
        return {.element = ElementId{text.section('[', 0, 0).trimmed().toStdString(), *index}};
    throw usageError("--element takes an array and an index, such as 'c[3, 5]', and not '{}'.",
                     options.element);
}

QJsonValue datumJson(const Datum& value)
{
    QJsonArray list;
    QJsonObject fields;
    for (std::size_t i = 0; i < value.partCount(); ++i) {
        if (value.type.kind == TypeLayout::Kind::Struct)
            fields[QString::fromStdString(value.type.members[i].fieldName)] =
                datumJson(value.part(i));
        else
            list.append(datumJson(value.part(i)));
    }
    if (value.partCount() > 0)
        return list.isEmpty() ? QJsonValue(fields) : QJsonValue(list);
    const std::optional<double> number = value.number();
    const QString text = QString::fromStdString(value.text());
    bool fits = false;
    if (const qlonglong whole = text.toLongLong(&fits); number && fits)
        return whole;
    return number && std::isfinite(*number) ? toJson(*number)
           : text == "undefined"            ? QJsonValue()
                                            : QJsonValue(text);
}

void addAssignments(const Replay& replay, QJsonArray& history, std::string& text)
{
    const std::uint32_t item = replay.recording().item;
    for (Cursor at{item, replay.recording().items[item].earlier};
         at.stop < replay.stopsOf(item).size(); ++at.stop) {
        const CodeStep& step = replay.stepAt(at);
        for (const RecordedEvent& event : replay.eventsAt(at)) {
            if (!step.isCode() || !event.isAccess() || event.kind == Movement::Kind::Read ||
                history.size() == longestHistory)
                continue;
            const Datum value = replay.valueOf(event);
            history.append(QJsonObject{{"file", toJson(step.place.file)},
                                       {"line", step.place.line},
                                       {"variable", toJson(value.name)},
                                       {"value", datumJson(value)}});
            text += fmt::format("{}:{}: {} = {}\n", step.place.file, step.place.line, value.name,
                                value.text());
        }
    }
}

void debug(const DebugOptions& options, Result& result)
{
    const RecordingRequest wanted = requestOf(options);
    Connection connection(result, options.probe.notebook.program);
    auto [request, report] = probe(options.probe, {.recording = wanted}, connection, result);
    const LaunchRange range = report.recording->range;
    const Shape id = range.globalId(range.itemOf(report.recording->group, report.recording->item));
    result.json["item"] = toJson(id);
    result.text = fmt::format("Work-item {} of {}, on the simulator:\n", formatId(id),
                              describeLaunch(request.probe->state.launch, request.run.notebook));

    // A long run is recorded in parts. The part that the probe gave may be from the middle, around
    // the element's write, and the history must then start with a new recording.
    bool needsRecording = report.recording->items[report.recording->item].previous.has_value();
    QJsonArray history;
    std::optional<StopId> next = StopId();
    while (next && history.size() < longestHistory) {
        if (needsRecording) {
            request.probe->recording = {.item = id, .stop = next};
            report = connection.simulate(request);
            throwFirstError(report);
        }
        addAssignments(Replay(*report.recording), history, result.text);
        next = report.recording->items[report.recording->item].next;
        needsRecording = true;
    }
    if (history.size() == longestHistory)
        result.warn("The history ends after {} assignments. The window can step on from there.",
                    formatCount(longestHistory));
    result.json["history"] = history;
}

} // namespace

void addDebug(Verb& program)
{
    Verb& verb = program.add("debug", "List each assignment of one work-item");
    DebugOptions& options = verb.does(debug);
    addFlags(verb, options.probe);
    verb.text("--item", options.item, "X,Y", "The work-item, by its global id");
    verb.text("--element", options.element, "'NAME[I, J]'",
              "The work-item that wrote this element last");
}

} // namespace kernelpad::cli
