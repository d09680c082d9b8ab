#include "command.h"
#include "support/header_define.h"
#include "support/race.h"

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

/// "{'waste':100} ok; ..."
std::string outcomes(const Printed& printed)
{
    std::string text;
    for (const QJsonValue variant : printed["variants"].toArray())
        text += (text.empty() ? "" : "; ") + show(variant["params"]) + ' ' +
                variant["status"].toString().toStdString() +
                (variant["ms"].toDouble() > 0 ? " in time" : "");
    return text;
}

} // namespace

class TuneTest : public QObject {
    Q_OBJECT

    Command command_;

private slots:
    void init()
    {
        command_.environment.insert("XDG_CACHE_HOME", (command_.folder / "cache").c_str());
        std::filesystem::remove_all(command_.folder / "cache");
    }

    void theJsonListsEveryTrialAndTheBest()
    {
        command_.folder.put(
            "a.kpad", raceNotebook(raceCheck + "sweep = { waste = [2000, 50], fault = [0, 1, 2], "
                                               "where = 'waste < 100 or not fault' }"));
        const Printed printed = command_.json("tune a.kpad");
        QCOMPARE(printed.verdict(), "0");
        QCOMPARE(outcomes(printed),
                 "{'fault':0,'waste':2000} ok in time; {'fault':0,'waste':50} ok in time; "
                 "{'fault':1,'waste':50} wrong; {'fault':2,'waste':50} failed");
        QCOMPARE(show(printed["best"]["params"]), "{'fault':0,'waste':50}");
        QCOMPARE(printed["best"]["ms"], printed["variants"][1]["ms"]);
        QCOMPARE(show(printed["gain"]["verdict"]), "'faster'");
        QVERIFY(printed["gain"]["speed_up_low"].toDouble() > 1);
        QVERIFY(printed["best"]["count"].toInt() >= 12);
        QCOMPARE(printed["device"], command_.json("build a.kpad")["device"]);
        QCOMPARE(printed["device"], command_.json("run a.kpad")["device"]);
        QCOMPARE(show(printed["variants"][3]["error"]["kind"]), "'crash'");
    }

    void theTextMarksTheBestAndSaysWhyOthersLost()
    {
        command_.folder.put("a.kpad", raceNotebook(raceCheck + "sweep.fault = [0, 1]"));
        const Printed printed = command_.text("tune a.kpad");
        VERIFY_CONTAINS(printed.out, "* fault = 0 ");
        VERIFY_CONTAINS(printed.out, "  fault = 1  wrong: Check 1");
        VERIFY_CONTAINS(printed.err, "Trying fault = 1");
    }

    void itFailsIfNothingIsRightOrTheSweepIsFaulty()
    {
        command_.folder.put("a.kpad", raceNotebook("variants.endless.params.fault = 3"));
        const Printed printed = command_.json("tune a.kpad --variant endless --timeout 0.3");
        VERIFY_CONTAINS(printed.verdict(), "1 timeout: None gave right results");
        VERIFY_CONTAINS(printed.verdict(), "300 ms");
        QCOMPARE(outcomes(printed), "{'fault':3} failed");
        QVERIFY(printed["best"].isNull());
        VERIFY_CONTAINS(command_.json("tune a.kpad --variant none").verdict(), "2 usage");
        VERIFY_CONTAINS(command_.json("tune a.kpad --device 9:9").verdict(), "3 device");
        command_.folder.put("a.kpad", raceNotebook("sweep.wast = [1]"));
        QCOMPARE(command_.json("tune a.kpad").verdict(),
                 "2 input: Sweep, wast: The notebook has no such parameter. Did you mean 'waste'?");
    }

    void aKernelFileIsTunedOnGuessesThatItTellsOf()
    {
        command_.folder.put("k.cl", "kernel void k(global float *a) { a[get_global_id(0)] *= 2; }");
        const Printed printed = command_.json("tune k.cl --budget 0.001");
        QCOMPARE(printed.verdict(), "0");
        VERIFY_CONTAINS(printed.warnings(), "Guessed from the signature: n = 4096");
    }

