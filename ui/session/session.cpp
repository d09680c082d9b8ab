#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/runner/guess_trials.h>
#include <kernelpad/runner/run_check.h>
#include <kernelpad/runner/version.h>
#include <kernelpad/ui/session/session.h>

namespace kernelpad::ui {
namespace {

std::optional<DeviceInfo> bestOf(const std::vector<DeviceInfo>& devices,
                                 const std::string& selector)
{
    if (!selector.empty() && choosesSimulator(selector))
        return simulatedDevice();
    try {
        return selectDevices(devices, selector).front();
    } catch (const Error&) {
        return selector.empty() ? std::nullopt : bestOf(devices, {});
    }
}

bool isCancelled(const RunReport& report)
{
    return std::ranges::count(report.errors, ErrorKind::Cancelled, &Problem::kind) > 0;
}

/// The report knows exactly which files the build read, headers too.
Attempt attemptOf(const Basis& basis, const RunOutcome& outcome)
{
    Attempt attempt{basis, outcome};
    attempt.sources = versionOf({}, {}, outcome.report).files;
    return attempt;
}

} // namespace

Problem noDeviceProblem()
{
    return {ErrorKind::Device, "There is no OpenCL device to run on. Choose the simulated GPU, or "
                               "see the Devices page for what to install."};
}

Session::Session(Document& document) : document_(document)
{
    pause_.setSingleShot(true);
    pause_.callOnTimeout(this, &Session::inspect);
    beforeCheck_.setSingleShot(true);
    beforeCheck_.setInterval(50);
    beforeCheck_.callOnTimeout(this, &Session::checkRun);
    connect(&document, &Document::changed, this, &Session::documentChanged);
    connect(&document, &Document::replaced, this, [this] {
        wantsStep_ = false;
        stop();
        stopInspecting();
        unchecked_.reset();
        state_ = {};
        offered_.clear();
        emit buildEnded();
    });
    connect(&document, &Document::dataFileChanged, this, [this](const std::string& array) {
        ++dataVersions_[array];
        documentChanged();
    });
}

void Session::findDevices(const std::string& selector)
{
    stop();
    inspector_.stop();
    searching_ = true;
    emit devicesChanged();
    search_.start({DevicesRequest::Test::All}, [this, selector](const DeviceList& found) {
        searching_ = false;
        devices_ = found;
        inspector_.setDrivers(runner_.drivers());
        simulator_.setDrivers(runner_.drivers());
        device_ = bestOf(allDevices(found.platforms), selector);
        emit devicesChanged();
        emit deviceChanged();
        inspect();
        refresh();
        if (runIsWaiting_)
            startRunning();
    });
}

void Session::useDevice(const std::string& id)
{
    if (searching_ || (device_ && device_->id == id))
        return;
    stop();
    device_ = bestOf(allDevices(devices_.platforms), id);
    emit deviceChanged();
    inspect();
    refresh();
}

RunRequest Session::request(RunRequest::Depth depth) const
{
    return {.depth = depth,
            .device = deviceId(),
            .notebook = document_.notebook(),
            .folder = document_.folder(),
            .overlays = document_.overlays(),
            .inputs = knownInputs()};
}

std::vector<Input> Session::knownInputs() const
{
    std::vector<Input> inputs = offered_;
    if (state_.frame)
        std::ranges::copy(state_.frame->inputs, std::back_inserter(inputs));
    for (const std::optional<Attempt>* attempt : {&state_.lastRun, &state_.inspection})
        if (*attempt)
            std::ranges::copy((*attempt)->outcome.report.inputs, std::back_inserter(inputs));
    return inputs;
}

void Session::documentChanged()
{
    pause_.start(state_.inspection ? 250 : 0);
    refresh();
}

void Session::inspect()
{
    pause_.stop();
    if (!device_ || searching_)
        return;
    inspecting_ = Progress{.text = "Building"};
    buildIsNew_ = true;
    emit buildStarted();
    emit progressed();
    const auto asked = std::make_shared<const Basis>(basis());
    const auto onProgress = [this](const Progress& progress) {
        inspecting_ = progress;
        emit progressed();
    };
    const auto onNotice = [this, asked](const Notice& notice) {
        // The first has the build alone; the second all but the previews, which may be slow.
        const auto* partial = std::get_if<Partial>(&notice);
        if (partial && std::exchange(buildIsNew_, false))
            takeBuild(partial->report);
        else if (partial && !partial->report.errors.empty())
            takeInspection(*asked, {partial->report});
    };
    const auto onEnd = [this, asked](const RunOutcome& outcome) {
        inspecting_.reset();
        offered_.clear();
        emit progressed();
        if (std::exchange(buildIsNew_, false))
            takeBuild(outcome.report);
        takeInspection(*asked, outcome);
        guessIfWanted(outcome.report);
    };
    startRun(inspector_, request(RunRequest::Depth::Inspect), {onProgress, onEnd, onNotice});
}

void Session::takeBuild(const RunReport& report)
{
    state_.build = report.build;
    if (report.build && report.build->ok)
        state_.kernels = report.build->kernels;
    if (report.build && !isCancelled(report))
        document_.setBuiltSources(report.build->sources);
    emit buildEnded();
}

void Session::takeInspection(const Basis& basis, RunOutcome outcome)
{
    // Keep the last inspection's previews until this one has made its own.
    if (state_.inspection && inspecting_) {
        const RunReport& old = state_.inspection->outcome.report;
        outcome.report.inputs = old.inputs;
        for (ArrayResult& array : outcome.report.arrays)
            if (const ArrayResult* before = findNamed(old.arrays, array.name))
                array.before = before->before;
    }
    std::erase_if(outcome.report.errors,
                  [](const Problem& error) { return error.kind == ErrorKind::Cancelled; });
    state_.inspection = attemptOf(basis, outcome);
    state_.functions = outcome.report.python.functions;
    refresh();
}

void Session::guessIfWanted(const RunReport& report)
{
    if (!wantsStep_ || isGuessing_ || isCancelled(report))
        return;
    if (!document_.notebook().steps.empty()) {
        wantsStep_ = false;
    } else if (report.build && !report.build->kernels.empty()) {
        return tryGuess(*report.build);
    }
    if (runIsWaiting_)
        startRunning();
}

/// The step is added once the simulator has tried it, unless the notebook has changed meanwhile.
void Session::tryGuess(const BuildResult& build)
{
    SimulationRequest trial = simulationRequest();
    addGuessedStep(trial.run.notebook, build.kernels.front(), programText(build));
    isGuessing_ = true;
    startGuessTrials(
        simulator_, trial, [this, before = document_.notebook()](const Notebook& guess) {
            isGuessing_ = false;
            if (wantsStep_ && document_.notebook() == before) {
                wantsStep_ = false;
                document_.complete(tr("Add Step"), [&](Notebook& notebook) {
                    std::tie(notebook.params, notebook.paramComments, notebook.arrays,
                             notebook.steps) =
                        std::tie(guess.params, guess.paramComments, guess.arrays, guess.steps);
                });
            }
            inspect();
            if (runIsWaiting_)
                startRunning();
        });
}

void Session::run()
{
    beginRun(false);
}

void Session::runUnasked()
{
    beginRun(true);
}

void Session::showFrame(std::shared_ptr<const RunReport> frame)
{
    const bool followsAnother =
        frame && state_.frame && frame->loop.has_value() == state_.frame->loop.has_value();
    state_.frame = std::move(frame);
    followsAnother ? emit frameShown() : emit stateChanged();
}

void Session::beginRun(bool isUnasked)
{
    if (isRunning())
        return;
    if (!isGuessing_)
        stop();
    isRunUnasked_ = isUnasked;
    unchecked_.reset();
    state_.running = Progress{.text = "Starting"};
    runIsWaiting_ = true;
    emit runStarted();
    emit progressed();
    if (wantsStep_ && device_ && !searching_)
        inspect();
    else if (!searching_)
        startRunning();
}

void Session::startRunning()
{
    if (wantsStep_ && (inspecting_ || isGuessing_))
        return;
    runIsWaiting_ = false;
    if (!device_)
        return takeOutcome(basis(), {{.errors = {noDeviceProblem()}}});
    const auto onProgress = [this](const Progress& progress) {
        state_.running = progress;
        emit progressed();
    };
    RunRequest run = request(RunRequest::Depth::Run);
    run.sendsSnapshots = !isRunUnasked_;
    startRun(runner_, std::move(run),
             {onProgress, std::bind_front(&Session::takeOutcome, this, basis()),
              std::bind_front(&Session::takeNotice, this)});
}

void Session::takeNotice(const Notice& notice)
{
    if (const auto* output = std::get_if<Output>(&notice)) {
        emit printed(*output);
    } else if (const auto* snapshot = std::get_if<Snapshot>(&notice)) {
        state_.snapshot = snapshot->arrays;
        emit stateChanged();
    }
}

void Session::takeOutcome(const Basis& basis, const RunOutcome& outcome)
{
    state_.running.reset();
    state_.snapshot.clear();
    // A newer edit stops Live's run, and the picture mustn't jump back meanwhile.
    if (!isRunUnasked_ || !isCancelled(outcome.report))
        state_.frame.reset();
    state_.lastRun = attemptOf(basis, outcome);
    if (outcome.report.ran)
        state_.results = state_.lastRun;
    if (needsCheck(basis.notebook, outcome.report)) {
        unchecked_ =
            requestFor(versionOf(basis.notebook, document_.folder(), outcome.report), request());
        beforeCheck_.start();
    }
    // A run can overtake the inspection, and its errors must then be there to be shown.
    if (outcome.report.build && (inspecting_ || pause_.isActive()) &&
        basis.notebook == document_.notebook())
        takeBuild(outcome.report);
    refresh();
    emit progressed();
    emit runEnded();
}

void Session::checkRun()
{
    if (unchecked_ && !isBusy() && !simulator_.isBusy())
        startRunCheck(simulator_, *unchecked_, *state_.lastRun->outcome.report.device,
                      std::bind_front(&Session::takeCheck, this));
}

void Session::takeCheck(const SimulationReport& report)
{
    // The check was stopped for other work, and starts again after that.
    if (!report.errors.empty())
        return beforeCheck_.start();
    unchecked_.reset();
    Attempt& run = *state_.lastRun;
    addCheck(run.outcome.report, report);
    run.check = report;
    if (run.outcome.report.ran)
        state_.results = run;
    emit runChecked();
    refresh();
}

void Session::stop()
{
    const bool wasWaiting = std::exchange(runIsWaiting_, false);
    if (!task())
        simulator_.stop();
    if (wasWaiting)
        takeOutcome(basis(), {{.errors = {{ErrorKind::Cancelled, "Stopped."}}}});
    else if (isRunning())
        runner_.stop();
    if (const std::shared_ptr<Task::State> stopped = task() ? task_.lock() : nullptr) {
        Task(stopped).end();
        stopped->stop();
    }
}

Task Session::beginTask(const QString& title, std::function<void()> stopTask, bool isAsked)
{
    stop();
    isTaskAsked_ = isAsked;
    const auto begun = std::make_shared<Task::State>(
        Task::State{{.text = title.toStdString()}, std::move(stopTask), [this] {
                        if (unchecked_ && !task())
                            beforeCheck_.start();
                        emit progressed();
                    }});
    task_ = begun;
    emit taskStarted();
    emit progressed();
    return Task(begun);
}

std::optional<Progress> Session::task() const
{
    const std::shared_ptr<Task::State> current = task_.lock();
    return current && current->isUnderWay ? std::optional(current->progress) : std::nullopt;
}

void Session::stopInspecting()
{
    if (inspecting_)
        inspector_.stop();
}

Basis Session::basis() const
{
    return {document_.notebook(), document_.sourceTexts(), deviceId(), dataVersions_};
}

OutsideChanges Session::changesSince(const Basis& basis) const
{
    OutsideChanges changes{.program = basis.device != deviceId()};
    const auto isPython = [this](const std::filesystem::path& file) {
        return std::ranges::count(document_.notebook().python.files, file,
                                  std::bind_front(&Document::resolve, &document_)) > 0;
    };
    for (const auto& [file, text] : document_.sourceTexts())
        (isPython(file) ? changes.python : changes.program) |=
            basis.sources.contains(file) && basis.sources.at(file) != text;
    for (const auto& [array, version] : dataVersions_)
        if (!basis.dataVersions.contains(array) || basis.dataVersions.at(array) != version)
            changes.arrays.insert(array);
    return changes;
}

Outdated Session::outdatedSince(const Basis& basis, std::vector<KernelSignature> kernels) const
{
    kernels.insert(kernels.end(), state_.kernels.begin(), state_.kernels.end());
    return findOutdated(basis.notebook, document_.notebook(), kernels, changesSince(basis),
                        state_.functions);
}

void Session::refresh()
{
    for (std::optional<Attempt>* slot : {&state_.inspection, &state_.lastRun, &state_.results}) {
        if (!*slot)
            continue;
        Attempt& attempt = **slot;
        const std::optional<BuildResult>& build = attempt.outcome.report.build;
        attempt.since = changesSince(attempt);
        // What a step wrote goes by its kernel as it was then, which may since have been renamed.
        attempt.outdated = outdatedSince(attempt, build ? build->kernels : state_.kernels);
    }
    emit stateChanged();
}

} // namespace kernelpad::ui
