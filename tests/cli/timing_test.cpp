#include "command.h"

using namespace kernelpad::test;

namespace {

constexpr auto withVariants = R"(format = 1
params = { n = 1000 }
arrays.a = { dtype = "float32", shape = ["n"], init = "random" }
steps = [{ kernel = "k", global = ["n"], flops = "n" }]
checks = [{ array = "a", equals = "2 * a.before" }]
program.source = "__kernel void k(__global float *a) { a[get_global_id(0)] *= 2; }"
variants.wrong.program.source = "__kernel void k(__global float *a) { a[get_global_id(0)] *= 3; }"
variants.padded.params.pad = 1
variants.broken.program.source = "oops"
)";

} // namespace

class TimingTest : public QObject {
    Q_OBJECT

    Command cli_;

private slots:
    void initTestCase()
    {
        cli_.folder.put("a.kpad", withVariants);
        cli_.environment.insert("XDG_DATA_HOME", cli_.folder.path().c_str());
    }

    void timeAddsFiguresAndLeavesTheResultsAlone()
    {
        const Printed timed = cli_.json("run a.kpad --time --budget 0.1");
        QCOMPARE(timed.verdict(), "0");
        QCOMPARE(timed["arrays"], cli_.json("run a.kpad")["arrays"]);
        const QJsonValue step = timed["steps"][0];
        QCOMPARE(step["ms"], timed["timing"]["ms"]);
        QVERIFY(step["count"].toInt() >= 3);
        QVERIFY(step["low_ms"].toDouble() <= step["ms"].toDouble() &&
                step["ms"].toDouble() <= step["high_ms"].toDouble());
        QCOMPARE(step["gflop_per_s"].toDouble(), 1000 / step["ms"].toDouble() / 1e6);
        QCOMPARE(show(timed["timing"]["clock"]) + show(timed["timing"]["cache"]), "'device''warm'");
        VERIFY_CONTAINS(cli_.text("run a.kpad --cold --budget 0.1").out, "samples, cold cache");
    }

    void aBaselineIsAVariantOrAFile()
    {
        const Printed variant = cli_.json("run a.kpad --baseline wrong --budget 0.1");
        QCOMPARE(variant.verdict(), "0");
        VERIFY_CONTAINS(variant.warnings(), "The baseline's result is wrong");
        QCOMPARE(variant["baseline"]["count"], variant["timing"]["count"]);
        QCOMPARE(variant["baseline"]["verdict"], "unknown");
        const QJsonValue same = cli_.json("run a.kpad --baseline padded --budget 0.1")["baseline"];
        QVERIFY(same["speed_up_low"].toDouble() > 0);
        QVERIFY(same["speed_up_low"].toDouble() <= same["speed_up"].toDouble());
        VERIFY_CONTAINS(cli_.json("run --baseline a.kpad --budget 0.1").warnings(),
                        "'a' has another shape");
        VERIFY_CONTAINS(cli_.json("run a.kpad --baseline broken --budget 0.1").verdict(),
                        "1 build: The baseline can't be timed");
        VERIFY_CONTAINS(cli_.json("run a.kpad --baseline wrng").verdict(),
                        "2 usage: There is no variant 'wrng'");
        VERIFY_CONTAINS(cli_.json("run a.kpad --baseline b.kpad").verdict(), "2 input");
    }

    void aParameterThatOnlyOneOfTheTwoHasCanBeSet()
    {
        const Printed own =
            cli_.json("run a.kpad --variant padded --set pad=2 --baseline main --budget 0.05");
        QCOMPARE(own.verdict() + own.warnings(), "0");
        const Printed baselines =
            cli_.json("run a.kpad --set pad=2 --baseline padded --budget 0.05");
        QCOMPARE(baselines.verdict(), "0");
        VERIFY_CONTAINS(baselines.warnings(), "--set pad=2 has no effect on this variant");
    }

    void afterABenchmarkTheStepsAndTheBaselineStandUnderItsRoofs()
    {
        Command cli;
        cli.environment.insert("XDG_DATA_HOME", cli.folder.path().c_str());
        cli.folder.put("a.kpad", withVariants);
        QCOMPARE(cli.json("bench --only fp32,fp64,read,write,copy,working-set").verdict(), "0");
        const Printed timed = cli.json("run a.kpad --baseline padded --budget 0.05");
        for (const QJsonValue& step : {timed["roofline"][0], timed["baseline"]["roofline"][0]}) {
            QCOMPARE(step["name"], "k");
            QCOMPARE(step["flop_per_byte"].toDouble(), 0.125);
            QVERIFY(step["share"].toDouble() > 0);
        }
    }

    void aWrongResultIsTimedAndStillFails()
    {
        const Printed wrong = cli_.json("run a.kpad --variant wrong --budget 0.05");
        VERIFY_CONTAINS(wrong.verdict(), "1 check");
        QVERIFY(wrong["timing"]["ms"].toDouble() > 0);
        QVERIFY(cli_.json("run a.kpad --variant broken --time")["timing"].isUndefined());
    }

    void aDriverWhoseClockStandsStillIsTimedByTheHost()
    {
        Command cli;
        cli.useFaultyDriver("clock-zero");
        const Printed timed = cli.json("run --budget 0.1");
        QCOMPARE(timed.verdict(), "0");
        VERIFY_CONTAINS(timed.warnings(), "implausible");
        QCOMPARE(show(timed["timing"]["clock"]), "'host'");
        QVERIFY(timed["timing"]["ms"].toDouble() > 0);
        QCOMPARE(timed["timing"]["ms"], timed["timing"]["host_ms"]);
        // Times of zero are steady, but they aren't the ones that are reported.
        const QJsonValue time = timed["timing"];
        QVERIFY(!time["stable"].toBool() || time["high_ms"].toDouble() - time["low_ms"].toDouble() <
                                                0.021 * time["ms"].toDouble());
        VERIFY_CONTAINS(cli.json("run --every-device --budget 0.05").warnings(), "implausible");
        VERIFY_CONTAINS(cli.json("tune --budget 0.001").warnings(), "implausible");
    }

    void everyDeviceIsRunCheckedAndTimed()
    {
        Command cli;
        cli.environment.insert("POCL_DEVICES", "pthread basic");
        const Printed all = cli.json("run --every-device --budget 0.05");
        QCOMPARE(all.verdict(), "0");
        QVERIFY(all["devices"].toArray().size() >= 2);
        QCOMPARE(all["devices"].toArray().size(), cli.json("devices")["devices"].toArray().size());
        for (const auto& device : all["devices"].toArray())
            QVERIFY(device.toObject()["timing"].toObject()["ms"].toDouble() > 0);
        const Printed wrong = cli_.json("run a.kpad --variant wrong --every-device --budget 0.05");
        VERIFY_CONTAINS(wrong.verdict(), "1 check: On ");
        QCOMPARE(wrong["devices"][0]["error"]["kind"], "check");
        VERIFY_CONTAINS(cli.json("run --every-device --device cpu").verdict(), "2 usage");
    }
};

KERNELPAD_TEST(TimingTest)
#include "timing_test.moc"
