#include "support/signals.h"
#include "support/test.h"
#include "window_driver.h"

#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/ui/capture/capture_dialog.h>
#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/results/results_view.h>
#include <kernelpad/ui/window/notebook_page.h>

#include <QTabWidget>
#include <fmt/core.h>

#include <QAction>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>
#include <csignal>
#include <fstream>
#include <random>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto loopWithPython = R"(format = 1
[params]
n = 5000
passes = 8
[controls]
passes = { min = 1, max = 20 }
[arrays]
a = { shape = "n", init = "random" }
[program]
source = """
__kernel void twice(__global float *a)
{
    int i = get_global_id(0);
    a[i] = 2 * a[i];
}
"""
[python]
source = """
def doubled(a_before, passes):
    pass
    return a_before * 2.0**passes
"""
[[steps]]
repeat = "passes"
steps = { kernel = "twice", global = "a.size" }
[[checks]]
array = "a"
python = "doubled"
)";

/// The processes that this one has started, at any remove, even if their parents have ended. They
/// are known by their temporary folder.
std::vector<int> processesBelow(const Folder& temporary)
{
    std::vector<int> ids;
    for (const QString& id : QDir("/proc").entryList({"[0-9]*"})) {
        QFile environment("/proc/" + id + "/environ");
        if (environment.open(QIODevice::ReadOnly) &&
            environment.readAll().contains("TMPDIR=" + QByteArray(temporary.path().c_str())))
            ids.push_back(id.toInt());
    }
    return ids;
}

double residentMiB()
{
    double size = 0;
    double pages = 0;
    std::ifstream("/proc/self/statm") >> size >> pages;
    return pages / 256;
}

/// Does one thing after another to the window, seldom waiting for the last to end.
class Fidget {
public:
    Fidget(const Folder& files, const Folder& temporary)
        : user(files.put("loop.kpad", loopWithPython)), temporary_(temporary),
          table_(files.put("table.csv", "1\n2\n3\n4\n"))
    {
    }

    WindowDriver user;

    void act()
    {
        const std::function<void()> actions[] = {
            [&] { write(fmt::format("a[i] = 2 * a[i]; /* {} */", ++edits_)); },
            [&] { write("a[i] = 2 * a[i]"); },
            [&] { write("a[i + (1L << 40)] = 1;"), user.press(Qt::Key_F5); },
            [&] {
                write("while (((volatile __global float *)a)[i] < 9);"), user.press(Qt::Key_F5);
            },
            [&] { write("a[i] = 2 * a[i];"), user.press(Qt::Key_F5); },
            [&] { user.press(Qt::Key_F5); },
            [&] { user.press(Qt::SHIFT | Qt::Key_F5); },
            [&] { killAProcess(); },
            [&] { switchDevice(); },
            [&] { load(); },
            [&] { undoAndRedo(); },
            [&] { startATask(); },
            [&] { showATab(); },
            [&] { user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_L); },
            [&] { moveTheSlider(); },
            [&] { play(); },
            [&] { ask(); },
            [&] { debug(); },
            [&] { editPython(); },
            [&] { capture(); }};
        actions[random_() % std::size(actions)]();
        QTest::qWait(random_() % 4 == 0 ? 400 : static_cast<int>(random_() % 40));
    }

    /// What was typed last is what the editors and the notebook hold.
    bool keptTheText()
    {
        const auto holds = [&](const char* name, const std::string& source,
                               const std::string& typed) {
            return user.window().page().editor().editorOf(name)->contents() == source &&
                   source.find(typed) != std::string::npos;
        };
        return holds(inlineSourceName, user.notebook().program.source, statement_) &&
               holds(inlinePythonName, user.notebook().python.source, pythonLine_);
    }

    void write(const std::string& statement)
    {
        user.window().page().editor().showSource(inlineSourceName);
        user.retype(std::exchange(statement_, statement), statement.c_str());
    }

    void writePython(const std::string& line)
    {
        user.window().page().editor().showSource(inlinePythonName);
        user.retype("  " + std::exchange(pythonLine_, line), ("  " + line).c_str());
    }

