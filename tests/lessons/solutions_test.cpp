// The built-in solutions on the default device, which may be a GPU. This needs no simulator.

#include "lessons/examiner.h"

using namespace kernelpad;
using namespace kernelpad::test;

class SolutionsTest : public QObject {
    Q_OBJECT

    Course course_ = builtInCourse();
    Examiner examiner_;

private slots:
    void eachHoldsInEveryCaseAndInItsOwnNotebook_data()
    {
        QTest::addColumn<QString>("id");
        for (const Lesson& lesson : course_.lessons)
            QTest::newRow(lesson.id.c_str()) << lesson.id.c_str();
    }

    void eachHoldsInEveryCaseAndInItsOwnNotebook()
    {
        QFETCH(const QString, id);
        const Lesson& lesson = course_.lesson(id.toStdString());
        pretendSimulatorIsMissing(true);
        QCOMPARE(examiner_.mark(lesson, {.source = lesson.solution}), "passed");
        VERIFY_CONTAINS(examiner_.grade.unchecked.at(0),
                        "were not checked. This needs Kernelpad's simulator");

        Notebook notebook = lesson.notebook;
        notebook.program.source = lesson.solution;
        QCOMPARE(examiner_.worker.run({.notebook = notebook}), "");
        QCOMPARE(examiner_.worker.outcome.report.build->diagnostics.size(), 0U);
    }

    void cleanupTestCase()
    {
        pretendSimulatorIsMissing(false);
        if (const std::optional<DeviceInfo>& device = examiner_.worker.outcome.report.device)
            qInfo("On %s", device->name.c_str());
    }
};

KERNELPAD_TEST(SolutionsTest)
#include "solutions_test.moc"
