#include <kernelpad/engine/simulation/simulated_run.h>
#include <kernelpad/engine/simulation/traced_argument.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/trace/monitor/sampling.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

/// What a launch, a pass of a loop and a call of Python take by themselves, in instructions.
constexpr std::uint64_t launchCost = 40'000;
constexpr std::uint64_t passCost = 10'000;
constexpr std::uint64_t pythonCost = 500'000;
/// What a built-in operation takes for each byte of its arrays. It runs without checks.
constexpr std::uint64_t operationCost = 10;
/// A work-group that has begun may take this much, however small the budget. After that it counts
/// as endless.
constexpr std::uint64_t longestGroup = 200'000'000;
/// With fewer passes, a loop that swaps arrays would be checked in only one direction.
constexpr std::size_t fewestPasses = 2;

constexpr auto cannotRun = "Could not check: the simulator can't run this kernel. ";

bool contains(const StepPath& outer, const StepPath& inner)
{
    return outer.size() < inner.size() && std::equal(outer.begin(), outer.end(), inner.begin());
}

StepPath stepToTrace(const TraceRequest& trace, const Notebook& notebook)
{
    const std::vector<StepPath> paths = stepsOfKind<KernelStep>(notebook);
    if (paths.empty())
        throw usageError("There is nothing to trace. Add a step that runs a kernel.");
    if (!trace.step.empty() && std::ranges::count(paths, trace.step) == 0)
        throw usageError("Only a step that runs one of the notebook's own kernels can be traced.");
    return trace.step.empty() ? paths.front() : trace.step;
}

std::vector<std::uint64_t> groupsToTrace(const TraceRequest& trace, const LaunchRange& range)
{
    const std::set<std::uint64_t> groups(trace.groups.begin(), trace.groups.end());
    if (!groups.empty() && *groups.rbegin() >= range.groupCount())
        throw usageError("There is no work-group {}: the launch has {}, counted from 0.",
                         *groups.rbegin(), formatCount(range.groupCount()));
    return {groups.begin(), groups.end()};
}

} // namespace

SimulatedRun::SimulatedRun(const SimulationRequest& request, Job& job, const Plan& plan,
                           SimulatorControl& simulator, SimulationReport& report)
    : request_(request), job_(job), plan_(plan), simulator_(simulator), report_(report),
      shadows_(initialShadows(plan, job.workspace)),
      budget_(request.budget, stepsOfKind<KernelStep>(job.notebook()), request.trace.has_value())
{
    if (request.trace)
        traced_ = stepToTrace(*request.trace, job.notebook());
    simulator.resetVariables();
    simulator.listen(
        [this](const std::string&, const LaunchRange&) { return monitor_ ? &*monitor_ : nullptr; });
}

void SimulatedRun::run(DeviceArrays& arrays)
{
    job_.channel.send(box(SimulationUpdate{report_}));
    StepRunner steps(job_, plan_, arrays,
                     {std::bind_front(&SimulatedRun::beforeKernel, this),
                      std::bind_front(&SimulatedRun::beforeOperation, this),
                      [this](const StepPath& path, const CommandTime&) { afterLaunch(path); },
                      std::bind_front(&SimulatedRun::afterPass, this),
                      std::bind_front(&SimulatedRun::beforePython, this)});
    try {
        steps.run();
    } catch (const Finished&) { // NOLINT(bugprone-empty-catch): the rest isn't wanted
    } catch (const ProblemError& error) {
        const bool readArrays = job_.report.readBack.bytes != bytesReadBack_;
        if (!readArrays || std::ranges::none_of(shadows_, [](const auto& entry) {
                return entry.second.isIncomplete();
            }))
            throw;
        addGap(error.problem().place.path,
               "The check ended here, as the step's values depend on work that was left out.");
    }
    const auto failed = [](const auto& entry) { return !entry.second.failure.empty(); };
    const auto culprit = traced_ ? tallies_.find(*traced_) : tallies_.begin();
    if (culprit != tallies_.end() && failed(*culprit) &&
        (traced_ || (std::ranges::all_of(tallies_, failed) && report_.findings.empty())))
        throw ProblemError(
            {ErrorKind::Device, cannotRun + culprit->second.failure, stepPlace(culprit->first)});
    describeGaps();
    if (traced_)
        finishTrace();
    else
        listUnreached();
}

bool SimulatedRun::isInEndedLoop(const StepPath& path) const
{
    return std::ranges::any_of(endedLoops_,
                               [&](const StepPath& loop) { return contains(loop, path); });
}

