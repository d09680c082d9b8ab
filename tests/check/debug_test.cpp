// `kernelpad-cli debug`, and with it the search for an element's writer.

#include "cli/command.h"

using namespace kernelpad;
using namespace kernelpad::test;

class DebugTest : public QObject {
    Q_OBJECT

    Command command_;

    /// The kernel's body starts on line 2. `a` counts up from 0, and `b` starts as zeros.
    void put(const std::string& body, const std::string& steps, const std::string& shape = "[64]",
             const std::string& before = {}) const
    {
        command_.folder.put(
            "k.kpad", "format = 1\n" + steps +
                          "\narrays.a = { dtype = 'int32', init = 'i', shape = " + shape +
                          " }\narrays.b = { dtype = 'int32', init = 'zeros', shape = " + shape +
                          " }\nprogram.source = '''" + before +
                          "kernel void k(global int *a, global int *b, int p) { int i = "
                          "get_global_id(0), j = get_global_id(1);\n" +
                          body + "\n}'''");
    }

    static std::string once(const std::string& global = "64", const std::string& local = "8")
    {
        return "steps = [{ kernel = 'k', global = [" + global + "], local = [" + local +
               "], args.p = 0 }]";
    }

    /// "2 x=1, 3 y=[1,2]", without the ids on line 1.
    std::string history(const std::string& flags) const
    {
        const Printed printed = command_.json("debug k.kpad " + flags);
        std::string text = printed.exit == 0 ? "" : printed.verdict();
        for (const QJsonObject& entry : objectsIn(printed["history"]))
            if (entry["line"] != 1)
                text += fmt::format("{}{} {}={}", text.empty() ? "" : ", ", entry["line"].toInt(),
                                    entry["variable"].toString().toStdString(),
                                    QJsonDocument(QJsonArray{entry["value"]})
                                        .toJson(QJsonDocument::Compact)
                                        .mid(1)
                                        .chopped(1)
                                        .toStdString());
        return text;
    }

    /// "[5,3] pass 0"
    std::string writerOf(const std::string& element) const
    {
        const Printed printed = command_.json("debug k.kpad --timeout 60 --element " + element);
        return printed.exit != 0 ? printed.verdict()
                                 : QJsonDocument(printed["item"].toArray())
                                           .toJson(QJsonDocument::Compact)
                                           .toStdString() +
                                       " pass " + std::to_string(printed["pass"].toInt());
    }

private slots:
    void theHistoryHasEachAssignmentInOrder()
    {
        put("int s = 0;\nfor (int k = 0; k < 2; ++k)\ns += a[i + k];\nb[i] = twice(s);", once(),
            "[72]", "int twice(int x) { return 2 * x; } ");
        QCOMPARE(history("--item 9"), "2 s=0, 3 k=0, 4 s=9, 3 k=1, 4 s=19, 3 k=2, 5 b[9]=38");
    }

    void valuesHaveTheirTypes()
    {
        put("float3 v = (float3)(1, 2.5f, i); int2 w;\nw.y = 4;\nPair q = {3, 0.5f}, r = q; r.x = "
            "7;\nint t[2]; t[1] = -1;\n"
            "global int *at = a + i + 1; ulong big = 1UL << 62 | 1; float bad = sqrt(-v.x);",
            once(), "[72]", "typedef struct { int x; float y; } Pair; ");
        QCOMPARE(history("--item 3"), "2 v=[1,2.5,3], 3 w=[null,4], 4 q={\"x\":3,\"y\":0.5}, 4 "
                                      "r={\"x\":3,\"y\":0.5}, 4 r.x=7, 5 t[1]=-1, "
                                      "6 at=\"a[4]\", 6 big=4611686018427387905, 6 bad=\"nan\"");
    }

    void theWriterIsFoundWithoutRunningTheWholeLaunch_data()
    {
        QTest::addColumn<QByteArray>("index");
        QTest::addColumn<QByteArray>("writer");
        QTest::newRow("plain") << QByteArray("j * 2048 + i") << QByteArray("[77,1900]");
        QTest::newRow("transposed") << QByteArray("i * 2048 + j") << QByteArray("[1900,77]");
        QTest::newRow("mirrored") << QByteArray("(2047 - j) * 2048 + 2047 - i")
                                  << QByteArray("[1970,147]");
    }

