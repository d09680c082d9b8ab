#include "support/test.h"
#include "ui/window_driver.h"

#include <kernelpad/io/files.h>
#include <kernelpad/model/devices/device_advice.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/log/build_log_panel.h>
#include <kernelpad/ui/log/output_panel.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/session/status.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/timing/timing_model.h>
#include <kernelpad/ui/window/file_commands.h>
#include <kernelpad/ui/window/notebook_page.h>
#include <kernelpad/ui/window/settings.h>
#include <kernelpad/ui/work_items/trace_view.h>

#include <QAbstractItemModelTester>
#include <QLineEdit>
#include <QScopeGuard>
#include <QSignalSpy>
#include <QTabWidget>

#include <csignal>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;
using Section = Place::Section;

namespace {

const Place firstStep{Section::Steps, {0}};
const Place firstCheck{Section::Checks, {0}};
constexpr auto doubling = "a[i] = 2 * a[i];";

CellState stateOf(WindowDriver& user, const Place& cell)
{
    return cellStatus(cell, user.notebook(), user.state(), user.window().page().speed().stepTimes())
        .state;
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(*qApp, Theme::Light); }

    void fromFirstStartToReopening()
    {
        const Folder folder;
        std::vector<float> tripled;
        {
            WindowDriver user;
            QVERIFY(!QApplication::activeModalWidget());
            QSignalSpy drawn(&user.window().page().plots(), &PlotPanel::drawn);
            QVERIFY(user.run());
            QCOMPARE(user.verdict(), "1 of 1 checks hold");
            QCOMPARE(user.plotted("a").size(), 50'000U);
            QCOMPARE(user.window().page().plots().currentName(), "a");
            QTRY_VERIFY(!drawn.isEmpty());
            VERIFY_CONTAINS(user.shown(), "Kernel time");
            QVERIFY(!user.window().isWindowModified());

            user.retype("2 * a[i]", "3 * b[i]");
            QVERIFY(user.window().isWindowModified());
            QCOMPARE(stateOf(user, firstStep), CellState::Outdated);
            QVERIFY(plotItems(user.notebook(), user.state()).front().stale);
            QVERIFY(user.settle());
            QCOMPARE(user.verdict(), "The program doesn't build");
            const std::vector<ByteRange> marked = user.editor().marks().underlined(Severity::Error);
            QCOMPARE(marked.size(), 1U);
            QCOMPARE(user.editor().bytes().substr(marked[0].begin, marked[0].end - marked[0].begin),
                     "b");

            user.retype("b[i]", "a[i]");
            QVERIFY(user.settle());
            QVERIFY(user.window().findChild<BuildLogPanel*>()->status().startsWith("Built in"));
            QVERIFY(user.run());
            QCOMPARE(user.verdict(), "0 of 1 checks hold");
            VERIFY_CONTAINS(user.shownIn(firstCheck), "of 50,000 elements differ");
            QVERIFY(plotItems(user.notebook(), user.state()).front().failed);

            user.fill({Section::Checks, {0}, "equals"}, "3 * a.before");
            QCOMPARE(stateOf(user, firstStep), CellState::Done);
            QCOMPARE(stateOf(user, firstCheck), CellState::Outdated);
            QVERIFY(user.run());
            QCOMPARE(user.verdict(), "1 of 1 checks hold");
            tripled = user.plotted("a");
            QVERIFY(std::ranges::max(tripled) > 2.99F);

            user.onFileDialog(folder / "mine");
            user.press(QKeySequence::Save);
            QVERIFY(!user.window().isWindowModified());
            VERIFY_CONTAINS(folder.read("mine.kpad"), "\n    a[i] = 3 * a[i];\n");
            QVERIFY(user.window().close());
        }
        QCOMPARE(Settings().recentFiles().value(0), qtPath(folder / "mine.kpad"));
        WindowDriver user(folder / "mine.kpad");
        VERIFY_CONTAINS(user.editor().bytes(), "3 * a[i]");
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");
        QCOMPARE(user.plotted("a"), tripled);
    }

    void stopEndsAnEndlessKernelAndTheNextRunWorks()
    {
        WindowDriver user(caseFile("notebooks/endless-loop.kpad"));
        user.press(Qt::Key_F5);
        QTRY_COMPARE_WITH_TIMEOUT(stateOf(user, firstStep), CellState::Running, patience);
        const auto worker = static_cast<pid_t>(user.window().session().runWorkerId());

        // The window goes on editing and building meanwhile.
        user.retype("while (a[i] >= 0)", "if (a[i] >= 0)");
        QTRY_VERIFY_WITH_TIMEOUT(!user.window().session().inspecting() && user.state().inspection &&
                                     user.state().inspection->notebook == user.notebook(),
                                 patience);
        QVERIFY(user.click("Stop"));
        QVERIFY(!user.window().session().isRunning());
        QTRY_VERIFY_WITH_TIMEOUT(kill(worker, 0) != 0, patience);

        QVERIFY(user.run());
        QCOMPARE(user.plotted("a"), std::vector<float>(1000, 1));
    }

    void aCrashNamesTheStepAndKeepsTextAndResults()
    {
        WindowDriver user;
        QVERIFY(user.run());
        const std::vector<float> earlier = user.plotted("a");
        user.retype(doubling, "a[(ulong)(i + 1) << 36] = 1;");
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "twice crashed");
        VERIFY_CONTAINS(user.shownIn(firstStep), "The kernel crashed");
        VERIFY_CONTAINS(user.editor().bytes(), "<< 36");
        QCOMPARE(user.plotted("a"), earlier);

        user.retype("a[(ulong)(i + 1) << 36] = 1;", doubling);
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");
    }

