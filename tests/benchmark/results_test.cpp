#include "support/example_runs.h"
#include "support/folder.h"
#include "support/test.h"

#include <kernelpad/benchmark/chart.h>
#include <kernelpad/benchmark/history.h>
#include <kernelpad/benchmark/json.h>
#include <kernelpad/benchmark/report.h>
#include <kernelpad/model/basics/built_in_files.h>

#include <sqlite3.h>

using namespace kernelpad;
using test::exampleRun;

namespace {

void execute(const std::filesystem::path& file, const char* sql)
{
    sqlite3* database = nullptr;
    sqlite3_open(file.c_str(), &database);
    const int status = sqlite3_exec(database, sql, nullptr, nullptr, nullptr);
    sqlite3_close(database);
    QCOMPARE(status, SQLITE_OK);
}

std::string jsonWith(const char* old, const char* replacement)
{
    return QString::fromStdString(benchJsonText(std::vector{exampleRun()}))
        .replace(old, replacement)
        .toStdString();
}

} // namespace

class ResultsTest : public QObject {
    Q_OBJECT

private slots:
    void eachTestHasTwoSentencesAndItsKernels()
    {
        for (const BenchTest& test : benchTests()) {
            QCOMPARE(QString::fromUtf8(test.meaning).count(". "), 1);
            QVERIFY(test.kernels.empty() || findBuiltInFile(test.kernels));
        }
    }

    void aHeadlineNeedsAFinishedTest()
    {
        const BenchRun run = exampleRun();
        QCOMPARE(headlineOf(run, "fp32")->label, "float4");
        QCOMPARE(titleOf(*headlineOf(run, "upload")), "4 KiB, pinned");
        for (const char* test : {"fp64", "atomics", "launch", "operations"})
            QVERIFY(!headlineOf(run, test));
    }

    void roofsFollowTheCachesAndNeverFallBelowTheMemory()
    {
        BenchRun run = exampleRun();
        const Roofs roofs = *roofsOf(run);
        QCOMPARE(roofs.fp32, 1000e9);
        QCOMPARE(roofs.fp64, 0);
        QCOMPARE(roofs.bandwidthAt(100), 900e9);
        QCOMPARE(roofs.bandwidthAt(2e6), 400e9);
        QCOMPARE(roofs.bandwidthAt(1e12), 110e9);
        run.results[2].status = BenchResult::Status::Unfinished;
        QVERIFY(!roofsOf(run));
    }

    void jsonLosesNothing()
    {
        const std::vector runs{exampleRun("Gerät \"港\""), exampleRun("Other", 1.0 / 3)};
        QVERIFY(parseBenchRuns(benchJsonText(runs), "x") == runs);
    }

