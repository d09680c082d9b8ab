#include "support/signals.h"
#include "support/worker.h"

#include <kernelpad/benchmark/json.h>
#include <kernelpad/benchmark/report.h>
#include <kernelpad/runner/bench.h>

#include <QScopeGuard>
#include <QThread>

#include <csignal>

using namespace kernelpad;
using namespace std::chrono_literals;
using enum BenchResult::Status;

namespace {

constexpr BenchOptions small{.scale = 0.01};

/// The benchmark on a real worker, with a history of its own.
struct Bench {
    test::Worker worker;
    BenchHistory history{worker.folder / "history.sqlite"};
    std::function<void(const BenchRun&)> onUpdate = [](const BenchRun&) {};
    std::vector<Progress> progress;
    BenchOutcome outcome;

    /// Returns the errors, a line for each.
    std::string run(const BenchPlan& plan)
    {
        QEventLoop loop;
        const auto onEnd = [&](const BenchOutcome& ended) {
            outcome = ended;
            loop.quit();
        };
        startBench(worker.client, plan,
                   {[&](const Progress& step) { progress.push_back(step); }, onEnd, onUpdate},
                   history);
        loop.exec();
        std::string text;
        for (const Problem& error : outcome.errors)
            text += fmt::format("{}: {}\n", errorKindName(error.kind), error.message);
        return text;
    }

    const BenchResult& operator[](std::string_view test) const { return *outcome.run.find(test); }

    /// Sends the worker a signal as soon as this test starts.
    void signalAt(const std::string& test, int signal)
    {
        onUpdate = [=, this](const BenchRun& run) {
            if (run.results.back().test == test && run.results.back().points.empty())
                test::sendSignal(worker.client.processId(), signal);
        };
    }
};

} // namespace

class MeasureTest : public QObject {
    Q_OBJECT

private slots:
    void everyTestGivesCheckedFiguresOrAReason()
    {
        Bench bench;
        std::size_t updates = 0;
        bench.onUpdate = [&](const BenchRun&) { ++updates; };
        QCOMPARE(bench.run({.options = small}), "");
        QCOMPARE(bench.outcome.run.results.size(), deviceTestNames().size());
        std::size_t figures = 0;
        for (const BenchResult& result : bench.outcome.run.results) {
            if (result.test == "fp16" && result.status == Unsupported) {
                VERIFY_CONTAINS(result.reason, "cl_khr_fp16");
                continue;
            }
            QVERIFY2(result.status == Measured &&
                         result.points.size() >= (result.test == "dot" ? 1U : 2U),
                     result.test.c_str());
            for (const BenchPoint& point : result.points)
                QVERIFY2(std::isfinite(point.value) && point.value > 0 && point.seconds > 0 &&
                             point.spread >= 0,
                         titleOf(point).c_str());
            figures += result.points.size();
        }
        QCOMPARE(updates, figures + deviceTestNames().size());
        QCOMPARE(titleOf(bench["fp32"].points.back()), "float16");
        QCOMPARE(headlineOf(bench.outcome.run, "upload")->series, "pinned");
        QVERIFY(std::ranges::is_sorted(bench.progress, {}, &Progress::fraction));
        QVERIFY(bench.progress.back().fraction > 0.9 && bench.progress.back().fraction <= 1);
        QCOMPARE(bench.history.list().runs.at(0).id, bench.outcome.run.id);
    }

    void theKernelsAreRightWhenDividedAsForAGpu()
    {
        Bench bench;
        QCOMPARE(bench.run({.tests = {"fp32", "int8", "int64", "dot", "read", "write", "copy",
                                      "working-set", "stride", "local", "image", "atomics"},
                            .options = {.scale = 0.002, .peaksOnly = true, .gpuKernels = true}}),
                 "");
        QCOMPARE(bench["local"].points.back().label, "uint, one bank");
    }

