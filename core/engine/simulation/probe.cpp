#include <kernelpad/engine/launch_query.h>
#include <kernelpad/engine/simulation/probe.h>
#include <kernelpad/engine/simulation/traced_argument.h>
#include <kernelpad/engine/step_runner.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/binding/launch_limits.h>
#include <kernelpad/trace/cost/profiler.h>
#include <kernelpad/trace/replay/recorder.h>

#include <QScopeGuard>

namespace kernelpad {
namespace {

/// A limit of instructions that would take hours. A recording ends sooner, when it is full.
constexpr std::uint64_t endlessGroup = std::uint64_t{1} << 42;
constexpr std::uint64_t longestProfiledGroup = 2'000'000'000;
/// A profile takes several times as long as a check for each instruction.
constexpr std::uint64_t profileSlowdown = 10;
/// How far before a stop a recording starts, when it is for looking back.
constexpr std::uint32_t stopsBack = 1000;
constexpr std::uint32_t phasesBack = 16;

Shadow shadowOf(const ArrayValues& values)
{
    const bool isUntouched = values.summary.unwrittenCount == values.array.size();
    Shadow shadow(isUntouched ? taint::unwritten : taint::clean);
    const std::vector<Taint> element(itemSize(values.array.dtype()), taint::unwritten);
    for (std::size_t i = 0; values.unwritten && !isUntouched && i < values.array.size(); ++i)
        if (values.unwritten->bytes()[i] != std::byte{0})
            shadow.write(i * element.size(), element, false);
    return shadow;
}

/// Runs one launch again, as often as it takes to record or to profile it.
class Probe {
public:
    Probe(const SimulationRequest& request, Job& job, const Plan& plan, SimulatorControl& simulator,
          SimulationReport& report)
        : request_(request), state_(request.probe->state), job_(job), plan_(plan),
          simulator_(simulator), report_(report)
    {
    }

    void profile()
    {
        Profiler profiler;
        const LaunchMonitor::Outcome outcome = launch("Counting", [&](LaunchMonitor::Setup& setup) {
            setup.steps = &profiler;
            setup.spread = true;
            setup.fewestGroups = 3;
            setup.allowance = request_.budget / profileSlowdown;
            setup.groupLimit = longestProfiledGroup;
        });
        Profile& profile = report_.profile.emplace(profiler.finish(outcome, step().range));
        profile.kernel = kernel_;
        if (step().localChosen)
            profile.limits.push_back(fmt::format("The step has no local size, so {} was taken.",
                                                 formatRange(profile.range.local)));
        if (outcome.stopped)
            profile.limits.emplace_back(
                "Work-items that ran too long were stopped, so the counts are too low.");
        else if (!outcome.allGroups)
            profile.limits.push_back(fmt::format(
                "The counts are scaled up from {} of {}.", formatCount(outcome.groups.size()),
                formatCount(profile.range.groupCount(), "work-group")));
    }

    void record(const RecordingRequest& wanted)
    {
        Recorder::Goal goal{.line = wanted.line, .isEnd = wanted.toEnd};
        if (wanted.element) {
            const ElementPlace place = placeOf(*wanted.element, job_.workspace);
            goal.element.emplace(wanted.element->array, place.offset, place.itemBytes,
                                 place.arrayBytes);
            const std::optional<std::uint64_t> group =
                findWriter(*goal.element, wanted.searchBudget);
            goal.group = group.value_or(0);
            if (!group || !recordFrom(goal, {}, wanted.withTrace))
                throw usageError(
                    "No work-item was found that writes {}. It has the value that it had before.",
                    place.name);
        } else if (wanted.stop && wanted.looksBack) {
            return recordUpTo(goal, *wanted.stop);
        } else {
            recordFrom(goal, wanted.stop.value_or(StopId()), wanted.withTrace);
        }
        const Recording& first = *report_.recording;
        if (const std::optional<StopId>& next = first.items[first.item].next;
            next && *next <= first.stop) {
            item_ = first.range.globalId(first.range.itemOf(first.group, first.item));
            recordUpTo({}, first.stop);
        }
        if (hasSeveralWriters_)
            report_.recording->limits.emplace_back(
                "Several work-groups write this element, in no fixed order. That is a race: the "
                "device may have kept another's value.");
    }

private:
    using Configure = std::function<void(LaunchMonitor::Setup&)>;

    SimulatedStep& step() { return report_.steps.at(0); }

