#include <kernelpad/lessons/grading/effort.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/binding/resolve.h>
#include <kernelpad/notebook/values/workspace.h>
#include <kernelpad/trace/cost/advice.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

using Count = Limit::Count;

/// A measured case is too small to fill a GPU, so the model is of a problem this many times as
/// large.
constexpr double modelScale = 4096;
/// An answer may exceed the lesson's factor by this much, as a tiny solution leaves no margin.
constexpr double spareInstructions = 60;
constexpr double spareSegments = 16;

constexpr auto everyStep = "all steps";

void addModelledTime(Tallies& tallies, const Profile& profile, double& bestGain)
{
    Demand demand;
    demand.add(demandOf(profile), modelScale);
    Occupancy occupancy = occupancyOf(profile, std::nullopt);
    occupancy.groups *= modelScale;
    const double seconds = modelCost(demand, occupancy).seconds;
    tallies.effort.seconds += seconds;

    Profile large = profile;
    large.scale *= modelScale;
    for (double* total : {&large.memoryBytes, &large.arrayBytes, &large.groupSegments})
        *total *= modelScale;
    for (LineProfile& line : large.lines)
        line.instructions *= modelScale;
    for (const Advice& advice : adviseOn(large, occupancy))
        if (const double gain = seconds * (1 - 1 / advice.gain); gain > bestGain) {
            bestGain = gain;
            tallies.slowest = {.message = advice.evidence, .place = advice.place};
        }
}

std::uint64_t countOf(const Limit& limit, const LaunchCounts& counts)
{
    switch (limit.count) {
    case Count::Busiest:
        return counts.busiest;
    case Count::WorkItems:
        return counts.items;
    case Count::WorkGroups:
        return counts.groups;
    case Count::Barriers:
        return counts.barriers;
    case Count::SubGroupCalls:
        return counts.subGroupCalls;
    default:
        break;
    }
    const bool wantsLocal = limit.local || limit.count == Count::BankTurns;
    std::uint64_t total = 0;
    for (const LineCounts& line : counts.lines) {
        if (limit.array.empty() ? (line.space == AddressSpace::Local) != wantsLocal
                                : line.array != limit.array)
            continue;
        if (limit.count == Count::Segments || limit.count == Count::BankTurns)
            total += line.counts.cost;
        else if (limit.count == Count::Accesses ||
                 (limit.count == Count::Reads && line.kind == AccessKind::Read) ||
                 (limit.count == Count::Writes && line.kind == AccessKind::Write) ||
                 (limit.count == Count::Atomics && line.kind == AccessKind::Atomic))
            total += line.counts.accesses;
    }
    return total;
}

std::string describeCount(const Limit& limit, std::uint64_t count)
{
    // In the order of Limit::Count.
    constexpr std::array<std::string_view, 12> names{
        "Reads of {}",
        "Writes to {}",
        "Atomic operations on {}",
        "Reads and writes of {}",
        "Memory segments moved for {}",
        "Turns at the banks for {}",
        "Reads and writes by the busiest work-item",
        "Work-items",
        "Work-groups",
        "Barriers, summed over the work-groups",
        "Calls of sub-group functions, summed over the sub-groups",
        "The program's {}"};
    const bool local = limit.local || limit.count == Count::BankTurns;
    std::string call = limit.call;
    std::ranges::replace(call, '_', ' ');
    const std::string subject = limit.count == Count::Calls ? call
                                : !limit.array.empty()      ? "'" + limit.array + "'"
                                : local                     ? "local memory"
                                                            : "global memory";
    return fmt::format(fmt::runtime(names.at(static_cast<std::size_t>(limit.count))), subject) +
           ": " + formatCount(count);
}

std::optional<Fault> judgeLimit(const Limit& limit, const Workspace& workspace,
                                const Tallies& tallies)
{
    LaunchCounts counts;
    for (const auto& [kernel, own] : tallies.kernels)
        if (limit.kernel.empty() || kernel == limit.kernel)
            counts += own;
    const std::uint64_t count = limit.count == Count::Calls
                                    ? valueAt(tallies.calls, limit.call).value_or(0)
                                    : countOf(limit, counts);
    for (const bool isUpper : {false, true}) {
        const std::string& text = isUpper ? limit.most : limit.least;
        if (text.empty())
            continue;
        double bound = 0;
        try {
            bound = expr::toDouble(workspace.evaluate(text, workspace), "A limit");
        } catch (const Error& error) {
            return Fault{ErrorKind::Input, lessonAtFault,
                         fmt::format("Its limit {}: {}", text, error.what())};
        }
        if (isUpper ? static_cast<double>(count) > bound : static_cast<double>(count) < bound)
            return Fault{ErrorKind::Check,
                         isUpper ? "Right, but wasteful" : "Right, but by another way",
                         fmt::format("{}. This lesson wants {} {}.", describeCount(limit, count),
                                     isUpper ? "at most" : "at least",
                                     formatWhole(isUpper ? std::floor(bound) : std::ceil(bound))),
                         limit.advice};
    }
    return std::nullopt;
}

} // namespace