    void aDriverThatSkipsWorkGetsNoFigure()
    {
        // Every work-group then does the first one's share.
        qputenv("POCL_EXTRA_BUILD_FLAGS",
                "-Dget_group_id=get_local_id -Dget_global_id=get_local_id");
        const auto restore = qScopeGuard([] { qunsetenv("POCL_EXTRA_BUILD_FLAGS"); });
        Bench bench;
        const std::vector<std::string> tests{"fp32",  "int8", "int16",  "int64", "dot",  "read",
                                             "write", "copy", "stride", "local", "image"};
        VERIFY_CONTAINS(
            bench.run(
                {.device = "cpu", .tests = tests, .options = {.scale = 0.01, .peaksOnly = true}}),
            "check: The test 'fp32' failed. The output for 'float");
        QCOMPARE(bench.outcome.errors.size(), tests.size());
        for (const std::string& test : tests) {
            QVERIFY2(bench[test].status == Failed && bench[test].points.empty(), test.c_str());
            VERIFY_CONTAINS(bench[test].reason, "was wrong");
        }
    }

    void aCrashCostsOnlyItsTest()
    {
        Bench bench;
        bench.signalAt("fp32", SIGKILL);
        VERIFY_CONTAINS(bench.run({.tests = {"launch", "fp32"}, .options = small}),
                        "crash: The test 'fp32' failed. The driver crashed with");
        QCOMPARE(bench["fp32"].status, Failed);
        QCOMPARE(bench["launch"].status, Measured);
    }

    void aHangCostsOnlyItsTest()
    {
        Bench bench;
        QCOMPARE(bench.run({.tests = {"launch"}, .options = small}), ""); // starts the worker
        bench.signalAt("fp32", SIGSTOP);
        bench.run({.tests = {"fp32", "launch"}, .options = small, .limit = 5s});
        VERIFY_CONTAINS(bench["fp32"].reason, "still running after 5.00 s");
        QCOMPARE(bench["launch"].status, Measured);
    }

    void aCpuThatGetsTooFewCoresSaysSo()
    {
        const QByteArray threads = QByteArray::number(2 * QThread::idealThreadCount());
        qputenv("POCL_MAX_PTHREAD_COUNT", threads);
        const auto restore = qScopeGuard([] { qunsetenv("POCL_MAX_PTHREAD_COUNT"); });
        Bench bench;
        QCOMPARE(bench.run({.device = "cpu", .tests = {"fp32"}, .options = {.peaksOnly = true}}),
                 "");
        QCOMPARE(bench.outcome.warnings.size(), 1U);
        VERIFY_CONTAINS(bench.outcome.warnings[0], "of " + threads.toStdString() + " cores");
        const std::vector<BenchRun> kept =
            parseBenchRuns(benchJsonText({&bench.outcome.run, 1}), "x");
        for (const auto format : {benchText, benchCsv, benchHtml})
            VERIFY_CONTAINS(format(kept), bench.outcome.warnings[0]);
    }

    void stopKeepsWhatIsDone()
    {
        Bench bench;
        bench.onUpdate = [&](const BenchRun& run) {
            if (run.results.back().points.size() == 2)
                bench.worker.client.stop();
        };
        QCOMPARE(bench.run({.options = small}), "cancelled: Stopped.\n");
        const BenchRun kept = bench.history.list().runs.at(0);
        QCOMPARE(kept.results.size(), 1U);
        QCOMPARE(kept.results[0].points.size(), 2U);
        QCOMPARE(describeStatus(kept.results[0]), "Stopped before the end.");
        QVERIFY(!headlineOf(kept, "fp32"));
    }

    void aMissingDeviceEndsTheRunAtOnce()
    {
        Bench bench;
        VERIFY_CONTAINS(bench.run({.device = "no such card"}), "no such card");
        QCOMPARE(bench.outcome.errors.size(), 1U);
        QVERIFY(bench.history.list().runs.empty());
        VERIFY_ERROR(Usage, "Did you mean 'atomics'?", bench.run({.tests = {"atomic"}}));
    }

    void roofsAreKeptWithoutBeingListed()
    {
        Bench bench;
        QEventLoop loop;
        const auto onEnd = [&](const BenchOutcome& ended) {
            bench.outcome = ended;
            loop.quit();
        };
        startRoofs(bench.worker.client, "", {.onEnd = onEnd}, bench.history);
        loop.exec();
        const std::optional<Roofs> roofs = bench.history.roofs(bench.outcome.run.device);
        QVERIFY(roofs);
        QCOMPARE(roofs->fp32, headlineOf(bench.outcome.run, "fp32")->value * 1e9);
        QVERIFY(roofs->bySize.back().bytes >= 256 << 20);
        QVERIFY(bench.history.list().runs.empty());
    }
};

KERNELPAD_TEST(MeasureTest)
#include "measure_test.moc"
