#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/model/system/memory.h>
#include <kernelpad/ui/benchmark/benchmark_page.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/devices/devices_page.h>
#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/learn/learn_page.h>
#include <kernelpad/ui/learn/lesson_panel.h>
#include <kernelpad/ui/play/player.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/speed_tracker.h>
#include <kernelpad/ui/window/banner.h>
#include <kernelpad/ui/window/file_commands.h>
#include <kernelpad/ui/window/main_window.h>
#include <kernelpad/ui/window/notebook_page.h>
#include <kernelpad/ui/window/panel_focus.h>
#include <kernelpad/ui/window/run_bar.h>
#include <kernelpad/ui/window/settings.h>

#include <QActionGroup>
#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QPixmapCache>
#include <QScreen>
#include <QStackedWidget>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

QStringList localFiles(const QMimeData& data)
{
    QStringList files;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            files << url.toLocalFile();
    return files;
}

} // namespace

MainWindow::MainWindow(const QString& file)
    : banners_(new Banners), runBar_(new RunBar(document_, session_)),
      learn_(new LearnPage(document_, session_)),
      page_(new NotebookPage(document_, session_, learn_->lessonPanel())),
      pages_(new QStackedWidget), pageActions_(new QActionGroup(this)),
      files_(std::make_unique<FileCommands>(document_, session_, *page_, *banners_, this))
{
    // A window stays open for hours, and shouldn't grow with all that it has once shown.
    returnLargeBlocks();
    QPixmapCache::setCacheLimit(2048); // KiB of the style's buttons and arrows, one for each size

    pages_->addWidget(page_);
    pages_->addWidget(makeDevicesPage());
    auto* benchmark = new BenchmarkPage(session_);
    connect(benchmark, &BenchmarkPage::historyChanged, &page_->speed(), &SpeedTracker::reloadRoofs);
    pages_->addWidget(benchmark);
    pages_->addWidget(learn_);
    QLayout* column = columnLayout({runBar_, banners_, {pages_, 1}});
    setCentralWidget(widgetWith(rowLayout({rail_ = makeRail(), {column, 1}}, tight)));
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addNotebookMenu();
    addDebugMenu();
    menuBar()->addMenu(tr("&Lesson"))->addActions(learn_->lessonPanel()->actions());
    addHelpMenu();
    setAcceptDrops(true);
    setWindowIcon(QIcon(":/icons/kernelpad.svg"));

    connect(runBar_, &RunBar::runRequested, this, [this] {
        prepareToRun();
        session_.run();
    });
    connect(runBar_->checkAction(), &QAction::triggered, this, [this] {
        prepareToRun();
        page_->check();
    });
    connect(runBar_->tuneAction(), &QAction::triggered, this, [this] {
        prepareToRun();
        page_->tune();
    });
    Player* player = &page_->player();
    connect(runBar_->liveAction(), &QAction::triggered, this, [this, player](bool on) {
        prepareToRun();
        player->setLive(on);
    });
    connect(player, &Player::changed, this,
            [this, player] { runBar_->liveAction()->setChecked(player->isLive()); });
    connectCourse();
    connect(runBar_, &RunBar::deviceChosen, this, &MainWindow::chooseDevice);
    connect(runBar_, &RunBar::causeRequested, this, [this](const Place& place) {
        showPage(session_.device() ? NotebookIndex : DevicesIndex);
        page_->showCause(place, true);
    });
    connect(page_, &NotebookPage::checkFindingsChanged, runBar_, &RunBar::setCheckFindings);
    connect(runBar_, &RunBar::checkFindingsRequested, this, [this] {
        showPage(NotebookIndex);
        page_->showCheckFindings();
    });
    connect(&document_, &Document::changed, this, &MainWindow::updateTitle);
    connect(&document_, &Document::replaced, this, [this] {
        showPage(NotebookIndex);
        QTimer::singleShot(0, page_, [this] { page_->editor().setFocus(); });
    });
    connect(&session_, &Session::devicesChanged, this, &MainWindow::reportDevices);

    const Settings settings;
    resize(QSize(1366, 768).boundedTo(screen()->availableSize()));
    // On a small screen there is no room for the frame as well.
    if (!restoreGeometry(settings.value("layout/window").toByteArray()) &&
        screen()->availableSize().height() < height() + 60)
        setWindowState(Qt::WindowMaximized);
    page_->restoreLayout(settings);

    const std::string selector = selectorFromEnvironment();
    session_.findDevices(selector.empty() ? settings.value("device").toString().toStdString()
                                          : selector);
    files_->start(file);
    page_->editor().setFocus();
}

MainWindow::~MainWindow()
{
    // The panels refer to the document and the session, which go before a base class's children.
    session_.stop();
    files_.reset();
    session_.disconnect();
    document_.disconnect();
    delete centralWidget();
}

