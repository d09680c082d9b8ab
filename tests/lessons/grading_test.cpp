// What grading takes from a student, and how one might pass without deserving it.

#include "lessons/examiner.h"

#include <kernelpad/lessons/grading/exam.h>

using namespace kernelpad;
using namespace kernelpad::test;

class GradingTest : public QObject {
    Q_OBJECT

    Course course_ = builtInCourse();
    const Lesson& adding_ = course_.lesson("two-arrays");
    Examiner examiner_;
    Folder folder_;

    std::string markNotebook(const Notebook& notebook)
    {
        return examiner_.markFile(course_,
                                  folder_.put("anna/answer.kpad", formatNotebook(notebook)));
    }

    std::string markSource(const std::string& source)
    {
        Notebook notebook = adding_.notebook;
        notebook.program.source = source;
        return markNotebook(notebook);
    }

private slots:
    void init() { examiner_.options = {.device = simulatorId, .seed = 1}; }

    void cleanup() { pretendSimulatorIsMissing(false); }

    void inputsAreFreshUnlessTheSeedIsGivenAgain()
    {
        const std::string wrong = replaced(adding_.solution.source, "a[i] +", "a[i] -");
        examiner_.options.seed = 0;
        const std::string first = examiner_.mark(adding_, wrong);
        const std::uint32_t seed = examiner_.grade.seed;
        QVERIFY(examiner_.mark(adding_, wrong) != first);
        examiner_.options.seed = seed;
        QCOMPARE(examiner_.mark(adding_, wrong), first);
    }

    void editingAnythingButTheSourceGainsNothing()
    {
        Notebook notebook = adding_.notebook;
        notebook.program.source = replaced(adding_.solution.source, "gain * b", "GAIN * b");
        notebook.program.defines = {{"GAIN", "gain"}};
        VERIFY_CONTAINS(markNotebook(notebook), "It doesn't build.");
        QCOMPARE(examiner_.grade.fault->place, (SourceLine{"source", 7}));

        notebook = adding_.notebook;
        notebook.checks.front().equals = "c";
        notebook.params.front().value = "0";
        VERIFY_CONTAINS(markNotebook(notebook), "Wrong result with n = 1,");
    }

    void andLosesNothing()
    {
        QCOMPARE(
            markNotebook({.program = {.source = adding_.solution.source}, .lesson = "two-arrays"}),
            "passed");
    }

    void zeroingTheInputsDoesNotMakeZeroRight()
    {
        VERIFY_CONTAINS(
            markSource("kernel void add(global float *a, global float *b, global float *c)"
                       "{ int i = get_global_id(0); a[i] = b[i] = c[i] = 0; }"),
            "`a` is an input");
    }

    void aKernelCannotAskForTheReference()
    {
        Lesson lesson = adding_;
        lesson.notebook.arrays.push_back(
            {.name = "expected", .shape = {{"n"}}, .init = "a + gain * b"});
        lesson.notebook.checks.front().equals = "expected";
        QCOMPARE(examiner_.mark(lesson, lesson.solution.source), "passed");
        const std::string body = "{ int i = get_global_id(0); c[i] = expected[i]; }";
        VERIFY_CONTAINS(
            examiner_.mark(lesson, "kernel void add(global float *a, global float *b, global float "
                                   "*c, float gain, global float *expected)" +
                                       body),
            "takes the array 'expected', which this lesson doesn't give it");
        // In the place of another argument it is only a new name for that.
        VERIFY_CONTAINS(examiner_.mark(lesson, "kernel void add(global float *expected, global "
                                               "float *b, global float *c, float gain)" +
                                                   body),
                        "Wrong result");
    }

    void theCompilerOpensNoFileThatTheGraderHasNotSeen_data()
    {
        QTest::addColumn<QString>("line");
        for (const char* line : {"%:include \"FILE\"", "#include_next \"FILE\"", "#import \"FILE\"",
                                 "constant char text[] = {\n#embed \"FILE\"\n};",
                                 "#if !__has_include(\"FILE\")\n#error unseen\n#endif"})
            QTest::newRow(line) << line;
    }

    void theCompilerOpensNoFileThatTheGraderHasNotSeen()
    {
        QFETCH(const QString, line);
        const Folder teachers;
        const std::string file = teachers.put("key.h", "// a secret\n");
        const std::string told =
            markSource(replaced(line.toStdString(), "FILE", file) + '\n' + adding_.solution.source);
        VERIFY_CONTAINS(told, "It doesn't build");
    }