    void jsonThatMakesNoSenseIsRefused()
    {
        VERIFY_ERROR(Input, "isn't JSON", parseBenchRuns("{", "x"));
        VERIFY_ERROR(Input, "isn't JSON", parseBenchRuns(std::string(100'000, '['), "x"));
        VERIFY_ERROR(Input, "101 runs",
                     parseBenchRuns(benchJsonText(std::vector(101, exampleRun())), "x"));
        VERIFY_ERROR(Input, "holds no runs", parseBenchRuns("[1]", "x"));
        VERIFY_ERROR(Input, "newer Kernelpad",
                     parseBenchRuns(jsonWith("\"format\": 1", "\"format\": 2"), "x"));
        VERIFY_ERROR(Input, "the test 'Read', which its run lacks",
                     parseBenchRuns(jsonWith(R"("test": "read")", R"("test": "Read")"), "x"));
        VERIFY_ERROR(Input, "its date", parseBenchRuns(jsonWith("2026-01", "2026-13"), "x"));
        VERIFY_ERROR(Input, "'fp32/float' has no sensible 'value'",
                     parseBenchRuns(jsonWith(": 500", ": -500"), "x"));
        VERIFY_ERROR(Input, "no sensible 'x'", parseBenchRuns(jsonWith("\"x\"", "\"y\""), "x"));
    }

    void theHistoryListsTheLatestFirstAndForgetsOnRequest()
    {
        const test::Folder folder;
        const BenchHistory history(folder / "new/history");
        QCOMPARE(history.list().problem, "");
        BenchRun late = exampleRun("Card", 2, "2026-06-01T00:00:00Z");
        late.id = history.add(late);
        const std::int64_t early = history.add(exampleRun());
        QVERIFY(history.list().runs.at(0) == late);
        history.remove(early);
        QCOMPARE(history.list().runs.size(), 1U);
        QVERIFY(history.add(exampleRun()) > early);
    }

    void roofsComeFromTheSameDevicesLatestRunThatHasThem()
    {
        const test::Folder folder;
        const BenchHistory history(folder / "history");
        BenchDevice device = exampleRun().device;
        history.add(exampleRun());
        history.addRoofs(exampleRun("Card", 2));
        history.add(exampleRun("Other", 3));
        BenchRun partial = exampleRun("Card", 4);
        partial.results.resize(1);
        history.add(partial);
        QCOMPARE(history.roofs(device)->fp32, 2000e9);
        QCOMPARE(history.list().runs.size(), 3U);
        device.driver = "2.0";
        QVERIFY(!history.roofs(device));
    }

    void aLaterHistoryIsLeftAlone()
    {
        const test::Folder folder;
        const BenchHistory history(folder / "history");
        execute(folder / "history", "PRAGMA user_version = 2");
        const std::string before = folder.read("history");
        VERIFY_CONTAINS(history.list().problem, "needs a newer Kernelpad");
        VERIFY_ERROR(Input, "needs a newer Kernelpad", history.add(exampleRun()));
        QVERIFY(folder.read("history") == before);
    }

    void aDamagedHistoryIsSetAsideAndADamagedRunLeftOut()
    {
        const test::Folder folder;
        const std::string rubbish(5000, 'x');
        const BenchHistory history(folder.put("history", rubbish));
        VERIFY_CONTAINS(history.list().problem, "sets it aside");
        history.add(exampleRun());
        history.add(exampleRun());
        QCOMPARE(folder.read("history.damaged"), rubbish);
        execute(folder / "history", "UPDATE runs SET json = '{' WHERE id = 2");
        QCOMPARE(history.list().runs.size(), 1U);
        VERIFY_CONTAINS(history.list().problem, "1 damaged run,");
        VERIFY_ERROR(Input, "can't be written",
                     BenchHistory(folder / "history/below").add(exampleRun()));
    }

    void barsAreAsLongAsTheirFigures()
    {
        const std::vector runs{exampleRun(), exampleRun("Other", 2)};
        std::vector<double> lengths;
        for (const ChartMark& mark : layOutChart(benchTest("fp32"), runs, 500, 12).marks)
            if (mark.kind == ChartMark::Kind::Bar)
                lengths.push_back(mark.points[1].x - mark.points[0].x);
        const std::vector<double> expected{1, 2, 2, 4, 1.6, 3.2};
        QCOMPARE(lengths.size(), expected.size());
        for (std::size_t i = 0; i < expected.size(); ++i)
            QCOMPARE(lengths[i] / lengths[0], expected[i]);
        QCOMPARE(describeRatio(runs, 1, "fp32"), "2.00×");
        QCOMPARE(describeRatio(runs, 0, "fp32"), "");
    }

    void everyMarkLiesWithinItsChart()
    {
        std::vector<BenchRun> runs = shippedBenchRuns();
        runs.push_back(exampleRun("Slow", 1e-6));
        for (const BenchTest& test : benchTests()) {
            for (const std::span<const BenchRun> shown :
                 {std::span(runs), std::span(runs).last(1)}) {
                const Chart chart = layOutChart(test, shown, 400, 12);
                for (const ChartMark& mark : chart.marks)
                    for (const auto& [x, y] : mark.points)
                        QVERIFY2(x >= 0 && x <= 400 && y >= 0 && y <= chart.height,
                                 mark.text.c_str());
            }
        }
    }

    void namesStayTextInTheReportAndTheTable()
    {
        std::vector runs{exampleRun("=1+<script>\"x\",y")};
        runs[0].results[0].points[0].label = "<script>";
        runs[0].results[1].reason = "<script>";
        runs[0].device.driver = " @<script>";
        const std::string html = benchHtml(runs);
        VERIFY_CONTAINS(html, "=1+&lt;script&gt;&quot;x&quot;,y");
        for (const char* outside : {"<script", "src=", "href=", "url(", "@import"})
            QVERIFY2(html.find(outside) == std::string::npos, outside);
        VERIFY_CONTAINS(benchCsv(runs), R"("'=1+<script>""x"",y","Platform","' @<script>",)");
    }

    void everyFormatHasTheFiguresAndTheReasons()
    {
        const std::vector runs{exampleRun(), exampleRun("Other", 2)};
        const std::string csv = benchCsv(runs);
        VERIFY_CONTAINS(csv, ",fp32,\"float4\",,2000,GFLOP/s,0.01,500,,\r\n");
        VERIFY_CONTAINS(csv, ",fp64,,,,,,,,\"Not supported. No doubles.\"\r\n");
        const std::string html = benchHtml(runs);
        VERIFY_CONTAINS(html, "Failed. It crashed.");
        VERIFY_CONTAINS(html, "--run0:");
        QCOMPARE(QString::fromStdString(html).count("<svg"), 8);
        const std::string text = QString::fromStdString(benchText(runs)).simplified().toStdString();
        VERIFY_CONTAINS(text, "float4 1,000 ± 1.0 % 2,000 ± 1.0 %");
        VERIFY_CONTAINS(text, "transpose 64 × 32 90.0 ± 1.0 % 500 ms 75 % of the copy");
    }

    void theShippedRunsAreWhole()
    {
        const std::vector<BenchRun> runs = shippedBenchRuns();
        QVERIFY(runs.size() >= 2);
        std::string scopes;
        for (const BenchRun& run : runs) {
            QVERIFY(run.isShipped() && roofsOf(run));
            for (const BenchResult& result : run.results)
                QVERIFY(result.status == BenchResult::Status::Measured || result.test == "fp16");
            scopes += describeScope(run);
        }
        VERIFY_CONTAINS(scopes, "All tests and operations");
    }
};

KERNELPAD_TEST(ResultsTest)
#include "results_test.moc"
