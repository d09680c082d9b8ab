#include "support/test.h"
#include "work_items_driver.h"

#include <kernelpad/runner/examples.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/work_items/access_table.h>
#include <kernelpad/ui/work_items/sheet_view.h>
#include <kernelpad/ui/work_items/trace_text.h>
#include <kernelpad/ui/work_items/trace_view.h>
#include <kernelpad/ui/work_items/warp_diagram.h>
#include <kernelpad/ui/work_items/work_item_panel.h>

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QSpinBox>
#include <QTabWidget>
#include <QTableView>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;

namespace {

/// `in` counts up from 0, and `out` starts as zeros.
std::string notebookOf(const std::string& body, const std::string& step,
                       const std::string& shape = "[64]")
{
    return "format = 1\n"
           "[arrays.in]\ndtype = 'int32'\ninit = 'i'\nshape = " +
           shape + "\n[arrays.out]\ndtype = 'int32'\ninit = 'zeros'\nshape = " + shape +
           "\n[program]\nsource = '''\n"
           "__kernel void k(__global int *in, __global int *out) {\n"
           "    int i = get_global_id(0), l = get_local_id(0);\n" +
           body + "\n}\n'''\n[[steps]]\n" + step;
}

std::string launch(const std::string& global, const std::string& local)
{
    return "kernel = 'k'\nglobal = [" + global + "]\nlocal = [" + local + "]\n";
}

constexpr auto items = "Work-items";

constexpr auto reduction = R"(    __local int t[64];
    t[l] = in[i];
    for (int s = 32; s > 0; s /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < s) t[l] += t[l + s];
    }
    if (l == 0) out[get_group_id(0)] = t[0];)";

} // namespace

class WorkItemsTest : public QObject {
    Q_OBJECT

    /// One window for all tests, so that its simulator stays warm.
    std::unique_ptr<WorkItemsDriver> user_;

private slots:
    void initTestCase()
    {
        applyTheme(*qApp, Theme::Light);
        user_ = std::make_unique<WorkItemsDriver>();
    }

    void cleanupTestCase() { user_.reset(); }

    void helloTracesWhenFirstShownAndSaysWhatWasLeftOut()
    {
        WorkItemsDriver& user = *user_;
        QVERIFY(user.settle());
        auto* tabs = user.window().findChild<QTabWidget*>("views");
        tabs->setCurrentWidget(user.window().findChild<WorkItemPanel*>());
        QVERIFY(user.awaitTrace());
        QCOMPARE(user.label("selectionTitle"), "Warp 0 of work-group 0");
        QCOMPARE(user.lit("a", touch::read), "0-31");
        QCOMPARE(user.lit("a", touch::write), "0-31");
        VERIFY_CONTAINS(user.label("coverage"), "The step has no local size");
        QCOMPARE(user.verdicts(), "a: Coalesced\na: Coalesced\n");
        QCOMPARE(user.window().size(), QSize(1366, 768));
    }

