// From a wrong number to its line, the cost by line, and the assembly, in the real window.

#include "support/test.h"
#include "work_items_driver.h"

#include <kernelpad/ui/check/check_panel.h>
#include <kernelpad/ui/cost/assembly_view.h>
#include <kernelpad/ui/cost/cost_bar.h>
#include <kernelpad/ui/debugger/debugger.h>
#include <kernelpad/ui/debugger/variable_tree.h>
#include <kernelpad/ui/log/message_list.h>
#include <kernelpad/ui/plots/plot_canvas.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/timing/speed_tracker.h>
#include <kernelpad/ui/window/notebook_page.h>

#include <QInputDialog>
#include <QTableView>
#include <QToolButton>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;

namespace {

struct Sleuth : WorkItemsDriver {
    bool openAndRun(const std::string& file)
    {
        window().document().open(projectFile(file));
        return settle() && run() && settle();
    }

    /// The debugger's title, once it has done what it was asked to.
    std::string place()
    {
        QTest::qWait(1);
        return settle() ? label("debugTitle") : "still busy";
    }

    std::string after(const QKeySequence& keys)
    {
        press(keys);
        return place();
    }

    QTreeWidgetItem* row(const QString& name)
    {
        return find<VariableTree>()
            .findItems(name, Qt::MatchStartsWith | Qt::MatchCaseSensitive | Qt::MatchRecursive)
            .value(0);
    }

    std::string clickOrigin(const QString& name, int skipped = 0)
    {
        auto& tree = find<VariableTree>();
        QTreeWidgetItem* item =
            tree.findItems(name, Qt::MatchStartsWith | Qt::MatchCaseSensitive | Qt::MatchRecursive)
                .value(skipped);
        if (!item)
            return "no row " + name.toStdString();
        QTest::mouseClick(tree.viewport(), Qt::LeftButton, {},
                          {tree.viewport()->width() - 15, tree.visualItemRect(item).center().y()});
        return place();
    }

    std::string clickWhy()
    {
        QTest::mouseClick(window().findChild<QToolButton*>("why"), Qt::LeftButton);
        return place();
    }

    QString currentText() { return editor().text(editor().notes().currentLine() - 1).trimmed(); }
};

} // namespace

class DebuggerTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Sleuth> user_;

