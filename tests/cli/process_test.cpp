#include "command.h"
#include "support/signals.h"

#include <kernelpad/model/devices/device_advice.h>

#include <csignal>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr int patience = 60'000;

QByteArray procFile(qint64 process, const QString& name)
{
    QFile file(QString("/proc/%1/%2").arg(process).arg(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// A process that has ended maps nothing, even while it waits for its parent.
bool isRunning(qint64 process)
{
    return !procFile(process, "maps").isEmpty();
}

/// kernelpad-cli in the middle of a kernel that never ends, with a temporary folder of its own.
struct EndlessRun {
    Command command;
    QProcess process;
    qint64 worker = 0;

    QStringList leftovers() const
    {
        return QDir(command.folder.path().c_str()).entryList({"kernelpad-*"});
    }

    bool start()
    {
        command.environment.insert("TMPDIR", command.folder.path().c_str());
        command.start(process, "run " + argumentFor("tests/data/notebooks/endless-loop.kpad"));
        // The input's file is written just before the launch.
        const bool prepared = QTest::qWaitFor(
            [this] {
                const QDir scratch((command.folder / leftovers().value(0).toStdString()).c_str());
                worker = scratch.entryList({"*.array"}).value(0).section('-', 0, 0).toLongLong();
                return worker != 0;
            },
            patience);
        QTest::qWait(500);
        return prepared && isRunning(worker);
    }

    bool workerEnds() const
    {
        return QTest::qWaitFor([this] { return !isRunning(worker); }, patience);
    }
};

} // namespace

class ProcessTest : public QObject {
    Q_OBJECT

private slots:
    void onlyTheWorkerLinksOpenCl()
    {
        const auto libraries = [](const QString& program) {
            QProcess ldd;
            ldd.start("ldd", {QCoreApplication::applicationDirPath() + '/' + program});
            ldd.waitForFinished();
            return ldd.readAllStandardOutput();
        };
        QVERIFY(libraries("kernelpad-worker").contains("libOpenCL"));
        for (const char* program : {"kernelpad-cli", "kernelpad"}) {
            QVERIFY(libraries(program).contains("libQt6Core"));
            QVERIFY(!libraries(program).contains("libOpenCL"));
        }
    }

    void onlyTheWorkerLoadsADriverAndItEndsWithItsParent()
    {
        EndlessRun run;
        QVERIFY(run.start());
        QVERIFY(procFile(run.worker, "maps").contains("libOpenCL"));
        QVERIFY(!procFile(run.process.processId(), "maps").contains("libOpenCL"));
        run.process.kill();
        QVERIFY(run.process.waitForFinished());
        QVERIFY(run.workerEnds());
        QTRY_COMPARE_WITH_TIMEOUT(run.leftovers(), QStringList(), patience);
    }

    void aLaterStartClearsWhatAKillOfBothLeft()
    {
        EndlessRun run;
        QVERIFY(run.start());
        QCOMPARE(run.command.json("run").verdict(), "0");
        QCOMPARE(run.leftovers().size(), 1);

        // Frozen first, so that none sees another go. The simulator's worker would tidy up too.
        sendSignal(run.process.processId(), SIGSTOP);
        for (const QString& entry : QDir("/proc").entryList({"[1-9]*"}))
            if (procFile(entry.toLongLong(), "cmdline").contains(run.leftovers().front().toUtf8()))
                sendSignal(entry.toLongLong(), SIGKILL);
        QVERIFY(run.workerEnds());
        run.process.kill();
        QVERIFY(run.process.waitForFinished());
        QCOMPARE(run.leftovers().size(), 1);
        QCOMPARE(run.command.json("run").verdict(), "0");
        QCOMPARE(run.leftovers(), QStringList());
    }

    void withNoPlatformTheErrorSaysWhatToInstall()
    {
        Command command;
        command.environment.insert("OCL_ICD_VENDORS", command.folder.path().c_str());
        command.environment.remove("OCL_ICD_FILENAMES");
        for (const char* verb : {"devices", "run"}) {
            VERIFY_CONTAINS(command.json(verb).verdict(), "3 device: No OpenCL platform");
            VERIFY_CONTAINS(command.text(verb).err,
                            debianRelease() != 0 ? "pocl-opencl-icd" : "PoCL");
        }
        QCOMPARE(command.json("array " + argumentFor("tests/data/arrays/clean.csv")).verdict(),
                 "0");
    }

    void anySourceBuildsUnderAnyLocale_data()
    {
        QTest::addColumn<QString>("variable");
        QTest::addColumn<QString>("locale");
        QTest::newRow("ASCII") << "LC_ALL"
                               << "C";
        QTest::newRow("decimal comma") << "LC_NUMERIC"
                                       << "comma";
    }

    void anySourceBuildsUnderAnyLocale()
    {
        QFETCH(const QString, variable);
        QFETCH(const QString, locale);
        Command command;
        const Folder& folder = command.folder;
        command.environment.remove("LC_ALL");
        command.environment.insert("LANG", "C.UTF-8");
        command.environment.insert("LOCPATH", folder.path().c_str());
        command.environment.insert(variable, locale);

        // Machines rarely have such a locale installed, so the test makes one.
        folder.put("map", "<code_set_name> TINY\n<escape_char> /\nCHARMAP\n<U002C> /x2c\n<U002E> "
                          "/x2e\nEND CHARMAP\n");
        folder.put("rules", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep "
                            "\"<U002E>\"\ngrouping 3\nEND LC_NUMERIC\n");
        QProcess shell;
        shell.setWorkingDirectory(folder.path().c_str());
        shell.setProcessEnvironment(command.environment);
        shell.start("sh", {"-c", "localedef -c -f ./map -i ./rules ./comma; locale decimal_point"});
        QVERIFY(shell.waitForFinished());
        QCOMPARE(shell.readAllStandardOutput(), locale == "C" ? ".\n" : ",\n");

        folder.put("größe.h", "\xEF\xBB\xBF#define SUM(x) \\\r\n    (x + HALF)\r\n");
        folder.put(
            "übung.cl",
            "\xEF\xBB\xBF#include \"größe.h\"\r\n// Gr\xF6\xDF"
            "e\r\n"
            "kernel void k(global float* a) { a[0] = SUM(a[0]); printf(\"%.2f\", a[0]); }\r\n");
        folder.put("港.csv", "1.25\n");
        folder.put("ñ.kpad", "\xEF\xBB\xBF"
                             "format = 1\r\n"
                             "arrays.a = { dtype = 'float32', file = '港.csv' }\r\n"
                             "program = { files = ['übung.cl'], defines.HALF = 0.5 }\r\n"
                             "steps = [{ kernel = 'k', global = 1 }]\r\n");
        const Printed run = command.json("run ñ.kpad --timeout 99.5 --save a=é.csv");
        QCOMPARE(run.verdict(), "0");
        QCOMPARE(run["output"], "1.75");
        QCOMPARE(command.json("array é.csv")["mean"], 1.75);
    }
};

KERNELPAD_TEST(ProcessTest)
#include "process_test.moc"
