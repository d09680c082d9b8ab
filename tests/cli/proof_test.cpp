// A built-in operation proves itself on a driver that it hasn't met.

#include "command.h"

#include <kernelpad/io/files.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

/// The command line, with a cache that knows no driver.
struct Newcomer : Command {
    Newcomer() { environment.insert("XDG_CACHE_HOME", (folder / "cache").c_str()); }

    std::string run(const std::string& example, const char* fault = "none")
    {
        useFaultyDriver(fault);
        return json("run --no-check " + argumentFor("resources/examples/" + example + ".kpad"))
            .verdict();
    }
};

constexpr auto refusal = "gives wrong results for its test data";

} // namespace

class ProofTest : public QObject {
    Q_OBJECT

private slots:
    void aMiscompiledOperationIsRefusedUntilTheDriverIsMended_data()
    {
        QTest::addColumn<QString>("operation");
        for (const QString& file : QDir("resources/examples").entryList({"op-*.kpad"}))
            QTest::newRow(qPrintable(file.chopped(5)))
                << file.chopped(5).sliced(3).replace('-', '_');
    }

    void aMiscompiledOperationIsRefusedUntilTheDriverIsMended()
    {
        QFETCH(const QString, operation);
        Newcomer cli;
        const std::string verdict = cli.run(QTest::currentDataTag(), "miscompiles");
        VERIFY_CONTAINS(verdict, "3 device: ");
        VERIFY_CONTAINS(verdict, "The built-in '" + operation.toStdString() + "' " + refusal);
        QCOMPARE(cli.run(QTest::currentDataTag()), "0");
    }

    void aPassHoldsForOneVersionOfTheDriver()
    {
        Newcomer cli;
        QCOMPARE(cli.run("op-matmul"), "0");
        // It isn't tried again, so only the notebook's own check notices.
        VERIFY_CONTAINS(cli.run("op-matmul", "miscompiles"), "1 check: ");
        VERIFY_CONTAINS(cli.run("op-matmul", "updated"), refusal);
        VERIFY_CONTAINS(cli.run("op-histogram", "miscompiles"), refusal);
    }

    void theTuningCacheIsLeftAsItWas()
    {
        Newcomer cli;
        const std::string released =
            io::readFile(projectFile("tests/data/released/tuning-1.sqlite"), 1 << 20);
        std::filesystem::create_directories(cli.folder / "cache/kernelpad");
        const auto file = cli.folder.put("cache/kernelpad/tuning-1.sqlite", released);
        QCOMPARE(cli.run("op-matmul"), "0");
        QVERIFY(io::readFile(file, 1 << 20) == released);
    }

    void withoutAUsableCacheItProvesItselfEachTime()
    {
        Newcomer cli;
        cli.folder.put("cache", "a file where the folder should be");
        QCOMPARE(cli.run("op-matmul"), "0");
        VERIFY_CONTAINS(cli.run("op-matmul", "miscompiles"), refusal);
    }

    void aDamagedRecordOfPassesIsStartedAfresh()
    {
        Newcomer cli;
        std::filesystem::create_directories(cli.folder / "cache/kernelpad");
        cli.folder.put("cache/kernelpad/proofs-1.sqlite", std::string(5000, 'x'));
        VERIFY_CONTAINS(cli.run("op-matmul", "miscompiles"), refusal);
        QCOMPARE(cli.run("op-matmul"), "0");
        VERIFY_CONTAINS(cli.run("op-matmul", "miscompiles"), "1 check: ");
    }
};

KERNELPAD_TEST(ProofTest)
#include "proof_test.moc"