QWidget* MainWindow::makeRail()
{
    QVBoxLayout* layout = columnLayout({}, {.margins = {4, 6, 5, 6}, .spacing = 4});
    for (const auto& [name, title] :
         {std::pair("notebook", tr("&Notebook")), std::pair("chip", tr("&Devices")),
          std::pair("gauge", tr("&Benchmark")), std::pair("learn", tr("&Learn"))}) {
        const int index = static_cast<int>(pageActions_->actions().size());
        QAction* action = pageActions_->addAction(icon(name), title);
        action->setCheckable(true);
        action->setChecked(index == NotebookIndex);
        action->setIconVisibleInMenu(false);
        action->setShortcut(QKeySequence(QString("Ctrl+%1").arg(index + 1)));
        action->setToolTip(withKey(action->iconText(), action->shortcut()));
        connect(action, &QAction::triggered, this, [this, index] { showPage(index); });

        QToolButton* button = makeActionButton(action);
        button->setProperty("role", "page");
        button->setFocusPolicy(Qt::NoFocus); // they have keys of their own
        button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        button->setIconSize({22, 22});
        button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        layout->addWidget(button);
    }
    layout->addStretch();
    return makeFrame("rail", layout);
}

QWidget* MainWindow::makeDevicesPage()
{
    auto* page = new DevicesPage;
    connect(page, &DevicesPage::useRequested, this, &MainWindow::chooseDevice);
    connect(page, &DevicesPage::refreshRequested, this,
            [this] { session_.findDevices(session_.device() ? session_.device()->name : ""); });
    followDevices(session_, page);
    return page;
}

void MainWindow::connectCourse()
{
    connect(learn_, &LearnPage::openRequested, this,
            [this](const NotebookFile& file, const std::filesystem::path& path,
                   const std::filesystem::path& folder) {
                if (files_->confirmDiscard())
                    document_.reset(file, path, folder);
            });
    connect(learn_, &LearnPage::lessonPanelWanted, this, [this] {
        prepareToRun();
        page_->showCells();
    });
    page_->addDiagram(learn_->diagram());
    learn_->lessonPanel()->useTimes(page_->speed());
    files_->openLesson = [this](const std::filesystem::path& file) { learn_->openLesson(file); };
    connect(learn_->lessonPanel(), &LessonPanel::layoutWanted, page_, &NotebookPage::arrangeFor);
    connect(learn_->lessonPanel(), &LessonPanel::debugRequested, page_, &NotebookPage::debugAt);
    connect(learn_, &LearnPage::showRequested, this, [this] { showPage(LearnIndex); });
    connect(learn_, &LearnPage::placeActivated, &page_->editor(), &EditorPanel::showPlace);
}

void MainWindow::prepareToRun()
{
    page_->cells().commitEdits();
    showPage(NotebookIndex);
    files_->protectWork();
}

void MainWindow::showPage(int index)
{
    pages_->setCurrentIndex(index);
    pageActions_->actions().at(index)->setChecked(true);
}

void MainWindow::focusPanel(bool forwards)
{
    std::vector<QWidget*> panels = pages_->currentWidget() == page_
                                       ? page_->panels()
                                       : std::vector<QWidget*>{pages_->currentWidget(), runBar_};
    panels.push_back(banners_);
    focusAdjacentPanel(std::move(panels), forwards);
}

void MainWindow::chooseDevice(const QString& id)
{
    session_.useDevice(id.toStdString());
    // By name, since ids shift when a driver comes or goes.
    if (session_.device())
        Settings().setValue("device", qt(session_.device()->name));
}

void MainWindow::reportDevices()
{
    banners_->dismiss("devices");
    if (session_.isSearching())
        return;
    const Banners::Button show{tr("Show Devices"), [this] { showPage(DevicesIndex); }};
    const DeviceList& found = session_.devices();
    if (!session_.device()) {
        QString text = tr("No OpenCL device can be used, so nothing can be built or run.");
        if (const std::vector<DriverAdvice> advice = driverAdvice(found.platforms);
            !advice.empty() && !advice.front().command.empty())
            text += tr(" To get a driver: %1").arg(qt(advice.front().command));
        banners_->post("devices", text, {show});
    } else if (!found.problems.empty()) {
        banners_->post("devices",
                       tr("The OpenCL driver %1 doesn't work and is left out.")
                           .arg(qt(found.problems.front().library)),
                       {show});
    }
}

void MainWindow::updateTitle()
{
    setWindowTitle(document_.displayName().remove("[*]") + "[*] — Kernelpad");
    setWindowModified(document_.isModified());
}

/// Applies the theme. In presentation mode, the text grows with the screen's width.
void MainWindow::applyLook()
{
    applyTheme(*qApp, Settings().theme(),
               beforePresenting_ ? std::clamp(screen()->size().width() / 1024.0, 1.25, 2.5) : 1);
}

void MainWindow::present(bool on)
{
    const Qt::WindowStates wanted =
        on ? Qt::WindowFullScreen : beforePresenting_.value_or(windowState());
    beforePresenting_ = on ? std::optional(windowState()) : std::nullopt;
    rail_->setVisible(!on);
    page_->setPresenting(on);
    applyLook();
    setWindowState(wanted);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!files_->confirmDiscard())
        return event->ignore();
    if (beforePresenting_)
        present(false);
    Settings settings;
    settings.setValue("layout/window", saveGeometry());
    page_->saveLayout(settings);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!localFiles(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    // A dialog opened from here would keep the program that started the drag waiting.
    QTimer::singleShot(0, this,
                       [this, files = localFiles(*event->mimeData())] { files_->open(files); });
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace kernelpad::ui
