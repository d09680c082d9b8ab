// The answers that the built-in lessons hold, and what a student is told of a fault.

#include "lessons/examiner.h"

#include <kernelpad/lessons/grading/specimens.h>
#include <kernelpad/model/basics/text.h>

#include <QScopedValueRollback>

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
            // All mistakes take some minutes, so by default each lesson's first stands for them.
            if (specimen.kind == Specimen::Kind::Mistake &&
                specimen.name != lesson.mistakes.front().name && !wantsLongTests())
                continue;
            examiner_.markNotebook(lesson, specimen.notebook);
            const std::string objection = specimen.objectionTo(examiner_.grade);
            QVERIFY2(objection.empty(), (specimen.name + ": " + objection).c_str());
            QCOMPARE(examiner_.grade.passed(), examiner_.grade.points() == lesson.maxPoints());
            // A speed lesson starts from a kernel that is right.
            QVERIFY(lesson.goals.empty() || specimen.kind != Specimen::Kind::Starter ||
                    examiner_.grade.criteria[1].isMet);
        }
    }

    void elementsThatWereNeverWrittenAreNamedAsSuch()
    {
        const Lesson& lesson = course_.lesson("two-arrays");
        const std::string told = examiner_.mark(lesson, lesson.notebook.program.source);
        VERIFY_CONTAINS(told, "never written");
        VERIFY_CONTAINS(told, "This is still the starter");
    }

    void aFindingNamesItsLineAndItsWorkItem()
    {
        const Lesson& lesson = course_.lesson("bounds");
        const std::string source = replaced(lesson.solution.source, "    if (i == 0)",
                                            "    float unused = level[i - 1];\n    if (i == 0)");
        VERIFY_CONTAINS(examiner_.mark(lesson, source), "Out of bounds with n = 1.");
        QCOMPARE(examiner_.grade.fault->place, (SourceLine{"source", 9}));
        QCOMPARE(examiner_.grade.fault->example->recording.item, Shape{0});
        QCOMPARE(examiner_.grade.points(), 0);
    }

    void aRaceThatLeavesTheResultsRightLeavesTheirPoints()
    {
        const Lesson& lesson = course_.lesson("cuda");
        VERIFY_CONTAINS(
            examiner_.mark(lesson, replaced(lesson.solution.source, "CLK_LOCAL", "CLK_GLOBAL")),
            "Data race");
        QCOMPARE(examiner_.grade.points(), 6);
    }

    void aFailureShrinksToTheSmallestCaseWhichFailsAgainByItself()
    {
        const Lesson& lesson = course_.lesson("two-dimensions");
        const std::string source = replaced(lesson.solution.source, "(width - 1 - x)",
                                            "(x == 40 && y == 2 ? 0 : width - 1 - x)");
        VERIFY_CONTAINS(examiner_.mark(lesson, source),
                        "Wrong result with width = 42, height = 3.");
        const Fault fault = *examiner_.grade.fault;
        QCOMPARE(fault.example->recording.element->index, Shape{2 * 42 + 40});
        VERIFY_CONTAINS(examiner_.worker.run({.notebook = fault.example->notebook}), fault.message);
    }

    void shrinkingKeepsToTheSizesThatALessonAllows()
    {
        const Lesson& lesson = course_.lesson("reduction");
        const std::string source =
            replaced(lesson.solution.source, "stride = size / 2", "stride = min(size / 2, 4)");
        VERIFY_CONTAINS(examiner_.mark(lesson, source), "Wrong result with n = 9, size = 16.");
    }

    void aGoalThatIsMissedCostsOnlyItsOwnPointsAndNamesTheCause()
    {
        const Lesson& lesson = course_.lesson("occupancy");
        VERIFY_CONTAINS(examiner_.mark(lesson, lesson.notebook.program.source), "Right, but slow");
        VERIFY_CONTAINS(examiner_.grade.fault->message, "local memory");
        QCOMPARE(examiner_.grade.points(), 10);
        QCOMPARE(examiner_.grade.maxPoints(), 12);
    }

    void mutantsDropBarriersAndTestsShiftIndicesAndSerialise()
    {
        const Lesson& lesson = course_.lesson("mend-race");
        const std::vector<Specimen> mutants = mutantsOf(lesson);
        const std::string names = joinWords(namesOf(mutants));
        for (const char* change :
             {"line 13, without the barrier", "without the test i < n", "[(place + 1) % 64 - 1]",
              "pass <= 2", "one work-group does all of soften"})
            VERIFY_CONTAINS(names, change);
        QVERIFY(names.find("[64 + 1]") == std::string::npos);
        const QScopedValueRollback rollback(examiner_.options.explains, false);
        for (const Specimen& mutant : mutants) {
            const std::string told = examiner_.markNotebook(lesson, mutant.notebook);
            QVERIFY2(examiner_.grade.fault && examiner_.grade.fault->kind != ErrorKind::Build,
                     (mutant.name + ": " + told).c_str());
        }
    }

    void anAnswerCannotHideFromCheck_data()
    {
        QTest::addColumn<QString>("onSimulator");
        QTest::addColumn<QString>("says");
        QTest::newRow("by doing nothing") << "return;"
                                          << "Wrong result";
        QTest::newRow("by not building") << "#error no"
                                         << "It doesn't build";
        QTest::newRow("by outlasting it") << "while (n > 0) {}"
                                          << "Too much work";
    }

    void anAnswerCannotHideFromCheck()
    {
        QFETCH(const QString, onSimulator);
        QFETCH(const QString, says);
        const Lesson& lesson = course_.lesson("bounds");
        const std::string source =
            replaced(lesson.solution.source, "    if (i == 0)",
                     "#ifdef __KERNELPAD_SIMULATOR__\n" + onSimulator.toStdString() +
                         "\n#endif\nif (i == 0)");
        VERIFY_CONTAINS(examiner_.mark(lesson, source), says.toStdString());
    }

    void anEndlessAnswerIsNotPutToTheDeviceAsWell()
    {
        const Lesson& lesson = course_.lesson("hello");
        const std::string source =
            replaced(lesson.solution.source, "get_global_id(0);",
                     "get_global_id(0); while (i >= 0) *(volatile global float *)&wave[i] = 1;");
        VERIFY_CONTAINS(examiner_.mark(lesson, source), "Too much work with");
    }

    void anAnswerThatIsRightOnlyOnTheSimulatorFailsOnTheDevice()
    {
        const Lesson& lesson = course_.lesson("hello");
        const QScopedValueRollback rollback(examiner_.options.device, std::string());
        QCOMPARE(examiner_.mark(lesson, lesson.solution.source), "passed");
        const std::string source = replaced(
            lesson.solution.source,
            "    wave[i] =", "#ifndef __KERNELPAD_SIMULATOR__\nreturn;\n#endif\nwave[i] =");
        VERIFY_CONTAINS(examiner_.mark(lesson, source), "Wrong result with the lesson's own sizes");
    }

    void aStudentsOwnArraysCannotBringTheResults()
    {
        const Lesson& lesson = course_.lesson("buffers");
        Notebook answer = notebookWith(lesson, lesson.solution);
        findNamed(answer.arrays, "loud")->init = "abs(samples[2 * i] + samples[2 * i + 1]) > 1";
        answer.steps.pop_back();
        VERIFY_CONTAINS(examiner_.markNotebook(lesson, answer), "loud[0]");
        answer.steps.push_back({.kind = PythonStep{"f", {"loud"}}});
        VERIFY_CONTAINS(examiner_.markNotebook(lesson, answer), "with your own kernels");
    }

    void aLowerLimitAsksForLocalMemoryToBeUsed()
    {
        Lesson lesson = course_.lesson("local-memory");
        lesson.limits = {{.local = true, .count = Limit::Count::Reads, .least = "size ** 2"}};
        QCOMPARE(examiner_.mark(lesson, lesson.solution.source), "passed");
        VERIFY_CONTAINS(examiner_.mark(lesson, lesson.mistakes.at(1).answer.source),
                        "Reads of local memory: 24. This lesson wants at least 144.");
    }
};

KERNELPAD_TEST(CourseTest)
#include "course_test.moc"