    void aFailedCheckNeverTurnsGreenWithoutARun()
    {
        WindowDriver user;
        user.retype("2 *", "3 *");
        QVERIFY(user.run());
        user.press(Qt::Key_F5);
        QVERIFY(user.window().session().isRunning());
        user.window().session().stop();
        QCOMPARE(stateOf(user, firstCheck), CellState::Failed);
        QCOMPARE(user.verdict(), "0 of 1 checks hold");

        user.retype("twice", "thrice");
        QVERIFY(user.settle());
        QCOMPARE(stateOf(user, firstCheck), CellState::Outdated);
        const PlotItem shown = plotItems(user.notebook(), user.state()).front();
        QVERIFY(shown.stale);
        QVERIFY(!shown.failed);
    }

    void aRunThatFailsLeavesTheCaretWhereItIs()
    {
        WindowDriver user;
        user.retype("2 *", "3 *");
        QLineEdit* shape = user.field({Section::Arrays, {0}, "shape"});
        shape->setFocus();
        QVERIFY(user.run());
        QCOMPARE(stateOf(user, firstCheck), CellState::Failed);
        QCOMPARE(user.window().focusWidget(), shape);
    }

    void f6GoesRoundThePanels()
    {
        WindowDriver user;
        QVERIFY(user.run());
        QVERIFY(user.editor().hasFocus());
        for (int panel = 1; panel <= 4; ++panel) {
            user.press(Qt::Key_F6);
            QCOMPARE(user.editor().hasFocus(), panel == 4);
        }
    }

    void f6PassesHiddenPanelsAndReachesBanners()
    {
        WindowDriver user;
        user.window().page().findChild<QTabWidget*>("views")->setCurrentIndex(3);
        QVERIFY(!user.window().page().cells().isVisible());
        user.editor().setFocus();
        for (int panel = 1; panel <= 3; ++panel) {
            user.press(Qt::Key_F6);
            QCOMPARE(user.editor().hasFocus(), panel == 3);
        }
        user.window().files().open({"absent.kpad"});
        VERIFY_CONTAINS(user.shown(), "absent.kpad");
        user.press(Qt::SHIFT | Qt::Key_F6);
        QCOMPARE(user.window().focusWidget()->accessibleName(), "Dismiss");
    }