    void aLessonsFileAmongTheSubmissionsCannotBeIncluded()
    {
        folder_.put("anna/1.lesson", "");
        VERIFY_CONTAINS(markSource("#include \"1.lesson\"\n" + adding_.solution.source),
                        "belongs to the course");
    }

    void aSourceFileIsKnownByItsNameOrByItsKernels()
    {
        QCOMPARE(examiner_.markFile(course_, folder_.put("ben/mix.cl", adding_.solution.source)),
                 "passed");
        QCOMPARE(examiner_.grade.lesson, "two-arrays");
        VERIFY_CONTAINS(
            examiner_.markFile(course_, folder_.put("ben/Hello.cl", adding_.solution.source)),
            "doesn't fit");
        const std::filesystem::path program =
            folder_.put("ben/week 3.py", course_.lesson("host-transfers").solution.source);
        QCOMPARE(lessonAnswered(course_, readSubmission(program), program).id, "host-transfers");
    }

    void freshInputsKeepTheirPadding()
    {
        Lesson lesson = adding_;
        findNamed(lesson.notebook.arrays, "a")->pad = 5000;
        const Exam exam(lesson, lesson.notebook, {.inputs = 1});
        QCOMPARE(findNamed(exam.notebook().arrays, "a")->init, lesson.inputs["a"][1]);
        QCOMPARE(findNamed(exam.notebook().arrays, "a")->pad, 5000);
    }

    void aKernelWithOtherNamesIsToldToKeepThem()
    {
        VERIFY_CONTAINS(markSource(replaced(adding_.solution.source, "add", "mix_them")),
                        "Keep the names");
        VERIFY_CONTAINS(
            markSource(replaced(adding_.solution.source, "float gain", "float gain, int extra")),
            "extra has no value.\nGrading launches");
    }

    void sourceFilesAndHeadersBesideTheNotebookCount()
    {
        folder_.put("anna/lib/sum.h", "#define SUM a[i] + gain * b[i]\n");
        folder_.put("anna/add.cl",
                    "#include \"lib/sum.h\"\n" +
                        replaced(adding_.solution.source, "a[i] + gain * b[i]", "SUM"));
        QCOMPARE(markNotebook({.program = {.files = {"add.cl"}}, .lesson = "two-arrays"}),
                 "passed");
    }

    void anAnswerThatNeedsItsOwnDefinesIsToldThatTheyAreNotUsed()
    {
        Notebook answer{
            .program = {.source = replaced(adding_.solution.source, "gain * b", "GAIN * b")},
            .lesson = "two-arrays"};
        QVERIFY(markNotebook(answer).find("Only the source") == std::string::npos);
        answer.program.options = "-DGAIN=gain";
        VERIFY_CONTAINS(markNotebook(answer), "Only the source is graded");
    }

    void filesOutsideItsFolderAndBuiltInHeadersDoNot()
    {
        folder_.put("ben/add.cl", adding_.solution.source);
        std::filesystem::create_directories(folder_ / "anna");
        std::filesystem::create_symlink(folder_ / "ben/add.cl", folder_ / "anna/link.cl");
        for (const char* file : {"../ben/add.cl", "link.cl"}) {
            VERIFY_CONTAINS(markSource(fmt::format("#include \"{}\"", file)),
                            "outside the notebook's");
            VERIFY_CONTAINS(markNotebook({.program = {.files = {file}}, .lesson = "two-arrays"}),
                            "outside the notebook's");
        }
        VERIFY_CONTAINS(markSource("#include <kernelpad/reduce.h>\n" + adding_.solution.source),
                        "without <kernelpad/reduce.h>");
    }

    void aFaultOfTheLessonPassesNobody()
    {
        Lesson lesson = adding_;
        lesson.symptoms.front().check.equals = "a + misspelt";
        VERIFY_CONTAINS(examiner_.mark(lesson, lesson.solution.source), "The lesson has a fault");
    }

    void aStoppedGradeNeverEndsAndTheNextOneDoes()
    {
        for (const bool missing : {false, true}) {
            bool ended = false;
            pretendSimulatorIsMissing(missing);
            examiner_.options.device = missing ? "" : simulatorId;
            examiner_.grader.start(adding_, submissionOf(adding_, adding_.solution),
                                   examiner_.options,
                                   {.onEnd = [&](const Grade&) { ended = true; }});
            examiner_.grader.stop();
            QCOMPARE(examiner_.mark(adding_, adding_.solution.source), "passed");
            QVERIFY(!ended);
        }
    }
};

KERNELPAD_TEST(GradingTest)
#include "grading_test.moc"
