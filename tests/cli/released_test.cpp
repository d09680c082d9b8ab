// The notebooks and the lesson of version 0.1 (see tests/data/released).

#include "command.h"

using namespace kernelpad::test;

class ReleasedTest : public QObject {
    Q_OBJECT

private slots:
    void eachNotebookStillPasses_data()
    {
        QTest::addColumn<QString>("file");
        QTest::newRow("sample") << "notebook/sample.kpad";
        for (const QString& name : QDir("tests/data/released/examples").entryList({"*.kpad"}))
            QTest::newRow(qPrintable(name)) << "examples/" + name;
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
        const Printed verified =
            Command().json("lesson verify --course " + argumentFor("tests/data/released/course"));
        QCOMPARE(verified.verdict(), "0");
        VERIFY_CONTAINS(verified.out, "troughs");
    }
};

KERNELPAD_TEST(ReleasedTest)
#include "released_test.moc"
