#include <kernelpad/ui/cells/cell_header.h>
#include <kernelpad/ui/devices/device_picker.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/window/run_bar.h>

#include <QAction>
#include <QEvent>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

/// Work that ends sooner shows no progress, which would only flicker.
constexpr int momentMs = 400;
constexpr int inspectionMomentMs = 2000;
constexpr int suspectMs = 8000;

void setUpAction(QAction* action, const char* name, const QList<QKeySequence>& keys,
                 const QString& toolTip)
{
    action->setObjectName(name);
    action->setShortcuts(keys);
    action->setToolTip(toolTip);
    action->setIconVisibleInMenu(false);
}

QToolButton* buttonFor(QAction* action, const char* role = "")
{
    QToolButton* button = makeActionButton(action);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setProperty("role", role);
    button->setObjectName(action->objectName() + "Button");
    return button;
}

} // namespace

RunBar::RunBar(Document& document, Session& session)
    : document_(document), session_(session), run_(new QAction(tr("&Run"), this)),
      stop_(new QAction(icon("stop"), tr("&Stop"), this)),
      live_(new QAction(icon("live"), tr("Liv&e"), this)),
      check_(new QAction(icon("check"), tr("Chec&k"), this)),
      tune_(new QAction(icon("tune"), tr("T&une"), this)),
      showCause_(new QAction(tr("Show the &Cause"), this)), activity_(makeLabel({}, "muted")),
      progress_(new QProgressBar), verdict_(new QToolButton)
{
    setUpAction(run_, "run", {Qt::Key_F5, Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter},
                tr("Upload the inputs, run every step and check the results (F5)"));
    setUpAction(stop_, "stop", {Qt::SHIFT | Qt::Key_F5, Qt::CTRL | Qt::Key_Period},
                tr("Stop at once, even an endless kernel (Shift+F5)"));
    setUpAction(live_, "live", {Qt::CTRL | Qt::SHIFT | Qt::Key_L},
                tr("Run each edit at once, so that the picture follows (Ctrl+Shift+L)"));
    live_->setCheckable(true);
    setUpAction(check_, "check", {Qt::Key_F7},
                tr("Look for data races, bad accesses and divergent barriers (F7)"));
    setUpAction(tune_, "tune", {Qt::Key_F8},
                tr("Find the fastest local size, parameters or variant (F8)"));
    connect(run_, &QAction::triggered, this, &RunBar::runRequested);
    connect(stop_, &QAction::triggered, this,
            [this] { session_.isBusy() ? session_.stop() : session_.stopInspecting(); });

    auto* picker = new DevicePicker;
    picker->offerSimulator();
    connect(picker, &DevicePicker::deviceChosen, this, &RunBar::deviceChosen);
    followDevices(session, picker);

    progress_->setAccessibleName(tr("Progress"));
    progress_->setTextVisible(false);
    progress_->setFixedSize(120, 6);
    activity_->setMinimumWidth(1);
    verdict_->setObjectName("verdict");
    verdict_->setProperty("role", "verdict");
    verdict_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    verdict_->setMaximumWidth(420);
    showCause_->setShortcut(Qt::Key_F4);
    connect(showCause_, &QAction::triggered, this, [this] {
        if (cause_)
            emit causeRequested(Place(*cause_));
        else
            emit checkFindingsRequested();
    });
    connect(verdict_, &QToolButton::clicked, showCause_, &QAction::trigger);

    setProperty("role", "bar");
    setLayout(
        rowLayout({picker, buttonFor(run_, "primary"), buttonFor(stop_), buttonFor(live_, "mode"),
                   buttonFor(check_), buttonFor(tune_), spacer(), activity_, progress_, verdict_},
                  {.margins = {10, 6, 10, 6}, .spacing = 8}));

    ticker_.callOnTimeout(this, &RunBar::refresh);
    connect(&session, &Session::progressed, this, &RunBar::progressed);
    connect(&session, &Session::stateChanged, this, &RunBar::refresh);
    for (const auto start : {&Session::runStarted, &Session::taskStarted, &Session::buildStarted})
        connect(&session, start, this, [this, start] {
            if (start != &Session::buildStarted || !session_.isBusy())
                busySince_.start();
            refresh();
        });
    refresh();
}

void RunBar::setCheckFindings(const QString& count)
{
    checkFindings_ = count;
    refresh();
}

void RunBar::progressed()
{
    if (!session_.isBusy() && !session_.inspecting()) {
        ticker_.stop();
        refresh();
    } else if (!ticker_.isActive()) {
        ticker_.start(100);
    }
}

void RunBar::refresh()
{
    const bool isWanted = session_.isBusy();
    const std::optional<Progress>& work = session_.isRunning() ? session_.state().running
                                          : session_.task()    ? session_.task()
                                                               : session_.inspecting();
    const bool isLong = work && !work->text.empty() &&
                        busySince_.hasExpired(isWanted ? momentMs : inspectionMomentMs);
    run_->setEnabled(!session_.isRunning());
    stop_->setEnabled(isWanted || isLong);
    progress_->setVisible(isLong);
    activity_->setVisible(isLong);
    if (isLong) {
        progress_->setRange(0, work->fraction < 0 ? 0 : 1000);
        progress_->setValue(static_cast<int>(work->fraction * 1000));
        const bool seemsStuck = work->place.section == Place::Section::Steps &&
                                work->fraction < 0 && busySince_.hasExpired(suspectMs);
        const QString clock =
            seemsStuck ? tr("An endless loop? Shift+F5 stops it. %1 s") : tr("%1 s");
        activity_->setText(session_.isRunning() ? clock.arg(busySince_.elapsed() / 1000)
                                                : qt(work->text) + "…");
    }

    Verdict verdict = verdictOn(document_.notebook(), session_.state());
    if (!checkFindings_.isEmpty() && (verdict.state != CellState::Failed || !verdict.cause) &&
        !session_.isRunning())
        verdict = {CellState::Failed, tr("Check has %1").arg(checkFindings_)};
    if (document_.textFault() && !session_.isRunning())
        verdict = {CellState::Failed, tr("The notebook's text has an error"), Place()};
    cause_ = verdict.cause;
    verdict_->setText(plainCaption(verdict.text));
    if (std::exchange(iconsFor_, std::pair(verdict.state, verdict.warns)) != iconsFor_) {
        run_->setIcon(icon("run", palette().color(QPalette::Base)));
        verdict_->setIcon(stateIcon(verdict.state, verdict.warns, palette()));
    }
    const bool hasCause = cause_ || verdict.state == CellState::Failed;
    showCause_->setEnabled(hasCause);
    verdict_->setToolTip(hasCause ? tr("Show the cause (F4)") : "");
    verdict_->setFocusPolicy(hasCause ? Qt::TabFocus : Qt::NoFocus);
}

void RunBar::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        iconsFor_.reset();
        refresh();
    }
    QFrame::changeEvent(event);
}

} // namespace kernelpad::ui
