#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/runner/baseline.h>
#include <kernelpad/runner/bench.h>
#include <kernelpad/runner/race.h>
#include <kernelpad/runner/run_check.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/session/status.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/speed_tracker.h>

#include <QDateTime>

namespace kernelpad::ui {
namespace {

// Seconds for each notebook that is timed.
constexpr double quickBudget = 0.25;
constexpr double longBudget = 2;
/// A run is timed unasked only if the fewest passes that are needed take no longer than this.
constexpr double longestUnasked = 4;

} // namespace

SpeedTracker::SpeedTracker(Document& document, Session& session, QObject* parent)
    : QObject(parent), document_(document), session_(session)
{
    soon_.setSingleShot(true);
    soon_.setInterval(100);
    soon_.callOnTimeout(this, &SpeedTracker::measureIfQuick);
    connect(&session, &Session::runStarted, &soon_, &QTimer::stop);
    connect(&session, &Session::runEnded, this, &SpeedTracker::takeRun);
    connect(&session, &Session::runChecked, this, &SpeedTracker::takeCheck);
    connect(&session, &Session::deviceChanged, this, &SpeedTracker::reloadRoofs);
    connect(&document, &Document::replaced, this, &SpeedTracker::reset);
    connect(&document, &Document::changed, this, [this] {
        if (pinnedFor_ != document_.path() && history_.baseline())
            storePin(); // after Save As
    });
}

std::vector<StepResult> SpeedTracker::stepTimes() const
{
    const std::optional<Attempt>& results = session_.state().results;
    if (!isCurrent_ || !current()->timing)
        return results ? results->outcome.report.steps : std::vector<StepResult>();
    return listOf(current()->timing->subjects.front().steps, &StepTiming::step);
}

void SpeedTracker::reset()
{
    soon_.stop();
    history_ = {};
    isCurrent_ = awaitsCheck_ = false;
    note_.clear();
    raceResult_.clear();
    deviceRuns_.clear();
    pinnedFor_ = document_.path();
    if (std::optional<Baseline> stored =
            pinnedFor_.empty() ? std::nullopt : loadBaseline(pinnedFor_))
        history_.restore(std::move(stored->version), std::move(stored->date));
    emit changed();
}

void SpeedTracker::takeRun()
{
    const Attempt& attempt = *session_.state().lastRun;
    const RunReport& report = attempt.outcome.report;
    const bool atLength = std::exchange(measureAtLength_, false);
    awaitsCheck_ = false;
    if (!report.ran) // the last results stay on screen, but their timing was called off
        return emit changed();
    note_.clear();
    raceResult_.clear();
    isCurrent_ = canBeTimed(report);
    printed_ = !attempt.outcome.output.text.empty();
    if (isCurrent_) {
        history_.add({.date = QDateTime::currentDateTime().toString(Qt::ISODate).toStdString(),
                      .version = versionOf(attempt.notebook, document_.folder(), report),
                      .device = report.device->name,
                      .isRight = report.errors.empty(),
                      .seconds = kernelSeconds(report)});
        awaitsCheck_ = session_.awaitsCheck();
        measureAtLength_ = atLength && awaitsCheck_;
        if (!awaitsCheck_)
            atLength ? time(longBudget, true) : soon_.start();
    }
    emit changed();
}

void SpeedTracker::takeCheck()
{
    if (!std::exchange(awaitsCheck_, false))
        return;
    PastRun& run = *history_.find(current()->number);
    run.check = session_.state().lastRun->check;
    run.isRight = run.isRight && run.check->findings.empty();
    std::exchange(measureAtLength_, false) ? time(longBudget, true) : soon_.start();
    emit changed();
}

void SpeedTracker::measureIfQuick()
{
    if (!isCurrent_ || awaitsCheck_ || session_.isBusy() || session_.isSearching() ||
        session_.state().results->since.program)
        return emit changed();
    const PastRun* reference = history_.reference();
    const RunReport& report = session_.state().results->outcome.report;
    double pass = report.upload.seconds;
    for (const StepResult& step : report.steps)
        pass += step.seconds + 20e-6 * static_cast<double>(step.launches);
    const double needed = reference
                              ? (fewestToCompare + 1) * (pass + std::max(pass, reference->seconds))
                              : static_cast<double>(SamplingRule().fewest + 1) * pass;
    if (printed_)
        note_ = tr("One pass only, as printf distorts the time.");
    else if (needed > longestUnasked)
        note_ = tr("One pass only, as more would take a while. Measure repeats it.");
    else
        time(quickBudget, true);
    emit changed();
}

void SpeedTracker::measure()
{
    const std::optional<Attempt>& results = session_.state().results;
    soon_.stop();
    if (isCurrent_ && !results->since.program && results->outdated.steps.empty() &&
        !session_.isRunning() && !session_.isSearching()) {
        measureAtLength_ = awaitsCheck_;
        awaitsCheck_ ? session_.stop() : time(longBudget, true);
    } else {
        measureAtLength_ = true;
        session_.run();
    }
    emit changed();
}

void SpeedTracker::time(double budget, bool compare)
{
    const RunRequest like = session_.request();
    TimingRequest request{{requestFor(current()->version, like)}, {.budget = budget}, coldCache_};
    std::optional<std::size_t> against;
    if (const PastRun* reference = compare ? history_.reference() : nullptr) {
        against = reference->number;
        request.subjects.push_back(requestFor(reference->version, like));
        request.rule = {.budget = std::max(2 * budget, secondsToCompare),
                        .fewest = fewestToCompare};
    }
    if (compare)
        note_.clear();
    const auto stop = [this] {
        session_.worker().abandon();
        session_.simulator().stop();
        emit changed();
    };
    timing_ = session_.beginTask(tr("Timing"), stop, budget > quickBudget);
    // A stored baseline, or a run that another followed too soon, has had no check yet.
    if (against && !history_.find(*against)->check && session_.device())
        return startRunCheck(session_.simulator(), request.subjects[1], *session_.device(),
                             [=, this](const SimulationReport& check) {
                                 if (!timing_)
                                     return;
                                 history_.find(*against)->check = check;
                                 timing_.end();
                                 time(budget, compare);
                             });
    startTiming(session_.worker(), std::move(request),
                {[this](const Progress& progress) {
                     timing_.report({.text = "Timing", .fraction = progress.fraction});
                 },
                 [=, this](const TimingReport& report) { takeTiming(report, against, budget); }});
}

void SpeedTracker::takeTiming(const TimingReport& report, std::optional<std::size_t> against,
                              double budget)
{
    timing_.end();
    PastRun& run = *history_.find(current()->number);
    if (!report.error) {
        run.timing = report;
        addCheck(*run.timing, 0, run.check.value_or(SimulationReport()));
        if (against)
            addCheck(*run.timing, 1, history_.find(*against)->check.value_or(SimulationReport()));
        run.against = against;
        run.againstBaseline = history_.baseline() && history_.baseline()->number == against;
    } else if (against && report.error->kind != ErrorKind::Cancelled) {
        note_ = tr("The earlier run can't be repeated, so there is no verdict. %1")
                    .arg(qt(report.error->message));
        time(budget, false);
    } else {
        note_ = tr("Timing failed. %1").arg(qt(report.error->message));
    }
    emit changed();
}

void SpeedTracker::setColdCache(bool cold)
{
    if (std::exchange(coldCache_, cold) != cold && isCurrent_)
        measure();
}

void SpeedTracker::pin(std::optional<std::size_t> number)
{
    history_.pin(number);
    storePin();
    if (isCurrent_ && number && number != current()->number &&
        !session_.state().results->since.program)
        soon_.start();
    emit changed();
}

void SpeedTracker::storePin()
{
    pinnedFor_ = document_.path();
    if (pinnedFor_.empty())
        return;
    const PastRun* pinned = history_.baseline();
    try {
        storeBaseline(pinnedFor_, pinned ? std::optional<Baseline>({pinned->version, pinned->date})
                                         : std::nullopt);
    } catch (const Error& error) {
        note_ = tr("The baseline holds only until the notebook is closed. %1").arg(error.what());
    }
}

void SpeedTracker::restore(std::size_t number)
{
    Version version = history_.find(number)->version;
    relocate(version.notebook, version.folder, document_.folder());
    const QString label = tr("Restore Run");
    document_.undoStack().beginMacro(label);
    document_.edit(label, [&](Notebook& notebook) {
        notebook.params = version.notebook.params;
        notebook.arrays = version.notebook.arrays;
        notebook.program = version.notebook.program;
        notebook.python = version.notebook.python;
        notebook.steps = version.notebook.steps;
    });
    for (const Document::Source& source : document_.sources())
        if (const auto old = version.files.find(source.file);
            old != version.files.end() && old->second != source.bytes)
            document_.editSource(source.file, old->second);
    document_.undoStack().endMacro();
}

void SpeedTracker::race()
{
    if (session_.isSearching())
        return;
    if (!isCurrent_ || awaitsCheck_ || session_.isRunning() ||
        session_.state().results->since.program) {
        raceResult_ = tr("Run the notebook first, and let its check end.");
    } else if (!current()->isRight) {
        raceResult_ = tr("This run has a fault, so it can't win a race. Mend that first.");
    } else {
        soon_.stop();
        raceResult_.clear();
        survey_ = session_.beginTask(tr("Racing"), [this] { session_.worker().stop(); });
        const auto onEnd = [this](const RaceOutcome& outcome) {
            if (survey_)
                raceResult_ = qt(describeRace(outcome));
            survey_.end();
            emit changed();
        };
        startRace(session_.worker(), requestFor(current()->version, session_.request()),
                  session_.state().results->outcome.report, {survey_.reporter(), onEnd});
    }
    emit changed();
}

void SpeedTracker::runOnEveryDevice()
{
    if (session_.isSearching()) // the search has the worker
        return;
    survey_ = session_.beginTask(tr("Running on every device"), [this] {
        session_.worker().stop();
        session_.simulator().stop();
    });
    const std::vector<DeviceInfo> devices = allDevices(session_.devices().platforms);
    const auto show = [this](const std::vector<DeviceRun>& runs) {
        deviceRuns_ = runs;
        emit changed();
    };
    const auto onEnd = [this, show](const std::vector<DeviceRun>& runs) {
        survey_.end();
        show(runs);
    };
    startOnEveryDevice(session_.worker(), &session_.simulator(), devices,
                       {{session_.request()}, {.budget = 2 * quickBudget}, coldCache_},
                       {survey_.reporter(), onEnd, show});
}

void SpeedTracker::measureRoofs()
{
    if (!session_.device() || session_.isSearching())
        return;
    const QString title = tr("Measuring the device");
    survey_ = session_.beginTask(title, [this] { session_.worker().stop(); });
    const auto onEnd = [this](const BenchOutcome& outcome) {
        survey_.end();
        roofs_ = roofsOf(outcome.run);
        if (!roofs_ && !outcome.errors.empty() &&
            outcome.errors.back().kind != ErrorKind::Cancelled)
            note_ =
                tr("The device couldn't be measured. %1").arg(qt(outcome.errors.front().message));
        emit changed();
    };
    const auto onProgress = [this, title](const Progress& progress) {
        survey_.report({.text = title.toStdString(), .fraction = progress.fraction});
    };
    startRoofs(session_.worker(), session_.device()->id,
               {.onProgress = onProgress, .onEnd = onEnd});
}

void SpeedTracker::reloadRoofs()
{
    roofs_ = session_.device() ? BenchHistory().roofs(*session_.device()) : std::nullopt;
    emit changed();
}

} // namespace kernelpad::ui