    void tabReachesATraceThatWasMadeAfterTheWindow()
    {
        WindowDriver user(caseFile("notebooks/missing-barrier.kpad"));
        QVERIFY(user.settle());
        user.press(Qt::SHIFT | Qt::Key_F7);
        QVERIFY(user.settle());
        const auto* trace = user.window().findChild<TraceView*>();
        QTRY_VERIFY(trace && trace->isVisible());
        user.press(Qt::Key_F6);
        user.press(Qt::Key_F6);
        for (int tab = 0; tab < 10 && !trace->isAncestorOf(user.window().focusWidget()); ++tab)
            user.press(Qt::Key_Tab);
        QVERIFY(trace->isAncestorOf(user.window().focusWidget()));
    }

    void f4GoesToTheCause()
    {
        WindowDriver user;
        user.retype("2 * a[i]", "2 * b[i]");
        QVERIFY(user.settle());
        user.press(Qt::Key_F6);
        user.press(Qt::Key_F4);
        QVERIFY(user.editor().hasFocus());
        QCOMPARE(user.editor().selectedRange().begin,
                 static_cast<long>(user.editor().bytes().find("b[i]")));
    }

    void settingsOfALaterFormatAreLeftAlone()
    {
        const QString file = Settings().fileName();
        const auto remove = qScopeGuard([&] { QFile::remove(file); });
        const std::string later = "[General]\nformat=2\nrecent=theirs\n";
        io::writeFile(file.toStdString(), later);
        QCOMPARE(Settings().recentFiles(), QStringList());
        Settings().addRecentFile("ours");
        QCOMPARE(Settings().recentFiles(), QStringList("ours"));
        QCOMPARE(io::readFile(file.toStdString(), 100), later);
    }

    void printfShowsInTheOutputPanel()
    {
        WindowDriver user;
        user.retype(doubling, R"(if (i == 7) printf("item %d\n", i);)");
        QVERIFY(user.run());
        const auto* output = user.window().findChild<OutputPanel*>();
        QCOMPARE(output->output(), "item 7\n");
        QVERIFY(output->isVisible());
    }

    void withoutAPlatformItOpensAndSaysWhatToInstall()
    {
        const Folder empty;
        const auto restore = qScopeGuard(
            [vendors = qgetenv("OCL_ICD_VENDORS"), files = qgetenv("OCL_ICD_FILENAMES")] {
                for (const auto& [name, value] :
                     {std::pair("OCL_ICD_VENDORS", vendors), std::pair("OCL_ICD_FILENAMES", files)})
                    value.isEmpty() ? qunsetenv(name) : qputenv(name, value);
            });
        qputenv("OCL_ICD_VENDORS", empty.path().c_str());
        qunsetenv("OCL_ICD_FILENAMES");

        WindowDriver user;
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "No device can run this");
        VERIFY_CONTAINS(user.shown(), debianRelease() != 0 ? "apt install" : "No OpenCL device");
        QVERIFY(user.click("Show Devices"));
        VERIFY_CONTAINS(user.shown(), "PoCL");
    }

    void itFitsASmallScreen()
    {
        WindowDriver user;
        QVERIFY(user.run());
        const QSize least = user.window().minimumSizeHint();
        QVERIFY2(least.width() <= 1280 && least.height() <= 680,
                 qPrintable(QDebug::toString(least)));
    }

    void theTimingModelListsEachPhase()
    {
        TimingModel model;
        const QAbstractItemModelTester tester(&model);
        const RunReport report{.build = BuildResult{.seconds = 1},
                               .steps = {{.name = "k", .seconds = 1e-3, .bytes = 4e6}},
                               .upload = {4e-3, 1000},
                               .readBack = {2e-3, 1000}};
        model.setReport(&report);
        QCOMPARE(model.rowCount(), 4);
        QCOMPARE(model.index(2, TimingModel::Time).data().toString(), "1.00 ms");
        QCOMPARE(model.index(2, TimingModel::Rate).data().toString(), "4.00 GB/s");
        QCOMPARE(model.index(2, TimingModel::Bar).data(TimingModel::Share).toDouble(), 1.0 / 7);
        QCOMPARE(model.index(2, TimingModel::Bar).data(TimingModel::Start).toDouble(), 4.0 / 7);
        model.setReport(nullptr);
        QCOMPARE(model.rowCount(), 0);
    }
};

KERNELPAD_TEST(WindowTest)
#include "window_test.moc"