bool SimulatedRun::mentionsIncomplete(const std::string& text) const
{
    return std::ranges::any_of(shadows_, [&](const auto& entry) {
        const std::string& name = entry.first;
        return entry.second.isIncomplete() &&
               std::ranges::any_of(findMentions(text, name),
                                   [&](std::size_t at) { return text[at + name.size()] != '.'; });
    });
}

bool SimulatedRun::mustLeaveOut(const StepPath& path)
{
    bool isUnsure = false;
    if (std::exchange(bytesReadBack_, job_.report.readBack.bytes) != job_.report.readBack.bytes) {
        Step step = *findStep(job_.notebook(), path);
        visitTexts(step, [&](const std::string& text) {
            isUnsure = isUnsure || (!shadows_.contains(text) && mentionsIncomplete(text));
        });
    }
    if (isUnsure)
        addGap(path,
               "It was left out, as its sizes or arguments depend on work that was left out.");
    return isUnsure || isInEndedLoop(path) || !tallies_[path].failure.empty();
}

void SimulatedRun::leaveOut(const Tally& tally, const Launch& launch)
{
    for (std::size_t i = 0; i < launch.args.size(); ++i)
        if (const std::string* array = arrayOf(launch.args[i]))
            if (launch.kernel->args[i].writable &&
                (tally.reached == 1 || tally.written.contains(*array)))
                forget(*array);
    variables_.clear();
    newVariables_ = taint::unknown;
}

bool SimulatedRun::beforeKernel(const StepPath& path, Launch& launch)
{
    if (job_.channel.isOutdated())
        throw Finished();
    budget_.enter(path);
    Tally& tally = tallies_[path];
    const bool traced = path == traced_ && tally.reached == request_.trace->pass;
    ++tally.reached;
    if (mustLeaveOut(path) || (traced_ && !traced && budget_.left() == 0)) {
        leaveOut(tally, launch);
        return false;
    }

    const SimulatedStep step = describeLaunch(path, launch, job_);
    if (std::ranges::count(report_.steps, path, &SimulatedStep::path) == 0)
        report_.steps.push_back(step);
    addArguments(monitor_.emplace(setupFor(path, launch, traced), plan_.program->source()), launch,
                 job_.workspace, shadows_);
    announce(path, 0);
    return true;
}

LaunchMonitor::Setup SimulatedRun::setupFor(const StepPath& path, const Launch& launch, bool traced)
{
    LaunchMonitor::Setup setup{.kernel = launch.kernel->name,
                               .range = {launch.global, launch.local, launch.offset},
                               .onProgress =
                                   [this, path](std::uint64_t instructions) {
                                       announce(path, instructions);
                                       return !job_.channel.isOutdated();
                                   },
                               .shadowOfVariable = [this](const std::string& name) -> Shadow& {
                                   return variables_.try_emplace(name, newVariables_).first->second;
                               }};
    if (traced) {
        const TraceRequest& trace = *request_.trace;
        setup.groups = groupsToTrace(trace, setup.range);
        setup.mostGroups =
            setup.groups.empty() ? std::max<std::size_t>(trace.maxGroups, 1) : setup.groups.size();
        setup.allowance = setup.groupLimit = request_.budget / 2;
        setup.traceBytes = trace.maxBytes;
    } else if (traced_) {
        setup.allowance = setup.groupLimit = budget_.left();
    } else {
        // The first, the last, the middle one, and a neighbour along each axis.
        setup.groups = groupsToCheckFirst(setup.range);
        setup.spread = request_.followsRun;
        setup.fewestGroups = std::min(3 + launch.global.size(), setup.groups.size());
        setup.allowance = budget_.allowanceFor(path);
        setup.groupLimit = std::max(request_.budget, longestGroup);
        profiledRange_ = setup.range;
        setup.steps = request_.profiles ? &profiler_.emplace() : nullptr;
    }
    return setup;
}

