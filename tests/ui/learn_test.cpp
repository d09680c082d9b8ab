#include "support/test.h"
#include "ui/window_driver.h"

#include <kernelpad/io/files.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/debugger/debugger.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/learn/figure_view.h>
#include <kernelpad/ui/learn/learn_page.h>
#include <kernelpad/ui/learn/study.h>
#include <kernelpad/ui/window/file_commands.h>
#include <kernelpad/ui/window/notebook_page.h>
#include <kernelpad/ui/window/settings.h>
#include <kernelpad/ui/work_items/work_item_panel.h>

#include <QPushButton>
#include <QStandardPaths>
#include <QTabWidget>
#include <QTextEdit>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto comment = "// Replace wave[i] by its square.";

QString progressFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
           "/kernelpad/progress";
}

struct Learner : WindowDriver {
    using WindowDriver::WindowDriver;

    ui::Study& study() { return window().findChild<ui::LearnPage*>()->study(); }

    /// Clicks a button of the Learn page.
    bool pick(const QString& text)
    {
        press(Qt::CTRL | Qt::Key_4);
        return click(text);
    }

    bool grade()
    {
        settle();
        press(Qt::Key_F9);
        return QTest::qWaitFor([this] { return study().lastGrade().has_value(); }, patience);
    }

    /// Whether the large Next button is on show. The small arrow always is.
    bool isUrgedOn()
    {
        return std::ranges::any_of(window().findChildren<QPushButton*>(), [](const auto* button) {
            return button->isVisible() && button->text() == "Next";
        });
    }

    /// The lesson's visible labels and Markdown.
    std::string reads()
    {
        std::string text = shown();
        for (const QTextEdit* notes : window().findChildren<QTextEdit*>())
            if (notes->isVisible())
                text += notes->toPlainText().toStdString();
        return text;
    }
};

} // namespace

class LearnTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        QDir(progressFolder()).removeRecursively();
        ui::Settings().remove("course");
    }

    void aLessonIsFailedPassedAndLeftWithoutAQuestion()
    {
        {
            Learner learner;
            QVERIFY(!learner.window().findChild<QWidget*>("lesson")->isVisible());
            QVERIFY(learner.pick("Start: Hello"));
            VERIFY_CONTAINS(learner.reads(), "Finish the kernel");
            QVERIFY(learner.grade());
            VERIFY_CONTAINS(learner.reads(), "Wrong result with n\u00a0=\u00a01");
            QVERIFY(!learner.isUrgedOn());

            QVERIFY(learner.click("Hint"));
            VERIFY_CONTAINS(learner.reads(), "You need no loop");
            QVERIFY(learner.reads().find("no operator for powers") == std::string::npos);
            learner.retype(comment, "wave[i] *= wave[i];");
            VERIFY_CONTAINS(learner.reads(), "The code has changed since");
            QVERIFY(learner.grade());
            VERIFY_CONTAINS(learner.reads(), "Worth a look");

            QVERIFY(!learner.window().isWindowModified());
            QVERIFY(learner.isUrgedOn());
            QVERIFY(learner.click("Next"));
            QCOMPARE(learner.notebook().lesson, "two-arrays");
            learner.retype("its element", "a last-second edit");
            QVERIFY(learner.window().close());
        }
        Learner again;
        again.press(Qt::CTRL | Qt::Key_4);
        VERIFY_CONTAINS(again.shown(), "1 of 39 lessons passed");
        QVERIFY(again.click("Continue: Two arrays"));
        VERIFY_CONTAINS(again.editor().bytes(), "a last-second edit");
        QVERIFY(again.pick("Hello, work-items"));
        VERIFY_CONTAINS(again.editor().bytes(), "wave[i] *= wave[i];");
        VERIFY_CONTAINS(again.reads(), "Hints: 1 of 2");
    }

    void theSolutionOpensBesideTheLearnersCodeAndEarnsNoPass()
    {
        Learner learner;
        QVERIFY(learner.pick("Hello, work-items"));
        learner.retype(comment, "// my idea");
        QVERIFY(learner.click("Solution"));
        VERIFY_CONTAINS(learner.editor().bytes(), "wave[i] * wave[i]");
        QVERIFY(learner.grade());
        QVERIFY(learner.study().lastGrade()->passed() && !learner.study().standing().passed);
        QVERIFY(learner.pick("Two arrays"));
        QVERIFY(learner.pick("Hello, work-items"));
        VERIFY_CONTAINS(learner.editor().bytes(), "// my idea");

        learner.study().startAgain();
        VERIFY_CONTAINS(learner.editor().bytes(), comment);
        learner.window().document().undoStack().undo();
        VERIFY_CONTAINS(learner.editor().bytes(), "// my idea");
    }

    void aLessonIsDoneByKeysAlone()
    {
        Learner learner;
        learner.press(Qt::CTRL | Qt::Key_4);
        learner.press(Qt::Key_Return);
        QTRY_VERIFY(learner.editor().hasFocus());
        learner.press(Qt::SHIFT | Qt::Key_F9);
        VERIFY_CONTAINS(learner.reads(), "Hints: 1 of 2");
        learner.press(Qt::CTRL | Qt::Key_F9);
        QVERIFY(learner.settle());
        learner.press(Qt::Key_F9);
        learner.press(Qt::SHIFT | Qt::Key_F5);
        VERIFY_CONTAINS(learner.shown(), "Grading was stopped");
        QVERIFY(learner.grade());
        VERIFY_CONTAINS(learner.reads(), "The solution passes");
        learner.press(Qt::CTRL | Qt::Key_F9);
        VERIFY_CONTAINS(learner.editor().bytes(), comment);
        learner.retype(comment, "wav[i] = 0;");
        QVERIFY(learner.settle());
        VERIFY_CONTAINS(learner.shown(), "Build failed");
        QVERIFY(!learner.click("Define"));
        learner.press(Qt::ALT | Qt::Key_Right);
        QCOMPARE(learner.notebook().lesson, "two-arrays");
        QTRY_VERIFY(learner.editor().hasFocus());
        learner.press(Qt::ALT | Qt::Key_Left);
        QCOMPARE(learner.notebook().lesson, "hello");
    }

    void aFaultLeadsToItsLineAndToItsSmallestCaseInTheDebugger()
    {
        Learner learner;
        QVERIFY(learner.pick("Staying in bounds"));
        QVERIFY(learner.grade());
        QVERIFY(learner.click("Go to line 8"));
        int line = 0;
        int column = 0;
        learner.editor().getCursorPosition(&line, &column);
        QCOMPARE(line + 1, 8);
        QVERIFY(learner.click("Debug this case"));
        QCOMPARE(learner.notebook().params.front().value, "1");
        QVERIFY(learner.notebook().arrays ==
                learner.study().lastGrade()->fault->example->notebook.arrays);
        const ui::Debugger& debugger = learner.window().findChild<ui::WorkItemPanel*>()->debugger();
        QTRY_VERIFY_WITH_TIMEOUT(debugger.replay(), patience);
        QCOMPARE(debugger.replay()->stepAt(debugger.cursor()).place.line, 8);

        QVERIFY(learner.click("Restore the lesson's data"));
        QVERIFY(learner.notebook() == learner.study().lesson()->notebook);
    }

    void aPassBringsTheLessonsDataBackInPlaceOfAFailingCase()
    {
        Learner learner;
        QVERIFY(learner.pick("Hello, work-items"));
        QVERIFY(learner.grade());
        QVERIFY(learner.click("Debug this case"));
        QCOMPARE(learner.notebook().params.front().value, "1");
        learner.retype("// Replace wave[i] by its square.", "wave[i] *= wave[i];");
        QVERIFY(learner.grade());
        QCOMPARE(learner.notebook().params.front().value, "1000");
    }

    void theDiagramFollowsTheTyping()
    {
        Learner learner;
        QVERIFY(learner.pick("Staying in bounds"));
        const QWidget* view = learner.window().findChild<QWidget*>("diagram");
        const auto drawn = [&] {
            for (const QWidget* child : view->findChildren<QWidget*>())
                if (const auto* figure = dynamic_cast<const ui::FigureView*>(child))
                    return QString::fromStdString(figureAsText(figure->figure())).remove(' ');
            return QString();
        };
        QTRY_VERIFY_WITH_TIMEOUT(drawn().contains("level[✗][0][1]"), patience);
        QVERIFY(drawn().contains("[9][✗]"));
        learner.retype("// Right for most work-items, but not for all.",
                       "if (i == 0 || i >= n) return;");
        QTRY_VERIFY_WITH_TIMEOUT(drawn().contains("level[0][1]"), patience);
        QVERIFY(!drawn().contains("✗"));
    }

    void aLessonShowsOnlyItsPanelsUntilAllAreAskedFor()
    {
        Learner learner;
        const auto* views = learner.window().findChild<QTabWidget*>("views");
        const QList<int> sizes = learner.window().page().sizes();
        QVERIFY(learner.pick("Hello, work-items"));
        QVERIFY(!learner.window().page().cells().isVisible() && !views->isTabVisible(2));
        QVERIFY(learner.window().page().sizes().front() > sizes.front());
        for (QAction* action : learner.window().findChild<QWidget*>("lesson")->actions())
            if (action->iconText() == "Show All Panels")
                action->trigger();
        QVERIFY(learner.window().page().cells().isVisible() && views->isTabVisible(2));
        learner.window().files().openExample("hello");
        QCOMPARE(learner.window().page().sizes(), sizes);
    }

    void aLessonsFileOpensWithItsCourse()
    {
        const Folder folder;
        const Course course = builtInCourse();
        const std::string text = io::readResource(course.lesson("bounds").file);
        Learner learner(folder.put("week/1.lesson", studentsEdition(text, {}, {})));
        VERIFY_CONTAINS(learner.reads(), "Lesson 1 of 1");
        QVERIFY(!learner.click("Solution"));
        QVERIFY(learner.grade());
        VERIFY_CONTAINS(learner.reads(), "Out of bounds");

        learner.window().files().open({qtPath(folder.put("other/1.lesson", "nonsense"))});
        VERIFY_CONTAINS(learner.shown(), "1.lesson: line 1");
    }

    void theLessonStaysInSightBesideTheWorkItems()
    {
        Learner learner;
        QVERIFY(learner.pick("Staying in bounds"));
        QVERIFY(learner.settle());
        const auto* lesson = learner.window().findChild<QWidget*>("lesson");
        const QRect place = lesson->geometry();
        auto* views = learner.window().findChild<QTabWidget*>("views");
        const auto* logs = learner.window().findChild<QTabWidget*>("logs");
        const int tabs = logs->count();

        views->setCurrentIndex(3);
        QVERIFY(!learner.window().page().cells().isVisible());
        VERIFY_CONTAINS(learner.reads(), "Your task");
        views->setCurrentIndex(0);
        QVERIFY(lesson->isVisible());
        QTRY_COMPARE(lesson->geometry(), place);
        QCOMPARE(logs->count(), tabs);

        views->setCurrentIndex(3);
        learner.window().files().open({qtPath(caseFile("notebooks/missing-barrier.kpad"))});
        QVERIFY(learner.window().page().cells().isVisible());
        QVERIFY(!lesson->isVisible());
        QCOMPARE(logs->count(), tabs);
    }

    void somebodysFileIsGradedButNotTakenForTheLearnersWork()
    {
        const Folder folder;
        const Course course = builtInCourse();
        Learner learner(folder.put("ben.kpad", formatNotebook(course.lessons.front().notebook)));
        VERIFY_CONTAINS(learner.shown(), "Lesson 1 of 39");
        learner.retype(comment, "// Ben's");
        QVERIFY(learner.grade());
        QVERIFY(learner.window().isWindowModified());
        QVERIFY(!CourseProgress(course).of(course.lessons.front()).work);
    }

    void twoWindowsOnOneLessonEraseNoWork()
    {
        {
            Learner first;
            QVERIFY(first.pick("Start: Hello"));
            Learner second;
            second.study().open(second.study().course().lessons.front());
            first.retype(comment, "// the first");
            first.study().keep();
            second.retype(comment, "// the second");
            second.study().keep();
            VERIFY_CONTAINS(second.reads(), "Another window has changed this lesson");
            QVERIFY(second.window().isWindowModified());
            first.retype("first", "first, again");
        }
        const Course course = builtInCourse();
        VERIFY_CONTAINS(CourseProgress(course).of(course.lessons.front()).work->program.source,
                        "// the first, again");
        const QFileInfoList aside = QDir(progressFolder() + "/built-in").entryInfoList({"*.kpad"});
        QCOMPARE(aside.size(), 1);
        VERIFY_CONTAINS(readNotebook(aside[0].filePath().toStdString()).text, "// the second");
    }

    void workThatCannotBeStoredCountsAsUnsaved()
    {
        QDir().mkpath(progressFolder() + "/built-in");
        io::writeFile((progressFolder() + "/built-in/hello.json").toStdString(), "{\"format\": 9}");
        Learner learner;
        QVERIFY(learner.pick("Hello, work-items"));
        learner.retype(comment, "// mine");
        VERIFY_CONTAINS(learner.shown(), "can't be remembered");
        QVERIFY(learner.window().isWindowModified());
    }

    void aTeacherOpensACourseAndGradesAFolder()
    {
        const Folder folder;
        folder.put("week/1.lesson", "format = 1\nnonsense");
        Learner teacher;
        teacher.onFileDialog(folder / "week");
        QVERIFY(teacher.pick("Open a Course"));
        VERIFY_CONTAINS(teacher.shown(), "1.lesson: line 2");
        folder.put("week/1.lesson",
                   io::readFile(projectFile("resources/lessons/01-hello.lesson"), 1 << 20));
        teacher.onFileDialog(folder / "week");
        QVERIFY(teacher.click("Open a Course"));
        VERIFY_CONTAINS(teacher.shown(), "0 of 1 lessons passed");

        const Lesson& lesson = teacher.study().course().lessons.front();
        folder.put("class/anna.kpad", formatNotebook({.program = {.source = lesson.solution.source},
                                                      .lesson = "hello"}));
        folder.put("class/ben.kpad", formatNotebook(lesson.notebook));
        folder.put("class/carl.kpad", "?");
        folder.put("class/dora.zip", "");
        QVERIFY(teacher.settle());
        teacher.onFileDialog(folder / "class");
        QVERIFY(teacher.click("Grade a Folder"));
        QVERIFY(teacher.settle());
        VERIFY_CONTAINS(teacher.shown(), "class: 1 of 3 passed");
        VERIFY_CONTAINS(teacher.shown(), "Nothing was graded in 'dora.zip'");
        teacher.onFileDialog(folder / "grades.csv");
        QVERIFY(teacher.click("Save CSV"));
        VERIFY_CONTAINS(folder.read("grades.csv"), R"("anna.kpad","hello","passed")");
        teacher.onFileDialog(folder / "marks.csv");
        QVERIFY(teacher.click("Save Gradebook"));
        VERIFY_CONTAINS(folder.read("marks.csv"),
                        "\"anna\",10,10\r\n\"ben\",0,0\r\n\"carl\",0,0\r\n\"dora\",0,0");
        VERIFY_CONTAINS(folder.read("marks-feedback/ben.txt"), "still the starter");
    }
};

KERNELPAD_TEST(LearnTest)
#include "learn_test.moc"