Tallies talliesOf(const Lesson& lesson, const Notebook& notebook, const SimulationReport& report,
                  const Renames& renames)
{
    Tallies tallies;
    double bestGain = 0;
    for (const SimulatedStep& simulated : report.steps) {
        const Step& step = *findStep(notebook, simulated.path);
        const std::string kernel = kernelOf(step);
        // A student's own steps can't be matched with the solution's.
        tallies.effort.spans[lesson.ownSteps ? everyStep : simulated.name] +=
            static_cast<double>(simulated.counts.span);
        const std::vector<StepArgument> arguments = argumentsOf(notebook, step, report.kernels);
        const auto names = valueAt(renames, kernel).value_or(Renames::mapped_type());
        LaunchCounts counts = simulated.counts;
        counts.lines.clear();
        for (LineCounts line : simulated.counts.lines) {
            if (const StepArgument* argument = findNamed(arguments, line.array);
                argument && !argument->array.empty())
                tallies.effort.traffic[argument->array] += static_cast<double>(line.counts.cost);
            line.array = valueAt(names, line.array).value_or(line.array);
            counts += {.lines = {line}};
        }
        tallies.kernels[kernel] += counts;
        for (const Profile& profile : simulated.profiles)
            addModelledTime(tallies, profile, bestGain);
    }
    return tallies;
}

std::optional<Fault> judgeLimits(const Lesson& lesson, const Notebook& notebook,
                                 const Tallies& tallies)
{
    const DeviceInfo anyDevice;
    const Workspace workspace(notebook, {}, anyDevice);
    for (const Limit& limit : lesson.limits)
        if (std::optional<Fault> fault = judgeLimit(limit, workspace, tallies))
            return fault;
    return std::nullopt;
}

std::optional<Fault> judgeEffort(const Lesson& lesson, const Effort& own, const Effort& solution)
{
    for (const auto& [step, span] : own.spans)
        if (const std::optional<double> best = valueAt(solution.spans, step);
            best && lesson.spanFactor > 0 && span > lesson.spanFactor * *best + spareInstructions)
            return Fault{
                ErrorKind::Check, "Right, but too serial",
                fmt::format("{} instructions must run one after another{}, however large the GPU. "
                            "That is {} times as many as the task needs.",
                            formatWhole(span), own.spans.size() > 1 ? " in '" + step + "'" : "",
                            formatFigure(span / std::max(*best, 1.0))),
                adviceOn(lesson, "span",
                         "A few work-items do the work of many, or they take turns. Share the "
                         "work out evenly, so that all can do theirs at once.")};
    for (const auto& [array, segments] : own.traffic)
        if (const std::optional<double> best = valueAt(solution.traffic, array);
            best && lesson.trafficFactor > 0 &&
            segments > lesson.trafficFactor * *best + spareSegments)
            return Fault{
                ErrorKind::Check, "Right, but wasteful",
                fmt::format(
                    "It moves {} {}. That is {} times as much as the task needs.",
                    formatBytes(static_cast<std::uint64_t>(segments) * hardware::segmentBytes),
                    array == hostLink ? "between " + array : "to and from '" + array + "'",
                    formatFigure(segments / std::max(*best, 1.0))),
                adviceOn(lesson, "traffic",
                         "Look for values that are fetched or stored again and again, and for "
                         "neighbouring work-items that touch elements far apart.")};
    return std::nullopt;
}

std::optional<Fault> judgeGoal(const Goal& goal, const Tallies& own, const Effort& solution,
                               Criterion& criterion)
{
    const double ratio = own.effort.seconds / solution.seconds;
    criterion.isMet = ratio <= goal.within;
    criterion.remark = fmt::format("{} times the solution's modelled time, where the goal is {:g}",
                                   formatFigure(ratio), goal.within);
    if (criterion.isMet)
        return std::nullopt;
    return Fault{ErrorKind::Check, "Right, but slow",
                 fmt::format("On the modelled GPU it takes {} times as long as the solution, and "
                             "the goal is {:g} times.{}{}",
                             formatFigure(ratio), goal.within,
                             own.slowest.message.empty() ? "" : " ", own.slowest.message),
                 goal.advice, own.slowest.place};
}

} // namespace kernelpad