    void theTwoTransposesDifferAtFirstSight()
    {
        WorkItemsDriver& user = *user_;
        Document& document = user.window().document();
        document.open(projectFile("resources/examples/transpose.kpad"));
        user.find<QLineEdit>("traceGroups").setText("0-3"); // to be quick
        QVERIFY(user.trace());
        const QPalette palette = user.window().palette();
        const QColor written = touchColor(touch::write, palette);
        const auto hasAlarm = [&] {
            return WorkItemsDriver::boxAround(user.find<QListWidget>("sites").grab().toImage(),
                                              touchColor(touch::race, palette))
                .isValid();
        };
        QCOMPARE(user.painted("src", touchColor(touch::read, palette)).width(), 32);
        QCOMPARE(user.painted("dest", written), QSize(1, 32));
        QCOMPARE(user.verdicts(), "src: Coalesced\ndest: 8× the traffic\n");
        QVERIFY(hasAlarm());
        user.clickSite(1);
        QCOMPARE(user.find<WarpDiagram>().pattern().slotCount, 32U);
        VERIFY_CONTAINS(user.shown(), "moves 32 whole segments");
        VERIFY_CONTAINS(user.shown(), "GPU model: warps of 32");
        QCOMPARE(user.caretLine(), 10);

        document.showVariant("tiled");
        QVERIFY(user.awaitTrace());
        QCOMPARE(user.lit("dest"), "0-31, 6144-6175, 12288-12319, 18432-18463");
        QCOMPARE(user.painted("dest", written).width(), 32);
        QCOMPARE(user.verdicts(), "src: Coalesced\ntile: No bank conflict\n"
                                  "tile: No bank conflict\ndest: Coalesced\n");
        QVERIFY(!hasAlarm());

        user.retype("[33]", "[32]");
        QVERIFY(user.find<QWidget>("veil").isVisible());
        VERIFY_CONTAINS(user.label("traceStatus"), "Out of date");
        QVERIFY(user.click("Trace"));
        QVERIFY(user.awaitTrace());
        QVERIFY(!user.find<QWidget>("veil").isVisible());
        VERIFY_CONTAINS(user.verdicts(), "tile: 32-way bank conflict");
        user.clickSite(2);
        QCOMPARE(user.find<WarpDiagram>().pattern().turns, 32U);
        QTest::keyClick(&user.find<QSpinBox>("turn"), Qt::Key_Up);
        VERIFY_CONTAINS(user.lit("tile"), "8, 40, 72, ");
    }

    void bothVariantsOfTheExampleAreRight()
    {
        const NotebookFile example = loadExample("transpose");
        QCOMPARE(formatNotebook(example.notebook), example.text);
        user_->open(example.text);
        for (const char* variant : {"naive", "tiled"}) {
            Document& document = user_->window().document();
            document.showVariant(variant);
            document.edit("Awkward sizes", [](Notebook& notebook) {
                notebook.params = {{"width", "93"}, {"height", "37"}};
            });
            QVERIFY(user_->run());
            QCOMPARE(user_->verdict(), "1 of 1 checks hold");
        }
    }

    void aWorkItemAndAnElementTellTheirValuesAndLines()
    {
        WorkItemsDriver& user = *user_;
        user.open(
            notebookOf("    int x = in[63 - i];\n    out[i] = x + in[i / 2];", launch("64", "16")));
        QVERIFY(user.trace());
        const QAbstractItemModelTester tester(&user.find<AccessTable>());
        user.clickCell(items, 21);
        QCOMPARE(user.label("selectionSummary"),
                 "Local id 5 in work-group 1: 2 reads and 1 write.");
        QCOMPARE(user.accesses(),
                 "3 21 reads in[42] 42\n4 21 reads in[10] 10\n4 21 writes out[21] 52\n");
        QCOMPARE(user.lit("in"), "10, 42");

        auto& table = user.find<QTableView>("accesses");
        table.setFocus();
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          table.visualRect(table.model()->index(1, 0)).center());
        QCOMPARE(user.caretLine(), 4);
        QVERIFY(table.hasFocus());

        user.clickCell("in", 10);
        QCOMPARE(user.lit(items, touch::read), "20-21, 53");
        QCOMPARE(user.label("selectionSummary"), "3 reads by 3 work-items.");
        user.clickCell(items, 40, Qt::ControlModifier);
        QCOMPARE(user.lit("out"), "32-47");
        QVERIFY(user.click("Work-item"));
        QCOMPARE(user.lit("out"), "40");

