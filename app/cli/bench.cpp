#include "connection.h"
#include "interruption.h"
#include "json.h"
#include "verb.h"

#include <kernelpad/benchmark/chart.h>
#include <kernelpad/benchmark/json.h>
#include <kernelpad/benchmark/report.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/runner/bench.h>

#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

struct BenchFlags {
    BenchPlan plan;
    std::vector<std::string> only;
    bool operations = false;
    bool all = false;
    bool history = false;
    std::string show;
    std::vector<std::string> compare;
    std::vector<std::string> exports;
};

std::string nameOf(const BenchRun& run)
{
    return run.isShipped() ? fmt::format("shipped-{}", -run.id) : std::to_string(run.id);
}

/// The latest first, and then those that are shipped.
std::vector<BenchRun> knownRuns(Result& result)
{
    auto [runs, problem] = BenchHistory().list();
    if (!problem.empty())
        result.warnings.push_back(problem);
    std::ranges::copy(shippedBenchRuns(), std::back_inserter(runs));
    return runs;
}

std::vector<BenchRun> findRuns(const std::string& wanted, const std::vector<BenchRun>& known)
{
    if (toLower(wanted).ends_with(".json"))
        return readBenchRuns(wanted);
    const bool isNumber = wanted.find_first_not_of("0123456789") == std::string::npos;
    for (const BenchRun& run : known)
        if (nameOf(run) == wanted || (wanted == "last" && !run.isShipped()) ||
            (!isNumber && containsIgnoringCase(run.device.name, wanted)))
            return {run};
    throw usageError("There is no run '{}'. Give one that --history lists, part of its "
                     "device's name, 'last', or a .json file.",
                     wanted);
}

void listHistory(Result& result)
{
    QJsonArray list;
    for (const BenchRun& run : knownRuns(result)) {
        QJsonObject json = benchJson(run);
        json["id"] = toJson(nameOf(run));
        list.append(json);
        result.text += fmt::format("{:>10}  {}  {:<24}  {}\n", nameOf(run), describeDate(run),
                                   describeScope(run), run.device.name);
    }
    result.json["runs"] = list;
}

BenchPlan planOf(const BenchFlags& flags)
{
    BenchPlan plan = flags.plan;
    if (!flags.all && (flags.operations || !flags.only.empty()))
        plan.tests.clear();
    for (const std::string& list : flags.only)
        for (const QString& name : QString::fromStdString(list).split(','))
            plan.tests.emplace_back(benchTest(trim(name.toStdString())).name);
    if (flags.operations || flags.all)
        plan.tests.emplace_back(operationsTest);
    if ((plan.options.side != 0 || plan.options.tune) &&
        std::ranges::count(plan.tests, operationsTest) == 0)
        throw usageError("--side and --tune are for the operations. Add --ops.");
    return plan;
}

BenchRun measure(const BenchPlan& plan, Result& result)
{
    std::string said;
    const auto onProgress = [&](const Progress& progress) {
        const std::string& line = progress.topic.empty() ? progress.text : progress.topic;
        if (std::exchange(said, line) != line)
            fmt::print(stderr, "{:3.0f} %  {}\n", 100 * progress.fraction, line);
    };
    Connection connection(result, DevicesRequest{.device = plan.device});
    Client& client = connection.client();
    const Interruption interruption([&] { client.stop(); });
    const auto outcome = await<BenchOutcome>([&](const auto& onEnd) {
        startBench(client, plan, {.onProgress = onProgress, .onEnd = onEnd});
    });
    for (const Problem& error : outcome.errors) {
        if (error.kind == ErrorKind::Cancelled)
            result.warnings.emplace_back(interruptionWarning);
        else
            result.errors.emplace_back(error.kind, error.message);
    }
    result.addWarnings(outcome.warnings);
    return outcome.run;
}

void bench(const BenchFlags& flags, Result& result)
{
    const BenchPlan plan = planOf(flags);
    const bool asksToMeasure = flags.all || plan.tests != deviceTestNames() || !plan.device.empty();
    const bool asksToShow = !flags.show.empty() || !flags.compare.empty() || !flags.exports.empty();
    if (flags.history ? asksToMeasure || asksToShow : asksToMeasure && !flags.show.empty())
        throw usageError(
            "--history and --show measure nothing. Give --history alone, and --show with "
            "no more than --compare and --export.");
    if (flags.history)
        return listHistory(result);

    // Refuse bad flags now, before the long measuring.
    std::ranges::for_each(flags.exports, requireBenchFormat);
    std::vector<std::string> wanted = flags.compare;
    if (!flags.show.empty())
        wanted.insert(wanted.begin(), flags.show);
    const std::vector<BenchRun> known =
        wanted.empty() ? std::vector<BenchRun>() : knownRuns(result);
    std::vector<BenchRun> runs(flags.show.empty() ? 1 : 0);
    for (const std::string& name : wanted)
        std::ranges::copy(findRuns(name, known), std::back_inserter(runs));
    if (runs.size() > mostComparedRuns)
        throw usageError("That makes {} runs, and at most {} can be compared at once.", runs.size(),
                         mostComparedRuns);

    if (flags.show.empty())
        runs.front() = measure(plan, result);
    if (runs.front().results.empty())
        return;
    result.text = benchText(runs);
    result.json = benchJson(runs.front());
    result.json["compared"] = listJson(std::span(runs).subspan(1), benchJson);
    for (const std::string& file : flags.exports)
        exportBenchRuns(file, runs);
}

} // namespace

void addBench(Verb& program)
{
    Verb& verb = program.add("bench", "Measure the device, or the built-in operations");
    BenchFlags& flags = verb.does(bench);
    verb.device(flags.plan.device);
    verb.texts("--only", flags.only, "TEST,TEST", "Some of " + joinWords(deviceTestNames()));
    verb.toggle("--ops", flags.operations, "The built-in operations, beside the driver's copy");
    verb.toggle("--all", flags.all, "The device's tests and the operations");
    verb.count("--side", flags.plan.options.side, "N", "Operations work on N × N elements");
    verb.toggle("--tune", flags.plan.options.tune,
                "Tune each operation first, and keep the result");
    verb.toggle("--history", flags.history, "List the kept and shipped runs");
    verb.text("--show", flags.show, "RUN",
              "Measure nothing, and show a listed run, a device's latest, 'last' or a .json file");
    verb.texts("--compare", flags.compare, "RUN", "Show this run beside it");
    verb.texts("--export", flags.exports, "PATH", "Save what is shown: html, json or csv");
}

} // namespace kernelpad::cli
