// Inputs on which a careless tool gives a wrong verdict, misreads data or loses some.

#include "command.h"

#include <kernelpad/io/read.h>
#include <kernelpad/io/write.h>

using namespace kernelpad;
using namespace kernelpad::test;
namespace fs = std::filesystem;

namespace {

/// In a copy of tests/data/defaults.
struct Cases : Command {
    Cases()
    {
        fs::copy(projectFile("tests/data/defaults"), folder.path(), fs::copy_options::recursive);
    }

    void edit(const std::string& file, const char* old, const char* text) const
    {
        folder.put(file,
                   QByteArray::fromStdString(folder.read(file)).replace(old, text).toStdString());
    }
};

} // namespace

class DefaultsTest : public QObject {
    Q_OBJECT

private slots:
    void eachCaseHasItsVerdict_data()
    {
        QTest::addColumn<QString>("start"); // of the verdict
        QTest::addColumn<QString>("says");
        const auto row = [](const char* line, const char* start, const char* says = "") {
            QTest::newRow(line) << start << says;
        };
        row("run atol-hides-exp.kpad", "1 check", "38,919 of 50,000");
        row("run atol-hides-sentinel.kpad", "1 check", "49,999 of 50,000");
        row("run value-float64-loose.kpad", "1 check", "s[0] is 500110.76");
        row("run nan-passes.kpad", "1 check", "never written");
        row("run tight-sine.kpad", "0");
        row("run tight-diff.kpad", "0");
        row("run no-before.kpad", "1 check", "The steps changed 'a'");
        row("run no-before.kpad --budget 0.01", "1 check", "a.before");
        row("run image-undefined.kpad", "1 argument", "read_imageui");
        row("tune sweep-shadowed.kpad", "0");
        row("tune nan-passes.kpad --budget 0.01", "1");
        row("tune atol-hides-exp.kpad --budget 0.01", "1");
        row("run mismatch-marks.kpad", "1 check", "57,344 of 65,536");

        row("run invert.cl --load in=files/rgb.png", "1 argument", "3 channels (RGB)");
        row("run invert.cl --load in=files/rgb.png --convert in=grey", "0");
        row("run rgba.cl --load in=files/grey.png", "1 argument", "--convert in=rgba");
        row("run rgba.cl --load in=files/grey.png --convert in=rgba", "0");
        row("run invert.cl --load in=files/g16.png", "2 input", "--convert in=scale");
        row("run invert.cl --load in=files/g16.png --convert in=clip", "0");
        row("run add.cl --load a=files/10x20.npy --load b=files/20x10.npy", "2 input",
            "[10, 20], and that of 'b' has [20, 10]");
        row("run add.cl --load a=files/10x20.npy --load b=files/10x20.npy", "0");
        row("run reshape-scrambles.kpad", "2 input", "interleave");
        row("run --load a=files/t.tga", "2 input", ".tga");
        row("array files/t.tga --dtype uint8 --offset 18", "0");
        row("array files/wavelengths.csv", "2 input", "'header'");
        row("array files/de1.csv", "2 input", "'1.250' on line 2 is ambiguous");
        row("array files/pct.csv", "2 input", "'12%'");
        row("array files/t.mtx", "2 input", "Matrix Market");
        row("array files/ascii1.pgm", "0", "");
        row("array files/vol_ij_trunc.tif", "2 input", "5 planes");
        row("array files/voltile.tif", "2 input", "4 planes");
        row("array files/apng.png", "2 input", "animated PNG");
        row("array files/damaged.jpg", "2 input", "damaged JPEG");
    }

    void eachCaseHasItsVerdict()
    {
        QFETCH(const QString, start);
        QFETCH(const QString, says);
        const std::string verdict = Cases().json(QTest::currentDataTag()).verdict();
        QVERIFY2(verdict.starts_with(start.toStdString()), verdict.c_str());
        VERIFY_CONTAINS(verdict, says.toStdString());
    }

    void eachFileHasItsShapeAndRange_data()
    {
        QTest::addColumn<QString>("expected");
        for (const char* table :
             {"pandas_noindex.csv", "pandas_sorted.csv", "wavelengths.csv --header true"})
            QTest::newRow(table) << "[6,4] 0.27 93.51";
        QTest::newRow("wavelengths.csv --header false") << "[7,4] 0.27 430";
        QTest::newRow("de1.csv --decimal ,") << "[4] 950 12000";
        QTest::newRow("trns8.png") << "[3,4] 7 117";
        QTest::newRow("exif6.jpg") << "[96,64,3] 39 214";
    }

