#include "ui/window_driver.h"

#include <kernelpad/ui/cells/cell_widget.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/window/notebook_page.h>

#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTest>
#include <QToolButton>

namespace kernelpad::test {
namespace {

std::string labelsOf(const QWidget* widget)
{
    QStringList texts;
    for (const QLabel* label : widget ? widget->findChildren<QLabel*>() : QList<QLabel*>())
        if (label->isVisible())
            texts << label->text();
    return texts.join('\n').toStdString();
}

bool trigger(const QMenu& menu, const QString& entry)
{
    for (QAction* action : menu.actions()) {
        if (action->text() == entry) {
            action->trigger();
            return true;
        }
    }
    return false;
}

} // namespace

WindowDriver::WindowDriver(const std::filesystem::path& file)
    : window_(std::make_unique<ui::MainWindow>(qtPath(file)))
{
    window_->resize(1366, 768);
    window_->show();
    window_->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(window_.get()));
}

ui::KernelEditor& WindowDriver::editor()
{
    return *window_->page().editor().currentEditor();
}

void WindowDriver::press(const QKeySequence& keys)
{
    window_->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(window_.get()));
    QTest::keySequence(window_->focusWidget() ? window_->focusWidget() : window_.get(), keys);
}

void WindowDriver::retype(std::string_view old, const QString& text)
{
    const std::vector<ui::ByteRange> matches = editor().findAll(old, true, false);
    QVERIFY(!matches.empty());
    editor().setFocus();
    editor().SendScintilla(QsciScintillaBase::SCI_SETSEL, matches.front().begin,
                           matches.front().end);
    QTest::keyClicks(&editor(), text);
    QTest::keyClick(&editor(), Qt::Key_Escape); // closes any list of completions
}

QLineEdit* WindowDriver::field(const Place& place)
{
    window_->page().cells().reveal(place);
    // The line of a long value is hidden, but holds what the larger field in its place does.
    for (QLineEdit* line :
         window_->page().cells().cell(place)->findChildren<QLineEdit*>(ui::qt(place.field)))
        if (QTest::qWaitFor([line] { return line->parentWidget()->isVisible(); }, 50))
            return line;
    return nullptr;
}

void WindowDriver::fill(const Place& place, const QString& text)
{
    QLineEdit* line = field(place);
    QVERIFY2(line, place.field.c_str());
    QWidget* field = line->parentWidget();
    field->setFocus();
    QTest::keySequence(field->focusProxy(), QKeySequence::SelectAll);
    for (const QChar letter : text + '\r')
        QTest::keyClicks(field->focusProxy(), letter);
}

bool WindowDriver::click(const QString& text)
{
    QCoreApplication::processEvents();
    for (QAbstractButton* button : window_->findChildren<QAbstractButton*>()) {
        if (button->isVisible() && button->text().remove('&').startsWith(text)) {
            QTest::mouseClick(button, Qt::LeftButton);
            return true;
        }
    }
    return false;
}

bool WindowDriver::add(Place::Section section, const QString& entry)
{
    QMenu menu;
    window_->page().cells().fillAddMenu(&menu, section);
    return trigger(menu, entry);
}

bool WindowDriver::choose(const Place& cell, const QString& entry)
{
    auto* menu =
        window_->page().cells().cell(cell)->findChild<QMenu*>({}, Qt::FindDirectChildrenOnly);
    emit menu->aboutToShow();
    return trigger(*menu, entry);
}

bool WindowDriver::settle()
{
    return QTest::qWaitFor([this] { return window_->session().isSettled(); }, patience);
}

bool WindowDriver::run()
{
    press(Qt::Key_F5);
    return window_->session().isRunning() &&
           QTest::qWaitFor([this] { return !window_->session().isRunning(); }, patience);
}

QString WindowDriver::verdict()
{
    return window_->findChild<QToolButton*>("verdict")->text();
}

std::string WindowDriver::shownIn(const Place& cell)
{
    QCoreApplication::processEvents();
    return labelsOf(window_->page().cells().cell(cell));
}

std::string WindowDriver::shown()
{
    QCoreApplication::processEvents();
    return labelsOf(window_.get());
}

std::vector<float> WindowDriver::plotted(const std::string& array)
{
    for (const ui::PlotItem& item : ui::plotItems(notebook(), state())) {
        if (item.name == ui::qt(array)) {
            const std::span<const float> values =
                (item.after ? item.after : item.before)->values<float>();
            return {values.begin(), values.end()};
        }
    }
    return {};
}

void WindowDriver::onDialog(std::function<void(QWidget&)> answer)
{
    auto* poll = new QTimer(window_.get());
    poll->callOnTimeout([poll, answer = std::move(answer)] {
        QWidget* dialog = QApplication::activeModalWidget();
        if (!dialog || dialog->property("answered").toBool())
            return;
        dialog->setProperty("answered", true);
        poll->stop();
        answer(*dialog);
        // A failed test must not leave the window waiting for ever.
        if (QTest::currentTestFailed())
            dialog->close();
    });
    poll->start(10);
}

void WindowDriver::onFileDialog(const std::filesystem::path& path)
{
    onDialog([path](QWidget& dialog) {
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        QVERIFY(name);
        name->setText(qtPath(path));
        QTest::keyClick(name, Qt::Key_Return);
    });
}

} // namespace kernelpad::test
