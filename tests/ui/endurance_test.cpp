#include "support/signals.h"
#include "support/test.h"
#include "window_driver.h"

#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/ui/editor/kernel_editor.h>

#include <QTabWidget>
#include <fmt/core.h>

#include <csignal>
#include <fstream>
#include <random>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

QStringList childProcesses()
{
    std::ifstream list(
        fmt::format("/proc/self/task/{}/children", QCoreApplication::applicationPid()));
    QStringList ids;
    for (std::string id; list >> id;)
        ids << id.c_str();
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
    explicit Fidget(const Folder& folder) : table_(folder.put("table.csv", "1\n2\n3\n4\n")) {}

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
            [&] { killAWorker(); },
            [&] { switchDevice(); },
            [&] { load(); },
            [&] { undoAndRedo(); },
            [&] { startATask(); },
            [&] { showATab(); }};
        actions[random_() % std::size(actions)]();
        QTest::qWait(random_() % 4 == 0 ? 400 : static_cast<int>(random_() % 40));
    }

    /// What was typed last is what the editor and the notebook hold.
    bool keptTheText()
    {
        return user.editor().contents() == user.notebook().program.source &&
               user.notebook().program.source.find(statement_) != std::string::npos;
    }

    void write(const std::string& statement)
    {
        user.retype(std::exchange(statement_, statement), statement.c_str());
    }

private:
    void killAWorker()
    {
        if (const QStringList ids = childProcesses(); !ids.isEmpty())
            sendSignal(ids[static_cast<qsizetype>(random_() % 64) % ids.size()].toInt(), SIGKILL);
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
        const QKeySequence keys[] = {Qt::Key_F7,
                                     Qt::Key_F8,
                                     Qt::SHIFT | Qt::Key_F7,
                                     Qt::CTRL | Qt::Key_M,
                                     Qt::CTRL | Qt::Key_F5,
                                     Qt::CTRL | Qt::Key_B};
        user.press(keys[random_() % std::size(keys)]);
    }

    void showATab()
    {
        auto* tabs = user.window().findChild<QTabWidget*>(random_() % 2 == 0 ? "views" : "logs");
        tabs->setCurrentIndex(static_cast<int>(random_() % 64) % tabs->count());
    }

    std::string table_;
    std::string statement_ = "a[i] = 2 * a[i];";
    int edits_ = 0;
    std::mt19937 random_{1};
};

} // namespace

class EnduranceTest : public QObject {
    Q_OBJECT

private slots:
    /// KERNELPAD_LONG_TESTS makes it 1,000 actions, and prints the memory and the longest stall.
    void mixedActionsLoseNothingAndLeaveNothingBehind()
    {
        const bool isLong = qEnvironmentVariableIsSet("KERNELPAD_LONG_TESTS");
        const Folder files;
        const Folder temporary;
        qputenv("TMPDIR", temporary.path().c_str());
        qputenv("POCL_DEVICES", "pthread basic");
        {
            Fidget fidget(files);
            QVERIFY(fidget.user.settle());
            QElapsedTimer sinceBeat;
            qint64 stall = 0;
            QTimer heart;
            heart.callOnTimeout([&] { stall = std::max(stall, sinceBeat.restart()); });
            sinceBeat.start();
            heart.start(5);
            // By then each panel has been made, and each kind of work has been done.
            constexpr int warmUp = 60;
            double warmMiB = 0;
            for (int done = 1; done <= (isLong ? 1000 : 2 * warmUp); ++done) {
                warmMiB = done == warmUp ? residentMiB() : warmMiB;
                fidget.act();
                QVERIFY2(fidget.keptTheText(), qPrintable(QString("After action %1").arg(done)));
                if (isLong && done % 100 == 0)
                    qInfo("%d actions: %.0f MiB, longest stall %lld ms", done, residentMiB(),
                          std::exchange(stall, 0));
            }
            fidget.user.press(Qt::SHIFT | Qt::Key_F5);
            fidget.write("a[i] = a[i] + a[i];");
            QVERIFY(fidget.user.run());
            QCOMPARE(fidget.user.verdict(), "1 of 1 checks hold");
#ifndef __SANITIZE_ADDRESS__ // which holds on to freed memory
            QVERIFY2(
                residentMiB() < warmMiB + 12,
                qPrintable(QString("It grew from %1 to %2 MiB.").arg(warmMiB).arg(residentMiB())));
#endif
        }
        QCOMPARE(childProcesses(), QStringList());
        QCOMPARE(QDir(temporary.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot),
                 QStringList());
    }
};

KERNELPAD_TEST(EnduranceTest)
#include "endurance_test.moc"
