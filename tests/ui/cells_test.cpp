#include "support/test.h"
#include "ui/window_driver.h"

#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/runner/examples.h>
#include <kernelpad/ui/cells/cell_spec.h>
#include <kernelpad/ui/cells/cell_widget.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/cells/notes_view.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/window/notebook_page.h>

#include <QLineEdit>
#include <QScrollBar>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;
using Section = Place::Section;

class CellsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(*qApp, Theme::Light); }

    void aWrongValueIsExplainedAndItsFixIsAButton()
    {
        WindowDriver user;
        user.fill({Section::Steps, {0}, "local"}, "64");
        QVERIFY(user.settle());
        VERIFY_CONTAINS(user.shownIn({Section::Steps, {0}}),
                        "Local size 64 does not divide global size 50,000");
        QVERIFY(user.click("Round up to 50,048"));
        QCOMPARE(user.field({Section::Steps, {0}, "global"})->text(), "roundup(a.size, local0)");

        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "twice wrote outside an array");
        VERIFY_CONTAINS(user.shownIn({Section::Steps, {0}}), "48 elements past the end of 'a'");

        user.retype("*a)", "*a, int n)");
        user.retype("a[i] =", "if (i < n) a[i] =");
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");
    }

    void aTallCellShowsItsProblemAndArrowsGoFromCellToCell()
    {
        WindowDriver user;
        CellsPanel& cells = user.window().page().cells();
        cells.setFixedHeight(130);
        user.retype("a[i] =", "a[i + 1] =");
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "twice wrote outside an array");
        const auto* problem = cells.cell({Section::Steps, {0}})->findChild<QWidget*>("problem");
        QTRY_COMPARE(problem->visibleRegion().boundingRect(), problem->rect());

        user.press(Qt::SHIFT | Qt::Key_F6);
        QCOMPARE(cells.focusWidget()->accessibleName(), "Hello, OpenCL");
        QVERIFY(!cells.focusWidget()->visibleRegion().isEmpty());
        user.press(Qt::Key_Down);
        user.press(Qt::Key_Down);
        QVERIFY(cells.cell({Section::Arrays, {0}})->isAncestorOf(cells.focusWidget()));
        user.press(Qt::Key_Up);
        QCOMPARE(cells.focusWidget()->accessibleName(), "n");
    }

    void anotherNotebookStartsAtItsTop()
    {
        WindowDriver user;
        CellsPanel& cells = user.window().page().cells();
        cells.setFixedHeight(130);
        QVERIFY(user.settle());
        cells.reveal({Section::Steps, {0}, "global"}, true);
        user.window().document().reset(loadExample("hello"), {}, user.window().document().folder());
        QVERIFY(user.settle());
        QTest::qWait(100); // a scroll to an opened cell comes late
        QVERIFY(cells.verticalScrollBar()->maximum() > 0);
        QCOMPARE(cells.verticalScrollBar()->value(), 0);
    }

    void editingTheSignatureKeepsBindingsAndOffersTheRest()
    {
        WindowDriver user;
        user.retype("*a)", "*a, __global float *copy, float gain)");
        user.retype("2 * a[i];", "gain * a[i]; copy[i] = a[i];");
        QVERIFY(user.settle());
        VERIFY_CONTAINS(user.shownIn({Section::Steps, {0}}), "float gain has no value");
        user.fill({Section::Steps, {0}, "args.gain"}, "2");
        QVERIFY(user.settle());
        QVERIFY(user.click("Add array copy"));
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");
        QCOMPARE(user.plotted("copy"), user.plotted("a"));
    }

    void aNotebookWithALoopIsMadeWithoutItsFile()
    {
        WindowDriver user;
        QVERIFY(user.settle());
        QVERIFY(user.add(Section::Params, "Parameter"));
        user.fill({Section::Params, {1}, "name"}, "passes");
        user.fill({Section::Params, {1}, "value"}, "2 + 3");
        user.fill({Section::Params, {0}, "value"}, "4");
        user.fill({Section::Arrays, {0}, "init"}, "i + 1");
        QVERIFY(user.choose({Section::Steps, {0}}, "Repeat in a Loop"));
        user.fill({Section::Steps, {0}, "repeat"}, "passes");
        QVERIFY(user.choose({Section::Checks, {0}}, "Remove"));
        QVERIFY(user.add(Section::Checks, "Check of a Value"));
        user.fill({Section::Checks, {0}, "value"}, "sum(a)");
        user.fill({Section::Checks, {0}, "equals"}, "10 * 2**passes");
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");
        QCOMPARE(user.plotted("a"), (std::vector<float>{32, 64, 96, 128}));
    }

    void aRenameIsFollowedEverywhere()
    {
        WindowDriver user;
        QVERIFY(user.settle());
        user.fill({Section::Arrays, {0}, "name"}, "n");
        VERIFY_CONTAINS(user.shownIn({Section::Arrays, {0}}), "already means something else");
        user.fill({Section::Arrays, {0}, "name"}, "data");
        QCOMPARE(user.notebook().checks.front().equals, "2 * data.before");
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");
    }

    void oneUndoStackServesCellsAndSource()
    {
        WindowDriver user;
        const Notebook original = user.notebook();
        user.retype("2 *", "20 *");
        user.fill({Section::Params, {0}, "value"}, "123");
        const Notebook edited = user.notebook();

        while (user.window().document().undoStack().canUndo()) {
            const int before = user.window().document().undoStack().index();
            user.press(QKeySequence::Undo);
            QCOMPARE(user.window().document().undoStack().index(), before - 1);
        }
        QVERIFY(user.notebook() == original);
        QCOMPARE(user.field({Section::Params, {0}, "value"})->text(), "50000");
        QCOMPARE(user.editor().bytes(), original.program.source);
        QVERIFY(!user.window().isWindowModified());

        user.editor().setFocus();
        for (int steps = user.window().document().undoStack().count(); steps > 0; --steps)
            user.press(Qt::CTRL | Qt::Key_Y);
        QVERIFY(user.notebook() == edited);
    }

    void undoTakesBackANameBeingTypedBeforeItTakesTheCell()
    {
        WindowDriver user;
        QVERIFY(user.add(Section::Arrays, "Generated Array"));
        QLineEdit* name = user.field({Section::Arrays, {1}, "name"});
        name->end(false);
        QTest::keyClicks(name, "oo");
        user.press(QKeySequence::Undo);
        QCOMPARE(name->text(), "b");
        QCOMPARE(user.notebook().arrays.size(), 2U);

        QTest::keyClicks(name, "x");
        user.window().document().undoStack().undo();
        QCOMPARE(namesOf(user.notebook().arrays), std::vector<std::string>{"a"});
    }

    void tabGoesThroughAnOpenCellFromTopToBottom()
    {
        WindowDriver user;
        QVERIFY(user.settle());
        QLineEdit* global = user.field({Section::Steps, {0}, "global"});
        QVERIFY(user.click("More: Local size"));
        global->setFocus();
        QTest::qWait(20);
        for (const char* next : {"local", "args.a"}) {
            user.press(Qt::Key_Tab);
            QCOMPARE(user.window().focusWidget()->objectName(), next);
        }
    }

    void eachBuiltInOperationRunsAsSoonAsItIsAdded()
    {
        WindowDriver user;
        for (const OperationInfo& operation : builtInOperations()) {
            QVERIFY(user.settle());
            QVERIFY(
                user.add(Section::Steps, QString::fromStdString("Built-in " + operation.title)));
        }
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");
        QCOMPARE(user.state().results->outcome.report.steps.size(), builtInOperations().size() + 1);
    }

    void anOperationsCodeIsCompiledAsItIsTypedAndItsResultIsPlotted()
    {
        const Folder folder;
        WindowDriver user(folder.put("a.kpad",
                                     "format = 1\narrays.src.values = [[1, 5, 9], [4, 2, 9]]"
                                     "\n[[steps]]\nop = 'hreduce'"));
        user.fill({Section::Steps, {0}, "options.combine"}, "max(a, c)");
        QVERIFY(user.settle());
        VERIFY_CONTAINS(user.shownIn({Section::Steps, {0}}), "undeclared identifier 'c'");
        QCOMPARE(user.verdict(), "hreduce doesn't build");

        user.fill({Section::Steps, {0}, "options.combine"}, "max(a, b)");
        user.fill({Section::Steps, {0}, "options.columns"}, "0, src.shape1 - 1");
        user.fill({Section::Steps, {0}, "args.dest"}, "top");
        QVERIFY(user.run());
        QCOMPARE(user.plotted("top"), (std::vector<float>{5, 4}));
        user.fill({Section::Steps, {0}, "options.columns"}, "0, 1");
        QVERIFY(user.settle());
        QCOMPARE(user.verdict(), "Out of date: press F5");
    }

    void openSourceShowsTheKernelInAVariantThatRunsAndCanBeUndone()
    {
        WindowDriver user(projectFile("resources/examples/op-transpose.kpad"));
        QVERIFY(user.settle());
        const Notebook before = user.notebook();
        QVERIFY(user.choose({Section::Steps, {1}}, "Open Source"));
        QVERIFY(user.settle());
        QCOMPARE(user.window().document().variant(), "transpose-source");
        int line = 0;
        int column = 0;
        user.editor().getCursorPosition(&line, &column);
        QVERIFY(line > 0 && user.editor().text(line).startsWith("// The built-in transpose"));
        QCOMPARE(kernelOf(user.notebook().steps.at(1)), "transpose");
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "2 of 2 checks hold");

        user.press(QKeySequence::Undo);
        QVERIFY(user.window().document().whole() == before);
    }

    void everyFieldGivesBackWhatItShows()
    {
        for (const std::string& name : exampleNames()) {
            const Notebook notebook = loadExample(name).notebook;
            for (const CellSpec& cell : describeCells(notebook, {})) {
                for (const FieldSpec& field : cell.fields) {
                    Notebook edited = notebook;
                    field.apply(edited, field.value.toStdString());
                    QVERIFY2(edited == notebook, (name + ": " + field.key).c_str());
                }
            }
        }
    }

    void notesLoadNothingAndShowHtmlAsText()
    {
        const Folder folder;
        QImage picture(300, 300, QImage::Format_RGB32);
        picture.fill(Qt::red);
        QVERIFY(picture.save(qtPath(folder / "red.png")));
        NotesView notes;
        notes.setNotes(
            QString("**Bold** ![red](<%1>) <img src=\"%1\"> end").arg(qtPath(folder / "red.png")));
        QVERIFY(!notes.toPlainText().contains(QChar::ObjectReplacementCharacter));
        QVERIFY(notes.toPlainText().startsWith("Bold [picture] <img"));
    }
};

KERNELPAD_TEST(CellsTest)
#include "cells_test.moc"
