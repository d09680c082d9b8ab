#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/check/check_panel.h>
#include <kernelpad/ui/cost/assembly_view.h>
#include <kernelpad/ui/cost/cost_bar.h>
#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/host/host_panel.h>
#include <kernelpad/ui/log/build_log_panel.h>
#include <kernelpad/ui/log/output_panel.h>
#include <kernelpad/ui/play/player.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/results/results_view.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/session/status.h>
#include <kernelpad/ui/session/text_marks.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/speed_panel.h>
#include <kernelpad/ui/timing/speed_tracker.h>
#include <kernelpad/ui/timing/timing_panel.h>
#include <kernelpad/ui/tuning/tune_panel.h>
#include <kernelpad/ui/tuning/variant_bar.h>
#include <kernelpad/ui/window/notebook_page.h>
#include <kernelpad/ui/window/panel_focus.h>
#include <kernelpad/ui/work_items/work_item_panel.h>

#include <QTabWidget>

namespace kernelpad::ui {
namespace {

QSplitter* stack(const char* name, QWidget* top, QWidget* bottom)
{
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setObjectName(name);
    splitter->addWidget(top);
    splitter->addWidget(bottom);
    splitter->setStretchFactor(0, 1);
    return splitter;
}

} // namespace

NotebookPage::NotebookPage(Document& document, Session& session, QWidget* lesson)
    : document_(document), session_(session), lesson_(lesson),
      tracker_(new SpeedTracker(document, session, this)),
      player_(new Player(document, session, this)),
      cells_(new CellsPanel(document, session, *tracker_, *player_)), editor_(new EditorPanel),
      logs_(new QTabWidget), buildLog_(new BuildLogPanel), output_(new OutputPanel),
      results_(new ResultsView(document, session, *player_)), plots_(&results_->plots()),
      timing_(new TimingPanel(*tracker_)), check_(new CheckPanel(document, session)),
      host_(new HostPanel(document, session, *tracker_)), speed_(new SpeedPanel(*tracker_)),
      tune_(new TunePanel(document, session)), variants_(new VariantBar(document)),
      workItems_(new WorkItemPanel(document, session)),
      cost_(new CostBar(document, session, *tracker_)), assembly_(new AssemblyView(session)),
      views_(new QTabWidget), left_(stack("left", lesson, cells_)),
      middle_(stack("middle", makeColumn({variants_, cost_, {editor_, 1}}), logs_)),
      right_(stack("right", results_, timing_))
{
    setObjectName("columns");
    logs_->addTab(buildLog_, tr("Build log"));
    logs_->addTab(output_, tr("Output"));
    logs_->addTab(check_, tr("Check"));
    logs_->addTab(host_, tr("Host"));
    logs_->setObjectName("logs");
    views_->addTab(right_, tr("Results"));
    views_->addTab(speed_, tr("Speed"));
    views_->addTab(tune_, tr("Tune"));
    views_->addTab(workItems_, tr("Work-items"));
    views_->setObjectName("views");
    addWidget(left_);
    addWidget(middle_);
    addWidget(views_);
    setStretchFactor(1, 1);
    setStretchFactor(2, 1);

    connect(cells_, &CellsPanel::opened, this, &NotebookPage::showArrayOf);
    connect(cells_, &CellsPanel::sourceFileRequested, this, &NotebookPage::sourceFileRequested);
    connect(cells_, &CellsPanel::sourceOpened, editor_,
            [this](int line) { editor_->showPlace(inlineSourceName, line, 1); });
    connect(cells_, &CellsPanel::functionAdded, editor_, [this] {
        const std::string& source = document_.notebook().python.source;
        editor_->showPlace(inlinePythonName, static_cast<int>(std::ranges::count(source, '\n')), 0);
    });
    connect(cells_, &CellsPanel::opened, host_, &HostPanel::showCell);
    connect(views_, &QTabWidget::currentChanged, this, &NotebookPage::makeRoomForView);
    connect(logs_, &QTabWidget::currentChanged, this, [this] {
        if (logs_->currentWidget() == host_)
            raiseLogs();
    });
    connect(middle_, &QSplitter::splitterMoved, this, [this] { logsHeightIsChosen_ = true; });
    connect(results_->sideBySideAction(), &QAction::toggled, this, &NotebookPage::makeRoomForPlots);
    connect(player_, &Player::changed, this,
            [this] { makeRoomForFrames(player_->isLive() || player_->pass()); });
    connect(&document_, &Document::replaced, this, [this] {
        output_->clear();
        lowerLogs();
        logs_->setCurrentWidget(buildLog_);
        views_->setCurrentWidget(right_);
    });
    connectEditor();
    connectRuns();
    connectProbes();
}

void NotebookPage::connectRuns()
{
    connect(&session_, &Session::stateChanged, this, &NotebookPage::showResults);
    connect(tracker_, &SpeedTracker::changed, this, &NotebookPage::showTimes);
    connect(&session_, &Session::runStarted, this, [this] {
        output_->clear();
        dropped_ = 0;
        // After a run, plot the result, unless the user picked an array in the plot's own list.
        if (!session_.isRunUnasked() && std::exchange(shownForCell_, {}) == plots_->currentName())
            plots_->showArray({});
    });
    connect(&session_, &Session::printed, this, [this](const Output& output) {
        if (output_->output().empty())
            logs_->setCurrentWidget(output_);
        output_->appendOutput(output.text);
        output_->addDropped(output.droppedBytes - std::exchange(dropped_, output.droppedBytes));
    });
    connect(&session_, &Session::runEnded, this, &NotebookPage::showRunEnd);
}

void NotebookPage::check()
{
    logs_->setCurrentWidget(check_);
    check_->start();
}

void NotebookPage::tune()
{
    views_->setCurrentWidget(tune_);
    tune_->start();
}

void NotebookPage::measure()
{
    views_->setCurrentWidget(speed_);
    tracker_->measure();
}

void NotebookPage::runOnEveryDevice()
{
    views_->setCurrentWidget(speed_);
    speed_->runOnEveryDevice();
}

void NotebookPage::race()
{
    views_->setCurrentWidget(speed_);
    speed().race();
}

void NotebookPage::trace()
{
    views_->setCurrentWidget(workItems_);
    workItems_->start();
}

void NotebookPage::showResultsView()
{
    views_->setCurrentWidget(right_);
}

void NotebookPage::showCheckFindings()
{
    logs_->setCurrentWidget(check_);
    if (!checkMarks_.empty())
        editor_->showPlace(checkMarks_.front().file, checkMarks_.front().line, 0);
}

void NotebookPage::showResults()
{
    const NotebookState& state = session_.state();
    const std::vector<Diagnostic> ofPython = pythonMarks(document_.notebook(), state);
    const std::vector<Diagnostic> ofText = showsText() || document_.textFault()
                                               ? textMarks(document_, state)
                                               : std::vector<Diagnostic>();
    if (ofPython != pythonMarks_ || ofText != textMarks_) {
        std::tie(pythonMarks_, textMarks_) = std::pair(ofPython, ofText);
        showMarks();
    }
    showTimes();
}

void NotebookPage::showTimes()
{
    const std::optional<Attempt>& results = session_.state().results;
    const bool outdated = results && !results->outdated.steps.empty();
    timing_->setReport(results ? &results->outcome.report : nullptr, outdated);
    speed_->setOutdated(outdated);
}

void NotebookPage::showRunEnd()
{
    output_->appendDriverMessages(session_.state().lastRun->outcome.driverMessages);
    const Verdict verdict = verdictOn(document_.notebook(), session_.state());
    // A lesson tells of a failed check itself. The check's cell would give the answer away.
    if (verdict.cause && verdict.cause->section == Place::Section::Checks &&
        !document_.whole().lesson.empty())
        return;
    // Opening another cell would take the caret from someone who has gone on typing.
    if (verdict.state == CellState::Failed && verdict.cause &&
        verdict.cause->section != Place::Section::Notebook && !cells_->isBeingEdited() &&
        !session_.isRunUnasked())
        showCause(*verdict.cause, false);
}

void NotebookPage::showCause(const Place& place, bool focus)
{
    if (const std::optional<Diagnostic> fault = document_.textFault()) {
        editor_->showPlace(notebookTextName, fault->line, 0);
        return;
    }
    const std::optional<BuildResult>& build = session_.state().build;
    if (place.section != Place::Section::Program || !place.field.empty() || !build || build->ok) {
        showCells();
        if (focus)
            cells_->show(); // a lesson may have hidden them
        cells_->reveal(place, focus && pythonMarks_.empty());
        if (!pythonMarks_.empty() && focus)
            editor_->showPlace(pythonMarks_.front().file, pythonMarks_.front().line, 0);
        else if (!pythonMarks_.empty())
            editor_->showLine({pythonMarks_.front().file, pythonMarks_.front().line});
        return;
    }
    logs_->setCurrentWidget(buildLog_);
    const auto error =
        std::ranges::find(build->diagnostics, Severity::Error, &Diagnostic::severity);
    if (focus && error != build->diagnostics.end())
        editor_->showPlace(error->file, error->line, error->column);
}

void NotebookPage::showArrayOf(const Place& place)
{
    const Notebook& notebook = document_.notebook();
    if (place.section == Place::Section::Arrays)
        shownForCell_ = qt(notebook.arrays.at(place.path.front()).name);
    else if (place.section == Place::Section::Checks)
        shownForCell_ = qt(notebook.checks.at(place.path.front()).array);
    else if (const Step* step =
                 place.section == Place::Section::Steps ? findStep(notebook, place.path) : nullptr;
             step && operationOf(*step))
        shownForCell_ = qt(arrayFor(*step, operationOf(*step)->result()));
    else
        return;
    plots_->showArray(shownForCell_);
}

std::vector<QWidget*> NotebookPage::panels() const
{
    return {left_->widget(0), cells_, variants_, cost_, editor_, logs_, views_};
}

bool NotebookPage::focusNextPrevChild(bool next)
{
    gatherTabOrder(logs_);
    gatherTabOrder(views_);
    return QSplitter::focusNextPrevChild(next);
}

} // namespace kernelpad::ui
