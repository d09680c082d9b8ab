#include "command.h"

using namespace kernelpad::test;

namespace {

/// With a history and a tuning cache of its own.
struct Bench : Command {
    Bench()
    {
        environment.insert("XDG_DATA_HOME", (folder / "data").c_str());
        environment.insert("XDG_CACHE_HOME", (folder / "cache").c_str());
    }
};

QJsonValue resultOf(const Printed& printed, const char* key, const char* name)
{
    for (const QJsonValue result : printed["results"].toArray())
        if (result[key] == name)
            return result;
    return {};
}

} // namespace

class BenchTest : public QObject {
    Q_OBJECT

private slots:
    void aRunIsPrintedKeptComparedAndExported()
    {
        const Bench bench;
        const Printed first = bench.json("bench --only launch,fp32 --export a.json --export a.csv");
        QCOMPARE(first.verdict(), "0");
        VERIFY_CONTAINS(first.err, "Launch latency");
        for (const auto& [name, unit] : {std::pair("fp32", "GFLOP/s"), std::pair("launch", "µs")}) {
            const QJsonValue result = resultOf(first, "name", name);
            QCOMPARE(result["unit"].toString(), unit);
            QVERIFY(result["value"].toDouble() > 0 && result["spread"].isDouble());
        }
        VERIFY_CONTAINS(bench.folder.read("a.csv"), ",fp32,\"float16\",");

        bench.folder.put("printed.json", first.out);
        for (const std::string run : {"1", "last", "a.json", "printed.json"})
            QCOMPARE(show(resultOf(bench.json("bench --show " + run), "name", "fp32")),
                     show(resultOf(first, "name", "fp32")));
        const Printed second =
            bench.text("bench --only launch --compare last --compare nvidia --export b.html");
        QCOMPARE(second.exit, 0);
        VERIFY_CONTAINS(second.out, "(3) NVIDIA");
        VERIFY_CONTAINS(bench.folder.read("b.html"), "NVIDIA");
        const Printed history = bench.json("bench --history");
        QCOMPARE(history["runs"][0]["id"].toString(), "2");
        QCOMPARE(history["runs"][2]["id"].toString(), "shipped-1");
    }

    void anInterruptedRunIsPrintedAndKept()
    {
        const Bench bench;
        const Printed printed = bench.interruptedAt("FP64", "bench --all --json");
        QCOMPARE(printed.verdict(), "0");
        VERIFY_CONTAINS(printed.warnings(), "interrupted");
        QVERIFY(resultOf(printed, "name", "fp32")["value"].toDouble() > 0);
        QVERIFY(printed["tests"]["operations"]["status"] != "measured");
        QCOMPARE(bench.json("bench --show last")["tests"], printed["tests"]);
    }

    void theOperationsAreMeasuredBesideTheCopy()
    {
        const Printed printed = Bench().json("bench --ops --side 256");
        QCOMPARE(printed.verdict(), "0");
        QStringList names;
        for (const QJsonValue result : printed["results"].toArray()) {
            names << result["op"].toString();
            QVERIFY(result["ms"].toDouble() > 0 && result["gb_per_s"].toDouble() > 0);
        }
        QCOMPARE(names.join(' '), "driver-copy fill transpose hreduce hreduce hreduce masked_sum "
                                  "masked_sum percentile5 fft scan select histogram sort matmul");
        const QJsonValue product = resultOf(printed, "op", "matmul");
        const int side = printed["device"]["platform"].toString().contains("NVIDIA") ? 64 : 32;
        QCOMPARE(qRound(product["gflop_per_s"].toDouble() * product["ms"].toDouble() * 1e6),
                 2 * side * side * side);
        const QJsonValue transpose = resultOf(printed, "op", "transpose");
        QCOMPARE(show(transpose["shape"]), "[256,256]");
        QCOMPARE(qRound(transpose["gb_per_s"].toDouble() * transpose["ms"].toDouble() * 1e6),
                 256 * 256 * 8);
    }

    void aMistakeIsRefusedBeforeAnythingIsMeasured_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("verdict");
        for (const auto& [flags, verdict] :
             {std::pair("--only fp33", "2 usage: The benchmark has no test 'fp33'"),
              std::pair("--tune", "2 usage: --side and --tune are for the operations"),
              std::pair("--export a.pdf", "2 usage: The extension of 'a.pdf'"),
              std::pair("--compare 100", "2 usage: There is no run '100'"),
              std::pair("--compare gone.json", "2 input:"),
              std::pair("--history --ops", "2 usage: --history and --show measure nothing"),
              std::pair("--ops --side 3", "2 usage: The test 'operations' failed. A side of 3"),
              std::pair("--ops --side 9000000", "3 device:")})
            QTest::newRow(flags) << flags << verdict;
    }

    void aMistakeIsRefusedBeforeAnythingIsMeasured()
    {
        QFETCH(QString, flags);
        QFETCH(QString, verdict);
        const Bench bench;
        VERIFY_CONTAINS(bench.json("bench " + flags.toStdString()).verdict(),
                        verdict.toStdString());
        QVERIFY(!exists(bench.folder / "data"));
    }
};

KERNELPAD_TEST(BenchTest)
#include "bench_test.moc"
