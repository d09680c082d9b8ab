#pragma once

#include <kernelpad/protocol/scratch.h>
#include <kernelpad/runner/device_search.h>
#include <kernelpad/runner/simulation.h>
#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/session/notebook_state.h>
#include <kernelpad/ui/session/task.h>

namespace kernelpad::ui {

/// The error of a run or sweep that has no device.
Problem noDeviceProblem();

/// Inspects and runs one document on one device, and keeps what came of it. One worker inspects the
/// document as it changes and another runs it on request, so neither waits for the other. A third
/// has the simulator, which checks each run while nothing else is under way.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(Document& document);

    /// Looks for devices, and goes on with the one that `selector` names, or else the best.
    void findDevices(const std::string& selector = {});
    bool isSearching() const { return searching_; }
    const DeviceList& devices() const { return devices_; }
    /// Null if there is none.
    const DeviceInfo* device() const { return device_ ? &*device_ : nullptr; }
    /// Empty if there is no device.
    std::string deviceId() const { return device_ ? device_->id : ""; }
    void useDevice(const std::string& id);

    /// If devices or a first step are still to be found, the run starts when they are.
    void run();
    /// Starts the run that Live makes after its frames. The last frame stays on show until it ends.
    void runUnasked();
    /// Whether the run under way, or else the last one, is of that kind.
    bool isRunUnasked() const { return isRunUnasked_; }
    /// Puts a frame of Live or Play in the plots. Null goes back to the results of the last run.
    void showFrame(std::shared_ptr<const RunReport> frame);
    /// Stops the run or the task.
    void stop();
    bool isRunning() const { return state_.running.has_value(); }
    /// Whether a run or a task is under way.
    bool isBusy() const { return isRunning() || task(); }
    /// The progress of the inspection, if one is under way.
    const std::optional<Progress>& inspecting() const { return inspecting_; }
    void stopInspecting();
    /// Whether the state is up to date with the document, and no work is under way.
    bool isSettled() const
    {
        return !searching_ && !inspecting_ && !isGuessing_ && !pause_.isActive() && !isBusy() &&
               !awaitsCheck();
    }
    /// Whether the check of the last run is still to come, or under way.
    bool awaitsCheck() const { return unchecked_.has_value(); }
    /// Once the program builds, adds a guessed step that launches its first kernel.
    void guessFirstStep() { wantsStep_ = true; }

    /// Starts long work other than a run, such as a sweep or a check. There is one at a time, so
    /// that none disturbs another's timing: a run or task under way is stopped first. Stop, a run,
    /// another task, another device and another notebook all end the task and then call `stop`.
    /// Live waits for a task that the user has asked for. One without a title shows no progress.
    [[nodiscard]] Task beginTask(const QString& title, std::function<void()> stop,
                                 bool isAsked = true);
    bool hasAskedTask() const { return task() && isTaskAsked_; }
    /// The progress of the task under way, if there is one.
    std::optional<Progress> task() const;
    /// The worker of runs, which a task may use. It is warm, and loads only drivers that work.
    Client& worker() { return runner_; }
    /// The simulator's worker, which a task may use.
    SimulatorClient& simulator() { return simulator_; }
    /// A request to run the document on the current device, with unsaved edits and known inputs.
    RunRequest request(RunRequest::Depth depth = RunRequest::Depth::Run) const;
    /// The same for the simulator, which takes on the limits of the current device.
    SimulationRequest simulationRequest() const { return {.run = request(), .device = device_}; }
    /// The inputs that workers have made or read already, so that they needn't do so again.
    std::vector<Input> knownInputs() const;
    const NotebookState& state() const { return state_; }
    /// A snapshot to keep with a result that is started now.
    Basis basis() const;
    /// What has changed outside the notebook: a source file, a data file or the device.
    OutsideChanges changesSince(const Basis& basis) const;
    /// The cells whose results are out of date. `kernels` are those built when `basis` was taken.
    Outdated outdatedSince(const Basis& basis, std::vector<KernelSignature> kernels = {}) const;
    Scratch& scratch() { return scratch_; }
    /// Passes on arrays that a preview has read, so that the workers needn't read them again.
    void offer(std::vector<Input> inputs) { offered_ = std::move(inputs); }
    qint64 runWorkerId() const { return runner_.processId(); }

signals:
    void devicesChanged();
    /// The device in use has changed.
    void deviceChanged();
    /// `state()` has changed. Also emitted when the document, a data file or the device changes.
    void stateChanged();
    /// Only the state's frame has changed, from one to another.
    void frameShown();
    void buildStarted();
    void buildEnded();
    /// The run, task or inspection has made progress. This is emitted very often.
    void progressed();
    void runStarted();
    void printed(const kernelpad::Output& output);
    void runEnded();
    /// The last run has got its check. It isn't emitted for a run that needs none.
    void runChecked();
    void taskStarted();

private:
    void documentChanged();
    void inspect();
    void takeInspection(const Basis& basis, RunOutcome outcome);
    void guessIfWanted(const RunReport& report);
    void tryGuess(const BuildResult& build);
    void takeBuild(const RunReport& report);
    void beginRun(bool isUnasked);
    void startRunning();
    void takeNotice(const Notice& notice);
    void takeOutcome(const Basis& basis, const RunOutcome& outcome);
    void checkRun();
    void takeCheck(const SimulationReport& report);
    void refresh();

    Document& document_;
    Scratch scratch_;
    Client runner_{scratch_};
    Client inspector_{scratch_};
    SimulatorClient simulator_{scratch_};
    DeviceSearch search_{runner_};
    bool searching_ = false;
    DeviceList devices_;
    std::optional<DeviceInfo> device_;

    NotebookState state_;
    std::optional<Progress> inspecting_;
    std::weak_ptr<Task::State> task_;
    std::vector<Input> offered_;
    std::map<std::string, int> dataVersions_;
    QTimer pause_;                        ///< starts the inspection when the user pauses in typing
    std::optional<RunRequest> unchecked_; ///< the last run, until it has been checked
    QTimer beforeCheck_;                  ///< so that the plots are drawn first
    bool isRunUnasked_ = false;
    bool isTaskAsked_ = false;
    bool wantsStep_ = false;
    bool isGuessing_ = false;
    bool runIsWaiting_ = false;
    bool buildIsNew_ = false; ///< the inspection under way has not yet reported its build
};

/// Keeps a DevicePicker or a DevicesPage up to date with the session's devices.
template <typename View>
void followDevices(const Session& session, View* view)
{
    QObject::connect(&session, &Session::devicesChanged, view, [&session, view] {
        if (session.isSearching())
            view->setSearching();
        else
            view->setDevices(session.devices().platforms, session.devices().problems);
    });
    QObject::connect(&session, &Session::deviceChanged, view, [&session, view] {
        view->setCurrentDevice(QString::fromStdString(session.deviceId()));
    });
}

} // namespace kernelpad::ui