    /// All of it would take the simulator hours.
    void theWriterIsFoundWithoutRunningTheWholeLaunch()
    {
        QFETCH(const QByteArray, index);
        QFETCH(const QByteArray, writer);
        put("uint h = 0; for (int k = 0; k < 2000; ++k) h = h * 3 + a[k];\nb[" +
                index.toStdString() + "] = h;",
            once("2048, 2048", "8, 8"), "[2048, 2048]");
        QCOMPARE(writerOf("b[1900,77]"), writer.toStdString() + " pass 0");
    }

    void scatteredAndCountedWritesAreFoundToo()
    {
        put("b[i * 37 % 64] = 1;", once());
        QCOMPARE(writerOf("b[47]"), "[3] pass 0");
        put("if (i % 3 == 0) b[1 + atomic_inc(b)] = i;", once());
        QCOMPARE(writerOf("b[11]"), "[30] pass 0");
        QCOMPARE(history("--item 30"), "2 b[0]=11, 2 b[11]=30");
        QCOMPARE(writerOf("b[40]"), "2 usage: No work-item was found that writes b[40]. It has the "
                                    "value that it had before.");
    }

    void earlierLaunchesRunOnTheDevice()
    {
        put("if (p < 3 || i < 8) b[i] = a[(i + 1) % 64] + 100;",
            "steps = [{ repeat = 5, index = 'p', swap = ['a', 'b'], steps = [{ kernel = 'k', "
            "global = [64], local = [8] }] }]");
        QCOMPARE(history("--item 2"), "2 b[2]=507");
        QCOMPARE(history("--item 2 --step k --pass 1"), "2 b[2]=204");
        QCOMPARE(writerOf("a[2]"), "[2] pass 4");
        QCOMPARE(writerOf("b[2]"), "[2] pass 3");
        QCOMPARE(writerOf("a[20]"), "[20] pass 2");
        VERIFY_CONTAINS(history("--item 2 --pass 5"), "There is no pass 5: the step has 5");
    }

    void aLaunchThatWritesTheSameValueAgainIsTheLastWriter()
    {
        put("b[i] = 7;",
            "steps = [{ repeat = 3, index = 'p', steps = [{ kernel = 'k', global = [64] }] }]");
        QCOMPARE(writerOf("b[5]"), "[5] pass 2");
    }

    void aRunLongerThanOneRecordingIsListedWhole()
    {
        put("int s = 0;\nfor (int k = 0; k < 40000; ++k)\ns += k;\nb[i] = s;", once("2", "2"));
        const QJsonArray entries =
            command_.json("debug k.kpad --element b[1]")["history"].toArray();
        QCOMPARE(entries.size(), 2 + 1 + 40001 + 40000 + 1);
        QCOMPARE(entries.last()["value"].toInt(), 40000 / 2 * 39999);
    }

    void aWrongRequestNamesItsCause()
    {
        put("b[i] = 1;", once());
        VERIFY_CONTAINS(
            history("--item 64"),
            "2 usage: Step 1 (k): There is no work-item 64: the launch has those from 0 to 63.");
        VERIFY_CONTAINS(history("--item 1,1"), "There is no work-item (1, 1)");
        VERIFY_CONTAINS(history("--item x"), "2 usage: --item takes a global id");
        VERIFY_CONTAINS(history(""), "2 usage: Give either");
        VERIFY_CONTAINS(history("--element b[64]"),
                        "There is no element b[64] in an array of shape [64]");
        VERIFY_CONTAINS(history("--element c[0]"), "There is no array 'c'");
        VERIFY_CONTAINS(history("--element a[0]"), "No work-item was found that writes a[0]");
        VERIFY_CONTAINS(history("--item 0 --step f"), "is called 'f'. There are: k.");
        command_.folder.put("bad.cl", "kernel void k() { oops }");
        VERIFY_CONTAINS(command_.json("debug bad.cl --item 0").verdict(), "1 build: ");
    }
};

KERNELPAD_TEST(DebugTest)
#include "debug_test.moc"
