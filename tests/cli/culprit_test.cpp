// A fault of the driver or the computer is never the user's.

#include "command.h"

#include <sys/resource.h>

using namespace kernelpad::test;

namespace {

constexpr auto answer =
    "kernel void square(global float* wave) { wave[get_global_id(0)] *= wave[get_global_id(0)]; }";

void addFaults(std::initializer_list<const char*> faults)
{
    QTest::addColumn<QString>("fault");
    for (const char* fault : faults)
        QTest::newRow(fault) << fault;
}

} // namespace

class CulpritTest : public QObject {
    Q_OBJECT

private slots:
    void aRightClockIsTrusted()
    {
        const Printed run = Command().json("run --set n=1");
        QCOMPARE(run["times"]["clock"], "device");
        QCOMPARE(run.warnings(), "");
    }

    void aWrongClockIsNoticedInTheShortestRun_data()
    {
        addFaults({"clock-zero", "clock-constant", "clock-slow", "clock-fast", "clock-silent"});
    }

    void aWrongClockIsNoticedInTheShortestRun()
    {
        Command cli;
        cli.useFaultyDriver(QTest::currentDataTag());
        const Printed run = cli.json("run --set n=1");
        QCOMPARE(run.verdict(), "0");
        QCOMPARE(run["checks"][0]["passed"], true);
        QCOMPARE(run["times"]["clock"], "host");
        VERIFY_CONTAINS(run.warnings(), "implausible");
        const Printed timed = cli.json("run --set n=1 --budget 0.05");
        QCOMPARE(timed["timing"]["clock"], "host");
        QVERIFY(timed["timing"]["ms"].toDouble() > 0);
    }

    void refusedOptionsAreNamedUnderRocmsCodeToo()
    {
        Command cli;
        cli.useFaultyDriver("refuses-options");
        cli.folder.put(
            "k.kpad", std::string("format = 1\n[program]\noptions = '-cl-mad-enable'\nsource = '") +
                          answer + "'\n");
        VERIFY_CONTAINS(cli.json("build k.kpad").verdict(), "refuses the compiler options");
    }

    void noVerbTakesADeviceThatCannotCompile()
    {
        Command cli;
        cli.useFaultyDriver("no-compiler");
        cli.environment.remove("KERNELPAD_DEVICE");
        cli.folder.put("k.cl", answer);
        for (const char* line :
             {"devices", "run", "build k.cl", "tune", "bench --only launch",
              "export --to python --out made", "lesson grade --lesson hello k.cl"})
            VERIFY_CONTAINS(cli.json(line).verdict(), "3 device: ");
        VERIFY_CONTAINS(cli.json("run").verdict(), "PoCL is installed, but doesn't work");
    }

    void aDriverThatFailsMidwayIsBlamed_data() { addFaults({"compiler-breaks", "device-dies"}); }

    void aDriverThatFailsMidwayIsBlamed()
    {
        Command cli;
        cli.useFaultyDriver(QTest::currentDataTag(), "void square");
        cli.folder.put("k.cl", answer);
        VERIFY_CONTAINS(cli.json("run k.cl").verdict(), "3 device: The device or its driver");
        std::filesystem::remove(cli.folder / "triggered");
        const Printed graded = cli.json("lesson grade --lesson hello k.cl");
        VERIFY_CONTAINS(graded.verdict(), "3 device: It could not be graded");
        VERIFY_CONTAINS(graded.out, "\"graded\": false");
    }

    void aFullDiskFailsNoGrade()
    {
        const Command cli;
        cli.folder.put("k.cl", answer);
        QProcess process;
        process.setChildProcessModifier([] {
            const rlimit room{512, 512};
            setrlimit(RLIMIT_FSIZE, &room);
            std::signal(SIGXFSZ, SIG_IGN);
        });
        cli.start(process, "lesson grade --lesson hello k.cl --json");
        const std::string verdict = Command::finish(process).verdict();
        VERIFY_CONTAINS(verdict, "3 device: ");
        VERIFY_CONTAINS(verdict, "could not be graded");
    }
};

KERNELPAD_TEST(CulpritTest)
#include "culprit_test.moc"
