// The check that follows each run, and the work that it counts, on the command line.

#include "cli/command.h"

using namespace kernelpad;
using namespace kernelpad::test;

class RunCheckTest : public QObject {
    Q_OBJECT

    Command command_;

    /// `line` is a verb, a file of tests/data/simulator, and flags.
    Printed json(const QString& line) const
    {
        QStringList words = line.split(' ');
        words[1] = argumentFor("tests/data/simulator/" + words[1].toStdString()).c_str();
        return command_.json(words.join(' ').toStdString());
    }

    /// It has 2**20 floats in `a` and in `out`.
    void putNotebook(const std::string& body, const std::string& steps) const
    {
        command_.folder.put(
            "k.kpad", "format = 1\nparams.n = 1048576\n" + steps +
                          "\narrays.a = { shape = ['n'], init = 'random' }\n"
                          "arrays.out = { shape = ['n'], init = 'zeros' }\n"
                          "program.source = '''kernel void k(global float *a, global float *out) "
                          "{ size_t i = get_global_id(0);\n" +
                          body + "\n}'''");
    }

private slots:
    void eachCaseHasOneCause_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* line, const char* kind, const char* words) {
            QTest::newRow(line) << kind << words;
        };
        row("run race.kpad", "race", "writes s[0]");
        row("run const-oob.kpad --device simulator", "bounds", "writes t[16]");
        row("run int-histogram-poison.kpad", "uninitialised", "The output 'bins'");
        row("check store-after-long-loop.kpad", "race", "writes out[0]");
        row("check fill-in-a-loop.kpad", "bounds", "writes a[64]");
        row("check one-cell-race.cl", "race", "first[0]");
        row("check loop-carried-race.cl --local 64", "race", "after the read on line 8");
        row("check uninitialised-event.cl --local 64", "uninitialised", "reads e ");
        row("check divide.cl", "arithmetic", "division by zero");
        row("check int-id.kpad", "arithmetic", "in the type int");
        row("check tiled-product.kpad --set n=2048 --options -DRACE --instructions 50", "race",
            "different passes");
    }

    void eachCaseHasOneCause()
    {
        QFETCH(const QString, kind);
        QFETCH(const QString, words);
        const Printed printed = json(QTest::currentDataTag());
        VERIFY_CONTAINS(printed.verdict(), "1 finding: ");
        QCOMPARE(printed["findings"].toArray().size(), 1);
        QCOMPARE(printed["findings"][0]["kind"], kind);
        VERIFY_CONTAINS(show(printed["findings"][0]), words.toStdString());
    }

    void rightKernelsHaveAtMostANote_data()
    {
        QTest::addColumn<QString>("note");
        QTest::newRow("check first-nan.cl --options -cl-fast-relaxed-math")
            << "drop a test for one";
        QTest::newRow("run double-literals.cl") << "computes in double";
        for (const std::string name : {"c11-atomics", "group-function", "sub-group"})
            QTest::newRow(
                ("run " + name + ".cl --options -cl-std=CL3.0 --device simulator").c_str())
                << "[]";
        QTest::newRow("check tiled-product.kpad") << "[]";
    }

    void rightKernelsHaveAtMostANote()
    {
        QFETCH(const QString, note);
        const Printed printed = json(QTest::currentDataTag());
        QCOMPARE(printed.verdict(), "0");
        VERIFY_CONTAINS(show(printed["notes"]), note.toStdString());
        QCOMPARE(show(printed["not_checked"]), "[]");
    }

    void noCheckLeavesItOutAndAnEarlierFaultComesFirst()
    {
        QCOMPARE(json("run oob-read.kpad")["findings"].toArray().size(), 2);
        QCOMPARE(json("run const-oob.kpad")["findings"][0]["array"], "t");
        const Printed unchecked = json("run oob-read.kpad --no-check --time --budget 0.01");
        QCOMPARE(unchecked.verdict(), "0");
        QVERIFY(unchecked["findings"].isUndefined());
        QVERIFY(unchecked["steps"][0]["gb_per_s"].isNull() &&
                unchecked["steps"][0]["bytes"].isNull());

        const Printed crash =
            command_.json("run " + argumentFor("tests/data/notebooks/wild-pointer.kpad"));
        VERIFY_CONTAINS(crash.verdict(), "1 crash: ");
        QCOMPARE(crash["findings"][0]["kind"], "bounds");
    }

    void aCrashWithNoBadIndexIsPutDownToPrivateMemory()
    {
        // Whether so much overflows the stack depends on the driver.
        const std::string verdict = json("run big-private.cl --local 1024").verdict();
        if (verdict != "0")
            VERIFY_CONTAINS(verdict, "a work-group of 1,024 needs 16.0 MiB");
        QCOMPARE(json("run big-private.cl --local 1024 --device simulator --no-check").verdict(),
                 "0");
    }

    void whatTheSimulatorCannotTakeIsNotCheckedAndNoFailure()
    {
        for (const char* body :
             {"#ifdef __KERNELPAD_SIMULATOR__\n__asm__ volatile(\"\");\n#endif\nout[i] = 1;",
              "#ifdef __KERNELPAD_SIMULATOR__\n#error no\n#endif"}) {
            putNotebook(body, "steps = [{ kernel = 'k', global = ['n'] }]");
            const Printed run = command_.json("run k.kpad");
            QCOMPARE(run.verdict(), "0");
            VERIFY_CONTAINS(show(run["not_checked"]), "Could not check");
        }
        putNotebook("__asm__ volatile(\"\"); out[i] = 1;",
                    "steps = [{ kernel = 'k', global = ['n'] }]");
        VERIFY_CONTAINS(show(command_.json("run k.kpad --device simulator")["error"]),
                        "It uses inline assembly");
    }

    void noFaultyTrialWins()
    {
        const Printed tune = json("tune tune-overrun.kpad --set n=256");
        QCOMPARE(tune.verdict(), "0");
        QVERIFY(tune["variants"].toArray().size() > 3);
        for (const QJsonValue trial : tune["variants"].toArray())
            QCOMPARE(trial["status"] == "ok", trial["params"]["local0"].toInt() <= 64);
    }

    void aFaultyBaselineGivesNoVerdict()
    {
        putNotebook("out[i] = 2 * a[i];", "steps = [{ kernel = 'k', global = ['n'] }]");
        std::filesystem::rename(command_.folder / "k.kpad", command_.folder / "right.kpad");
        putNotebook("out[i] = 2 * a[i] + 0 * (a[i + 1] > 0);",
                    "steps = [{ kernel = 'k', global = ['n'] }]");
        const Printed run = command_.json("run right.kpad --baseline k.kpad --budget 0.05");
        QCOMPARE(run.verdict(), "0");
        QCOMPARE(run["baseline"]["verdict"], "unknown");
        VERIFY_CONTAINS(run.warnings(), "reads a[1048576]");
    }

    void workIsCounted_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("steps");
        QTest::addColumn<double>("bytes");
        QTest::addColumn<double>("flops");
        QTest::addColumn<bool>("scaled");
        constexpr double n = 1 << 20;
        const QString whole = "steps = [{ kernel = 'k', global = ['n'] }]";
        const QString part = "steps = [{ kernel = 'k', global = [4096] }]";
        QTest::newRow("in place") << "a[i] = 2 * a[i];" << whole << 8 * n << n << true;
        QTest::newRow("a part") << "out[i] = a[i];" << part << 8.0 * 4096 << 0.0 << false;
        QTest::newRow("one array twice")
            << "out[i] = a[i] + out[i];"
            << "steps = [{ kernel = 'k', global = ['n'], args = { out = 'a' } }]" << 8 * n << n
            << true;
        QTest::newRow("a table that all share")
            << "out[i] = a[i % 64];" << whole << 4 * n + 256 << 0.0 << true;
        QTest::newRow("lanes and multiply-adds")
            << "float4 v = vload4(i, a); out[i] = mad(v, v, v / 3).x - sqrt(-v.y * -1);" << part
            << 20.0 * 4096 << 14.0 * 4096 << false;
        QTest::newRow("a loop")
            << "a[i] += 1;"
            << "steps = [{ repeat = 300, steps = [{ kernel = 'k', global = [4096] }] }]"
            << 300.0 * 8 * 4096 << 300.0 * 4096 << true;
        QTest::newRow("stated")
            << "a[i] += 1;"
            << "steps = [{ kernel = 'k', global = [4096], bytes = 5, flops = 0 }]" << 5.0 << 0.0
            << false;
    }

    void workIsCounted()
    {
        QFETCH(const QString, body);
        QFETCH(const QString, steps);
        putNotebook(body.toStdString(), steps.toStdString());
        const QJsonValue step = command_.json("run k.kpad --time --budget 0.01")["steps"][0];
        QTEST(step["bytes"].toDouble(-1), "bytes");
        QTEST(step["flops"].toDouble(-1), "flops");
        QTEST(step["scaled"].toBool(), "scaled");
        QCOMPARE(step["gb_per_s"].toDouble(),
                 step["bytes"].toDouble() / step["ms"].toDouble() / 1e6);
    }

    void aProductIsCountedFromAFewOfItsGroups()
    {
        const QJsonValue step =
            json("run tiled-product.kpad --set n=512 --time --budget 0.01")["steps"][0];
        QCOMPARE(step["bytes"].toDouble(), 3.0 * 4 * 512 * 512);
        QCOMPARE(step["flops"].toDouble(), 512.0 * 512 * (2 * 512 + 3));
    }

    void simulatedTimesAreMarkedAndNeverCompared()
    {
        putNotebook("out[i] = a[i];", "steps = [{ kernel = 'k', global = [256] }]");
        const Printed run =
            command_.json("run k.kpad --device simulator --baseline k.kpad --budget 0.01");
        QCOMPARE(run.verdict(), "0");
        QCOMPARE(run["device"]["id"], "simulator");
        QCOMPARE(run["times"]["clock"], "simulated");
        QVERIFY(run["timing"]["gb_per_s"].isNull());
        QCOMPARE(run["baseline"]["verdict"], "unknown");
        const Printed tune = command_.json("tune k.kpad --device simulator");
        QVERIFY(tune["variants"][0]["status"] == "ok" && tune["best"].isNull());
        VERIFY_CONTAINS(command_.json("bench --device simulator").verdict(), "no speed to measure");
        QVERIFY(command_.json("devices").out.find("Simulat") == std::string::npos);
    }

    void theSimulatorNeedsNoOtherDriver()
    {
        Command command;
        command.environment.insert("OCL_ICD_VENDORS", (command.folder / "").c_str());
        command.environment.remove("OCL_ICD_FILENAMES");
        VERIFY_CONTAINS(command.json("run").verdict(), "3 device");
        command.environment.insert("KERNELPAD_DEVICE", "Simulator");
        QCOMPARE(command.json("run").verdict(), "0");
    }
};

KERNELPAD_TEST(RunCheckTest)
#include "run_check_test.moc"
