// Lesson files, courses and stored progress. None of this needs a device.

#include "lessons/examiner.h"

#include <kernelpad/io/files.h>
#include <kernelpad/lessons/progress.h>
#include <kernelpad/lessons/prose.h>

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto smallest = R"(format = 1
title = "Negate"
params = { n = 10 }
arrays.a = { shape = "n", init = "random" }
program.source = "starter"
steps = { kernel = "negate", global = "n" }
checks = { array = "a", equals = "-a.before" }
[lesson]
format = 1
id = "negate"
task = "Negate it."
solution = "a[i] = -a[i];"
cases = { n = 1000 }
small_cases = { n = 7 }
)";

std::filesystem::path progressFile(const std::string& name)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString() +
           "/kernelpad/progress/built-in/" + name;
}

} // namespace

class FilesTest : public QObject {
    Q_OBJECT

    Course course_ = builtInCourse();

private slots:
    void theBuiltInLessonsAreCompleteAndFitTheEditor()
    {
        QCOMPARE(course_.lessons.size(), 39U);
        for (const Lesson& lesson : course_.lessons) {
            for (const std::string& prose : {lesson.part, lesson.summary, lesson.text, lesson.look})
                QVERIFY2(!prose.empty(), lesson.id.c_str());
            QVERIFY(lesson.hints.size() >= 2 && lesson.cases.size() >= 2 && lesson.panels);
            QVERIFY(lesson.text.find("```figure") != std::string::npos);
            QVERIFY(lesson.isHost ? !lesson.alongside.empty() : lesson.diagram.has_value());
            const QString code = (lesson.notebook.program.source + lesson.solution.source).c_str();
            QCOMPARE(QRegularExpression(".{60,}").match(code).captured(), "");
            QVERIFY(parseNotebook(formatNotebook(lesson.notebook), "x") == lesson.notebook);
        }
    }

    void aFaultInTheFileNamesItsLine_data()
    {
        QTest::addColumn<QString>("with");
        QTest::addColumn<QString>("says");
        const auto row = [](const char* old, const char* with, const char* says) {
            QTest::newRow(says) << replaced(smallest, old, with).c_str() << says;
        };
        const auto added = [](const char* line, const char* says) {
            QTest::newRow(says) << smallest + QString(line) << says;
        };
        row("params", "prams", "line 3: a notebook has no key 'prams'");
        row("[lesson]\nformat = 1", "[lesson]\nformat = 3", "line 9: this lesson has format 3");
        row("[lesson]\nformat = 1", "[lesson]", "line 8: [lesson] starts with 'format = 2'");
        row("[lesson]\nformat = 1", "[lesson]\nformat = '1'",
            "line 8: [lesson] starts with 'format = 2', without quotes");
        row("[lesson]", "[lessons]", "line 1: a lesson is a notebook that ends with");
        row("\"negate\"\ntask", "\"../x\"\ntask", "line 10: 'id' must be");
        row("task", "tasks", "line 11: a lesson has no key 'tasks'. The nearest is 'task'");
        row("task", "text", "line 8: 'lesson' needs the key 'task'");
        row("n = 1000", "m = 1000", "line 13: there is no parameter 'm'");
        row("{ n = 7 }", "[]", "line 8: a lesson needs 'cases'");
        row("checks", "#", "line 8: the notebook above needs");
        row("program.source", "program.files", "line 8: the program above");
        added("inputs = { b = 'random' }", "line 15: there is no array 'b'");
        added("inputs = { a = '1 +' }", "line 15: ");
        added("advice.races = 'x'", "line 15: there is no kind of fault 'races'");
        added("limits = { count = 'loads', most = 1, advice = '' }", "line 15: there is no count");
        added("limits = { count = 'reads', advice = '' }",
              "line 15: 'limits' needs the key 'most'");
        added("limits = { array = 'b', count = 'reads', most = 1, advice = '' }",
              "line 15: 'array' must be an array that the solution");
        added("mistakes = { name = 'x', replace = '+', with = '', says = '' }",
              "line 15: 'replace' must be a part of the solution");
        added("span = 0.5", "line 15: 'span' must be a number from 1 up");
        added("points = { result = 1 }", "line 15: 'points' has no key 'result'");
        added("allowed.n = { from = 1, to = 5000 }", "line 15: 'n' must be a range of 1 to 1024");
        added("comparisons = 'naive'", "line 15: there is no step 'naive'");
        added("answer = 'steps'", "line 8: 'lesson' needs the key 'solution_cells'");
        added("text = \"```figure\\na | 1\\narrows 0>1\\nb | 2\\n```\"",
              "line 15: in the figure's line 'arrows 0>1'");
        added("text = \"```formula\\nx^{2\\n```\"", "line 15: the formula 'x^{2' can't be read");
        added("[[symptoms]]", "line 15: 'symptoms' stands below [lesson]");
        added("hints = [", "line 15: this is not valid TOML");
    }