    /// Launches the kernel once, on arrays as they were before it.
    LaunchMonitor::Outcome launch(std::string_view verb, const Configure& configure)
    {
        DeviceArrays arrays(job_, plan_.onDevice, DeviceArrays::Protection::Bare);
        std::map<std::string, Shadow> shadows = initialShadows(plan_, job_.workspace);
        for (const auto& [name, values] : state_.arrays) {
            arrays.assign(name, values.array);
            shadows.insert_or_assign(name, shadowOf(values));
        }

        std::optional<LaunchMonitor> monitor;
        const auto watch = [&](const StepPath& path, Launch& bound) {
            report_.steps = {describeLaunch(path, bound, job_)};
            kernel_ = bound.kernel->name;
            LaunchMonitor::Setup setup{
                .kernel = kernel_, .range = step().range, .groupLimit = endlessGroup};
            setup.onProgress = [this, verb, path](std::uint64_t) {
                announcer_.announce(job_, path, verb, progress_);
                return !job_.channel.isOutdated();
            };
            configure(setup);
            addArguments(monitor.emplace(setup, plan_.program->source()), bound, job_.workspace,
                         shadows);
            return true;
        };
        simulator_.resetVariables();
        simulator_.listen([&](const std::string&, const LaunchRange&) { return &*monitor; });
        const auto stopListening = qScopeGuard([this] { simulator_.listen({}); });
        StepRunner(job_, plan_, arrays, {watch}).runAlone(state_.launch.step, state_.counters);
        if (!monitor)
            throw usageError("The step launches no work-item.");
        LaunchMonitor::Outcome outcome = monitor->finish(report_.findings, report_.notes);
        if (!outcome.failure.empty())
            throw deviceError("The simulator can't run this kernel. {}", outcome.failure);
        return outcome;
    }

    std::optional<std::uint64_t> findWriter(const WatchedElement& element, std::uint64_t budget)
    {
        std::optional<WriterSearch> search;
        launch("Searching", [&](LaunchMonitor::Setup& setup) {
            setup.steps = &search.emplace(element, setup.range, budget);
            setup.chooseGroup = [&](std::uint64_t instructions) {
                progress_ = search->progress();
                return search->nextGroup(instructions);
            };
        });
        progress_ = -1;
        hasSeveralWriters_ = search->hasSeveralWriters();
        return search->found();
    }

    /// Without an element, the goal's work-item is `item_`. False if the element isn't written.
    bool recordFrom(Recorder::Goal goal, StopId from, bool withTrace)
    {
        std::optional<Recorder> recorder;
        LaunchMonitor::Outcome outcome = launch("Recording", [&](LaunchMonitor::Setup& setup) {
            if (!goal.element) {
                // After an edit, the launch may no longer have the work-item.
                if (const Shape last = setup.range.globalId(elementCount(setup.range.global) - 1);
                    goal.line && !std::ranges::equal(item_, last, std::less_equal()))
                    item_.clear();
                const std::uint64_t number = setup.range.numberOf(item_);
                goal.group = setup.range.groupOf(number);
                goal.item = static_cast<std::uint32_t>(setup.range.rankOf(number));
            }
            setup.steps = &recorder.emplace(goal, from, request_.probe->recording->maxBytes);
            setup.groups = {goal.group};
            setup.traceBytes = withTrace ? std::optional(TraceRequest().maxBytes) : std::nullopt;
            setup.chooseGroup = [&, next = std::uint64_t{0}](std::uint64_t) mutable {
                next = recorder->code().hasGlobalAtomics ? next : std::max(next, goal.group);
                return next <= goal.group ? std::optional(next++) : std::nullopt;
            };
        });
        if (withTrace)
            report_.trace = std::move(outcome.trace);
        report_.recording = recorder->finish();
        if (report_.recording) {
            report_.recording->kernel = kernel_;
            report_.recording->range = step().range;
        }
        return report_.recording.has_value();
    }

    /// Records the stop, with as much before it as fits.
    void recordUpTo(const Recorder::Goal& goal, StopId stop)
    {
        const bool withTrace = request_.probe->recording->withTrace && !report_.trace;
        for (std::uint32_t part = 1;; part *= 8) {
            const std::uint32_t stops = stopsBack / part;
            recordFrom(goal,
                       stop.number >= stops
                           ? StopId{stop.phase, stop.number - stops}
                           : StopId{stop.phase - std::min(stop.phase, phasesBack / part), 0},
                       withTrace);
            Recording& recording = *report_.recording;
            recording.stop = stop;
            if (const std::optional<StopId>& next = recording.items[recording.item].next;
                !next || stop < *next || stops == 0)
                return;
        }
    }

    const SimulationRequest& request_;
    const LaunchState& state_;
    Job& job_;
    const Plan& plan_;
    SimulatorControl& simulator_;
    SimulationReport& report_;
    Shape item_ = request_.probe->recording.value_or(RecordingRequest()).item;
    std::string kernel_;
    StepAnnouncer announcer_;
    double progress_ = -1;
    bool hasSeveralWriters_ = false;
};

} // namespace

void probeLaunch(const SimulationRequest& request, Job& job, const Plan& plan,
                 SimulatorControl& simulator, SimulationReport& report)
{
    Probe probe(request, job, plan, simulator, report);
    if (request.probe->recording)
        probe.record(*request.probe->recording);
    else
        probe.profile();
    // The probe may have run the launch several times, so the counts of its findings are wrong.
    report.findings.clear();
    report.notes.clear();
}

} // namespace kernelpad
