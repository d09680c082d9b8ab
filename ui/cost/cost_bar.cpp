#include <kernelpad/model/basics/units.h>
#include <kernelpad/trace/cost/advice.h>
#include <kernelpad/ui/cost/cost_bar.h>
#include <kernelpad/ui/log/log_parts.h>
#include <kernelpad/ui/log/message_list.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/timing/speed_tracker.h>

#include <QComboBox>
#include <QResizeEvent>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

/// "850", "1.2k", "34M"; with a unit, "34 MB". Empty for nothing.
QString briefCount(double count, const QString& unit = {})
{
    if (count <= 0)
        return {};
    qsizetype power = 0;
    for (; count >= 999.5 && power < 6; ++power)
        count /= 1000;
    return QString::number(count, 'f', power > 0 && count < 9.95 ? 1 : 0) +
           (unit.isEmpty() ? "" : " ") + QString(" kMGTPE").mid(power, 1).trimmed() + unit;
}

std::map<SourceLine, LineFigures> figuresOf(const Profile& profile)
{
    std::map<SourceLine, LineFigures> figures;
    const std::vector<double> heat = heatOf(profile);
    for (std::size_t i = 0; i < heat.size(); ++i) {
        const LineProfile& line = profile.lines[i];
        const QString lanes = QString::number(qRound(100 * line.lanes)) + " %";
        figures[line.place] = {
            {briefCount(line.runs) + "×", briefCount(line.flops),
             briefCount(line.bytes + line.localBytes, "B"), lanes},
            heat[i],
            CostBar::tr("Runs %1 times\n%2 float operations\n%3 bytes of global memory, and %4 of "
                        "local\n%5 of a warp's work-items active\n%6 % of the modelled cost")
                .arg(qt(formatWhole(line.runs)), qt(formatWhole(line.flops)),
                     qt(formatWhole(line.bytes)), qt(formatWhole(line.localBytes)), lanes)
                .arg(qRound(100 * heat[i]))};
    }
    return figures;
}

} // namespace

CostBar::CostBar(Document& document, Session& session, const SpeedTracker& tracker)
    : document_(document), session_(session), tracker_(tracker),
      headline_(makeLabel({}, "heading")), note_(makeWrappedLabel({}, "muted")),
      step_(new QComboBox), advice_(new MessageList(tr("What would help most")))
{
    headline_->setObjectName("modelledCost");
    headline_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    headline_->setToolTip(tr("The kernel's time on a model of a large GPU, from counts alone. Use "
                             "it to compare two ways of writing a kernel."));
    note_->setObjectName("costNote");
    note_->setStyleSheet(
        "font-size: 11px; padding: 2px 4px; border-bottom: 1px solid palette(mid);");
    note_->setMinimumWidth(1);
    step_->setAccessibleName(tr("Step to count"));
    step_->setMaximumWidth(130);
    QToolButton* close = makeIconButton("close", tr("Hide the cost by line"));
    setLayout(columnLayout({makeSlimBar({{headline_, 1}, step_, close}), advice_, note_}, tight));
    setFocusProxy(advice_);
    hide();

    connect(close, &QToolButton::clicked, this, &CostBar::dismiss);
    connect(advice_, &MessageList::placeActivated, this, &CostBar::placeActivated);
    connect(step_, &QComboBox::activated, this, [this](int row) {
        chosen_ = steps_.at(static_cast<std::size_t>(row));
        seconds_ = 0;
        count();
    });
    connect(&document, &Document::replaced, this, &CostBar::dismiss);
    connect(&session, &Session::runEnded, this,
            [this] { isDue_ = !isHidden() && session_.state().lastRun->outcome.report.ran; });
    connect(&session, &Session::stateChanged, this, &CostBar::refresh);
    // Queued, as a task must not begin in the middle of what the session is doing.
    for (const auto signal : {&Session::stateChanged, &Session::progressed})
        connect(&session, signal, this, &CostBar::countIfDue, Qt::QueuedConnection);
    connect(&tracker, &SpeedTracker::changed, this, &CostBar::countIfDue, Qt::QueuedConnection);
}

/// The run's timing goes first, as the tracker skips it if it finds the session busy.
void CostBar::countIfDue()
{
    if (isDue_ && session_.isSettled() && !tracker_.isMeasuring())
        count();
}