    void aFaultInTheFileNamesItsLine()
    {
        QFETCH(const QString, with);
        QFETCH(const QString, says);
        VERIFY_ERROR(Input, "my.lesson: " + says.toStdString(),
                     parseLesson(with.toStdString(), "my.lesson"));
    }

    void figuresAndFormulasAreReadAndCanBePrinted()
    {
        const std::string text =
            "Before\n```figure\nin | 1 -:2 x:a~b*2\narrows down 0>1\n| (0) a:(1)\n"
            "caption Two.\n```\n```formula\n\\frac{a_i + 1}{\\sqrt{x^2}}\n```\nAfter";
        const std::vector<ProsePart> parts = splitProse(text);
        QCOMPARE(parts.size(), 4U);
        const auto& figure = std::get<Figure>(parts[1]);
        QVERIFY(figure.rows[0].cells[2].tone == Figure::Tone::Fault);
        QVERIFY((figure.arrows == std::vector<Figure::Arrow>{{{0, 0}, {1, 0}}, {{0, 0}, {1, 1}}}));
        QCOMPARE(proseAsText(text), "Before\n\n```\nin  [1][2][a b ]\n    (0)(1)\nTwo.\n```\n\n    "
                                    "(a[i] + 1) / sqrt(x^2)\n\nAfter");
    }

    void aFileFromWindowsIsReadAlike()
    {
        const QByteArray text = "\xEF\xBB\xBF" + QByteArray(smallest).replace("\n", "\r\n");
        QVERIFY(parseLesson(text.toStdString(), "x").notebook ==
                parseLesson(smallest, "x").notebook);
    }

    void aCourseGoesByTheNumbersInItsNames()
    {
        const Folder folder;
        VERIFY_ERROR(Input, "has 0", readCourse(folder.path()));
        VERIFY_ERROR(Input, "is no folder", readCourse(folder / "none"));
        folder.put("week/10.lesson", smallest);
        folder.put("week/9.lesson", replaced(smallest, "id = \"negate\"", "id = \"first\""));
        const Course course = readCourse(folder / "week/");
        QCOMPARE(course.title, "week");
        QCOMPARE(course.lessons.front().id, "first");
        QCOMPARE(course.lessons.back().notebook.lesson, "negate");
        VERIFY_ERROR(Usage, "Did you mean 'negate'?", course.lesson("negat"));
        folder.put("week/11.lesson", smallest);
        VERIFY_ERROR(Input, "10.lesson and 11.lesson both have", readCourse(folder / "week"));
    }

    void theCourseContinuesFromTheLessonLastWorkedOn()
    {
        const CourseProgress progress(course_);
        QCOMPARE(progress.toContinue()->id, "hello");
        const Lesson& last = course_.lessons.back();
        progress.change(last, [&](Standing& standing) { standing.work = last.notebook; });
        QCOMPARE(progress.toContinue(), &last);
        progress.change(last, [](Standing& standing) { standing.passed = true; });
        QVERIFY(CourseProgress(course_).of(last).work == last.notebook);
        QCOMPARE(progress.toContinue()->id, "hello");

        Course other = course_;
        other.folder = "/elsewhere";
        QVERIFY(!CourseProgress(other).of(last).passed);
    }

    void damagedProgressIsSetAsideAndALaterFormatLeftAlone()
    {
        const CourseProgress progress(course_);
        const Lesson& lesson = course_.lesson("blur");
        const auto pass = [](Standing& standing) { standing.passed = true; };
        progress.change(lesson, pass);
        io::writeFile(progressFile("blur.json"), "{\"format\": 1, \"wo");
        QVERIFY(!progress.of(lesson).passed);
        progress.change(lesson, pass);
        QVERIFY(progress.of(lesson).passed);
        QCOMPARE(QDir(progressFile("").c_str()).entryList({"blur.*.damaged"}).size(), 1);

        io::writeFile(progressFile("blur.json"), "{\"format\": 2}");
        VERIFY_ERROR(Input, "newer Kernelpad", progress.change(lesson, pass));
        QCOMPARE(io::readFile(progressFile("blur.json"), 100), "{\"format\": 2}");
    }
};

KERNELPAD_TEST(FilesTest)
#include "files_test.moc"
