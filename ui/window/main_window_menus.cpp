#include <kernelpad/runner/examples.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/help/manual_window.h>
#include <kernelpad/ui/host/host_panel.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/results/results_view.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/speed_controls.h>
#include <kernelpad/ui/tuning/variant_bar.h>
#include <kernelpad/ui/window/file_commands.h>
#include <kernelpad/ui/window/main_window.h>
#include <kernelpad/ui/window/notebook_page.h>
#include <kernelpad/ui/window/run_bar.h>
#include <kernelpad/ui/window/settings.h>

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QStackedWidget>

namespace kernelpad::ui {
namespace {

/// A menu that is filled each time that it opens.
void addLiveMenu(QMenu* parent, const QString& title, const std::function<void(QMenu*)>& fill)
{
    QMenu* menu = parent->addMenu(title);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
        menu->clear();
        fill(menu);
    });
}

/// An entry that acts on whichever source is on show when it is chosen.
QAction* addEditorAction(QMenu* menu, EditorPanel* panel, const QString& title,
                         const QKeySequence& key, void (KernelEditor::*slot)())
{
    return menu->addAction(title, key, panel, [panel, slot] {
        if (KernelEditor* editor = panel->currentEditor(); editor && editor->isVisible())
            std::invoke(slot, editor);
    });
}

} // namespace

void MainWindow::addFileMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    FileCommands* files = files_.get();
    menu->addAction(tr("&New"), QKeySequence::New, files, &FileCommands::createNotebook);
    menu->addAction(tr("&Open…"), QKeySequence::Open, files, &FileCommands::chooseAndOpen);
    addLiveMenu(menu, tr("Open &Recent"), [files](QMenu* recent) {
        for (const QString& file : Settings().recentFiles())
            recent->addAction(plainCaption(file), files, [files, file] { files->open({file}); });
        if (recent->isEmpty())
            recent->addAction(tr("No files yet"))->setEnabled(false);
    });
    addLiveMenu(menu, tr("&Examples"), [files](QMenu* examples) {
        // The menu is cleared at each opening, which leaves its submenus behind.
        delete examples->findChild<QMenu*>();
        auto* operations = new QMenu(tr("Built-in &Operations"), examples);
        for (const std::string& name : exampleNames())
            (name.starts_with("op-") ? operations : examples)
                ->addAction(plainCaption(qt(loadExample(name).notebook.title)), files,
                            [files, name] { files->openExample(name); });
        examples->addMenu(operations);
    });
    menu->addAction(tr("&Capture…"), files, &FileCommands::capture);
    menu->addSeparator();
    menu->addAction(tr("&Save"), QKeySequence::Save, files, &FileCommands::save);
    menu->addAction(tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, files,
                    &FileCommands::saveAs);
    menu->addSeparator();
    menu->addAction(tr("&Load Array…"), Qt::CTRL | Qt::Key_L, files,
                    [files] { files->arrays().chooseAndLoad(std::nullopt); });
    menu->addAction(tr("Save All Arra&ys…"), &files->arrays(), &ArrayCommands::saveAll);
    menu->addAction(tr("E&xport Program…"), Qt::CTRL | Qt::Key_E, &page_->host(),
                    &HostPanel::exportProgram);
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addEditMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    QAction* undo = document_.undoStack().createUndoAction(this, tr("&Undo"));
    QAction* redo = document_.undoStack().createRedoAction(this, tr("&Redo"));
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu->addActions({undo, redo});
    for (const QAction* action : {undo, redo})
        connect(action, &QAction::triggered, page_, &NotebookPage::showLatestChange);
    menu->addSeparator();

    // Text widgets answer these keys themselves, and have slots of these names.
    for (const auto& [title, key, slot] :
         {std::tuple(tr("Cu&t"), QKeySequence::Cut, "cut"),
          std::tuple(tr("&Copy"), QKeySequence::Copy, "copy"),
          std::tuple(tr("&Paste"), QKeySequence::Paste, "paste")}) {
        const auto forward = [name = QByteArray(slot)] {
            QWidget* focus = QApplication::focusWidget();
            if (focus && focus->metaObject()->indexOfMethod(name + "()") >= 0)
                QMetaObject::invokeMethod(focus, name);
        };
        menu->addAction(title, key, this, forward)->setShortcutContext(Qt::WidgetShortcut);
    }
    menu->addSeparator();

    EditorPanel* editor = &page_->editor();
    const QList<QAction*> ofEditor{
        menu->addAction(tr("&Find…"), QKeySequence::Find, editor, &EditorPanel::find),
        menu->addAction(tr("Find &Next"), Qt::Key_F3, editor, &EditorPanel::findNext),
        menu->addAction(tr("Find Pre&vious"), Qt::SHIFT | Qt::Key_F3, editor,
                        &EditorPanel::findPrevious),
        menu->addAction(tr("R&eplace…"), Qt::CTRL | Qt::Key_H, editor, &EditorPanel::replace),
        menu->addAction(tr("Toggle Co&mment"), Qt::CTRL | Qt::Key_Slash, editor,
                        &EditorPanel::toggleComment),
        menu->addSeparator(),
        menu->addAction(tr("&Go to Line or Name…"), Qt::CTRL | Qt::Key_G, editor,
                        &EditorPanel::askWhereToGo),
        addEditorAction(menu, editor, tr("Go to &Definition"), Qt::Key_F2,
                        &KernelEditor::goToDefinition),
        menu->addAction(tr("Go &Back"), Qt::SHIFT | Qt::Key_F2, editor, &EditorPanel::goBack),
        addEditorAction(menu, editor, tr("F&old or Unfold"), Qt::CTRL | Qt::Key_F2,
                        &KernelEditor::toggleFold),
        addEditorAction(menu, editor, tr("Fold or Unfold &All"), Qt::CTRL | Qt::SHIFT | Qt::Key_F2,
                        &KernelEditor::toggleAllFolds)};
    connect(pages_, &QStackedWidget::currentChanged, this, [this, ofEditor] {
        for (QAction* action : ofEditor)
            action->setEnabled(pages_->currentWidget() == page_);
    });
}