private slots:
    void initTestCase()
    {
        applyTheme(*qApp, Theme::Light);
        user_ = std::make_unique<Sleuth>();
    }

    void cleanupTestCase() { user_.reset(); }

    void aSwappedIndexIsTwoClicksFromItsFailedCheck()
    {
        Sleuth& user = *user_;
        QVERIFY(user.openAndRun("tests/data/debugger/swapped-index.kpad"));
        const auto isDrawn = [&] {
            return std::ranges::any_of(
                user.window().findChildren<PlotCanvas*>(), [](const PlotCanvas* plot) {
                    return plot->isVisible() &&
                           plot->panes().size() == 6; // with the two colour bars
                });
        };
        QVERIFY(QTest::qWaitFor(isDrawn, patience));
        QCOMPARE(user.clickWhy(), "Work-item (0, 0), after line 19");
        QCOMPARE(user.clickOrigin("sum"), "Work-item (0, 0), after line 16");
        QCOMPARE(user.currentText(), "sum += a[y][k] * b[x][k];");
        VERIFY_CONTAINS(user.shown(), "The values are the simulator's");
        QVERIFY(QTest::qWaitFor([&] { return user.view() && user.lit("b") == "15"; }, patience));

        QCOMPARE(user.clickOrigin("b[0][15]"), "Work-item (15, 0), after line 13");
        QCOMPARE(user.view()->selection().item, 15U);
        user.clickOrigin("B[");
        VERIFY_CONTAINS(user.label("debugNote"), "the value that the array starts with");
        QCOMPARE(user.after(Qt::ALT | Qt::Key_Up), "Work-item (0, 0), after line 16");
        QCOMPARE(user.window().size(), QSize(1366, 768));
    }

    void anOffByOneIsTwoKeysFromItsFailedCheck()
    {
        Sleuth& user = *user_;
        QVERIFY(user.openAndRun("tests/data/debugger/off-by-one.kpad"));
        QCOMPARE(user.after(Qt::SHIFT | Qt::Key_F4), "Work-item 0, after line 19");
        user.press(Qt::Key_Down);
        QCOMPARE(user.after(Qt::Key_Return), "Work-item 0, after line 16");
        QCOMPARE(user.currentText(), "t[l] += t[l + s];");
        // It was the last write, though s is still 2, and work-item 1 has sat it out.
        QCOMPARE(user.editor().notes().valuesOn(13), "s = 2");
        QCOMPARE(std::ranges::count(user.find<ValueGrid>().values().isIdle, false), 1);
    }

    void aValueLeadsThroughLocalMemoryToAnEarlierStep()
    {
        Sleuth& user = *user_;
        QCOMPARE(user.after(Qt::ALT | Qt::Key_Home), "Work-item 0, after line 7");
        user.editor().goTo(16, 0);
        user.onDialog([](QWidget& dialog) {
            static_cast<QInputDialog&>(dialog).setTextValue("s == 32");
            static_cast<QInputDialog&>(dialog).accept();
        });
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_F8);
        QCOMPARE(user.after(Qt::Key_F12), "Work-item 0, after line 16");
        QCOMPARE(user.clickOrigin("t[32]"), "Work-item 32, after line 12");
        QCOMPARE(user.clickOrigin("a[32]"), "Work-item 32, after line 4");
        QCOMPARE(user.editor().notes().valuesOn(4), "a[32] = 5");
        QCOMPARE(user.after(Qt::ALT | Qt::Key_Up), "Work-item 32, after line 12");
        user.editor().notes().setBreakpoint(16, "s == 33");
        QCOMPARE(user.after(Qt::Key_F12), "Work-item 32, after line 20");
        VERIFY_CONTAINS(user.label("debugNote"), "No breakpoint was hit");
    }

    void theDrawingAndTheDebuggerHaveOneSelection()
    {
        Sleuth& user = *user_;
        user.after(Qt::ALT | Qt::Key_Home);
        QCOMPARE(user.after(Qt::CTRL | Qt::Key_F12), "Work-item 32, after line 14");
        QCOMPARE(user.after(Qt::Key_F10), "Work-item 32, after line 15");
        QVERIFY(user.awaitTrace());
        user.clickCell("Work-items", 37);
        QCOMPARE(user.place(), "Work-item 37, after line 15");
        QTest::keyClick(&user.find<SheetView>("Work-items"), Qt::Key_Up);
        QCOMPARE(user.place(), "Work-item 5, after line 15");
        QCOMPARE(user.after(Qt::Key_F11), "Work-item 5, after line 16");
        QCOMPARE(user.lit("t"), "5, 37");
        user.find<VariableTree>().setCurrentItem(user.row("l"));
        auto& grid = user.find<QTableView>("valueGrid");
        QCOMPARE(user.find<ValueGrid>().values().cells.at(9).text(), "9");
        QTest::keyClick(&grid, Qt::Key_Right);
        QTest::keyClick(&grid, Qt::Key_Return);
        QCOMPARE(user.place(), "Work-item 6, after line 16");
        QCOMPARE(user.view()->selection().item, 6U);
        QCOMPARE(user.after(Qt::CTRL | Qt::Key_F11), "Work-item 6, after line 15");
    }

    void anEditTakesTheMarksAwayAndTheNextStepRecordsAgain()
    {
        Sleuth& user = *user_;
        user.retype("s - 1", "s");
        QCOMPARE(user.editor().notes().currentLine(), 0);
        VERIFY_CONTAINS(user.label("debugNote"), "Out of date");
        QVERIFY(user.settle());
        QCOMPARE(user.after(Qt::Key_F10), "Work-item 6, after line 15");
        QCOMPARE(user.currentText(), "if (l < s)");
        QCOMPARE(user.editor().notes().breakpoints().at(16), "s == 33");
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_F10);
        QCOMPARE(user.editor().notes().currentLine(), 0);
    }

    void anyElementOfAPlotCanBeAskedAbout()
    {
        Sleuth& user = *user_;
        QVERIFY(user.openAndRun("resources/examples/hello.kpad"));
        const auto plots = user.window().findChildren<PlotCanvas*>();
        QVERIFY(QTest::qWaitFor([&] { return std::ranges::any_of(plots, &QWidget::isVisible); },
                                patience));
        PlotCanvas* plot = *std::ranges::find_if(plots, &QWidget::isVisible);
        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->panes().at(0).rect.center());
        const QString index =
            user.window().findChild<QToolButton*>("why")->text().section('[', 1).section(']', 0, 0);
        QVERIFY(std::abs(index.toInt() - 25'000) < 2'000);
        QCOMPARE(user.clickWhy(), "Work-item " + index.toStdString() + ", after line 4");
    }

    void aFindingLeadsToItsWorkItem()
    {
        Sleuth& user = *user_;
        QVERIFY(user.openAndRun("tests/data/notebooks/missing-barrier.kpad"));
        auto* list = user.window().findChild<CheckPanel*>()->findChild<MessageList*>();
        list->setCurrentRow(1);
        QTest::keyClick(list, Qt::Key_Return);
        QCOMPARE(user.place(), "Work-item 4, after line 5");
    }

    void aRunLongerThanARecordingIsSteppedToItsEnd()
    {
        Sleuth& user = *user_;
        user.open("format = 1\narrays.b = { shape = [2] }\nsteps = [{ kernel = 'k', global = [2], "
                  "local = [2] }]\nprogram.source = '''"
                  "kernel void k(global float *b) { float x = 0;\nfor (int k = 0; k < 60000; "
                  "++k)\nx += k == 50000 ? log(-x) : 1;\nb[get_global_id(0)] = x;\n}'''");
        QVERIFY(user.settle());
        QCOMPARE(user.after(Qt::CTRL | Qt::SHIFT | Qt::Key_F12), "Work-item 0, after line 3");
        QCOMPARE(user.editor().notes().valuesOn(2), "k = 50000");
        QCOMPARE(user.after(Qt::ALT | Qt::Key_End), "Work-item 0, after line 5");
        user.editor().notes().setBreakpoint(3, "k == 100");
        QCOMPARE(user.after(Qt::SHIFT | Qt::Key_F12), "Work-item 0, after line 3");
        QCOMPARE(user.editor().notes().valuesOn(3), "x = 101");
    }

    void aNanAndABreakpointAreFoundInOtherWorkItems()
    {
        Sleuth& user = *user_;
        user.open("format = 1\narrays.b = { shape = [4] }\nsteps = [{ kernel = 'k', global = [4], "
                  "local = [4] }]\nprogram.source = '''"
                  "kernel void k(global float *b) { int i = get_global_id(0); float x = 0;\n"
                  "for (int k = 0; k < (i == 3 ? 60000 : 4); ++k)\nx += 1;\n"
                  "b[i] = i == 3 ? sqrt(-x) : x;\n}'''");
        QVERIFY(user.settle());
        user.editor().notes().setBreakpoint(3, "i == 2 && k / 2 == 1 && k % 2 == 1 && x / 2 == 2");
        QCOMPARE(user.after(Qt::Key_F12), "Work-item 2, after line 3");
        QCOMPARE(user.editor().notes().valuesOn(2), "k = 3");
        QCOMPARE(user.after(Qt::CTRL | Qt::SHIFT | Qt::Key_F12), "Work-item 3, after line 4");
    }

    void editsNeitherMoveTheCaretNorLoseTheLine()
    {
        Sleuth& user = *user_;
        QVERIFY(user.openAndRun("tests/data/debugger/off-by-one.kpad"));
        QCOMPARE(user.after(Qt::SHIFT | Qt::Key_F4), "Work-item 0, after line 19");
        user.editor().goTo(6, 0);
        user.editor().setFocus();
        QTest::keyClick(&user.editor(), 'x');
        QVERIFY(user.settle());
        QTest::keyClick(&user.editor(), Qt::Key_Backspace);
        QVERIFY(user.settle());
        QCOMPARE(user.caretLine(), 6);
        QTest::keyClick(&user.editor(), Qt::Key_Return);
        QVERIFY(user.settle());
        QCOMPARE(user.after(Qt::Key_F11), "Work-item 0, after line 20");
    }

    void originsAreTrueOfAtomicsAliasesAndRaces()
    {
        Sleuth& user = *user_;
        const auto ask = [&](const std::string& body) {
            user.open("format = 1\narrays.a = { dtype = 'int32', shape = [256], init = '0' }\n"
                      "steps = [{ kernel = 'k', global = [256], local = [16], args = { x = 'a', y "
                      "= 'a' } }]\nchecks = [{ array = 'a', equals = '0' }]\nprogram.source = '''"
                      "kernel void k(global int *x, global int *y) { int i = get_global_id(0);\n" +
                      body + "\n}'''");
            return user.settle() && user.run() && user.settle() &&
                   user.after(Qt::SHIFT | Qt::Key_F4).starts_with("Work-item");
        };
        QVERIFY(ask("if (i % 16 == 0) atomic_inc(x);"));
        QCOMPARE(user.row("x[0]")->text(VariableTree::Origin),
                 "updated; was from before this work-group");
        QVERIFY(ask("y[i] = 7;\ny[i] = x[i] + 1;"));
        QCOMPARE(user.row("x[0]")->text(VariableTree::Origin), "from line 2");
        QVERIFY(ask("x[0] = i + 1;"));
        VERIFY_CONTAINS(user.label("debugNote"), "That is a race");
    }

    void theCostByLineFollowsEachRun()
    {
        Sleuth& user = *user_;
        user.window().document().open(projectFile("resources/examples/transpose.kpad"));
        QVERIFY(user.settle());
        user.press(Qt::CTRL | Qt::Key_F7);
        QVERIFY(user.settle());
        auto* advice = user.window().findChild<CostBar*>()->findChild<MessageList*>();
        VERIFY_CONTAINS(advice->item(0)->text().toStdString(), "Writing dest is uncoalesced");
        const LineFigures figures = user.editor().notes().figures().at(10);
        QCOMPARE(figures.columns[0] + figures.columns[2] + figures.columns[3], "786k×6.3 MB100 %");
        QVERIFY(figures.heat > 0.9);

        user.window().document().showVariant("tiled");
        QVERIFY(user.editor().notes().figures().empty());
        QVERIFY(user.settle() && user.run());
        QVERIFY(
            QTest::qWaitFor([&] { return !user.editor().notes().figures().empty(); }, patience));
        QCOMPARE(advice->count(), 0);
        VERIFY_CONTAINS(user.shown(), ", was ");
        QVERIFY(user.window().page().speed().current()->timing); // the count has waited for it
        user.press(Qt::CTRL | Qt::Key_F7);
        QVERIFY(user.editor().notes().figures().empty());
    }

    void theAssemblyAndTheSourceLeadToEachOther()
    {
        Sleuth& user = *user_;
        user.window().document().open(projectFile("resources/examples/hello.kpad"));
        QVERIFY(user.settle());
        user.editor().goTo(4, 0);
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_F7);
        auto* view = user.window().findChild<AssemblyView*>();
        QVERIFY(QTest::qWaitFor([&] { return !view->markedRows().empty(); }, patience));
        auto* text = view->findChild<CodeView*>();
        QVERIFY(text->text(view->markedRows().back()).contains("st.global"));
        text->setFocus();
        text->setCursorPosition(static_cast<int>(text->text().section("%tid.x", 0, 0).count('\n')),
                                0);
        QVERIFY(QTest::qWaitFor([&] { return user.caretLine() == 3; }));
    }
};

KERNELPAD_TEST(DebuggerTest)
#include "debugger_test.moc"
