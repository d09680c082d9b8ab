#include "support/test.h"
#include "ui/window_driver.h"

#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/ui/check/check_panel.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/log/message_list.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/window/run_bar.h>

#include <QComboBox>
#include <QLabel>
#include <QScopeGuard>
#include <QTabWidget>
#include <QToolButton>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;

namespace {

struct User : WindowDriver {
    using WindowDriver::WindowDriver;

    CheckPanel& panel() { return *window().findChild<CheckPanel*>(); }
    MessageList& list() { return *panel().findChild<MessageList*>(); }

    /// Presses F7, and returns the status at the end.
    QString check()
    {
        settle();
        press(Qt::Key_F7);
        return settle() ? panel().status() : "still checking";
    }

    std::string rows()
    {
        std::string text;
        for (int row = 0; row < list().count(); ++row)
            text += list().item(row)->text().toStdString() + '\n';
        return text;
    }
};

} // namespace

class CheckPanelTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(*qApp, Theme::Light); }

    void aRaceIsListedMarkedAndGoneOnceMended()
    {
        User user(caseFile("notebooks/missing-barrier.kpad"));
        std::vector<int> marked;
        connect(&user.panel(), &CheckPanel::marksChanged, this,
                [&](const std::vector<Diagnostic>& marks) {
                    marked.clear();
                    std::ranges::transform(marks, std::back_inserter(marked), &Diagnostic::line);
                });
        const auto* logs = user.window().findChild<QWidget*>("logs");
        const int low = logs->height();
        QCOMPARE(user.check(), "1 finding");
        QVERIFY(logs->height() > low);
        VERIFY_CONTAINS(user.rows(), "Line 5\nData race. Work-item 4 writes t[4] on line 5");
        VERIFY_CONTAINS(user.rows(), "Checked\nk: all 125 work-groups of 8\n");
        QCOMPARE(marked, (std::vector{5, 6}));
        QCOMPARE(user.verdict(), "Check has 1 finding");
        user.press(Qt::Key_F4);
        QVERIFY(user.editor().selectedRange().begin > 0);
        user.editor().goTo(1, 1);

        QTest::mouseClick(user.list().viewport(), Qt::LeftButton, {},
                          user.list().visualItemRect(user.list().item(1)).center());
        int line = 0;
        int column = 0;
        user.editor().getCursorPosition(&line, &column);
        QCOMPARE(line + 1, 5);

        user.retype("= a[i];", "= a[i]; barrier(CLK_LOCAL_MEM_FENCE);");
        QCOMPARE(user.panel().status(), "Out of date: 1 finding");
        QVERIFY(user.list().isDimmed());
        QVERIFY(marked.empty());
        QCOMPARE(user.verdict(), "Press F5 to run");
        QCOMPARE(user.check(), "No findings");
        QVERIFY(!user.list().isDimmed());

        user.window().document().open(caseFile("notebooks/wrong-result.kpad"));
        QCOMPARE(user.panel().status(), "Not checked yet");
        QCOMPARE(logs->height(), low);
        QCOMPARE(user.rows(), "");
    }

    void eachRunIsCheckedAfterItsPlotAndBeforeItsTiming()
    {
        User user;
        QVERIFY(user.settle());
        ui::Session& session = user.window().session();
        std::string order;
        connect(&session, &ui::Session::runEnded, this, [&] { order += "run "; });
        connect(&session, &ui::Session::runChecked, this, [&] { order += "check "; });
        connect(&session, &ui::Session::taskStarted, this, [&] { order += "timing"; });
        QVERIFY(user.run() && user.settle());
        QCOMPARE(user.panel().status(), "No findings");
        QVERIFY(QTest::qWaitFor([&] { return order.ends_with("timing"); }, patience));
        QCOMPARE(order, "run check timing");
        QCOMPARE(user.state().results->outcome.report.steps.at(0).bytes, 400'000.0);

        user.window().document().open(caseFile("simulator/race.kpad"));
        QVERIFY(user.settle() && user.run() && user.settle());
        QCOMPARE(user.verdict(), "Check has 1 finding");
        QVERIFY(user.panel().isVisible());
        VERIFY_CONTAINS(user.rows(), "Data race. Work-item 0 writes s[0]");
    }

    void aCheckThatMakesWayForOtherWorkComesAfterIt()
    {
        User user(caseFile("simulator/race.kpad"));
        QVERIFY(user.settle());
        ui::Session& session = user.window().session();
        Task other;
        connect(&session, &ui::Session::runEnded, this,
                [&] { other = session.beginTask("Other", [] {}); });
        user.press(Qt::Key_F5);
        QVERIFY(QTest::qWaitFor([&] { return static_cast<bool>(other); }, patience));
        QTest::qWait(300);
        QVERIFY(session.awaitsCheck() && !session.simulator().isBusy());
        other.end();
        QVERIFY(user.settle());
        QCOMPARE(user.panel().status(), "1 finding");
    }

    void linesThatNoWorkItemRanAreDimmedUntilAnEdit()
    {
        User user(caseFile("notebooks/missing-barrier.kpad"));
        QVERIFY(user.settle());
        user.retype("t[l] = a[i];", "if (i < 0)\rreturn;\rt[l] = a[i];");
        user.check();
        VERIFY_CONTAINS(user.rows(), "No checked work-item ran line 6.");
        QVERIFY(user.editor().marks().isDimmed(6) && !user.editor().marks().isDimmed(5));
        user.retype("i < 0", "i < 1");
        QVERIFY(!user.editor().marks().isDimmed(6));
    }

    void theSimulatorCanBeChosenAsTheDevice()
    {
        User user;
        QVERIFY(user.settle());
        auto* picker = user.window().findChild<RunBar*>()->findChild<QComboBox*>();
        QTest::keyClick(picker, Qt::Key_End);
        QCOMPARE(picker->currentText(), "Simulated GPU");
        QVERIFY(user.settle() && user.run() && user.settle());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");
        VERIFY_CONTAINS(user.shown(), "Simulated time");
        QTest::keyClick(picker, Qt::Key_Home);
        QVERIFY(user.settle() && user.run());
        QVERIFY(!isSimulator(*user.state().results->outcome.report.device));
    }

    void anotherDeviceMakesACheckAndATraceOutOfDate()
    {
        qputenv("POCL_DEVICES", "pthread basic");
        const auto restore = qScopeGuard([] { qunsetenv("POCL_DEVICES"); });
        User user;
        QCOMPARE(user.check(), "No findings");
        user.press(Qt::SHIFT | Qt::Key_F7);
        QVERIFY(user.settle());
        const auto* traced = user.window().findChild<QLabel*>("traceStatus");
        QCOMPARE(traced->text(), "Click a work-item, an element or a line");

        ui::Session& session = user.window().session();
        const std::string first = session.device()->id;
        const std::vector<DeviceInfo> all = allDevices(session.devices().platforms);
        session.useDevice((all.front().id == first ? all.back() : all.front()).id);
        QCOMPARE(user.panel().status(), "Out of date: no findings");
        QCOMPARE(traced->text(), "Out of date: press Trace");
        session.useDevice(first);
        QCOMPARE(user.panel().status(), "No findings");
    }

    void stopEndsACheck()
    {
        User user(caseFile("notebooks/endless-loop.kpad"));
        QVERIFY(user.settle());
        user.press(Qt::Key_F7);
        QVERIFY(user.window().session().task());
        QTest::mouseClick(user.panel().findChild<QToolButton*>("checkOrStop"), Qt::LeftButton);
        QCOMPARE(user.panel().status(), "Stopped");
        QVERIFY(!user.window().session().task());
        user.retype("while", "if");
        QCOMPARE(user.panel().status(), "Stopped");
    }

    void withoutTheSimulatorItSaysSo()
    {
        qputenv("KERNELPAD_SIMULATOR", "no such file");
        const auto restore = qScopeGuard([] { qunsetenv("KERNELPAD_SIMULATOR"); });
        User user;
        QCOMPARE(user.check(), "Could not check");
        VERIFY_CONTAINS(user.rows(), "The simulator can't be loaded");
    }
};

KERNELPAD_TEST(CheckPanelTest)
#include "check_panel_test.moc"