    void eachFileHasItsShapeAndRange()
    {
        QFETCH(const QString, expected);
        const Printed read = Cases().json(std::string("array files/") + QTest::currentDataTag());
        QCOMPARE(show(read["shape"]) + ' ' + show(read["min"]) + ' ' + show(read["max"]),
                 expected.toStdString());
    }

    void whatIsLeftOutOrMergedIsNamed()
    {
        const Cases cli;
        VERIFY_CONTAINS(cli.json("array files/first3.csv").warnings(), "'error,error'");
        cli.folder.put("times.csv", "1700000001.25\n1700000002.25\n");
        VERIFY_CONTAINS(cli.json("run --load a=times.csv").warnings(), "merged distinct values");
        cli.folder.put("ids.csv", "16777217\n5\n");
        VERIFY_CONTAINS(cli.json("run --load a=ids.csv").warnings(), "rounded 1 value");
        cli.folder.put("plain.csv", "0.1\n0.2\n");
        QCOMPARE(cli.json("run --load a=plain.csv").warnings(), "");
    }

    void allOfAFileReachesTheKernel()
    {
        const Cases cli;
        QCOMPARE(cli.json("run vec4.cl --load a=files/10x20.npy")["arrays"]["b"]["max"], 398);
        const Printed scaled = cli.json("run invert.cl --load in=files/g16.png --convert in=scale");
        QCOMPARE(scaled["arrays"]["in"],
                 cli.json("run invert.cl --load in=files/grey.png")["arrays"]["in"]);
        cli.edit("reshape-scrambles.kpad", "\nshape", "\nreshape = true\nshape");
        QCOMPARE(show(cli.json("run reshape-scrambles.kpad")["arrays"]["m"]["shape"]), "[2,3]");
    }

    void poisonIsCountedApart()
    {
        const QJsonValue after = Cases().json("run half-written.kpad")["arrays"]["b"];
        QCOMPARE(after["unwritten_count"], 5);
        QCOMPARE(after["min"], 27);
    }

    void aCheckThatSaysWhichInputItMeansIsTakenAtItsWord()
    {
        const Cases cli;
        const std::string text = cli.folder.read("no-before.kpad");
        const std::string head = text.substr(0, text.find("equals"));
        cli.folder.put("before.kpad", head + "equals = '2 * a.before'");
        VERIFY_CONTAINS(cli.json("run before.kpad").verdict(), "elements differ");
        cli.folder.put("after.kpad", head + "equals = '2 * a.after'");
        QCOMPARE(cli.json("run after.kpad").verdict(), "0");
    }

    void differentResultsGetNoVerdictOnSpeed()
    {
        const Cases cli;
        const std::string line =
            "run baseline-wrong.kpad --variant broken --baseline main --budget 0.2";
        const Printed broken = cli.json(line);
        QCOMPARE(broken["baseline"]["verdict"], "unknown");
        QVERIFY(broken["baseline"]["speed_up"].isNull());
        VERIFY_CONTAINS(broken.warnings(), "a[1000] is");
        cli.edit("baseline-wrong.kpad", "global = [1000] }", "global = [100000] }");
        QVERIFY(cli.json(line)["baseline"]["speed_up"].isDouble());
    }

