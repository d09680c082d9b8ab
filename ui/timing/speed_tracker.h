#pragma once

#include <kernelpad/benchmark/roofs.h>
#include <kernelpad/measure/statistics.h>
#include <kernelpad/runner/every_device.h>
#include <kernelpad/runner/history.h>
#include <kernelpad/ui/session/task.h>

#include <QObject>
#include <QTimer>

namespace kernelpad::ui {

class Document;
class Session;

/// The kernel time of the run that was timed, as opposed to the one it was compared with.
inline Estimate kernelTimeOf(const TimingReport& timing)
{
    return estimate(timing.subjects.front().total.seconds);
}

/// Keeps the history of the session's runs, and times each against the baseline. Timing starts
/// automatically if it is quick, and otherwise on request.
class SpeedTracker : public QObject {
    Q_OBJECT

public:
    SpeedTracker(Document& document, Session& session, QObject* parent);

    const RunHistory& history() const { return history_; }
    /// The run whose results are on screen; null if they can't be timed.
    const PastRun* current() const { return isCurrent_ ? &history_.runs().front() : nullptr; }
    /// The steps of the results on screen, with their medians once they have been timed.
    std::vector<StepResult> stepTimes() const;
    bool isMeasuring() const { return timing_ || soon_.isActive() || awaitsCheck_; }
    /// Why the current run has no timing or no verdict, or what else has gone wrong.
    const QString& note() const { return note_; }

    /// Times the current run at length, after running the notebook if that has changed.
    void measure();
    void setColdCache(bool cold);
    /// Makes the run with this number the baseline. Without a number, unpins the baseline.
    void pin(std::optional<std::size_t> number);
    /// Brings back a run's parameters, arrays, program, steps and source files, as one edit.
    void restore(std::size_t number);

    /// Times the current run against the built-in operation that gives the same result.
    void race();
    /// The result of the last race, until the next run.
    const QString& raceResult() const { return raceResult_; }

    void runOnEveryDevice();
    const std::vector<DeviceRun>& deviceRuns() const { return deviceRuns_; }

    /// Of the device in use, if it has been measured.
    const std::optional<Roofs>& roofs() const { return roofs_; }
    void measureRoofs();
    void reloadRoofs();

signals:
    void changed();

private:
    void reset();
    void takeRun();
    void takeCheck();
    void measureIfQuick();
    void time(double budget, bool compare);
    void takeTiming(const TimingReport& report, std::optional<std::size_t> against, double budget);
    void storePin();

    Document& document_;
    Session& session_;
    RunHistory history_;
    bool isCurrent_ = false;
    bool printed_ = false; ///< the current run used printf
    Task timing_;
    Task survey_;                  ///< a race, a run on every device, or the measuring of the roofs
    bool measureAtLength_ = false; ///< when the run under way has been checked
    bool awaitsCheck_ = false;     ///< the current run is timed only after its check
    bool coldCache_ = false;
    QString note_;
    QString raceResult_;
    QTimer soon_; ///< so that the plots are drawn first, and don't disturb a CPU's timing
    std::filesystem::path pinnedFor_;
    std::vector<DeviceRun> deviceRuns_;
    std::optional<Roofs> roofs_;
};

} // namespace kernelpad::ui
