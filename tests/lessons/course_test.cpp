// Every answer that the built-in lessons hold, graded in full.

#include "lessons/examiner.h"

using namespace kernelpad;
using namespace kernelpad::test;

class CourseTest : public QObject {
    Q_OBJECT

    Course course_ = builtInCourse();
    Examiner examiner_;

private slots:
    void initTestCase() { QCOMPARE(missingForSimulation(), ""); }

    void theStarterFailsTheSolutionPassesAndEachMistakeIsExplained_data()
    {
        QTest::addColumn<QString>("id");
        for (const Lesson& lesson : course_.lessons)
            QTest::newRow(lesson.id.c_str()) << lesson.id.c_str();
    }

    void theStarterFailsTheSolutionPassesAndEachMistakeIsExplained()
    {
        QFETCH(const QString, id);
        const Lesson& lesson = course_.lesson(id.toStdString());
        QVERIFY(!lesson.mistakes.empty());
        for (const Specimen& specimen : specimensOf(lesson)) {
            examiner_.mark(lesson, {.source = specimen.source});
            const std::string objection = specimen.objectionTo(examiner_.grade);
            QVERIFY2(objection.empty(), (specimen.name + ": " + objection).c_str());
            // So each builds, and is told at which size it fails.
            QVERIFY(examiner_.grade.passed() || examiner_.grade.fault->values);
        }
    }

    void elementsThatWereNeverWrittenAreNamedAsSuch()
    {
        const Lesson& lesson = course_.lesson("two-arrays");
        const std::string told = examiner_.mark(lesson, {.source = lesson.notebook.program.source});
        VERIFY_CONTAINS(told, "Wrong result with n = 1000.\nNo element of the output 'c'");
        VERIFY_CONTAINS(told, "This is still the starter");
    }

    void aFindingNamesItsLine()
    {
        const Lesson& lesson = course_.lesson("histogram");
        VERIFY_CONTAINS(examiner_.mark(lesson, {.source = lesson.mistakes.front().source}),
                        "Data race with n = 150.");
        QCOMPARE(examiner_.grade.fault->place, (SourceLine{"source", 10}));
    }

    void anAnswerCannotHideFromCheck_data()
    {
        QTest::addColumn<QString>("onSimulator");
        QTest::addColumn<QString>("says");
        QTest::newRow("by doing nothing") << "return;"
                                          << "wrong result";
        QTest::newRow("by not building") << "#error no"
                                         << "On Check's simulator";
        QTest::newRow("by outlasting it") << "while (n > 0) {}"
                                          << "Too much work";
    }

    void anAnswerCannotHideFromCheck()
    {
        QFETCH(const QString, onSimulator);
        QFETCH(const QString, says);
        const Lesson& lesson = course_.lesson("bounds");
        const std::string source =
            replaced(lesson.solution, "    if (i == 0)",
                     "#ifdef __KERNELPAD_SIMULATOR__\n" + onSimulator.toStdString() +
                         "\n#endif\nif (i == 0)");
        VERIFY_CONTAINS(examiner_.mark(lesson, {.source = source}), says.toStdString());
    }

    void anEndlessAnswerIsNotPutToTheDeviceAsWell()
    {
        const Lesson& lesson = course_.lesson("hello");
        const std::string source =
            replaced(lesson.solution, "get_global_id(0);",
                     "get_global_id(0); while (i >= 0) *(volatile global float *)&wave[i] = 1;");
        VERIFY_CONTAINS(examiner_.mark(lesson, {.source = source}), "Too much work with");
    }

    void otherRightAnswersPass_data()
    {
        QTest::addColumn<QString>("old");
        QTest::addColumn<QString>("with");
        const auto row = [](const char* lesson, const char* old, const char* with) {
            QTest::newRow(lesson) << QString(old) << QString(with);
        };
        row("hello", "wave[i] * wave[i]", "pow(wave[i], 2)");
        row("histogram", "atomic_inc(&bins[bin]);", "atomic_add(bins + bin, 1);");
        row("coalescing", "tile[TILE][TILE]", "tile[TILE][TILE + 1]");
        row("vectors", "vload4(i, photo)", "((__global const float4 *)photo)[i]");
    }

    void otherRightAnswersPass()
    {
        QFETCH(const QString, old);
        QFETCH(const QString, with);
        const Lesson& lesson = course_.lesson(QTest::currentDataTag());
        const std::string source = replaced(lesson.solution, old.toStdString(), with.toStdString());
        QCOMPARE(examiner_.mark(lesson, {.source = source}), "passed");
    }

    void aLowerLimitAsksForLocalMemoryToBeUsed()
    {
        Lesson lesson = course_.lesson("local-memory");
        lesson.limits = {{.local = true, .count = AccessLimit::Count::Reads, .least = "size ** 2"}};
        QCOMPARE(examiner_.mark(lesson, {.source = lesson.solution}), "passed");
        VERIFY_CONTAINS(examiner_.mark(lesson, {.source = lesson.mistakes.at(1).source}),
                        "Reads of local memory: 36. This lesson wants at least 144.");
    }
};

KERNELPAD_TEST(CourseTest)
#include "course_test.moc"