private:
    template <typename Choice>
    Choice oneOf(std::initializer_list<Choice> choices)
    {
        return std::data(choices)[random_() % choices.size()];
    }

    void killAProcess()
    {
        if (const std::vector<int> ids = processesBelow(temporary_); !ids.empty())
            sendSignal(ids[random_() % ids.size()], SIGKILL);
    }

    void moveTheSlider()
    {
        for (int moves = 0; moves < 3; ++moves, QTest::qWait(5))
            QTest::keyClick(user.window().findChild<QSlider*>("passes"),
                            oneOf({Qt::Key_Left, Qt::Key_Right}));
    }

    void play()
    {
        user.press(Qt::CTRL |
                   oneOf({Qt::Key_P, Qt::Key_P, Qt::Key_BracketLeft, Qt::Key_BracketRight}));
    }

    void ask()
    {
        user.press(Qt::CTRL | Qt::Key_K);
        QWidget* line = user.window().focusWidget();
        QTest::keySequence(line, QKeySequence::SelectAll);
        QTest::keyClicks(line, oneOf({"max(a)", "a - a.before", "a vs a.before", "a +"}));
        QTest::keyClick(line, Qt::Key_Return);
    }

    void debug()
    {
        user.press(oneOf<QKeySequence>({Qt::SHIFT | Qt::Key_F4, Qt::Key_F10, Qt::Key_F11,
                                        Qt::CTRL | Qt::Key_F11, Qt::CTRL | Qt::Key_F7,
                                        Qt::CTRL | Qt::SHIFT | Qt::Key_F10}));
    }

    void editPython()
    {
        writePython(oneOf({"pass", "pass", "raise ValueError", "while True: pass"}));
        user.press(Qt::Key_F5);
    }

    /// Starts or stops a capture, which goes on when its dialog is closed.
    void capture()
    {
        for (QAction* action : user.window().findChildren<QAction*>())
            if (action->text() == "&Capture…")
                action->trigger();
        auto* dialog = user.window().findChild<ui::CaptureDialog*>();
        dialog->findChild<QLineEdit*>()->setText('"' + QCoreApplication::applicationDirPath() +
                                                 "/captured-program\" crash");
        dialog->findChild<QPushButton*>("capture")->click();
        QTest::qWait(static_cast<int>(random_() % 200));
        dialog->close();
    }

    void switchDevice()
    {
        ui::Session& session = user.window().session();
        if (const auto devices = allDevices(session.devices().platforms); !devices.empty())
            session.useDevice(devices[random_() % devices.size()].id);
    }

    void load()
    {
        user.window().document().edit("Load", [&](Notebook& notebook) {
            ArrayDef& array = notebook.arrays.front();
            if (array.file.empty())
                giveFile(array, table_);
            else
                array = {.name = "a", .dtype = DType::Float32, .shape = {{"n"}}, .init = "random"};
        });
    }

    void undoAndRedo()
    {
        const bool canUndo = user.window().document().undoStack().canUndo();
        user.press(QKeySequence::Undo);
        QTest::qWait(10);
        if (canUndo)
            user.press(Qt::CTRL | Qt::Key_Y);
    }

    void startATask()
    {
        user.press(oneOf<QKeySequence>({Qt::Key_F7, Qt::Key_F8, Qt::SHIFT | Qt::Key_F7,
                                        Qt::CTRL | Qt::Key_M, Qt::CTRL | Qt::Key_F5,
                                        Qt::CTRL | Qt::Key_B}));
    }

    void showATab()
    {
        auto* tabs = user.window().findChild<QTabWidget*>(random_() % 2 == 0 ? "views" : "logs");
        tabs->setCurrentIndex(static_cast<int>(random_() % 64) % tabs->count());
    }

    const Folder& temporary_;
    std::string table_;
    std::string pythonLine_ = "pass";
    std::string statement_ = "a[i] = 2 * a[i];";
    int edits_ = 0;
    std::mt19937 random_{1};
};

} // namespace

class EnduranceTest : public QObject {
    Q_OBJECT

private slots:
    /// KERNELPAD_LONG_TESTS makes it 10,000 actions, and prints the memory and the longest stall.
    void mixedActionsLoseNothingAndLeaveNothingBehind()
    {
        const bool isLong = qEnvironmentVariableIsSet("KERNELPAD_LONG_TESTS");
        const Folder files;
        const Folder temporary;
        qputenv("TMPDIR", temporary.path().c_str());
        qputenv("POCL_DEVICES", "pthread basic");
        {
            Fidget fidget(files, temporary);
            QVERIFY(fidget.user.settle());
            QElapsedTimer sinceBeat;
            qint64 stall = 0;
            QTimer heart;
            heart.callOnTimeout([&] { stall = std::max(stall, sinceBeat.restart()); });
            sinceBeat.start();
            heart.start(5);
            // By then each panel has been made, and each kind of work has been done.
            const int actions = isLong ? 10'000 : 200;
            const int warmUp = isLong ? 1000 : 120;
            double warmMiB = 0;
            for (int done = 1; done <= actions; ++done) {
                warmMiB = done == warmUp ? residentMiB() : warmMiB;
                fidget.act();
                QVERIFY2(fidget.keptTheText(), qPrintable(QString("After action %1").arg(done)));
                if (isLong && done % 500 == 0) // Qt Test would drop messages after its 2,000th
                    fmt::print(stderr, "{} actions: {:.0f} MiB, longest stall {} ms\n", done,
                               residentMiB(), std::exchange(stall, 0));
            }
            fidget.user.press(Qt::SHIFT | Qt::Key_F5);
            fidget.write("a[i] = a[i] + a[i];");
            fidget.writePython("pass");
            QVERIFY(fidget.user.run());
            QCOMPARE(fidget.user.verdict(), "1 of 1 checks hold");
#ifndef __SANITIZE_ADDRESS__ // which holds on to freed memory
            QVERIFY2(
                residentMiB() < warmMiB + 12,
                qPrintable(QString("It grew from %1 to %2 MiB.").arg(warmMiB).arg(residentMiB())));
#endif
        }
        QTRY_COMPARE(processesBelow(temporary), std::vector<int>());
        QCOMPARE(QDir(temporary.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot),
                 QStringList());
    }
};

KERNELPAD_TEST(EnduranceTest)
#include "endurance_test.moc"