void SimulatedRun::afterLaunch(const StepPath& path)
{
    if (!monitor_)
        return;
    const std::size_t findings = report_.findings.size();
    LaunchMonitor::Outcome outcome = monitor_->finish(report_.findings, report_.notes);
    monitor_.reset();
    for (const LineRuns& line : outcome.lines)
        reached_[line.line] |= line.runs > 0;
    budget_.spend(outcome.instructions + launchCost);
    bytesReadBack_ = job_.report.readBack.bytes;

    Tally& tally = tallies_[path];
    for (std::vector<Finding>* list : {&report_.findings, &report_.notes})
        for (Finding& finding : *list)
            if (finding.step.empty()) {
                finding.step = path;
                finding.pass = tally.reached - 1;
            }
    tally.partial += outcome.allGroups ? 0 : 1;
    tally.unjudged += outcome.unjudged;
    tally.stopped = tally.stopped || outcome.stopped;
    tally.failure = outcome.failure;
    tally.written.merge(outcome.written);

    SimulatedStep& step = *std::ranges::find(report_.steps, path, &SimulatedStep::path);
    step.whole = step.whole && outcome.allGroups && !outcome.stopped;
    step.counts += outcome.counts;
    step.privateBytes = outcome.privateBytes;
    if (profiler_ && outcome.failure.empty())
        step.profiles.push_back(profiler_->finish(outcome, profiledRange_));
    if (const std::optional<CountedWork>& work = outcome.work)
        step.work = {step.work.bytes + work->bytes, step.work.flops + work->flops,
                     step.work.items + work->items, step.work.scaled || work->scaled};
    if (++step.launches == 1)
        step.groups = std::move(outcome.groups);
    if (outcome.trace) {
        report_.trace = std::move(outcome.trace);
        if (const std::size_t traced = report_.trace->groups.size();
            outcome.instructions >= request_.budget / 2 && !outcome.allGroups)
            report_.trace->limits.push_back(
                fmt::format("The kernel is slow to simulate, so the trace ends after {}.",
                            formatCount(traced, "work-group")));
        if (outcome.stopped)
            report_.trace->limits.emplace_back(
                "Work-items that ran too long were stopped, so their last accesses are missing.");
        throw Finished();
    }
    if (step.launches == 1 || report_.findings.size() != findings)
        job_.channel.send(box(SimulationUpdate{report_}));
}

/// Whether a kernel or a check may come after this step, and so need its results.
bool SimulatedRun::isNeededLater(const StepPath& operation) const
{
    return request_.evaluateChecks ||
           std::ranges::any_of(stepsOfKind<KernelStep>(job_.notebook()),
                               [&](const StepPath& kernel) { return kernel[0] >= operation[0]; });
}

/// An operation is Kernelpad's own, so it runs only to give the steps after it their values.
bool SimulatedRun::beforeOperation(const StepPath& path)
{
    const Step& step = *findStep(job_.notebook(), path);
    std::vector<std::string> results;
    budget_.enter(path);
    std::uint64_t cost = launchCost;
    bool isKnown = true;
    for (const OperandInfo& argument : operandsOf(job_.notebook(), step)) {
        const std::string array = arrayFor(step, argument);
        const std::size_t bytes = job_.workspace.layout(job_.workspace.definition(array)).bytes();
        cost += operationCost * bytes;
        isKnown = isKnown && (argument.isWritten() || shadows_.at(array).isClean(bytes));
        if (argument.isWritten())
            results.push_back(array);
    }
    const bool isNeeded = isNeededLater(path);
    if (isNeeded && isKnown && cost <= budget_.share() && !mustLeaveOut(path)) {
        budget_.spend(cost);
        for (const std::string& result : results)
            shadows_.insert_or_assign(result, Shadow());
        return true;
    }
    for (const std::string& result : results)
        forget(result);
    if (isNeeded && !isInEndedLoop(path))
        addGap(path, isKnown ? "It was left out, as it is too large to simulate."
                             : "It was left out, as not all of its input is known.");
    return false;
}

/// Like an operation, a Python step runs only for the steps after it, and only on known values.
bool SimulatedRun::beforePython(const StepPath& path)
{
    const PythonStep& step = *findStepAs<PythonStep>(job_.notebook(), path);
    budget_.enter(path);
    const std::vector<PythonArgument>& args = job_.workspace.python().function(step.function).args;
    const bool isKnown = std::ranges::none_of(args, [this](const PythonArgument& argument) {
        return shadows_.contains(argument.name) && shadows_.at(argument.name).isIncomplete();
    });
    const bool isNeeded = isNeededLater(path) && !isInEndedLoop(path);
    for (const std::string& array : step.writes)
        shadows_.insert_or_assign(array,
                                  Shadow(isNeeded && isKnown ? taint::clean : taint::unknown));
    if (isNeeded && !isKnown)
        addGap(path, "It was left out, as not all of its input is known.");
    budget_.spend(pythonCost);
    return isNeeded && isKnown;
}

