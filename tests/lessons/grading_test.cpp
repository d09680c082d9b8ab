// What grading takes from a student, and how one might pass without deserving it.

#include "lessons/examiner.h"

#include <kernelpad/lessons/exam.h>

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
    void init()
    {
        examiner_.options.seed = 1;
        pretendSimulatorIsMissing(true);
    }

    void cleanup() { pretendSimulatorIsMissing(false); }

    void inputsAreFreshUnlessTheSeedIsGivenAgain()
    {
        const Submission wrong{.source = replaced(adding_.solution, "a[i] +", "a[i] -")};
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
        notebook.program.source = replaced(adding_.solution, "gain * b", "GAIN * b");
        notebook.program.defines = {{"GAIN", "gain"}};
        VERIFY_CONTAINS(markNotebook(notebook), "It doesn't build.");
        QCOMPARE(examiner_.grade.fault->place, (SourceLine{"source", 7}));

        notebook = adding_.notebook;
        notebook.checks.front().equals = "c";
        notebook.params.front().value = "0";
        VERIFY_CONTAINS(markNotebook(notebook), "Wrong result with n = 37");
    }

    void andLosesNothing()
    {
        QCOMPARE(markNotebook({.program = {.source = adding_.solution}, .lesson = "two-arrays"}),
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
        QCOMPARE(examiner_.mark(lesson, {.source = lesson.solution}), "passed");
        VERIFY_CONTAINS(
            examiner_.mark(lesson,
                           {.source = "kernel void add(global float *expected, global float *c)"
                                      "{ int i = get_global_id(0); c[i] = expected[i]; }"}),
            "takes the array 'expected', which this lesson doesn't give it");
    }

    void freshInputsKeepTheirPadding()
    {
        Lesson lesson = adding_;
        findNamed(lesson.notebook.arrays, "a")->pad = 5000;
        const Exam exam(lesson, lesson.notebook.program, lesson.cases.front(), 1);
        QCOMPARE(findNamed(exam.notebook().arrays, "a")->init,
                 findNamed(lesson.inputs, "a")->value);
        QCOMPARE(findNamed(exam.notebook().arrays, "a")->pad, 5000);
    }

    void aKernelWithOtherNamesIsToldToKeepThem()
    {
        VERIFY_CONTAINS(markSource(replaced(adding_.solution, "add", "mix_them")),
                        "Keep the names");
        VERIFY_CONTAINS(
            markSource(replaced(adding_.solution, "float gain", "float gain, int extra")),
            "extra has no value.\nGrading launches");
    }

    void sourceFilesAndHeadersBesideTheNotebookCount()
    {
        folder_.put("anna/lib/sum.h", "#define SUM a[i] + gain * b[i]\n");
        folder_.put("anna/add.cl", "#include \"lib/sum.h\"\n" +
                                       replaced(adding_.solution, "a[i] + gain * b[i]", "SUM"));
        QCOMPARE(markNotebook({.program = {.files = {"add.cl"}}, .lesson = "two-arrays"}),
                 "passed");
    }

    void anAnswerThatNeedsItsOwnDefinesIsToldThatTheyAreNotUsed()
    {
        Notebook answer{.program = {.source = replaced(adding_.solution, "gain * b", "GAIN * b")},
                        .lesson = "two-arrays"};
        QVERIFY(markNotebook(answer).find("Only the source") == std::string::npos);
        answer.program.options = "-DGAIN=gain";
        VERIFY_CONTAINS(markNotebook(answer), "Only the source is graded");
    }

    void filesOutsideItsFolderAndBuiltInHeadersDoNot()
    {
        folder_.put("ben/add.cl", adding_.solution);
        std::filesystem::create_directories(folder_ / "anna");
        std::filesystem::create_symlink(folder_ / "ben/add.cl", folder_ / "anna/link.cl");
        for (const char* file : {"../ben/add.cl", "link.cl"}) {
            VERIFY_CONTAINS(markSource(fmt::format("#include \"{}\"", file)),
                            "outside the notebook's");
            VERIFY_CONTAINS(markNotebook({.program = {.files = {file}}, .lesson = "two-arrays"}),
                            "outside the notebook's");
        }
        VERIFY_CONTAINS(markSource("#include <kernelpad/reduce.h>\n" + adding_.solution),
                        "without <kernelpad/reduce.h>");
    }

    void aFaultOfTheLessonPassesNobody()
    {
        Lesson lesson = adding_;
        lesson.symptoms.front().check.equals = "a + misspelt";
        VERIFY_CONTAINS(examiner_.mark(lesson, {.source = lesson.solution}),
                        "The lesson has a fault");
    }

    void aStoppedGradeNeverEndsAndTheNextOneDoes()
    {
        for (const bool missing : {false, true}) {
            bool ended = false;
            pretendSimulatorIsMissing(missing);
            examiner_.grader.start(adding_, {.source = adding_.solution}, examiner_.options,
                                   {.onEnd = [&](const Grade&) { ended = true; }});
            examiner_.grader.stop();
            QCOMPARE(examiner_.mark(adding_, {.source = adding_.solution}), "passed");
            QVERIFY(!ended);
        }
    }

    void aFolderYieldsItsNotebooksAndTheSourcesThatStandAlone()
    {
        const Folder folder;
        VERIFY_ERROR(Input, "holds no files", findSubmissions(folder.path()));
        folder.put("anna/answer.kpad", "format = 1\nprogram.files = 'add.cl'");
        folder.put("anna/add.cl", "");
        folder.put("ben.cl", "");
        folder.put("carl/thief.kpad", "format = 1\nprogram.files = '../ben.cl'");
        folder.put("dora.KPAD", "damaged");
        folder.put("emil.cl.txt", "");
        folder.put("grades.csv", "");
        folder.put(".DS_Store", "");
        QCOMPARE(findSubmissions(folder / "").warning, "");
        folder.put("notes.txt", "");
        folder.put("fay.zip", "");
        folder.put("gus/answer.docx", "");
        const FoundSubmissions found = findSubmissions(folder.path());
        VERIFY_CONTAINS(found.warning, "Nothing was graded in 'fay.zip', 'gus' and 'notes.txt'.");
        QCOMPARE(found.files, (std::vector{folder / "anna/answer.kpad", folder / "ben.cl",
                                           folder / "carl/thief.kpad", folder / "dora.KPAD",
                                           folder / "emil.cl.txt"}));
    }

    void namesAndMessagesStayTextInTheTable()
    {
        const std::string table =
            gradesAsCsv({{.name = "=1+1, \"Ann\".kpad", .lesson = "hello", .seed = 7},
                         {.name = "\t@x.kpad",
                          .fault = Fault{ErrorKind::Build, "No", "a\nb"},
                          .unchecked = {"-"}}});
        QCOMPARE(table, "submission,lesson,result,cause,message,not_checked,seed\r\n"
                        "\"'=1+1, \"\"Ann\"\".kpad\",\"hello\",\"passed\",\"\",\"\",\"\",7"
                        "\r\n"
                        "\"' @x.kpad\",\"\",\"failed\",\"build\",\"No. a b\",\"'-\","
                        "\r\n");
    }
};

KERNELPAD_TEST(GradingTest)
#include "grading_test.moc"