void CostBar::open()
{
    show();
    emit toggled();
    headline_->setText(tr("Counting…"));
    advice_->hide();
    isDue_ = session_.isSearching();
    if (!isDue_)
        count();
}

void CostBar::dismiss()
{
    if (task_)
        session_.stop();
    hide();
    emit toggled();
    isDue_ = false;
    chosen_.clear();
    basis_.reset();
    seconds_ = 0;
    emit figuresChanged({});
}

void CostBar::listSteps()
{
    steps_ = stepsOfKind<KernelStep>(document_.notebook());
    step_->clear();
    for (const StepPath& path : steps_) {
        step_->addItem(qt(stepTitle(*findStep(document_.notebook(), path))));
        if (path == chosen_)
            step_->setCurrentIndex(step_->count() - 1);
    }
    step_->setVisible(steps_.size() > 1);
}

void CostBar::count()
{
    isDue_ = false;
    task_ = session_.beginTask(tr("Counting"),
                               [this] { stopProbe(session_.worker(), session_.simulator()); });
    listSteps();
    if (std::ranges::count(steps_, chosen_) == 0)
        chosen_ = steps_.empty() ? StepPath() : steps_.back();
    SimulationRequest request = session_.simulationRequest();
    request.probe = ProbeRequest();
    // The first pass of a loop needs the least work before it.
    startProbe(session_.worker(), session_.simulator(), std::move(request), {chosen_, 0},
               {task_.reporter(), [this, basis = session_.basis()](const ProbeOutcome& outcome) {
                    take(outcome, basis);
                }});
}

void CostBar::take(const ProbeOutcome& outcome, const Basis& basis)
{
    task_.end();
    listSteps();
    advice_->clear();
    if (const std::vector<Problem>& errors = outcome.report.errors; !errors.empty()) {
        basis_.reset();
        headline_->setText(errors.front().kind == ErrorKind::Cancelled ? tr("Stopped")
                                                                       : tr("Could not count"));
        note_->setText(errors.front().kind == ErrorKind::Cancelled
                           ? tr("The next run counts again.")
                           : qt(errors.front().message));
        emit figuresChanged({});
    } else {
        basis_ = basis;
        display(*outcome.report.profile);
    }
    fitAdvice();
    refresh();
}

void CostBar::display(const Profile& profile)
{
    const KernelSignature* kernel = findNamed(session_.state().kernels, profile.kernel);
    const Occupancy occupancy = occupancyOf(profile, kernel ? kernel->registers : std::nullopt);
    const ModelledCost cost = modelCost(demandOf(profile), occupancy);
    const std::string time = formatDuration(cost.seconds);
    const double before = std::exchange(seconds_, cost.seconds);
    headline_->setText(tr("Modelled GPU time %1").arg(qt(time)) +
                       (before > 0 && formatDuration(before) != time
                            ? tr(", was %1").arg(qt(formatDuration(before)))
                            : ""));
    for (const Advice& advice : adviseOn(profile, occupancy))
        advice_->addDiagnostic(
            {Severity::Warning, advice.place.file, advice.place.line, 0, advice.evidence},
            tr("%1 Up to %2× as fast.").arg(qt(advice.remedy)).arg(advice.gain, 0, 'f', 1));
    advice_->setDimmed(false);
    note_->setText(tr("Bound by %1%2. %3 Beside each line: runs, flops, bytes, active lanes.")
                       .arg(qt(cost.bound),
                            advice_->count() == 0 ? tr(", and no waste stands out") : "",
                            toList(profile.limits).join(' '))
                       .simplified());
    emit figuresChanged(figuresOf(profile));
}

void CostBar::fitAdvice()
{
    advice_->setVisible(advice_->count() > 0);
    layout()->activate();
    advice_->doItemsLayout();
    int height = 4;
    for (int row = 0; row < advice_->count(); ++row)
        height += advice_->sizeHintForRow(row);
    advice_->setFixedHeight(std::min(height, window()->height() / 4));
}

void CostBar::resizeEvent(QResizeEvent* event)
{
    if (event->size().width() != event->oldSize().width())
        fitAdvice();
}

void CostBar::refresh()
{
    if (!basis_ || (findStep(document_.notebook(), chosen_) &&
                    !session_.outdatedSince(*basis_).steps.contains(chosen_)))
        return;
    basis_.reset();
    advice_->setDimmed(true);
    note_->setText(tr("Out of date. The next run counts again."));
    emit figuresChanged({});
}

} // namespace kernelpad::ui
