#include "support/example_runs.h"
#include "support/test.h"
#include "ui/window_driver.h"

#include <kernelpad/benchmark/json.h>
#include <kernelpad/runner/bench.h>
#include <kernelpad/ui/benchmark/benchmark_page.h>
#include <kernelpad/ui/benchmark/result_cards.h>
#include <kernelpad/ui/benchmark/run_list.h>
#include <kernelpad/ui/editor/code_view.h>
#include <kernelpad/ui/theme/theme.h>

#include <QAbstractItemModelTester>
#include <QMessageBox>
#include <QSignalSpy>
#include <QToolButton>
#include <QTreeView>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;

namespace {

/// The window, on its Benchmark page.
struct Benchmarker : WindowDriver {
    BenchmarkPage& page = *window().findChild<BenchmarkPage*>();
    RunList& list = *page.findChild<RunList*>();
    QTreeView& view = *page.findChild<QTreeView*>();
    QAbstractItemModelTester tester{&list};

    Benchmarker()
    {
        settle();
        press(QKeySequence("Ctrl+3"));
    }

    ChartView& chart(const char* test) const
    {
        return *page.findChild<QWidget*>(test)->findChild<ChartView*>();
    }

    std::vector<ChartMark> bars(const char* test) const
    {
        std::vector<ChartMark> marks = chart(test).chart().marks;
        std::erase_if(marks, [](const ChartMark& m) { return m.kind != ChartMark::Kind::Bar; });
        return marks;
    }

    /// Asks after each event, where polling could miss a state that passes quickly.
    static bool await(const std::function<bool()>& holds)
    {
        const QDeadlineTimer deadline(patience);
        QTimer wake;
        wake.start(1000);
        while (!holds() && !deadline.hasExpired())
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        return holds();
    }

    void clickRow(int row) const
    {
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                          view.visualRect(list.index(row)).center());
    }
};

} // namespace

class BenchmarkPageTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(*qApp, Theme::Light); }

    void cleanup()
    {
        for (const BenchRun& run : BenchHistory().list().runs)
            BenchHistory().remove(run.id);
    }

    void barsFillInLiveAndStopKeepsThem()
    {
        {
            Benchmarker user;
            const QSignalSpy changes(&user.page, &BenchmarkPage::historyChanged);
            VERIFY_CONTAINS(user.shown(), "Press Run Benchmark");
            QVERIFY(user.click("Run Benchmark"));
            QVERIFY(Benchmarker::await([&] { return !user.bars("fp32").empty(); }));
            QVERIFY(user.window().session().task());
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Space); // Stop has the focus
            QVERIFY(!user.window().session().task());
            VERIFY_CONTAINS(user.shown(), "Stopped");
            QCOMPARE(changes.size(), 1);
            QVERIFY(user.run()); // the notebook gets a fresh worker
        }
        QVERIFY(!Benchmarker().bars("fp32").empty());
    }

    void aNewRunReplacesTheLastAndKeepsTheComparison()
    {
        Benchmarker user;
        user.clickRow(0); // a shipped run
        for (int i = 0; i < 2; ++i) {
            user.page.start({.tests = {"launch"}, .options = {.scale = 0.05}});
            QVERIFY(user.settle());
        }
        const std::vector<BenchRun> kept = BenchHistory().list().runs;
        QCOMPARE(kept.size(), 2U);
        QCOMPARE(user.list.shownIds(), (std::vector<std::int64_t>{kept[0].id, -1}));
        // A driver whose times can't be right has one figure fewer.
        QCOMPARE(user.bars("launch").size(), kept[0].results.at(0).points.size() + 3);
    }

    void aRunThatTheHistoryCannotTakeCanStillBeExported()
    {
        const Folder folder;
        const QByteArray data = qgetenv("XDG_DATA_HOME");
        const auto restore = qScopeGuard([&] { qputenv("XDG_DATA_HOME", data); });
        qputenv("XDG_DATA_HOME", folder.put("no folder", "").c_str());
        Benchmarker user;
        user.page.start({.tests = {"launch"}, .options = {.scale = 0.05}});
        QVERIFY(user.settle());
        VERIFY_CONTAINS(user.shown(), "This run isn't kept.");
        user.press(QKeySequence("Ctrl+1"));
        user.press(QKeySequence("Ctrl+3"));
        user.page.exportTo(qtPath(folder / "a.csv"));
        VERIFY_CONTAINS(folder.read("a.csv"), ",launch,");
    }

    void runningTheNotebookStopsTheTuning()
    {
        Benchmarker user;
        user.page.start({.tests = {"operations"}, .options = {.side = 256, .tune = true}});
        QVERIFY(Benchmarker::await([&] {
            const std::optional<Progress> task = user.window().session().task();
            return task && task->text.find("tuning") != std::string::npos;
        }));
        QVERIFY(user.run());
        user.press(QKeySequence("Ctrl+3"));
        VERIFY_CONTAINS(user.shown(), "Stopped");
        QVERIFY(!user.bars("operations").empty());
    }

    void runsAreImportedComparedExportedAndRemoved()
    {
        const Folder folder;
        Benchmarker user;
        const std::vector runs{exampleRun("<b>Card</b>"), exampleRun("Other", 2)};
        for (int i = 0; i < 2; ++i)
            user.page.importFrom(qtPath(folder.put("runs.json", benchJsonText(runs))));
        QCOMPARE(BenchHistory().list().runs.size(), 2U);
        for (const char* text : {"<b>Card</b>", "2.00×", "(1) (2) Not supported. No doubles."})
            VERIFY_CONTAINS(user.shown(), text);
        const ChartMark::Point corner = user.bars("fp32").at(1).points[0];
        VERIFY_CONTAINS(user.chart("fp32").tipAt({corner.x + 1, corner.y + 1}).toStdString(),
                        "float: 1,000 GFLOP/s ± 1.0 %");

        user.clickRow(0);
        QCOMPARE(user.bars("fp32").size(), 3U);
        user.onFileDialog(folder / "report");
        QVERIFY(user.click("Export"));
        VERIFY_CONTAINS(folder.read("report.html"), "&lt;b&gt;Card");
        QTest::keyClick(&user.view, Qt::Key_Space);
        QCOMPARE(user.bars("fp32").size(), 6U);

        user.onDialog([](QWidget& dialog) {
            dynamic_cast<QMessageBox&>(dialog).button(QMessageBox::Yes)->click();
        });
        for (QToolButton* button : user.page.findChildren<QToolButton*>())
            if (button->accessibleName().startsWith("Remove"))
                button->click();
        QCOMPARE(BenchHistory().list().runs.at(0).device.name, "<b>Card</b>");
        QCOMPARE(user.bars("fp32").size(), 3U);

        user.page.importFrom(qtPath(folder.put("bad.json", "{}")));
        VERIFY_CONTAINS(user.shown(), "bad.json' can't be read");
        user.page.exportTo(qtPath(folder / "missing/a.csv"));
        VERIFY_CONTAINS(user.shown(), "missing");
    }

    void anOperationsSizesOnTwoDevicesStandTogether()
    {
        Benchmarker user;
        std::vector<std::int64_t> ids;
        for (const BenchRun& run : user.list.runs())
            if (run.find(operationsTest))
                ids.push_back(run.id);
        user.list.setShown({ids.front(), ids.back()});
        std::vector<int> inks;
        for (const ChartMark& bar : user.bars("operations"))
            if (bar.text.find("\ndriver-copy") != std::string::npos || inks.size() == 1)
                inks.push_back(bar.ink);
        QCOMPARE(inks, (std::vector{0, 1}));
    }

    void aFifthTickTakesTheLastPlace()
    {
        for (int i = 0; i < 5; ++i)
            BenchHistory().add(exampleRun());
        const Benchmarker user;
        for (int row = 0; row < 5; ++row)
            user.clickRow(row);
        const std::int64_t first = user.list.runs().front().id;
        QCOMPARE(user.list.shownIds(), (std::vector{first, first - 1, first - 2, first - 4}));
    }

    void aTestsKernelsCanBeRead()
    {
        const Benchmarker user;
        user.page.findChild<QWidget*>("atomics")->findChild<QToolButton*>()->click();
        const auto views = user.page.findChildren<CodeView*>();
        QVERIFY(std::ranges::any_of(views, [](const CodeView* view) {
            return view->isReadOnly() && view->text().contains("KERNEL add_global");
        }));
    }
};

KERNELPAD_TEST(BenchmarkPageTest)
#include "benchmark_page_test.moc"
