#include <kernelpad/model/device_filter.h>
#include <kernelpad/notebook/guess.h>
#include <kernelpad/ui/session/session.h>

namespace kernelpad::ui {
namespace {

std::optional<DeviceInfo> bestOf(const std::vector<DeviceInfo>& devices,
                                 const std::string& selector)
{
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

bool sourcesDiffer(const RunReport& report, const std::vector<Document::Source>& now)
{
    return report.build && std::ranges::any_of(report.build->sources, [&](const SourcePart& part) {
               const Document::Source* source = findNamed(now, part.name);
               return source && !part.file.empty() && source->bytes != part.bytes;
           });
}

} // namespace

Session::Session(Document& document) : document_(document)
{
    pause_.setSingleShot(true);
    pause_.callOnTimeout(this, &Session::inspect);
    connect(&document, &Document::changed, this, &Session::documentChanged);
    connect(&document, &Document::replaced, this, [this] {
        wantsStep_ = false;
        stop();
        stopInspecting();
        findings_ = {};
        offered_.clear();
        emit buildEnded();
    });
    connect(&document, &Document::dataFileChanged, this, [this](const std::string& array) {
        changedWhileRunning_.insert(array);
        for (std::optional<Attempt>* attempt : {&findings_.lastRun, &findings_.results})
            if (*attempt)
                (*attempt)->since.arrays.insert(array);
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
    RunRequest result{.depth = depth,
                      .device = device_ ? device_->id : "",
                      .notebook = document_.notebook(),
                      .folder = document_.folder(),
                      .overlays = document_.overlays(),
                      .inputs = offered_,
                      .live = true};
    for (const std::optional<Attempt>* attempt : {&findings_.lastRun, &findings_.inspection})
        if (*attempt)
            std::ranges::copy((*attempt)->outcome.report.inputs, std::back_inserter(result.inputs));
    return result;
}

void Session::documentChanged()
{
    pause_.start(findings_.inspection ? 250 : 0);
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
    const auto notebook = std::make_shared<const Notebook>(document_.notebook());
    const auto onNotice = [this, notebook](const Notice& notice) {
        if (const auto* progress = std::get_if<Progress>(&notice)) {
            inspecting_ = *progress;
            emit progressed();
        } else if (const auto* partial = std::get_if<Partial>(&notice)) {
            // The first has the build alone; the second all but the previews, which may be slow.
            if (std::exchange(buildIsNew_, false))
                takeBuild(partial->report);
            else if (!partial->report.errors.empty())
                takeInspection(*notebook, {partial->report});
        }
    };
    const auto onEnd = [this, notebook](const RunOutcome& outcome) {
        inspecting_.reset();
        offered_.clear();
        emit progressed();
        if (std::exchange(buildIsNew_, false))
            takeBuild(outcome.report);
        takeInspection(*notebook, outcome);
        guessIfWanted(outcome.report);
    };
    startRun(inspector_, request(RunRequest::Depth::Inspect), {onNotice, onEnd});
}

void Session::takeBuild(const RunReport& report)
{
    findings_.build = report.build;
    if (report.build && report.build->ok)
        findings_.kernels = report.build->kernels;
    if (report.build && !isCancelled(report))
        document_.setBuiltSources(report.build->sources);
    emit buildEnded();
}

void Session::takeInspection(const Notebook& notebook, RunOutcome outcome)
{
    // Until its previews are made, the last inspection's stand in.
    if (findings_.inspection && inspecting_) {
        const RunReport& old = findings_.inspection->outcome.report;
        outcome.report.inputs = old.inputs;
        for (ArrayResult& array : outcome.report.arrays)
            if (const ArrayResult* before = findNamed(old.arrays, array.name))
                array.before = before->before;
    }
    std::erase_if(outcome.report.errors,
                  [](const Problem& error) { return error.kind == ErrorKind::Cancelled; });
    findings_.inspection = {notebook, std::move(outcome)};
    refresh();
}

void Session::guessIfWanted(const RunReport& report)
{
    if (!wantsStep_ || isCancelled(report))
        return;
    if (!document_.notebook().steps.empty()) {
        wantsStep_ = false;
    } else if (report.build && !report.build->kernels.empty()) {
        wantsStep_ = false;
        document_.complete(tr("Add Step"), [&](Notebook& notebook) {
            addGuessedStep(notebook, report.build->kernels.front(), programText(*report.build));
        });
        inspect();
    }
    if (runIsWaiting_)
        startRunning();
}

void Session::run()
{
    if (isRunning())
        return;
    stop();
    findings_.running = Progress{.text = "Starting"};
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
    if (wantsStep_ && inspecting_)
        return;
    runIsWaiting_ = false;
    changedWhileRunning_.clear();
    const auto notebook = std::make_shared<const Notebook>(document_.notebook());
    if (!device_)
        return takeOutcome(
            *notebook, {{.errors = {{ErrorKind::Device, "There is no OpenCL device to run on. The "
                                                        "Devices page says what to install."}}}});
    startRun(runner_, request(RunRequest::Depth::Run),
             {[this](const Notice& notice) { takeNotice(notice); },
              [this, notebook](const RunOutcome& outcome) { takeOutcome(*notebook, outcome); }});
}

void Session::takeNotice(const Notice& notice)
{
    if (const auto* progress = std::get_if<Progress>(&notice)) {
        findings_.running = *progress;
        emit progressed();
    } else if (const auto* output = std::get_if<Output>(&notice)) {
        emit printed(*output);
    } else if (const auto* snapshot = std::get_if<Snapshot>(&notice)) {
        findings_.live = snapshot->arrays;
        emit findingsChanged();
    }
}

void Session::takeOutcome(const Notebook& notebook, const RunOutcome& outcome)
{
    findings_.running.reset();
    findings_.live.clear();
    findings_.lastRun = {notebook, outcome, {.arrays = changedWhileRunning_}};
    if (outcome.report.ran)
        findings_.results = findings_.lastRun;
    // A run can overtake the inspection, and its errors must then be there to be shown.
    if (outcome.report.build && (inspecting_ || pause_.isActive()) &&
        notebook == document_.notebook())
        takeBuild(outcome.report);
    refresh();
    emit progressed();
    emit runEnded();
}

void Session::refineTimes(const std::vector<StepResult>& steps)
{
    for (std::optional<Attempt>* attempt : {&findings_.lastRun, &findings_.results})
        if (*attempt && (*attempt)->outcome.report.ran)
            (*attempt)->outcome.report.steps = steps;
    emit findingsChanged();
}

void Session::stop()
{
    if (std::exchange(runIsWaiting_, false))
        takeOutcome(document_.notebook(), {{.errors = {{ErrorKind::Cancelled, "Stopped."}}}});
    else if (isRunning())
        runner_.stop();
    if (const std::function<void()> stopTask = stopTask_) {
        endTask();
        stopTask();
    }
}

void Session::beginTask(const QString& title, std::function<void()> stopTask)
{
    stop();
    task_ = Progress{.text = title.toStdString()};
    stopTask_ = std::move(stopTask);
    emit taskStarted();
    emit progressed();
}

void Session::reportTask(const std::string& text, double fraction)
{
    if (task_)
        task_ = Progress{.text = text, .fraction = fraction};
    emit progressed();
}

void Session::endTask()
{
    task_.reset();
    stopTask_ = nullptr;
    emit progressed();
}

void Session::stopInspecting()
{
    if (inspecting_)
        inspector_.stop();
}

void Session::refresh()
{
    const std::vector<Document::Source> sources = document_.sources();
    for (std::optional<Attempt>* slot :
         {&findings_.inspection, &findings_.lastRun, &findings_.results}) {
        if (!*slot)
            continue;
        Attempt& attempt = **slot;
        const RunReport& report = attempt.outcome.report;
        attempt.since.program = sourcesDiffer(report, sources) ||
                                (report.device && device_ && report.device->id != device_->id);
        // What a step wrote goes by its kernel as it was then, which may since have been renamed.
        std::vector<KernelSignature> kernels =
            report.build ? report.build->kernels : findings_.kernels;
        kernels.insert(kernels.end(), findings_.kernels.begin(), findings_.kernels.end());
        attempt.outdated =
            findOutdated(attempt.notebook, document_.notebook(), kernels, attempt.since);
    }
    emit findingsChanged();
}

} // namespace kernelpad::ui
