#include <kernelpad/model/device_filter.h>
#include <kernelpad/notebook/edits.h>
#include <kernelpad/runner/baseline.h>
#include <kernelpad/runner/bench.h>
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
    connect(&session, &Session::deviceChanged, this, &SpeedTracker::reloadRoofs);
    connect(&document, &Document::replaced, this, &SpeedTracker::reset);
    connect(&document, &Document::changed, this, [this] {
        if (pinnedFor_ != document_.path() && history_.baseline())
            storePin(); // after Save As
    });
}

void SpeedTracker::reset()
{
    soon_.stop();
    history_ = {};
    isCurrent_ = false;
    note_.clear();
    deviceRuns_.clear();
    pinnedFor_ = document_.path();
    if (std::optional<Baseline> stored =
            pinnedFor_.empty() ? std::nullopt : loadBaseline(pinnedFor_))
        history_.restore(std::move(stored->version), std::move(stored->date));
    emit changed();
}

void SpeedTracker::takeRun()
{
    const Attempt& attempt = *session_.findings().lastRun;
    const RunReport& report = attempt.outcome.report;
    const bool atLength = std::exchange(measureAtLength_, false);
    if (!report.ran) // the last results stay on screen, but their timing was called off
        return emit changed();
    note_.clear();
    isCurrent_ = canBeTimed(report);
    printed_ = !attempt.outcome.output.text.empty();
    if (isCurrent_) {
        history_.add({.date = QDateTime::currentDateTime().toString(Qt::ISODate).toStdString(),
                      .version = versionOf(attempt.notebook, document_.folder(), report),
                      .device = report.device->name,
                      .isRight = report.errors.empty(),
                      .seconds = kernelSeconds(report)});
        atLength ? time(longBudget, true) : soon_.start();
    }
    emit changed();
}

void SpeedTracker::measureIfQuick()
{
    if (!isCurrent_ || session_.isRunning() || session_.task() || session_.isSearching() ||
        session_.findings().results->since.program)
        return emit changed();
    const PastRun* reference = history_.reference();
    const RunReport& report = session_.findings().results->outcome.report;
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
    const std::optional<Attempt>& results = session_.findings().results;
    soon_.stop();
    if (isCurrent_ && !results->since.program && results->outdated.steps.empty() &&
        !session_.isRunning() && !session_.isSearching()) {
        time(longBudget, true);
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
    session_.beginTask(tr("Timing"), [this] {
        measuring_ = false;
        session_.worker().abandon();
        emit changed();
    });
    measuring_ = true;
    startTiming(
        session_.worker(), std::move(request),
        {[this](const Progress& progress) { session_.reportTask("Timing", progress.fraction); },
         [this, against, budget](const TimingReport& report) {
             takeTiming(report, against, budget);
         }});
}

void SpeedTracker::takeTiming(const TimingReport& report, std::optional<std::size_t> against,
                              double budget)
{
    measuring_ = false;
    session_.endTask();
    PastRun& run = *history_.find(current()->number);
    if (!report.error) {
        run.timing = report;
        run.against = against;
        run.againstBaseline = history_.baseline() && history_.baseline()->number == against;
        std::vector<StepResult> medians;
        for (const StepTiming& step : report.subjects.front().steps)
            medians.push_back(step.step);
        session_.refineTimes(medians);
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
        !session_.findings().results->since.program)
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
        notebook.steps = version.notebook.steps;
    });
    for (const Document::Source& source : document_.sources())
        if (const auto old = version.files.find(source.file);
            old != version.files.end() && old->second != source.bytes)
            document_.editSource(source.file, old->second);
    document_.undoStack().endMacro();
}

void SpeedTracker::runOnEveryDevice()
{
    if (session_.isSearching()) // the search has the worker
        return;
    session_.beginTask(tr("Running on every device"), [this] { session_.worker().stop(); });
    const std::vector<DeviceInfo> devices = allDevices(session_.devices().platforms);
    const auto show = [this](const std::vector<DeviceRun>& runs) {
        deviceRuns_ = runs;
        emit changed();
    };
    const auto onNext = [this, show, count = devices.size()](const DeviceInfo& device,
                                                             const std::vector<DeviceRun>& runs) {
        session_.reportTask("Running on " + device.name,
                            static_cast<double>(runs.size()) / static_cast<double>(count));
        show(runs);
    };
    const auto onEnd = [this, show](const std::vector<DeviceRun>& runs) {
        session_.endTask();
        show(runs);
    };
    startOnEveryDevice(session_.worker(), devices,
                       {{session_.request()}, {.budget = 2 * quickBudget}, coldCache_},
                       {onNext, onEnd});
}

void SpeedTracker::measureRoofs()
{
    if (!session_.device() || session_.isSearching())
        return;
    const QString title = tr("Measuring the device");
    session_.beginTask(title, [this] { session_.worker().stop(); });
    const auto onEnd = [this](const BenchOutcome& outcome) {
        session_.endTask();
        roofs_ = roofsOf(outcome.run);
        if (!roofs_ && !outcome.errors.empty() &&
            outcome.errors.back().kind != ErrorKind::Cancelled)
            note_ =
                tr("The device couldn't be measured. %1").arg(qt(outcome.errors.front().message));
        emit changed();
    };
    const auto onProgress = [this, title](const Progress& progress) {
        session_.reportTask(title.toStdString(), progress.fraction);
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