    void anInterruptionKeepsWhatIsDone()
    {
        command_.folder.put("a.kpad", raceNotebook("sweep.fault = [0, 3]"));
        const Printed printed = command_.interruptedAt("fault = 3", "tune a.kpad --json");
        QCOMPARE(outcomes(printed), "{'fault':0} ok in time");
        QCOMPARE(printed["complete"], false);
    }

    void aTuneThatWasKilledGoesOnUnlessItIsToStartAfresh()
    {
        command_.folder.put("a.kpad", raceNotebook(raceCheck + "sweep.fault = [0, 1, 3]"));
        QProcess process;
        command_.start(process, "tune a.kpad --timeout 9999");
        QByteArray said;
        QTRY_VERIFY_WITH_TIMEOUT(said.append(process.readAllStandardError()).contains("fault = 3"),
                                 120'000);
        process.kill();
        process.waitForFinished();

        const Printed again = command_.json("tune a.kpad --timeout 1");
        QCOMPARE(outcomes(again), "{'fault':0} ok in time; {'fault':1} wrong; {'fault':3} failed");
        QCOMPARE(again["reused"], 2);
        QCOMPARE(again["variants"][1]["reused"], true);
        QCOMPARE(again["variants"][2]["reused"], false);
        VERIFY_CONTAINS(command_.text("tune a.kpad --timeout 1").out, "3 were reused");
        QCOMPARE(command_.json("tune a.kpad --timeout 1 --fresh")["reused"], 0);
    }

    void aHeadersDefineIsSweptAndItsFileLeftAlone()
    {
        command_.folder.put("c.h", "\n#define V 1\n");
        command_.folder.put("a.kpad", headerDefineNotebook("sweep.V = [1, 2]"));
        const Printed printed = command_.json("tune a.kpad");
        QCOMPARE(outcomes(printed), "{'V':1} wrong; {'V':2} ok in time");
        QCOMPARE(show(printed["taken_over"]),
                 "[{'file':'c.h','line':2,'name':'V','variant':'main'}]");
        VERIFY_CONTAINS(command_.text("tune a.kpad").out, "the #define of V at c.h:2");
        QCOMPARE(command_.folder.read("c.h"), "\n#define V 1\n");
    }

    void theTrialsAreExportedButNeverOverAnInput()
    {
        command_.folder.put("in.csv", "1\n2\n");
        command_.folder.put("a.kpad", raceNotebook(raceCheck + "sweep.fault = [0, 1]\n"
                                                               "arrays.c.file = 'in.csv'"));
        VERIFY_CONTAINS(command_.json("tune a.kpad --export t.xls").verdict(), "2 usage");
        VERIFY_CONTAINS(command_.json("tune a.kpad --export ./in.csv").verdict(), "'c' is read");
        const Printed printed = command_.json("tune a.kpad --export t.csv --export t.json");
        QCOMPARE(printed.verdict(), "0");
        VERIFY_CONTAINS(command_.folder.read("t.csv"), "\"fault = 1\",1,wrong,");
        const QJsonDocument t4 = QJsonDocument::fromJson(command_.folder.read("t.json").c_str());
        QCOMPARE(t4["results"][0]["measurements"][0]["value"], printed["best"]["ms"]);
        QCOMPARE(t4["results"][0]["times"]["runtimes"].toArray().size(),
                 printed["best"]["count"].toInt());
        const Printed unwritten = command_.json("tune a.kpad --export in.csv/t.csv");
        VERIFY_CONTAINS(unwritten.verdict(), "2 input");
        QVERIFY(unwritten["best"].isObject());
    }
};

KERNELPAD_TEST(TuneTest)
#include "tune_test.moc"
