// The notebooks and lessons of released versions (see tests/data/released).

#include "command.h"

using namespace kernelpad::test;

class ReleasedTest : public QObject {
    Q_OBJECT

private slots:
    void eachNotebookStillPasses_data()
    {
        QTest::addColumn<QString>("file");
        for (const QString folder : {"notebook/", "examples/", "0.2/examples/", "0.2/captured/"}) {
            const QStringList names = QDir("tests/data/released/" + folder).entryList({"*.kpad"});
            QVERIFY2(!names.isEmpty(), qPrintable(folder));
            for (const QString& name : names)
                QTest::newRow(qPrintable(folder + name)) << folder + name;
        }
    }

    void eachNotebookStillPasses()
    {
        QFETCH(const QString, file);
        const Printed run =
            Command().json("run " + argumentFor("tests/data/released/" + file.toStdString()));
        QCOMPARE(run.verdict(), "0");
        QVERIFY(!run["checks"].toArray().isEmpty());
    }

    void theLessonStillTellsRightFromWrong()
    {
        for (const std::string folder : {"course", "0.2/course"}) {
            const Printed verified = Command().json("lesson verify --course " +
                                                    argumentFor("tests/data/released/" + folder));
            QCOMPARE(verified.verdict(), "0");
            VERIFY_CONTAINS(verified.out, "troughs");
        }
    }

    void theStudentsEditionStillGrades()
    {
        const Command command;
        const auto grade = [&](const std::string& value) {
            command.folder.put("clip.cl", "kernel void clip(global float *a, int n) {\n"
                                          "int i = get_global_id(0); if (i < n) a[i] = " +
                                              value + "; }");
            return command.json("lesson grade clip.cl --course " +
                                argumentFor("tests/data/released/0.2/students"));
        };
        QCOMPARE(grade("clamp(a[i], -1.0f, 1.0f)").verdict(), "0");
        const Printed wrong = grade("fmin(a[i], 1.0f)");
        QCOMPARE(wrong.exit, 1);
        VERIFY_CONTAINS(wrong.out, "troughs");
    }
};

KERNELPAD_TEST(ReleasedTest)
#include "released_test.moc"
