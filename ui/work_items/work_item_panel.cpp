#include <kernelpad/model/basics/lists.h>
#include <kernelpad/ui/debugger/debug_pane.h>
#include <kernelpad/ui/debugger/debugger.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/work_items/trace_text.h>
#include <kernelpad/ui/work_items/trace_view.h>
#include <kernelpad/ui/work_items/work_item_panel.h>

#include <QApplication>
#include <QComboBox>
#include <QGraphicsOpacityEffect>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QSplitter>

namespace kernelpad::ui {
namespace {

using namespace std::chrono_literals;

/// For a trace that nobody asked for.
constexpr auto quickEnough = 20s;
constexpr std::size_t mostGroups = 4096;
/// Work-groups in more dimensions are larger, so fewer fill the drawing.
constexpr std::size_t groupsOfAPicture = 64;
/// Recorded when the user asks for one, so that its neighbours can be seen too.
constexpr std::uint64_t groupsAtOnce = 8;

std::map<std::string, std::string> sourcesOf(const Document& document)
{
    std::map<std::string, std::string> texts;
    for (Document::Source& source : document.sources())
        texts[source.name] = std::move(source.bytes);
    return texts;
}

} // namespace

WorkItemPanel::WorkItemPanel(Document& document, Session& session)
    : document_(document), session_(session), step_(new QComboBox), launch_(new QSpinBox),
      groups_(new QLineEdit), status_(makeLabel()), coverage_(makeParagraph({}, "muted")),
      problemBox_(new QFrame), problem_(makeParagraph()), empty_(makeParagraph({}, "muted")),
      veil_(new QWidget), stage_(new QGridLayout), debugger_(new Debugger(session, this)),
      debugPane_(new DebugPane(*debugger_))
{
    coverage_->setObjectName("coverage");
    problem_->setObjectName("traceProblem");
    empty_->setObjectName("traceEmpty");
    coverage_->setStyleSheet("padding: 3px 4px; border-bottom: 1px solid palette(mid);");
    problemBox_->setProperty("role", "warningBox");
    (new QVBoxLayout(problemBox_))->addWidget(problem_);
    empty_->setAlignment(Qt::AlignCenter);
    empty_->setMargin(40);
    empty_->setAutoFillBackground(true);
    empty_->setBackgroundRole(QPalette::Base);
    veil_->setObjectName("veil");
    veil_->setAutoFillBackground(true);
    veil_->setAttribute(Qt::WA_TransparentForMouseEvents);
    veil_->setGraphicsEffect(new QGraphicsOpacityEffect);
    veil_->graphicsEffect()->setProperty("opacity", 0.55);
    stage_->addWidget(empty_, 0, 0);
    stage_->addWidget(veil_, 0, 0);
    stage_->setContentsMargins({});
    auto* halves = new QSplitter(Qt::Vertical);
    halves->addWidget(widgetWith(stage_));
    halves->addWidget(debugPane_);
    halves->setHandleWidth(1);
    halves->setChildrenCollapsible(false);
    halves->setSizes({2700, 3500});
    debugPane_->hide();
    setLayout(columnLayout({makeControls(), problemBox_, coverage_, {halves, 1}}, tight));
    connectDebugger();

    connect(&document, &Document::replaced, this, &WorkItemPanel::forget);
    connect(&document, &Document::changed, this, [this] {
        if (std::exchange(variant_, document_.variant()) != document_.variant())
            tried_ = false;
        listSteps();
        refresh();
    });
    connect(&session, &Session::stateChanged, this, &WorkItemPanel::refresh);
    // Queued, as a task must not begin in the middle of what the session is doing.
    for (const auto signal : {&Session::stateChanged, &Session::progressed})
        connect(&session, signal, this, &WorkItemPanel::startIfUntried, Qt::QueuedConnection);
    forget();
}

QWidget* WorkItemPanel::makeControls()
{
    auto* button = new QPushButton(tr("Trace"));
    button->setToolTip(tr("Simulate this launch, and record every read and write (Shift+F7)"));
    connect(button, &QPushButton::clicked, this, &WorkItemPanel::start);
    auto* debug = new QPushButton(tr("Step Through"));
    debug->setToolTip(tr("Follow the selected work-item line by line, with its variables (F10)"));
    connect(debug, &QPushButton::clicked, this, [this] { move(DebugMove::Start); });
    step_->setObjectName("traceStep");
    step_->setAccessibleName(tr("Step to trace"));
    step_->setToolTip(step_->accessibleName());
    step_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    step_->setMinimumWidth(70);
    step_->setMaximumWidth(200);
    connect(step_, &QComboBox::activated, this, [this] {
        launch_->setValue(0);
        groups_->clear();
        start();
    });
    launch_->setObjectName("traceLaunch");
    launch_->setAccessibleName(tr("Which of the step's launches in its loop, from 0"));
    launch_->setToolTip(launch_->accessibleName());
    launch_->setPrefix(tr("Pass "));
    launch_->setRange(0, 999'999);
    launch_->setKeyboardTracking(false);
    connect(launch_, &QSpinBox::valueChanged, this, [this] {
        if (launch_->hasFocus())
            start();
    });
    groups_->setObjectName("traceGroups");
    groups_->setAccessibleName(tr("Work-groups to record"));
    groups_->setToolTip(tr("Work-groups by number, with dimension 0 fastest, such as 0-3, 40. "
                           "Leave it empty for the first ones."));
    groups_->setMaximumWidth(130);
    connect(groups_, &QLineEdit::returnPressed, this, &WorkItemPanel::start);
    status_->setObjectName("traceStatus");
    status_->setMinimumWidth(1);
    status_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    QFrame* bar = makeBar(
        {button, debug, step_, launch_, makeLabel(tr("Groups"), "muted"), groups_, {status_, 1}});
    bar->layout()->setSpacing(6);
    return bar;
}

void WorkItemPanel::listSteps()
{
    const Notebook& notebook = document_.notebook();
    const int chosen = step_->currentIndex();
    steps_ = allSteps(notebook);
    std::erase_if(
        steps_, [&](const StepPath& path) { return kernelOf(*findStep(notebook, path)).empty(); });
    step_->clear();
    for (const StepPath& path : steps_)
        step_->addItem(qt(stepTitle(*findStep(notebook, path))));
    step_->setCurrentIndex(chosen >= 0 && chosen < step_->count() ? chosen : 0);
}

void WorkItemPanel::forget()
{
    delete std::exchange(view_, nullptr);
    debugger_->close();
    origin_.reset();
    ++traceNumber_;
    tried_ = isWaiting_ = false;
    step_->clear();
    launch_->clearFocus();
    launch_->setValue(0);
    groups_->clear();
    groups_->setPlaceholderText(tr("the first"));
    listSteps();
    showProblem({});
}

void WorkItemPanel::showEvent(QShowEvent*)
{
    refresh();
    QMetaObject::invokeMethod(this, &WorkItemPanel::startIfUntried, Qt::QueuedConnection);
}

/// A notebook's Python is never run before the user has asked for that.
void WorkItemPanel::startIfUntried()
{
    if (isWaiting_ && !session_.isSearching())
        trace(true);
    else if (!tried_ && isVisible() && session_.isSettled() && !debugger_->replay() &&
             !steps_.empty() && (session_.state().lastRun || !callsPython(document_.notebook())))
        trace(false);
}

void WorkItemPanel::start()
{
    trace(true);
}

void WorkItemPanel::trace(bool asked)
{
    tried_ = true;
    debugger_->close();
    isWaiting_ = session_.isSearching();
    if (isWaiting_ || steps_.empty() || !missingForSimulation().empty())
        return showProblem({});
    TraceRequest wanted{.step = steps_.at(step_->currentIndex())};
    wanted.pass = wanted.step.size() > 1 ? static_cast<std::size_t>(launch_->value()) : 0;
    try {
        wanted.groups = parseGroupList(groups_->text(), mostGroups);
    } catch (const Error& error) {
        return showProblem(error.what());
    }
    if (findStepAs<KernelStep>(document_.notebook(), wanted.step)->global.size() > 1)
        wanted.maxGroups = groupsOfAPicture;
    task_ = session_.beginTask(tr("Tracing"), [this] { session_.simulator().stop(); });
    ++traceNumber_;
    const Origin origin{session_.basis(), {wanted.step, wanted.pass}};
    SimulationRequest request = session_.simulationRequest();
    request.trace = std::move(wanted);
    session_.simulator().start(
        std::move(request),
        {task_.reporter(),
         [this, origin, asked](const SimulationReport& report) { index(report, origin, asked); }},
        asked ? 0s : quickEnough);
    showProblem({});
}

/// A full trace takes a quarter of a second to sort.
void WorkItemPanel::index(const SimulationReport& report, const Origin& origin, bool asked)
{
    if (!report.trace)
        return take(report, nullptr, origin, asked);
    indexer_.start([=, this, number = traceNumber_, sources = sourcesOf(document_)] {
        const auto model = std::make_shared<TraceModel>(*report.trace, sources);
        QMetaObject::invokeMethod(this, [=, this] {
            if (number == traceNumber_)
                take(report, model.get(), origin, asked);
        });
    });
}

void WorkItemPanel::take(const SimulationReport& report, TraceModel* model, Origin origin,
                         bool asked)
{
    task_.end();
    QStringList problems;
    if (model) {
        display(report, std::move(*model), origin);
        origin_ = std::move(origin);
        if (debugger_->replay())
            showMoment();
        // The drawing shows the other kinds.
        for (const Finding& finding : report.findings)
            if (finding.kind == FindingKind::Barrier && problems.empty())
                problems << qt(finding.message);
    }
    if (!report.errors.empty()) {
        const Problem& error = report.errors.front();
        if (error.kind == ErrorKind::Timeout && !asked)
            problems << tr("This launch takes a while to simulate. Press Trace to wait for it.");
        else if (error.kind != ErrorKind::Cancelled)
            problems << tr("No trace was made. %1").arg(qt(error.message));
    }
    showProblem(problems.join('\n'));
}

void WorkItemPanel::display(const SimulationReport& report, TraceModel model, const Origin& origin)
{
    const Trace& trace = *report.trace;
    auto* view = new TraceView(std::move(model));
    connect(view, &TraceView::lineActivated, this, [this](const SourceLine& place) {
        // The editor takes the focus, but the next key is more likely meant for the list.
        QWidget* focus = QApplication::focusWidget();
        emit placeActivated(place.file, place.line, 0);
        if (isAncestorOf(focus))
            focus->setFocus();
    });
    connect(view, &TraceView::groupRequested, this, [this](std::uint64_t group) {
        const std::uint64_t end = view_->model().range().groupCount();
        const std::uint64_t last = std::min(group + groupsAtOnce, end) - 1;
        groups_->setText(last == group ? QString::number(group)
                                       : QString("%1-%2").arg(group).arg(last));
        start();
    });
    connect(view, &TraceView::chosen, this, &WorkItemPanel::takeChoice);
    stage_->addWidget(view, 0, 0);
    veil_->raise();
    if (TraceView* old = std::exchange(view_, view)) {
        TraceSelection kept = old->selection();
        kept.phase.reset();
        view->arrangeLike(*old);
        if (kept.kind <= TraceSelection::Kind::Group && old->model().range() == trace.range &&
            view->model().recordedGroupOf(kept.item) && view->model().faults().empty())
            view->select(kept);
        delete old;
    }

    const auto step = std::ranges::find(report.steps, origin.launch.step, &SimulatedStep::path);
    coverage_->setText(coverageText(trace, step != report.steps.end() && step->localChosen));
    const std::vector<std::uint64_t> groups = listOf(trace.groups, &TracedGroup::group);
    groups_->setPlaceholderText(groupListText(groups));
}

void WorkItemPanel::showProblem(const QString& text)
{
    problem_->setText(text);
    problemBox_->setVisible(!text.isEmpty());
    refresh();
}

bool WorkItemPanel::isOutdated() const
{
    return !findStep(document_.notebook(), origin_->launch.step) ||
           session_.outdatedSince(*origin_).steps.contains(origin_->launch.step);
}

void WorkItemPanel::refresh()
{
    if (!isVisible())
        return;
    const bool isDebugging = debugger_->replay() != nullptr;
    const bool busy = task_ || isWaiting_ || (isDebugging ? !origin_ : debugger_->isBusy());
    const bool outdated = view_ && origin_ && isOutdated();
    step_->setEnabled(!steps_.empty());
    launch_->setVisible(!steps_.empty() && steps_.at(step_->currentIndex()).size() > 1);
    status_->setText(busy       ? tr("Tracing…")
                     : outdated ? tr("Out of date: press Trace")
                     : view_    ? tr("Click a work-item, an element or a line")
                                : "");
    setRole(status_, outdated && !busy ? "warning" : "muted");
    coverage_->setVisible(view_ && !isDebugging);
    empty_->setVisible(!view_);
    veil_->setVisible(view_ && (outdated || busy));
    if (view_)
        return;
    const std::string missing = missingForSimulation();
    empty_->setText(
        !missing.empty() ? qt(missing)
        : steps_.empty() ? tr("There is no kernel to trace.\nAdd a step that launches one.")
        : busy           ? tr("Running the kernel on a simulator, one work-item at a time…")
               : tr("See what each work-item reads and writes, and what that costs on a GPU.\n"
                    "Press Trace (Shift+F7)."));
}

} // namespace kernelpad::ui
