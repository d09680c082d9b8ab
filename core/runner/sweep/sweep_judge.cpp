#include <kernelpad/runner/run_check.h>
#include <kernelpad/runner/sweep/sweep_judge.h>

#include <QDateTime>
#include <QPointer>

#include <cmath>

namespace kernelpad {
namespace {

using Stage = Progress::Stage;

// A driver may compile at the first launch, so even the quickest kernel gets some seconds.
constexpr double shortestLimit = 10;
constexpr double limitOverSlowest = 10;
constexpr double firstLimit = 30;
constexpr double buildLimit = 120;
constexpr double longestLimit = 7 * 24 * 3600;
/// A matrix product's time grows with this power of its arrays' size.
constexpr double growthWithSize = 1.5;

/// Enough to rank the trials roughly: the finalists are timed again.
constexpr SamplingRule screening{.budget = 0.1, .precision = 0.02, .most = 200};

} // namespace

/// One trial on its way through the judge.
struct SweepJudge::Case {
    Entry entry;
    KeptTrial outcome;
    SweepMemory::Key key;
    std::optional<KeptTrial> earlier;
    ProblemSize size;
    SimulationReport check;

    const Notebook& notebook() const { return entry.version.notebook; }
    SweepReferences::Task task() const { return {size, entry.problem}; }
};

SweepJudge::SweepJudge(Client& client, SweepMemory& memory, RunRequest base, double timeout,
                       std::function<bool(bool)> goesOn)
    : client_(client), memory_(memory), base_(std::move(base)), timeout_(timeout),
      goesOn_(std::move(goesOn)), setting_{.folder = base_.folder, .inputs = base_.inputs}
{
    base_.depth = RunRequest::Depth::Run;
    base_.sendsSnapshots = false;
    base_.notebook = {};
    watchdog_.setSingleShot(true);
    watchdog_.callOnTimeout(this, [this] {
        timedOut_ = true;
        client_.stop();
    });
}

void SweepJudge::stop()
{
    stopped_ = true;
    watchdog_.stop();
    if (limit_ > 0)
        client_.stop();
    simulator_.stop();
}

void SweepJudge::inBackground(std::function<void()> work,
                              std::function<void(const std::optional<Problem>&)> then)
{
    pool_.start([this, work = std::move(work), then = std::move(then)]() mutable {
        std::optional<Problem> problem;
        try {
            work();
        } catch (const Error& error) {
            problem = problemFrom(error, {});
        } catch (const std::bad_alloc&) {
            problem = {ErrorKind::Device, "The computer ran out of memory."};
        }
        QMetaObject::invokeMethod(
            this,
            [this, problem, then = std::move(then)] {
                if (!stopped_)
                    then(problem);
            },
            Qt::QueuedConnection);
    });
}

RunRequest SweepJudge::requestFor(const Version& version) const
{
    RunRequest request = kernelpad::requestFor(version, base_);
    request.inputs = setting_.inputs;
    request.inputs.insert(request.inputs.end(), latestInputs_.begin(), latestInputs_.end());
    return request;
}

/// Starts the watchdog for a request, and returns the handler of that request's progress.
std::function<void(const Progress&)> SweepJudge::beginWatch(double limit)
{
    limit_ = limit;
    watch({.text = "Starting the device"});
    return [self = QPointer(this)](const Progress& progress) {
        if (self)
            self->watch(progress);
    };
}

/// Making inputs and evaluating checks always end, however long they take, so they have no limit.
void SweepJudge::watch(const Progress& progress)
{
    const Stage before = std::exchange(progress_, progress).stage;
    if (progress.stage == before && before != Stage::Starting)
        return;
    if (before == Stage::Launching)
        launching_ += secondsSince(stageBegan_);
    stageBegan_ = Clock::now();
    const double limit = progress.stage == Stage::Launching ? limit_ : std::max(limit_, buildLimit);
    if (progress.stage == Stage::Preparing || progress.stage == Stage::Checking)
        watchdog_.stop();
    else
        watchdog_.start(static_cast<int>(std::ceil(std::min(limit, longestLimit) * 1e3)));
}

/// Whether to go on. `error` is the request's first, if it has one.
bool SweepJudge::endWatch(Problem* error)
{
    watchdog_.stop();
    limit_ = 0;
    if (std::exchange(timedOut_, false) && error)
        *error = *failureOf({Ending::Kind::TimedOut}, progress_, watchdog_.intervalAsDuration());
    return !stopped_ && goesOn_(error && error->kind == ErrorKind::Cancelled);
}

double SweepJudge::limitFor(const ProblemSize& size) const
{
    if (timeout_ > 0 || longestLaunch_ == 0)
        return timeout_ > 0 ? timeout_ : firstLimit;
    const double growth =
        std::max(1.0, static_cast<double>(size.largest) /
                          static_cast<double>(std::max<std::size_t>(largestSize_, 1)));
    return std::max(
        shortestLimit,
        limitOverSlowest *
            std::max(longestLaunch_, slowestKernels_ * std::pow(growth, growthWithSize)));
}

void SweepJudge::run(RunRequest request, double limit, std::function<void(const RunReport&)> then)
{
    const auto onProgress = beginWatch(limit);
    launching_ = 0;
    const auto onEnd = [self = QPointer(this), then = std::move(then)](const RunOutcome& outcome) {
        if (self)
            self->endRun(outcome.report, then);
    };
    startRun(client_, std::move(request), {onProgress, onEnd});
}

void SweepJudge::endRun(RunReport report, const std::function<void(const RunReport&)>& then)
{
    const bool timedOut = timedOut_ && !report.errors.empty();
    if (!endWatch(report.errors.empty() ? nullptr : report.errors.data()))
        return;
    if (!timedOut)
        return then(report);
    findCulprit(client_, base_.device, report.errors.front(),
                [self = QPointer(this), report, then](const Problem& fault) mutable {
                    report.errors.front() = fault;
                    if (self && !self->stopped_)
                        then(report);
                });
}

void SweepJudge::inspect(const Version& version, RunRequest::Depth depth,
                         std::function<void(const RunReport&)> then)
{
    RunRequest request = requestFor(version);
    request.depth = depth;
    run(std::move(request), buildLimit, [this, then = std::move(then)](const RunReport& report) {
        setting_.device = report.device.value_or(setting_.device);
        for (const Input& input : report.inputs)
            if (std::ranges::count(setting_.inputs, input.recipe, &Input::recipe) == 0)
                setting_.inputs.push_back(input);
        then(report);
    });
}

void SweepJudge::judge(Entry entry)
{
    const auto each = std::make_shared<Case>(Case{std::move(entry)});
    each->outcome.trial = each->entry.trial;
    const auto prepare = [this, each] {
        const Entry& own = each->entry;
        each->size = problemSize(each->notebook(), setting_).value_or(ProblemSize());
        each->size.flops = 0;
        each->key = SweepMemory::keyOf(own.version, own.trial.values, setting_.device);
        if (own.mayKeep && own.mayReuse)
            each->earlier = memory_.recall(each->key, own.trial);
    };
    inBackground(prepare, [this, each](const auto&) {
        each->outcome.limit = limitFor(each->size);
        if (reuse(*each))
            return;
        each->entry.beforeRun();
        run(requestFor(each->entry.version), each->outcome.limit,
            [this, each](const RunReport& report) { check(each, report); });
    });
}

/// Ends the trial with its kept outcome, if that still holds. One that gave the reference results
/// runs again, as the results themselves are not kept.
bool SweepJudge::reuse(Case& each)
{
    const std::optional<KeptTrial>& earlier = each.earlier;
    if (!earlier || !earlier->isFinal(each.outcome.limit))
        return false;
    if (earlier->reference && !references_.has(each.task(), *earlier->reference))
        return false;
    each.outcome = *earlier;
    usedHostClock_ |= earlier->hostClock;
    noteRun(each);
    each.entry.then(each.outcome);
    return true;
}

/// The limits of later runs go by those that ended by themselves.
void SweepJudge::noteRun(const Case& each)
{
    if (each.outcome.launching == 0)
        return;
    longestLaunch_ = std::max(longestLaunch_, each.outcome.launching);
    slowestKernels_ = std::max(slowestKernels_, each.outcome.kernels);
    largestSize_ = std::max(largestSize_, each.size.largest);
}

void SweepJudge::end(Case& each)
{
    each.outcome.trial.when = QDateTime::currentSecsSinceEpoch();
    if (each.entry.mayKeep)
        memory_.keep(each.key, each.entry.version, each.outcome);
    each.entry.then(each.outcome);
}

void SweepJudge::reject(Case& each, const Problem& why)
{
    SweepTrial& trial = each.outcome.trial;
    trial.status = why.kind == ErrorKind::Check || why.kind == ErrorKind::Finding
                       ? VariantStatus::Wrong
                       : VariantStatus::Failed;
    trial.problem = {why.kind, describe(why, each.notebook()), why.place};
    each.outcome.crashedBefore =
        each.earlier && each.earlier->trial.problem.kind == ErrorKind::Crash;
    // Only a kernel's own time-out says anything of the trial.
    if (why.kind == ErrorKind::Timeout && why.place.section != Place::Section::Steps)
        each.outcome.limit = 0;
    end(each);
}

/// Checks on the simulator before `verify`, so that a faulty kernel can't become the reference.
void SweepJudge::check(const std::shared_ptr<Case>& each, const RunReport& report)
{
    if (!report.inputs.empty())
        latestInputs_ = report.inputs;
    each->outcome.notePythonReads(report.inputs);
    if (!needsCheck(each->notebook(), report))
        return verify(each, report);
    startRunCheck(simulator_, requestFor(each->entry.version), *report.device,
                  [this, each, checked = report](const SimulationReport& found) mutable {
                      if (stopped_ || !goesOn_(false))
                          return;
                      each->check = found;
                      addCheck(checked, found);
                      verify(each, checked);
                  });
}

void SweepJudge::verify(const std::shared_ptr<Case>& each, const RunReport& report)
{
    if (report.ran) {
        each->outcome.launching = launching_;
        each->outcome.kernels = kernelSeconds(report);
        noteRun(*each);
    }
    if (!report.errors.empty())
        return reject(*each, report.errors.front());
    if (std::ranges::none_of(report.steps, &StepResult::hasTimedLaunch))
        return reject(*each,
                      {ErrorKind::Launch, "No timed step launches anything, so there is "
                                          "nothing to measure. Add a step, or give it work."});
    if (!each->notebook().checks.empty())
        return measure(each, kernelSeconds(report));
    inBackground(
        [this, each, report] {
            references_.compare(each->task(), each->notebook(), each->key.trial, report,
                                each->outcome);
        },
        [this, each, seconds = kernelSeconds(report)](const std::optional<Problem>& wrong) {
            if (wrong)
                reject(*each, *wrong);
            else
                measure(each, seconds);
        });
}

void SweepJudge::measure(const std::shared_ptr<Case>& each, double seconds)
{
    SamplingRule rule = screening;
    if (seconds > rule.budget)
        rule.fewest = 1;
    time({each->entry.version}, rule, [this, each](TimingReport report) {
        if (report.error)
            return reject(*each, *report.error);
        const bool statesFlops = report.subjects.front().sum().flops > 0;
        addCheck(report, 0, each->check);
        const SubjectTiming& timing = report.subjects.front();
        SweepTrial& trial = each->outcome.trial;
        trial.samples = timing.total.seconds;
        trial.time = estimate(trial.samples);
        trial.work = timing.sum();
        trial.goesByFlops = statesFlops || trial.work.flops > trial.work.bytes;
        for (const StepTiming& step : timing.steps)
            each->outcome.stepSeconds[step.step.path] = step.step.seconds;
        each->outcome.hostClock = report.hostClock;
        end(*each);
    });
}

void SweepJudge::time(const std::vector<Version>& versions, const SamplingRule& rule,
                      std::function<void(const TimingReport&)> then)
{
    TimingRequest request{.rule = rule, .sameResults = true};
    for (const Version& version : versions)
        request.subjects.push_back(requestFor(version));
    // Each has run to its end before, so the limit is only for one that hangs now and then.
    const auto passes = static_cast<double>(versions.size() * (rule.fewest + 2));
    const double limit = rule.budget + limitFor({}) + 2 * passes * longestLaunch_;
    const auto onEnd = [self = QPointer(this), then = std::move(then)](TimingReport report) {
        if (!self || !self->endWatch(report.error ? &*report.error : nullptr))
            return;
        self->usedHostClock_ |= report.hostClock;
        then(report);
    };
    startTiming(client_, std::move(request), {beginWatch(limit), onEnd});
}

} // namespace kernelpad
