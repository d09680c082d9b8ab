// Python, capture and other people's kernels, in the real window.

#include "support/folder.h"
#include "support/test.h"
#include "window_driver.h"

#include <kernelpad/ui/capture/capture_dialog.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/log/output_panel.h>
#include <kernelpad/ui/session/status.h>

#include <QAction>
#include <QLineEdit>
#include <QTreeWidget>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;

class RealWorkTest : public QObject {
    Q_OBJECT

    /// Each function notes its calls in the file `calls`.
    static constexpr auto counted = R"(format = 1
params = { n = 8, unused = 1 }
arrays.a = { shape = ["n"], python = "start" }
program.source = "kernel void twice(global float *a) { a[get_global_id(0)] *= 2; }"
steps = [{ python = "shift", writes = ["a"] }, { kernel = "twice", global = ["n"] }]
checks = [{ array = "a", python = "result" }]
python.source = '''
import numpy as np, helper
def note(letter): print(letter, end="", file=open("calls", "a"))
def start(n):
    note("i")
    return np.arange(n) + helper.FIRST
def shift(a):
    note("s")
    return a + 1
def result(a_before):
    note("c")
    print("checking")
    return 2 * a_before + 2
'''
)";

private slots:
    void pythonRunsOnlyOnRequestAndOnlyForWhatHasChanged()
    {
        const Folder folder;
        folder.put("helper.py", "FIRST = 0\n");
        WindowDriver user(folder.put("n.kpad", counted));
        const auto callsOfARun = [&] {
            folder.put("calls", "");
            return user.run() && user.settle() ? folder.read("calls") : "no end";
        };
        QVERIFY(user.settle());
        QCOMPARE(folder.read("calls"), "");
        QCOMPARE(callsOfARun(), "isc");
        QCOMPARE(user.window().findChild<OutputPanel*>()->output(), "checking\n");
        QCOMPARE(callsOfARun(), "");

        user.fill({Place::Section::Params, {1}, "value"}, "2");
        QVERIFY(user.settle() && !resultsAreOutdated(user.state()));
        user.fill({Place::Section::Params, {0}, "value"}, "3");
        QVERIFY(user.settle() && resultsAreOutdated(user.state()));
        QCOMPARE(callsOfARun(), "isc");
        folder.put("helper.py", "FIRST = 10\n");
        QCOMPARE(callsOfARun(), "isc");
        QCOMPARE(user.plotted("a"), std::vector<float>({22, 24, 26}));
    }

    void aNewFunctionIsWrittenInItsTabAndItsExceptionLandsOnItsLine()
    {
        WindowDriver user;
        QVERIFY(user.settle() && user.add(Place::Section::Checks, "Check against Python"));
        QCOMPARE(user.editor().accessibleName(), "Python source");
        QVERIFY(user.settle() && user.run() && user.settle());
        QCOMPARE(user.verdict(), "Python has an error");
        QCOMPARE(pythonMarks(user.notebook(), user.state()).at(0).line, user.editor().caretLine());

        user.retype("raise NotImplementedError(\"return what a should be\")",
                    "return 2 * a_before");
        QVERIFY(user.settle() && pythonMarks(user.notebook(), user.state()).empty());
        QVERIFY(user.run() && user.settle());
        VERIFY_CONTAINS(user.verdict().toStdString(), "2 checks");
        QVERIFY(user.state().lastRun->outcome.report.errors.empty());
    }

    void stopEndsPython()
    {
        const Folder folder;
        WindowDriver user(folder.put(
            "n.kpad",
            "format = 1\nsteps = [{ python = 'f' }]\npython.source = '''\nimport os\n"
            "def f():\n    open('id', 'w').write(str(os.getpid()))\n    while True: pass'''"));
        QVERIFY(user.settle());
        user.press(Qt::Key_F5);
        QTRY_VERIFY_WITH_TIMEOUT(!folder.read("id").empty(), patience);
        const std::string process = "/proc/" + folder.read("id") + "/exe";
        QVERIFY(std::filesystem::exists(process));
        user.window().session().stop();
        QTRY_VERIFY(!std::filesystem::exists(process));
    }

    void theFieldsOfStructsPlotByName()
    {
        const Folder folder;
        WindowDriver user(folder.put(
            "n.kpad",
            "format = 1\narrays.p = { dtype = 'uint8', shape = [3, 8], init = 'zeros' }\n"
            "steps = [{ kernel = 'k', global = 3 }]\nprogram.source = 'typedef struct { char tag; "
            "float mass; } P; kernel void k(global P *p) { int i = get_global_id(0); p[i].mass = i "
            "+ 0.5f; }'"));
        QVERIFY(user.settle() && user.run() && user.settle());
        QCOMPARE(user.plotted("p.mass"), std::vector<float>({0.5, 1.5, 2.5}));
        QCOMPARE(elementOf("p.mass", 2, user.state()).index, Shape{20});
    }

    void aFunctionThatTheDeviceLacksOffersTheSimulatorAndNoDefine()
    {
        const Folder folder;
        WindowDriver user(folder.put("k.cl",
                                     "kernel void k(global float *a) { int i = get_global_id(0); "
                                     "a[i] = sub_group_shuffle_up(i, i % 2) + 2; }"));
        QVERIFY(user.settle());
        QVERIFY(!user.click("Define"));
        QVERIFY(user.click("Use the Simulator"));
        QVERIFY(user.settle() && user.run() && user.settle());
        QCOMPARE(user.plotted("a").at(3), 4.0F);
    }

    void aCapturedLaunchIsPickedAndOpened()
    {
        const Folder folder;
        WindowDriver user(folder.put("empty.kpad", "format = 1"));
        QVERIFY(user.settle());
        for (QAction* action : user.window().findChildren<QAction*>())
            if (action->text() == "&Capture…")
                action->trigger();
        auto* dialog = user.window().findChild<CaptureDialog*>();
        QVERIFY(dialog);
        auto* command = dialog->findChild<QLineEdit*>();
        QTest::keyClicks(command, '"' + QCoreApplication::applicationDirPath() +
                                      "/captured-program\" crash");
        QTest::keyClick(command, Qt::Key_Return);
        auto* list = dialog->findChild<QTreeWidget*>();
        QTRY_COMPARE_WITH_TIMEOUT(list->topLevelItemCount(), 2, patience);
        QCOMPARE(list->currentItem()->text(0), "put");
        QVERIFY(list->currentItem()->text(2).endsWith('s'));
        QTest::keyClick(list, Qt::Key_Return);
        QCOMPARE(user.window().document().path(), folder / "captured/put.kpad");
        QVERIFY(user.settle() && user.run() && user.settle());
        QVERIFY(user.state().results->outcome.report.checks.at(0).outcome.passed);
    }
};

KERNELPAD_TEST(RealWorkTest)
#include "real_work_test.moc"
