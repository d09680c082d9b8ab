#include <kernelpad/benchmark/catalogue.h>
#include <kernelpad/benchmark/json.h>
#include <kernelpad/io/files.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <QDateTime>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <fmt/core.h>

namespace kernelpad {
namespace {

using Status = BenchResult::Status;

constexpr int exportFormat = 1;
constexpr std::size_t largestFile = 16 << 20;
constexpr qsizetype mostRuns = 100;
constexpr std::size_t mostPoints = 200; ///< in one test
/// In the order of Status.
constexpr std::string_view statusNames[] = {"unfinished", "measured", "unsupported", "failed"};

QString qtText(std::string_view text)
{
    return QString::fromUtf8(text);
}

std::string textOf(const QJsonValue& value)
{
    return value.toString().toStdString();
}

QJsonObject figureJson(std::string_view name, const BenchPoint& point, const BenchTest& test)
{
    return {{"name", qtText(name)},
            {"value", point.value},
            {"unit", qtText(test.unit)},
            {"spread", point.spread}};
}

QJsonObject pointJson(const BenchPoint& point, const BenchTest& test)
{
    QJsonObject json = figureJson(fmt::format("{}/{}", test.name, titleOf(point)), point, test);
    json["test"] = qtText(test.name);
    json["ms"] = point.seconds * 1e3;
    json["clock"] = point.hostClock ? "host" : "device";
    json[test.name == operationsTest ? "op" : "label"] = qtText(point.label);
    if (!point.series.empty())
        json["series"] = qtText(point.series);
    if (!test.axis.empty())
        json["x"] = point.x;
    if (test.name == operationsTest) {
        QJsonArray shape;
        for (const std::size_t length : point.shape)
            shape.append(static_cast<qint64>(length));
        json["shape"] = shape;
        json["gb_per_s"] = point.value;
        json["share_of_copy"] = point.shareOfCopy;
        if (point.gigaflops > 0)
            json["gflop_per_s"] = point.gigaflops;
    }
    return json;
}

[[noreturn]] void refuse(std::string_view source, std::string_view why)
{
    throw inputError("{} can't be read as benchmark results: {}. Export them again as JSON.",
                     source, why);
}

BenchPoint parsePoint(const QJsonValue& json, const BenchTest& test, std::string_view source)
{
    const auto number = [&](const char* key, bool isNeeded) {
        const double value = json[key].toDouble(0);
        if (value > 1e15 || value < (isNeeded ? 1e-9 : 0))
            refuse(source, fmt::format("'{}' has no sensible '{}'", textOf(json["name"]), key));
        return value;
    };
    BenchPoint point{.label = textOf(json[test.name == operationsTest ? "op" : "label"]),
                     .series = textOf(json["series"]),
                     .x = number("x", !test.axis.empty()),
                     .value = number("value", true),
                     .spread = number("spread", false),
                     .seconds = number("ms", false) / 1e3,
                     .hostClock = json["clock"] == "host",
                     .shareOfCopy = number("share_of_copy", false),
                     .gigaflops = number("gflop_per_s", false)};
    for (const auto& length : json["shape"].toArray())
        point.shape.push_back(static_cast<std::size_t>(length.toInteger()));
    return point;
}

BenchRun parseRun(const QJsonValue& json, std::string_view source)
{
    const QJsonValue device = json["device"];
    BenchRun run{.device = {textOf(device["name"]), textOf(device["platform"]),
                            textOf(device["driver"]),
                            static_cast<std::uint64_t>(device["compute_units"].toInteger())},
                 .date = textOf(json["date"]),
                 .seconds = json["seconds"].toDouble()};
    if (!device["name"].isString() ||
        !QDateTime::fromString(qtText(run.date), Qt::ISODate).isValid())
        refuse(source, "a run lacks its device or its date");

    const QJsonObject tests = json["tests"].toObject();
    for (const QJsonValue point : json["results"].toArray())
        if (!point["test"].isUndefined() && !tests.contains(point["test"].toString()))
            refuse(source, fmt::format("'{}' is a figure of the test '{}', which its run lacks",
                                       textOf(point["name"]), textOf(point["test"])));
    for (const BenchTest& test : benchTests()) {
        const QJsonValue state = tests[qtText(test.name)];
        if (!state.isObject())
            continue;
        const auto* status = std::ranges::find(statusNames, textOf(state["status"]));
        if (status == std::end(statusNames))
            refuse(source, fmt::format("the test '{}' has no status", test.name));
        BenchResult result{std::string(test.name), static_cast<Status>(status - statusNames),
                           textOf(state["reason"])};
        for (const QJsonValue point : json["results"].toArray())
            if (textOf(point["test"]) == test.name)
                result.points.push_back(parsePoint(point, test, source));
        if (result.points.size() > mostPoints)
            refuse(source, fmt::format("'{}' has more than {} figures", test.name, mostPoints));
        run.results.push_back(std::move(result));
    }
    if (run.results.empty())
        refuse(source, "a run has no tests");
    return run;
}

} // namespace

QJsonObject benchJson(const BenchRun& run)
{
    QJsonArray figures;
    QJsonObject tests;
    for (const BenchResult& result : run.results) {
        const BenchTest& test = benchTest(result.test);
        if (const BenchPoint* headline = headlineOf(run, test.name))
            figures.append(figureJson(test.name, *headline, test));
        for (const BenchPoint& point : result.points)
            figures.append(pointJson(point, test));
        QJsonObject state{{"status", qtText(statusNames[static_cast<int>(result.status)])}};
        if (!result.reason.empty())
            state["reason"] = qtText(result.reason);
        tests[qtText(test.name)] = state;
    }
    const QJsonObject device{{"name", qtText(run.device.name)},
                             {"platform", qtText(run.device.platform)},
                             {"driver", qtText(run.device.driver)},
                             {"compute_units", static_cast<qint64>(run.device.computeUnits)}};
    return {{"format", exportFormat}, {"device", device}, {"date", qtText(run.date)},
            {"seconds", run.seconds}, {"tests", tests},   {"results", figures}};
}

std::string benchJsonText(std::span<const BenchRun> runs)
{
    QJsonArray list;
    for (const BenchRun& run : runs)
        list.append(benchJson(run));
    return QJsonDocument(QJsonObject{{"format", exportFormat}, {"runs", list}})
        .toJson()
        .toStdString();
}

std::vector<BenchRun> parseBenchRuns(std::string_view text, std::string_view source)
{
    QJsonParseError error;
    const QJsonValue json =
        QJsonDocument::fromJson(QByteArrayView(text).toByteArray(), &error).object();
    if (error.error != QJsonParseError::NoError)
        refuse(source, fmt::format("it isn't JSON in UTF-8 ({} at byte {})",
                                   error.errorString().toStdString(), error.offset));
    if (json["format"].toDouble() > exportFormat)
        throw inputError("{} has format {}, and needs a newer Kernelpad.", source,
                         json["format"].toDouble());
    const QJsonArray list = json["tests"].isObject() ? QJsonArray{json} : json["runs"].toArray();
    if (json["format"] != exportFormat || list.empty())
        refuse(source, "it holds no runs");
    if (list.size() > mostRuns)
        refuse(source, fmt::format("it holds {} runs, and the limit is {}", list.size(), mostRuns));
    std::vector<BenchRun> runs;
    for (const QJsonValue run : list)
        runs.push_back(parseRun(run, source));
    return runs;
}

std::vector<BenchRun> readBenchRuns(const std::filesystem::path& file)
{
    return parseBenchRuns(io::readFile(file, largestFile), "'" + file.string() + "'");
}

std::vector<BenchRun> shippedBenchRuns()
{
    std::vector<BenchRun> runs;
    for (const QFileInfo& entry : QDir(":/benchmark").entryInfoList({"*.json"})) {
        const std::string text = io::readResource(entry.filePath().toStdString());
        for (BenchRun& run : parseBenchRuns(text, "A shipped file")) {
            run.id = -1 - std::ssize(runs);
            runs.push_back(std::move(run));
        }
    }
    return runs;
}

} // namespace kernelpad
