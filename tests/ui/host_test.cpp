#include "support/test.h"
#include "ui/window_driver.h"

#include <kernelpad/ui/host/host_panel.h>
#include <kernelpad/ui/host/host_view.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/window/notebook_page.h>

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTabWidget>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;
using Section = Place::Section;

namespace {

HostView& viewOf(WindowDriver& user)
{
    return *user.window().page().host().findChild<HostView*>();
}

std::string codeOf(WindowDriver& user)
{
    QCoreApplication::processEvents();
    return std::string(viewOf(user).contents());
}

void openTab(WindowDriver& user)
{
    user.window().findChild<QTabWidget*>("logs")->setCurrentWidget(&user.window().page().host());
    QCoreApplication::processEvents();
}

/// The marked lines that aren't comments.
std::string markedIn(const HostView& view)
{
    QString text;
    for (int line = 0; line < view.lines(); ++line)
        if (view.markersAtLine(line) != 0 && !view.text(line).trimmed().startsWith('#'))
            text += view.text(line);
    return text.toStdString();
}

/// The first word of each comment that has a time beside it.
QString timedIn(const HostView& view)
{
    QStringList words;
    for (int line = 0; line < view.lines(); ++line)
        if (view.send(HostView::SCI_MARGINGETTEXT, line) > 1)
            words << view.text(line).section(' ', 1, 1).remove('.');
    return words.join(' ');
}

QPushButton* buttonIn(const QWidget& dialog, const QString& text)
{
    for (QPushButton* button : dialog.findChildren<QPushButton*>())
        if (button->text().remove('&') == text && button->isVisible() && button->isEnabled())
            return button;
    return nullptr;
}

} // namespace

class HostTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(*qApp, Theme::Light); }

    void theTabFollowsEditsAndRunsOnlyWhileItShows()
    {
        WindowDriver user;
        QVERIFY(user.settle());
        QCOMPARE(codeOf(user), "");
        openTab(user);
        VERIFY_CONTAINS(codeOf(user), "cl.enqueue_nd_range_kernel(queue, twice, (a.size,), None)");
        QCOMPARE(timedIn(viewOf(user)), "");

        QVERIFY(user.run());
        QCOMPARE(timedIn(viewOf(user)),
                 "Platforms Device Context Queue Buffers Upload Build Arguments Launch Read-back");

        user.window().document().edit("",
                                      [](Notebook& notebook) { notebook.params[0].value = "12"; });
        QVERIFY(user.settle());
        VERIFY_CONTAINS(codeOf(user), "\nn = 12\n");
        QVERIFY(user.click("C++"));
        VERIFY_CONTAINS(codeOf(user), "const Int n = 12;");

        user.window().document().edit(
            "", [](Notebook& notebook) { notebook.steps[0].as<KernelStep>()->kernel = "x"; });
        QVERIFY(user.settle());
        VERIFY_CONTAINS(user.shown(), "from before the notebook's error");
        VERIFY_CONTAINS(codeOf(user), "twice.setArg(0, a_buf);");
    }

    void aCellsCallsAreMarkedAndBroughtIntoView()
    {
        WindowDriver user(projectFile("resources/examples/life.kpad"));
        QVERIFY(user.settle());
        openTab(user);
        HostPanel& panel = user.window().page().host();
        panel.showCell({Section::Arrays, {1}});
        QCOMPARE(markedIn(viewOf(user)),
                 "next = np.zeros((height, width), np.uint8)\n"
                 "next_buf = cl.Buffer(context, cl.mem_flags.READ_WRITE, next.nbytes)\n"
                 "cl.enqueue_fill_buffer(queue, next_buf, b\"\\xAD\", 0, next.nbytes)\n"
                 "cl.enqueue_copy(queue, next, next_buf)\n");

        panel.showCell({Section::Steps, {0}});
        const std::string loop = markedIn(viewOf(user));
        QVERIFY(loop.starts_with("for _ in range(generations):\n    live.set_arg(0, board_buf)"));
        QVERIFY(loop.ends_with("    board_buf, next_buf = next_buf, board_buf\n"));
        QCOMPARE(panel.findChild<QComboBox*>()->currentText(), "Loop");
    }

    void theFolderIsNamedAfterAKernelFileThatHasNoNotebook()
    {
        const Folder folder;
        WindowDriver user(folder.put("smooth.cl", "__kernel void k(__global int *a) { *a = 1; }"));
        QVERIFY(user.settle());
        QString proposed;
        user.onDialog([&](QWidget& dialog) {
            proposed = dialog.findChild<QLineEdit*>()->text();
            dialog.close();
        });
        user.press(Qt::CTRL | Qt::Key_E);
        QCOMPARE(proposed.section('/', -1), "smooth-python");
    }

    void theViewKeepsItsSectionWhenLinesAboveComeOrGo()
    {
        WindowDriver user;
        QVERIFY(user.settle());
        openTab(user);
        HostView& view = viewOf(user);
        view.showSection(5);
        const int section = view.sectionAtTop();
        user.window().document().edit("", [](Notebook& notebook) {
            for (char name = 'p'; name <= 'z'; ++name)
                notebook.params.push_back({std::string(2, name), "1"});
        });
        QVERIFY(user.settle());
        VERIFY_CONTAINS(codeOf(user), "\nzz = 1\n");
        QCOMPARE(view.sectionAtTop(), section);
    }

    void theFileMenuExportsAndAsksBeforeReplacing()
    {
        const Folder folder;
        folder.put("main.py", "mine");
        WindowDriver user;
        bool finished = false;
        user.onDialog([&](QWidget& dialog) {
            dialog.findChild<QLineEdit*>()->setText(qtPath(folder.path()));
            QTRY_VERIFY_WITH_TIMEOUT(buttonIn(dialog, "Export"), patience);
            buttonIn(dialog, "Export")->click();
            QTRY_VERIFY_WITH_TIMEOUT(buttonIn(dialog, "Replace"), patience);
            QCOMPARE(folder.read("main.py"), "mine");
            QVERIFY(!buttonIn(dialog, "Replace")->isDefault());
            buttonIn(dialog, "Replace")->click();
            QTRY_VERIFY_WITH_TIMEOUT(buttonIn(dialog, "Open Folder"), patience);
            finished = dialog.close();
        });
        user.press(Qt::CTRL | Qt::Key_E);
        QVERIFY(finished);
        VERIFY_CONTAINS(folder.read("main.py"), "twice.set_arg(0, a_buf)");
        VERIFY_CONTAINS(folder.read("kernels.cl"), "a[i] = 2 * a[i];");
    }
};

KERNELPAD_TEST(HostTest)
#include "host_test.moc"