        auto& out = user.find<SheetView>("out");
        QTest::mouseMove(user.window().windowHandle(),
                         out.mapTo(&user.window(), out.rectOf(3).center().toPoint()));
        QTRY_VERIFY(user.find<QLabel>("readOut").isVisible());
        VERIFY_CONTAINS(user.label("readOut"), "Line 4: work-item 3 writes 61");
        QCOMPARE(user.label("selectionTitle"), "Work-item 40");
    }

    void aReductionNarrowsPhaseByPhase()
    {
        WorkItemsDriver& user = *user_;
        user.open(notebookOf(reduction, launch("128", "64"), "[128]"));
        QVERIFY(user.trace());
        user.clickCell(items, 70);
        user.editor().setFocus();
        QVERIFY(user.click("Group"));
        QCOMPARE(user.label("phaseName"), "All 7 phases");
        for (const char* busy : {"64-127", "64-95", "64-79", "64-71"}) {
            user.press(Qt::Key_BracketRight);
            QCOMPARE(user.lit(items), busy);
        }
        QCOMPARE(user.label("phaseName"), "Phase 4 of 7, up to the barrier on line 6");
        QCOMPARE(user.lit("t", touch::read), "0-15");
        QCOMPARE(user.lit("t", touch::write), "0-7");
        user.press(Qt::Key_BracketLeft);
        user.clickCell("t", 20);
        QCOMPARE(user.accesses(), "7 68 reads t[20] 200\n"); // 84 + 116, in this group's copy
        QVERIFY(user.view()->model().faults().empty());
    }

    void theDiagramsCostWhatWasCounted()
    {
        WorkItemsDriver& user = *user_;
        user.open(notebookOf("    __local int t[256];\n"
                             "    t[l * 4] = in[i * 7 % 200];\n"
                             "    if (l % 3) out[i + 3] = t[l * 4] + vload4(l / 2, in).y;",
                             launch("96", "48"), "[200]"));
        QVERIFY(user.trace());
        const TraceModel& model = user.view()->model();
        QCOMPARE(model.sites().size(), 5U);
        for (std::size_t site = 0; site < model.sites().size(); ++site) {
            std::size_t cost = 0;
            for (const std::uint64_t item : {0, 32, 48, 80}) {
                for (const auto& request : model.requestsOf({.item = item, .site = site})) {
                    const WarpPattern pattern(model, request);
                    cost += pattern.banks ? pattern.turns : pattern.slotCount;
                }
            }
            QCOMPARE(cost, model.sites()[site].line.counts.cost);
        }
    }

    void onlyRealRacesAreMarked_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("raced");
        const auto row = [](const char* name, const char* body, const char* raced) {
            QTest::newRow(name) << body << raced;
        };
        row("plain histogram", "out[in[i] % 4]++;", "0-3");
        row("atomic histogram", "atomic_inc(out + in[i] % 4);", "");
        row("atomic and plain", "atomic_inc(out + i / 32); if (i == 7) in[0] = out[0];", "0");
        row("one value", "out[0] = 1;", "");
        row("one odd value", "out[0] = i == 30;", "0");
        row("own bytes", "((__global char *)out)[i] = i;", "");
        row("barrier", "out[i] = i; barrier(CLK_GLOBAL_MEM_FENCE); in[i] = out[i ^ 1];", "");
        row("only a local fence", "out[i] = i; barrier(CLK_LOCAL_MEM_FENCE); in[i] = out[i ^ 1];",
            "0-63");
        row("compare and exchange",
            "int old; do old = out[0]; while (atomic_cmpxchg(out, old, old + 1) != old);", "");
        row("barrier across groups",
            "out[i] = i; barrier(CLK_GLOBAL_MEM_FENCE); in[i] = out[min(i + 1, 63)];", "32");
    }

    void onlyRealRacesAreMarked()
    {
        QFETCH(const QString, body);
        QFETCH(const QString, raced);
        user_->open(notebookOf(body.toStdString(), launch("64", "32")));
        QVERIFY(user_->trace());
        QCOMPARE(user_->known("out", touch::race), raced.toStdString());
    }

    void aGlobalFenceDoesNotOrderLocalMemory()
    {
        for (const auto& [fence, raced] : {std::pair("GLOBAL", "0-7"), {"LOCAL", ""}}) {
            user_->open(notebookOf(fmt::format("__local int t[8]; t[l] = in[i]; "
                                               "barrier(CLK_{}_MEM_FENCE); out[i] = t[7 - l];",
                                               fence),
                                   launch("8", "8")));
            QVERIFY(user_->trace());
            QCOMPARE(user_->known("t", touch::race), raced);
        }
    }

    void anImageGetsNoVerdict()
    {
        WorkItemsDriver& user = *user_;
        user.open(loadExample("blur").text);
        user.find<QLineEdit>("traceGroups").setText("0");
        QVERIFY(user.trace());
        QCOMPARE(user.verdicts(), "photo: Image: not modelled\nblurred: Image: not modelled\n");
        user.clickCell(items, 2 * 400 + 5);
        QCOMPARE(user.lit("photo"), "404-406, 804-806, 1204-1206");
    }

    void aMissingBarrierIsWhatIsSelectedFirst()
    {
        WorkItemsDriver& user = *user_;
        user.open(notebookOf("    __local int t[8];\n    t[l] = in[i];\n    out[i] = t[7 - l];",
                             launch("64", "8")));
        QVERIFY(user.trace());
        QCOMPARE(user.label("selectionTitle"), "t[0]");
        VERIFY_CONTAINS(user.label("selectionSummary"), "They race");
        QCOMPARE(user.lit(items, touch::race), "0, 7");
        user.clickCell("out", 9);
        QVERIFY(user.click("Data race: work-items fight over 64 elements of t."));
        QCOMPARE(user.label("selectionTitle"), "t[0]");
    }

    void accessesOutOfBoundsAreDrawnOutsideTheArray()
    {
        WorkItemsDriver& user = *user_;
        user.open(
            notebookOf("    out[i] = in[i == 5 ? 100000 : i % 60];", launch("64", "32"), "[60]"));
        QVERIFY(user.trace());
        QCOMPARE(user.known("out", touch::outside), "60-63");
        QCOMPARE(user.known(items, touch::outside), "5, 60-63");
        user.clickCell("out", 62);
        VERIFY_CONTAINS(user.label("selectionSummary"), "Out of bounds: out has 60 elements.");
        user.clickCell("in", 100'000);
        QCOMPARE(user.accesses(), "3 5 reads in[100000] out of bounds\n");
    }

    void anArrayThatIsOnlyTouchedOutOfBoundsIsDrawn()
    {
        WorkItemsDriver& user = *user_;
        std::string text = notebookOf("    out[i + 64] = in[i] + p[i] + q[i];",
                                      launch("64", "32") + "args = { p = 'in', q = 'in' }\n");
        text.insert(text.find(") {"), ", __global int *p, __global int *q");
        user.open(text);
        QVERIFY(user.trace());
        QCOMPARE(user.known("out", touch::outside), "64-127");
    }

    void theKeyboardWalksThreeDimensions()
    {
        WorkItemsDriver& user = *user_;
        user.open(notebookOf(
            "    out[((get_global_id(2)) * 6 + get_global_id(1)) * 8 + i] = get_global_id(2);",
            launch("8, 6, 4", "4, 2, 2"), "[4, 6, 8]"));
        QVERIFY(user.trace());
        auto& sheet = user.find<SheetView>(items);
        sheet.setFocus();
        for (const auto key : {Qt::Key_Space, Qt::Key_Right, Qt::Key_Down, Qt::Key_PageDown})
            user.press(key);
        QCOMPARE(user.accesses(), "3 (1, 1, 1) writes out[57] 1\n");
        user.press(Qt::CTRL | Qt::Key_Right);
        user.press(Qt::CTRL | Qt::Key_Space);
        QCOMPARE(user.label("selectionTitle"), "Work-group (1, 0, 0)");
        QCOMPARE(user.lit("out"), "4-7, 12-15, 52-55, 60-63");

        const QSizeF before = sheet.camera().cell();
        user.press(Qt::Key_Plus);
        QVERIFY(sheet.camera().cell().width() > before.width());
        user.press(Qt::Key_0);
        QCOMPARE(sheet.camera().cell(), before);
        user.press(Qt::Key_Tab);
        user.press(Qt::Key_Tab);
        user.press(Qt::Key_End);
        QCOMPARE(user.label("selectionTitle"), "out[191]: at [3, 5, 7]");
    }

    void anyWorkGroupOfALargeLaunchCanBeTraced()
    {
        WorkItemsDriver& user = *user_;
        user.open(notebookOf("    out[i] = in[i];", launch("2000000", "16"), "[2000000]"));
        QVERIFY(user.trace());
        VERIFY_CONTAINS(user.label("coverage"), "256 of 125,000 work-groups were recorded");
        auto& sheet = user.find<SheetView>(items);
        sheet.setFocus();
        user.press(Qt::Key_End);
        VERIFY_CONTAINS(user.label("selectionSummary"), "number 124999, was not recorded");
        QVERIFY(user.click("Trace This Work-Group"));
        QVERIFY(user.awaitTrace());
        user.clickCell("out", 1'999'990);
        QCOMPARE(user.accesses(), "3 1999990 writes out[1999990] 1999990\n");

        auto& groups = user.find<QLineEdit>("traceGroups");
        for (const auto& [text, problem] :
             {std::pair("three", "'three' is not"), std::pair("125000", "125,000")}) {
            groups.selectAll();
            QTest::keyClicks(&groups, text);
            QTest::keyClick(&groups, Qt::Key_Return);
            QVERIFY(user.awaitTrace());
            VERIFY_CONTAINS(user.label("traceProblem"), problem);
        }
    }

    void aStepAndAPassOfALoopCanBeChosen()
    {
        WorkItemsDriver& user = *user_;
        user.open(notebookOf("    out[i] += in[i];",
                             launch("64", "8") + "[[steps]]\nrepeat = 3\n[[steps.steps]]\n" +
                                 "name = 'again'\n" + launch("32", "8")));
        QVERIFY(user.trace());
        QTest::keyClick(&user.find<QComboBox>("traceStep"), Qt::Key_Down);
        QVERIFY(user.awaitTrace());
        user.clickCell(items, 10);
        VERIFY_CONTAINS(user.accesses(), "writes out[10] 20\n");
        user.find<QSpinBox>("traceLaunch").setFocus();
        user.press(Qt::Key_Up);
        QVERIFY(user.awaitTrace());
        VERIFY_CONTAINS(user.accesses(), "writes out[10] 30\n");
    }

    void withoutATraceThePanelSaysWhy()
    {
        WorkItemsDriver& user = *user_;
        user.open("format = 1\n");
        QVERIFY(!user.trace());
        VERIFY_CONTAINS(user.shown(), "There is no kernel to trace.");

        user.open(notebookOf("    out[i] = nothing;", launch("64", "8")));
        QVERIFY(!user.trace());
        VERIFY_CONTAINS(user.label("traceProblem"), "No trace was made.");

        user.open(notebookOf("    out[i] = 1;", launch("64", "8")));
        qputenv("KERNELPAD_SIMULATOR", "missing.so");
        const bool traced = user.trace();
        qunsetenv("KERNELPAD_SIMULATOR");
        QVERIFY(!traced);
        VERIFY_CONTAINS(user.label("traceEmpty"), "Install");

        user.press(Qt::SHIFT | Qt::Key_F7);
        QVERIFY(user.window().session().task());
        user.window().session().stop();
        QVERIFY(!user.awaitTrace());
        VERIFY_CONTAINS(user.shown(), "Press Trace");
        QVERIFY(user.trace());
    }
};

KERNELPAD_TEST(WorkItemsTest)
#include "work_items_test.moc"