void MainWindow::addViewMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    menu->addActions(pageActions_->actions());
    menu->addSeparator();
    // Tab belongs to the editor, so the keyboard needs another way out of it.
    menu->addAction(tr("N&ext Panel"), Qt::Key_F6, this, [this] { focusPanel(true); });
    menu->addAction(tr("&Previous Panel"), Qt::SHIFT | Qt::Key_F6, this,
                    [this] { focusPanel(false); });
    menu->addAction(runBar_->causeAction());
    menu->addSeparator();
    menu->addAction(tr("Notebook as Te&xt"), Qt::CTRL | Qt::Key_T, this, [this] {
        showPage(NotebookIndex);
        page_->toggleText();
    });
    menu->addAction(page_->results().sideBySideAction());
    menu->addSeparator();
    QAction* dark = menu->addAction(tr("Dar&k Theme"));
    dark->setObjectName("darkTheme");
    dark->setCheckable(true);
    dark->setChecked(Settings().theme() == Theme::Dark);
    connect(dark, &QAction::toggled, this, [this](bool on) {
        Settings().setTheme(on ? Theme::Dark : Theme::Light);
        applyLook();
    });
    QAction* presenting = menu->addAction(
        tr("Pre&sentation Mode"), Qt::CTRL | Qt::SHIFT | Qt::Key_P, this, &MainWindow::present);
    presenting->setObjectName("presentation");
    presenting->setCheckable(true);
    menu->addAction(tr("&Reset Layout"), this, [this] {
        Settings settings;
        settings.remove("layout");
        page_->restoreLayout(settings);
    });
}

