// The built-in solutions on the default device, which may be a GPU. This needs no simulator.
// KERNELPAD_LONG_TESTS runs each in all of its lesson's cases.

#include "lessons/examiner.h"

#include <QProcess>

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
        const Submission solution = submissionOf(lesson, lesson.solution);
        QCOMPARE(examiner_.worker.run({.notebook = solution.notebook}), "");
        QCOMPARE(examiner_.worker.outcome.report.build->diagnostics.size(), 0U);
        if (!wantsLongTests() && lesson.id != "hello")
            return;

        pretendSimulatorIsMissing(true);
        examiner_.options.device = selectorFromEnvironment();
        QCOMPARE(examiner_.markNotebook(lesson, solution.notebook), "passed");
        VERIFY_CONTAINS(examiner_.grade.unchecked.at(0),
                        "were not checked. This needs Kernelpad's simulator");
    }

    void theHostProgramsInCppPrintWhatTheySay()
    {
        std::size_t count = 0;
        for (const Lesson& lesson : course_.lessons) {
            if (lesson.alongside.empty() || (++count > 1 && !wantsLongTests()))
                continue;
            const Folder folder;
            folder.put("main.cpp", lesson.alongside);
            QProcess process;
            process.setWorkingDirectory(folder.path().c_str());
            process.start("sh", {"-c", "c++ main.cpp -lOpenCL && ./a.out"});
            QVERIFY(process.waitForFinished(300'000));
            const QByteArray printed = process.readAllStandardOutput();
            QVERIFY2(!printed.isEmpty(), process.readAllStandardError());
            VERIFY_CONTAINS(lesson.alongside, "// " + printed.toStdString());
        }
        QCOMPARE(count, 3U);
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