    void aReductionNeedsNoIdentityAndDoesNotWrap()
    {
        const Cases cli;
        QCOMPARE(cli.json("run hreduce-identity.kpad")["arrays"]["dest"]["min"], 3);
        const QJsonValue sums = cli.json("run hreduce-wraps.kpad")["arrays"]["dest"];
        QCOMPARE(sums["dtype"], "uint64");
        QCOMPARE(sums["max"], 14'448);
    }

    void aSaveKeepsATablesOtherColumns()
    {
        const Cases cli;
        const std::string labelled = "name,volts\nleft,1.5\nright,2.5\n";
        for (const std::string& table : {labelled, cli.folder.read("files/two-columns.csv")}) {
            cli.folder.put("T.csv", table);
            const std::string key = table == labelled ? "" : ":volts";
            VERIFY_CONTAINS(cli.json("run --load a=T.csv" + key + " --save a=./T.csv").verdict(),
                            "2 usage: Saving would replace");
            QCOMPARE(cli.folder.read("T.csv"), table);
        }
        QCOMPARE(cli.json("run --load a=T.csv --save a=T.csv").verdict(), "0");
        QCOMPARE(cli.folder.read("T.csv"), "time,volts\n0,3\n2,5\n4,7\n");
    }

    void aSaveKeepsAnArchivesOtherMembers()
    {
        const Cases cli;
        io::writeArrays(cli.folder / "o.npz",
                        {{"kept", Array::of<double>({1, 2})}, {"a", Array::of<double>({9})}});
        QCOMPARE(cli.json("run half-written.kpad --save a=o.npz --save b=./o.npz").verdict(), "0");
        std::vector<std::string> members = io::listKeys(cli.folder / "o.npz");
        std::ranges::sort(members);
        QCOMPARE(members, (std::vector<std::string>{"a", "b", "kept"}));
        QCOMPARE(io::readArray(cli.folder / "o.npz", {.key = "kept"}).array.values<double>()[1],
                 2.0);
        QCOMPARE(io::readArray(cli.folder / "o.npz", {.key = "a"}).array.size(), 10U);
    }

    void aFailedRunLeavesItsInput()
    {
        const Cases cli;
        cli.folder.put("in.csv", "1\n2\n");
        const Printed run =
            cli.json("run no-before.kpad --load a=in.csv --save a=in.csv --save b=b.csv");
        VERIFY_CONTAINS(run.warnings(), "was not replaced");
        QCOMPARE(cli.folder.read("in.csv"), "1\n2\n");
        QCOMPARE(cli.folder.read("b.csv"), "0\n0\n");
    }

    void nothingIsLaunchedBeforeARun()
    {
        Cases cli;
        cli.useFaultyDriver("device-dies", "OWN CODE RAN");
        for (const char* verb :
             {"build open-runs-code.kpad", "export open-runs-code.kpad --to python --out made"}) {
            fs::remove(cli.folder / "triggered");
            const Printed built = cli.json(verb);
            QCOMPARE(built.verdict(), "0");
            QVERIFY(fs::exists(cli.folder / "triggered"));
            QVERIFY((built.out + built.err).find("OWN CODE RAN") == std::string::npos);
        }
    }

    void compilerOptionsWriteNoFile_data()
    {
        QTest::addColumn<QString>("refused");
        QTest::newRow("-dependency-file victim.txt -MT x") << "-dependency-file";
        QTest::newRow("-Xclang -o -Xclang victim.txt") << "-Xclang";
        QTest::newRow("-D A=1 -serialize-diagnostic-file victim.txt")
            << "-serialize-diagnostic-file";
        QTest::newRow("@victim.txt") << "@victim.txt";
    }

    void compilerOptionsWriteNoFile()
    {
        QFETCH(const QString, refused);
        const Cases cli;
        cli.edit("options-write-a-file.kpad", "-dependency-file victim.txt -MT x",
                 QTest::currentDataTag());
        for (const std::string verb : {"check", "run", "build"})
            VERIFY_CONTAINS(cli.json(verb + " options-write-a-file.kpad").verdict(),
                            "'" + refused.toStdString() + "' is refused");
        QVERIFY(!fs::exists(cli.folder / "victim.txt"));
    }

    void anExportHoldsOnlyWhatTheCompilerRead()
    {
        const Cases cli;
        cli.folder.put("files/canary.txt", "// a private note\n");
        const auto exportsIt = [&](const std::string& out) {
            cli.json("export export-pastes-dead-include.kpad --to python --out " + out);
            return std::ranges::any_of(
                fs::directory_iterator(cli.folder / out), [&](const auto& file) {
                    return cli.folder.read(file.path()).find("private note") != std::string::npos;
                });
        };
        QVERIFY(!exportsIt("dead"));
        cli.edit("export-pastes-dead-include.kpad", "#if 0", "#if __OPENCL_VERSION__ > 100");
        QVERIFY(exportsIt("live"));
    }
};

KERNELPAD_TEST(DefaultsTest)
#include "defaults_test.moc"
