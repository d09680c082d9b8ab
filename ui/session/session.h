#pragma once

#include <kernelpad/protocol/scratch.h>
#include <kernelpad/runner/device_search.h>
#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/session/findings.h>

namespace kernelpad::ui {

/// A document at work on a device. One worker inspects it as it changes and another runs it on
/// request, so neither waits for the other.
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
    void useDevice(const std::string& id);

    /// If devices or a first step are still to be found, the run starts when they are.
    void run();
    /// The run or the task.
    void stop();
    bool isRunning() const { return findings_.running.has_value(); }
    /// What the inspection is at, if it is under way.
    const std::optional<Progress>& inspecting() const { return inspecting_; }
    void stopInspecting();
    /// Whether the findings are those of the document as it is, with no work under way.
    bool isSettled() const
    {
        return !searching_ && !inspecting_ && !pause_.isActive() && !isRunning() && !task_;
    }
    /// Has the first kernel's step guessed as soon as the program builds.
    void guessFirstStep() { wantsStep_ = true; }

    /// Starts long work other than a run, such as a sweep or a check. There is one at a time, so
    /// that none disturbs another's timing: a run or task under way is stopped first. Stop, a run,
    /// another task, another device and another notebook all end the task and then call `stop`,
    /// after which its owner must not call `endTask`.
    void beginTask(const QString& title, std::function<void()> stop);
    /// `fraction` is from 0 to 1, or negative if unknown.
    void reportTask(const std::string& text, double fraction = -1);
    void endTask();
    const std::optional<Progress>& task() const { return task_; }
    /// The worker of runs, which a task may use. It is warm, and loads only drivers that work.
    Client& worker() { return runner_; }
    /// For the document as it is, with unsaved edits and known inputs, on the device if there is
    /// one.
    RunRequest request(RunRequest::Depth depth = RunRequest::Depth::Run) const;

    const Findings& findings() const { return findings_; }
    /// Puts the steps' medians in place of the times of the results' one pass.
    void refineTimes(const std::vector<StepResult>& steps);
    Scratch& scratch() { return scratch_; }
    /// Spares the workers from reading again what a preview has read.
    void offer(std::vector<Input> inputs) { offered_ = std::move(inputs); }
    qint64 runWorkerId() const { return runner_.processId(); }

signals:
    void devicesChanged();
    /// The device in use has changed.
    void deviceChanged();
    void findingsChanged();
    void buildStarted();
    void buildEnded();
    /// Often: of the run, or of the inspection.
    void progressed();
    void runStarted();
    void printed(const kernelpad::Output& output);
    void runEnded();
    void taskStarted();

private:
    void documentChanged();
    void inspect();
    void takeInspection(const Notebook& notebook, RunOutcome outcome);
    void guessIfWanted(const RunReport& report);
    void takeBuild(const RunReport& report);
    void startRunning();
    void takeNotice(const Notice& notice);
    void takeOutcome(const Notebook& notebook, const RunOutcome& outcome);
    void refresh();

    Document& document_;
    Scratch scratch_;
    Client runner_{scratch_};
    Client inspector_{scratch_};
    DeviceSearch search_{runner_};
    bool searching_ = false;
    DeviceList devices_;
    std::optional<DeviceInfo> device_;

    Findings findings_;
    std::optional<Progress> inspecting_;
    std::optional<Progress> task_;
    std::function<void()> stopTask_;
    std::vector<Input> offered_;
    std::set<std::string> changedWhileRunning_;
    QTimer pause_; ///< in the typing, after which the inspection starts
    bool wantsStep_ = false;
    bool runIsWaiting_ = false;
    bool buildIsNew_ = false; ///< the inspection under way has yet to tell of its build
};

} // namespace kernelpad::ui