void MainWindow::addNotebookMenu()
{
    using Section = Place::Section;
    QMenu* menu = menuBar()->addMenu(tr("&Notebook"));
    menu->addActions({runBar_->runAction(), runBar_->stopAction(), runBar_->liveAction(),
                      runBar_->checkAction(), runBar_->tuneAction()});
    const auto addStart = [&](const QString& title, const QKeySequence& key,
                              void (NotebookPage::*start)()) {
        menu->addAction(title, key, this, [this, start] {
            prepareToRun();
            std::invoke(start, page_); // GCC 12's UBSan miscompiles ->* on a captured member
        });
    };
    addStart(tr("Trace &Work-Items"), Qt::SHIFT | Qt::Key_F7, &NotebookPage::trace);
    menu->addSeparator();
    const auto showResults = [this] {
        prepareToRun();
        page_->showResultsView();
    };
    for (QAction* action : page_->results().playActions()) {
        menu->addAction(action);
        connect(action, &QAction::triggered, this, showResults);
    }
    menu->addAction(tr("Ask a &Question"), Qt::CTRL | Qt::Key_K, this, [this, showResults] {
        showResults();
        page_->results().askLine().setFocus(Qt::ShortcutFocusReason);
    });
    menu->addSeparator();
    addStart(tr("&Measure"), Qt::CTRL | Qt::Key_M, &NotebookPage::measure);
    addStart(tr("Cost by &Line"), Qt::CTRL | Qt::Key_F7, &NotebookPage::toggleCost);
    addStart(tr("Assembl&y"), Qt::CTRL | Qt::SHIFT | Qt::Key_F7, &NotebookPage::showAssembly);
    addStart(tr("Run on Every &Device"), Qt::CTRL | Qt::Key_F5, &NotebookPage::runOnEveryDevice);
    addStart(tr("Race a Built-&in"), Qt::CTRL | Qt::SHIFT | Qt::Key_M, &NotebookPage::race);
    QAction* pin = makePinAction(page_->speed(), menu);
    pin->setText(tr("Pin as &Baseline"));
    pin->setShortcut(Qt::CTRL | Qt::Key_B);
    pin->setIconVisibleInMenu(false);
    menu->addAction(pin);
    menu->addSeparator();
    for (const auto& [title, section] :
         {std::pair(tr("Add &Parameter"), Section::Params),
          std::pair(tr("Add &Array"), Section::Arrays), std::pair(tr("Add S&tep"), Section::Steps),
          std::pair(tr("Add &Check"), Section::Checks)})
        addLiveMenu(menu, title, [this, to = section](QMenu* choices) {
            page_->cells().fillAddMenu(choices, to);
        });
    menu->addAction(tr("Add Source &File…"), files_.get(), &FileCommands::chooseSourceFile);
    menu->addAction(tr("Add &Variant"), &page_->variants(), &VariantBar::addVariant);
}

void MainWindow::addDebugMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Debug"));
    menu->addAction(tr("&Why This Element?"), Qt::SHIFT | Qt::Key_F4, this, [this] {
        prepareToRun();
        page_->plots().askWhy();
    });
    menu->addSeparator();
    for (const MoveOffer& offer : debugMoves())
        menu->addAction(offer.title, offer.key, this, [this, move = offer.move] {
            page_->cells().commitEdits();
            showPage(NotebookIndex);
            page_->debug(move);
        });
    menu->addAction(tr("S&top Stepping"), Qt::CTRL | Qt::SHIFT | Qt::Key_F10, page_,
                    &NotebookPage::stopDebugging);
    menu->addSeparator();
    EditorPanel* editor = &page_->editor();
    addEditorAction(menu, editor, tr("Toggle &Breakpoint"), Qt::CTRL | Qt::Key_F8,
                    &KernelEditor::toggleBreakpoint);
    addEditorAction(menu, editor, tr("Breakpoint &Condition…"), Qt::CTRL | Qt::SHIFT | Qt::Key_F8,
                    &KernelEditor::askForCondition);
}

void MainWindow::addHelpMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    const auto addPage = [&](const QString& title, const QString& page,
                             const QKeySequence& key = {}) {
        menu->addAction(title, key, this, [this, page] {
            if (!manual_) {
                manual_ = new ManualWindow(this);
                connect(manual_, &ManualWindow::notebookChosen, files_.get(),
                        &FileCommands::openFromManual);
            }
            manual_->showPage(page);
        });
    };
    addPage(tr("Tour and &Manual"), "docs/tour.md", Qt::Key_F1);
    addPage(tr("&Keys"), "docs/window.md#keys");
    addPage(tr("&Expressions"), "docs/expressions.md");
    addPage(tr("&Trouble with Drivers"), "docs/drivers.md");
    menu->addSeparator();
    menu->addAction(tr("&About Kernelpad"), this, [this] {
        QMessageBox::about(
            this, tr("About Kernelpad"),
            tr("<h3>Kernelpad %1</h3><p>A notebook for learning and trying out OpenCL.</p>"
               "<p>Free software under the GNU General Public License, version 3. It is "
               "made with Qt, QScintilla and QCustomPlot.</p>")
                .arg(QApplication::applicationVersion()));
    });
}

} // namespace kernelpad::ui