/// Returns whether the loop goes on. A loop that is ended early gets one more pass, with its
/// launches left out. That shows whether it had passes left, which is then reported as a gap.
bool SimulatedRun::afterPass(const StepPath& path, std::size_t passes)
{
    const LoopStep& loop = *findStepAs<LoopStep>(job_.notebook(), path);
    budget_.enter(path);
    budget_.spend(passCost);
    bytesReadBack_ = job_.report.readBack.bytes;
    for (std::size_t i = 0; i < loop.swap.size(); i += 2)
        std::swap(shadows_.at(loop.swap[i]), shadows_.at(loop.swap[i + 1]));
    std::erase_if(endedLoops_, [&](const StepPath& inner) { return contains(path, inner); });
    if (isInEndedLoop(path))
        return false;
    if (endedLoops_.erase(path) > 0) {
        std::ranges::for_each(loop.swap, std::bind_front(&SimulatedRun::forget, this));
        addGap(path, passes == 2 ? "Only its first pass was run."
                                 : fmt::format("Only its first {} passes were run.",
                                               formatCount(passes - 1)));
        return false;
    }
    const bool leadsToTrace = traced_ && contains(path, *traced_);
    if (!leadsToTrace &&
        ((budget_.left() == 0 && passes >= fewestPasses) || mentionsIncomplete(loop.condition)))
        endedLoops_.insert(path);
    return true;
}

void SimulatedRun::announce(const StepPath& path, std::uint64_t instructions)
{
    const double done = static_cast<double>(budget_.spent() + instructions) /
                        static_cast<double>(request_.budget + 1);
    announcer_.announce(job_, path, traced_ ? "Tracing" : "Checking", std::min(done, 1.0));
}

void SimulatedRun::forget(const std::string& array)
{
    shadows_.insert_or_assign(array, Shadow(taint::unknown));
}

void SimulatedRun::addGap(const StepPath& path, const std::string& text)
{
    const std::string gap = describe({.message = text, .place = stepPlace(path)}, job_.notebook());
    if (std::ranges::count(report_.gaps, gap) == 0)
        report_.gaps.push_back(gap);
}

void SimulatedRun::describeGaps()
{
    for (const SimulatedStep& step : report_.steps) {
        const Tally& tally = tallies_[step.path];
        if (!tally.failure.empty())
            addGap(step.path, cannotRun + tally.failure);
        else if (step.groups.size() < step.range.groupCount())
            addGap(
                step.path,
                fmt::format("Only {} of its {} were run. To check all, make the notebook smaller.",
                            formatCount(step.groups.size()),
                            formatCount(step.range.groupCount(), "work-group")));
        else if (tally.partial > 0)
            addGap(step.path, fmt::format("{} of its launches ran only some work-groups.",
                                          formatCount(tally.partial)));
        if (tally.stopped)
            addGap(step.path,
                   "Work-items were stopped before their end, as they take too long to simulate. "
                   "If that comes as a surprise, look for a loop that never ends.");
        if (tally.unjudged > 0)
            addGap(
                step.path,
                fmt::format("{} could be checked only in part, as an index or a branch depends on "
                            "work that was left out.",
                            formatCount(tally.unjudged, "work-item")));
    }
}

void SimulatedRun::listUnreached()
{
    // A header that is included twice has each of its lines twice.
    std::map<SourceLine, bool> lines;
    for (const auto& [line, isReached] : reached_)
        if (const SourceLine place = sourceLineOf(plan_.program->source(), line);
            !place.file.empty())
            lines[place] |= isReached;
    for (const auto& [line, isReached] : lines)
        if (!isReached)
            report_.unreached.push_back(line);
}

void SimulatedRun::finishTrace()
{
    const Tally& tally = tallies_[*traced_];
    if (!report_.trace)
        throw ProblemError(
            {ErrorKind::Usage,
             tally.reached > request_.trace->pass || (!report_.gaps.empty() && tally.reached == 0)
                 ? "Could not trace: the launch depends on earlier work that was left out. Make "
                   "the notebook smaller."
                 : fmt::format("There is no launch {} to trace: the step has {}.",
                               formatCount(request_.trace->pass + 1), formatCount(tally.reached)),
             stepPlace(*traced_)});
    const std::span<const Access> accesses = report_.trace->accesses();
    if (!report_.findings.empty()
            ? tally.unjudged > 0
            : std::ranges::count(accesses, Access::State::Skipped, &Access::state) > 0)
        report_.trace->limits.emplace_back(
            "Earlier work was too much to simulate, so some values are unknown, and so is any "
            "index or branch that depends on them.");
}

} // namespace kernelpad
