// How the LaunchMonitor chooses a launch's work-groups, and adds up their results.

#include <kernelpad/model/basics/lists.h>
#include <kernelpad/trace/monitor/launch_monitor.h>
#include <kernelpad/trace/monitor/step_listener.h>

#include <fmt/core.h>

#include <utility>

namespace kernelpad {
namespace {

/// What it takes to start a work-group, in instructions.
constexpr std::uint64_t groupCost = 200;

} // namespace

LaunchMonitor::LaunchMonitor(Setup setup, const AssembledSource& source)
    : setup_(std::move(setup)), faults_(setup_.kernel, setup_.range, arrays_, source),
      races_(setup_.range, faults_), groupCount_(setup_.range.groupCount()),
      middleGroup_(middleGroup(setup_.range)), order_(groupCount_, setup_.groups, setup_.spread)
{
    if (setup_.traceBytes && !setup_.chooseGroup)
        recorder_.emplace(*setup_.traceBytes);
}

void LaunchMonitor::addArgument(std::size_t argument, TracedArray array, Shadow* shadow)
{
    arguments_[argument] = add(std::move(array), shadow);
}

StepListener& LaunchMonitor::followSteps(CodeMap code)
{
    for (CodeVariable& variable : code.variables)
        if (const auto array =
                variable.argument ? arrayOfArgument(*variable.argument) : std::nullopt)
            variable.array = arrays_[*array];
    for (CodeStep& step : code.steps)
        step.place = faults_.locate(step.line);
    for (CodePlace& place : code.places)
        place.caller = faults_.locate(place.callerLine);
    setup_.steps->describe(std::move(code));
    return *setup_.steps;
}

std::optional<std::uint32_t> LaunchMonitor::arrayOfArgument(std::size_t argument) const
{
    return valueAt(arguments_, argument);
}

std::uint32_t LaunchMonitor::declare(TracedArray variable)
{
    const bool lasts = variable.space == AddressSpace::Global && setup_.shadowOfVariable;
    Shadow* shadow = lasts ? &setup_.shadowOfVariable(variable.name) : nullptr;
    return add(std::move(variable), shadow);
}

std::uint32_t LaunchMonitor::add(TracedArray array, Shadow* shadow)
{
    const auto index = static_cast<std::uint32_t>(arrays_.size());
    auto storage = std::ranges::find(storages_, shadow, &Storage::shadow);
    if (storage == storages_.end()) {
        storages_.push_back(
            {.array = index,
             .races = races_.makeMemory(array.isLocal()),
             .own = Shadow(array.isLocal() ? taint::unwritten : taint::clean),
             .written = array.isLocal(),
             .isCounted = array.space == AddressSpace::Global ||
                          (array.space == AddressSpace::Constant && !array.declared)});
        storage = storages_.end() - 1;
        storage->shadow = shadow ? shadow : &storage->own;
        storage->shadow->beginLaunch();
    }
    Tracked tracked{&*storage, array.space, 0, array.start};
    for (const Tracked& other : tracked_)
        tracked.tracedAs += other.space != AddressSpace::Private ? 1 : 0;
    tracked_.push_back(tracked);
    arrays_.push_back(std::move(array));
    return index;
}

void LaunchMonitor::mayWrite(std::uint32_t array)
{
    tracked_[array].storage->written = true;
    if (!arrays_[array].notebookArray.empty())
        outcome_.written.insert(arrays_[array].notebookArray);
}

void LaunchMonitor::keepGroupsInOrder()
{
    if (!recorder_)
        order_ = GroupOrder(groupCount_, {}, false);
}

std::optional<std::uint64_t> LaunchMonitor::chooseGroup()
{
    if (setup_.chooseGroup)
        return setup_.chooseGroup(outcome_.instructions);
    const std::vector<std::uint64_t>& done = outcome_.groups;
    // If work-groups are very slow, three are enough: the first, the last and the middle one. If
    // they had to be stopped, two are.
    const bool isSlow = outcome_.instructions >= setup_.groupLimit / 4;
    const std::size_t fewest = std::min<std::size_t>(setup_.fewestGroups, outcome_.stopped ? 2
                                                                          : isSlow         ? 3
                                                                                   : SIZE_MAX);
    if (done.size() == std::min(setup_.mostGroups, groupCount_) ||
        (done.size() >= fewest && outcome_.instructions >= setup_.allowance) ||
        (recorder_ && recorder_->isFull()))
        return std::nullopt;
    return order_.next();
}

std::optional<std::uint64_t> LaunchMonitor::nextGroup()
{
    const std::optional<std::uint64_t> chosen =
        races_.isNearOverflow() ? std::nullopt : chooseGroup();
    if (!chosen || (setup_.onProgress && !setup_.onProgress(outcome_.instructions)))
        return std::nullopt;
    const std::uint64_t group = outcome_.groups.emplace_back(*chosen);
    if (setup_.traceBytes && setup_.chooseGroup && group == setup_.groups.at(0))
        recorder_.emplace(*setup_.traceBytes);

    setup_.range.listItems(group, numbers_);
    items_.assign(numbers_.size(), {});
    origins_.clear();
    phase_ = 0;
    groupTaint_ = taint::clean;
    for (const Tracked& tracked : tracked_)
        if (tracked.space == AddressSpace::Local)
            tracked.storage->own = Shadow(taint::unwritten);
    races_.beginGroup(group, numbers_);
    counter_.beginGroup(numbers_);
    if (recorder_)
        recorder_->beginGroup(group);
    return group;
}

void LaunchMonitor::endGroup(const GroupCost& cost)
{
    counter_.flush();
    outcome_.stopped = outcome_.stopped || cost.stopped;
    LaunchCounts& counts = outcome_.counts;
    ++counts.groups;
    counts.items += items_.size();
    counts.span = std::max(counts.span, cost.span);
    const std::uint64_t unjudged = outcome_.unjudged;
    for (const Item& item : items_) {
        counts.busiest = std::max(counts.busiest, item.accesses);
        outcome_.unjudged += item.unjudged ? 1 : 0;
    }

    std::vector totals{flops_ += cost.flops};
    std::size_t allocated = 0;
    for (const Storage& storage : storages_) {
        totals.insert(totals.end(), {storage.reads.bytes(), storage.writes.bytes()});
        allocated += storage.races.bytesAllocated() + storage.reads.bytesAllocated() +
                     storage.writes.bytesAllocated();
    }
    const bool isTypical = outcome_.unjudged == unjudged &&
                           (order_.isPastChosen() || outcome_.groups.back() == middleGroup_);
    hasTypicalGroup_ = hasTypicalGroup_ || isTypical;
    totals_.addGroup(totals, isTypical);
    // Each byte of the records costs an instruction, so the budget bounds the memory too.
    outcome_.instructions +=
        cost.instructions + groupCost + allocated - std::exchange(bytesAllocated_, allocated);
    if (recorder_)
        recorder_->endGroup();
}

void LaunchMonitor::endLaunch(std::span<const LineRuns> lines, std::size_t privateBytes)
{
    outcome_.lines.assign(lines.begin(), lines.end());
    outcome_.privateBytes = privateBytes;
    for (const LineRuns& line : lines)
        if (line.needlessDouble && line.runs > 0)
            faults_.addNeedlessDouble(line.line);
}

void LaunchMonitor::fail(int line, const std::string& reason)
{
    const SourceLine place = faults_.locate(line);
    outcome_.failure = place.line == 0
                           ? reason
                           : fmt::format("{} (line {} of {})", reason, place.line, place.file);
    outcome_.groups.resize(outcome_.counts.groups);
    counter_.flush();
}

LaunchMonitor::Outcome LaunchMonitor::finish(std::vector<Finding>& findings,
                                             std::vector<Finding>& notes)
{
    faults_.moveTo(findings, notes);
    std::ranges::sort(outcome_.groups);
    for (const RequestCounter::Site& site : counter_.sites()) {
        const TracedArray& array = arrays_[site.target.array];
        if (site.counts.accesses > 0)
            outcome_.counts += {.lines = {{faults_.locate(site.line), array.name, array.space,
                                           array.type.size, site.target.kind, site.counts}}};
    }
    outcome_.allGroups = outcome_.counts.groups == groupCount_;
    outcome_.work = estimateWork();
    const Taint unsettled = outcome_.allGroups && !outcome_.stopped ? launchTaint_ : taint::unknown;
    for (const Storage& storage : storages_)
        if (storage.written && unsettled != taint::clean) {
            // A work-item that was stopped might have changed what it wrote.
            if (outcome_.stopped || !outcome_.failure.empty())
                storage.shadow->beginLaunch();
            storage.shadow->forget(unsettled);
        }
    if (recorder_ && outcome_.failure.empty())
        outcome_.trace = makeTrace();
    return std::move(outcome_);
}

std::optional<CountedWork> LaunchMonitor::estimateWork() const
{
    if (outcome_.stopped || !outcome_.failure.empty() || outcome_.groups.empty() ||
        setup_.chooseGroup || (outcome_.unjudged > 0 && !hasTypicalGroup_))
        return std::nullopt;
    const std::uint64_t leftOut = groupCount_ - outcome_.counts.groups;
    CountedWork work{.flops = totals_.estimate(0, leftOut),
                     .items = static_cast<double>(elementCount(setup_.range.global)),
                     .scaled = leftOut > 0 || outcome_.unjudged > 0};
    for (std::size_t i = 0; i < storages_.size(); ++i) {
        const TracedArray& array = arrays_[storages_[i].array];
        const auto size = static_cast<double>(array.size() * array.type.size);
        for (const std::size_t total : {1 + 2 * i, 2 + 2 * i})
            work.bytes += std::max(std::min(totals_.estimate(total, leftOut), size),
                                   totals_.estimate(total, 0));
    }
    return work;
}

Trace LaunchMonitor::makeTrace()
{
    Trace trace{.kernel = setup_.kernel, .range = setup_.range, .counts = outcome_.counts};
    for (const TracedArray& array : arrays_)
        if (array.space != AddressSpace::Private)
            trace.arrays.push_back(array);
    for (const int line : recorder_->lines())
        trace.lines.push_back(faults_.locate(line));
    for (const Storage& storage : storages_)
        if (storage.races.hasRace)
            recorder_->markRaces(storage.array, trace.arrays);
    recorder_->moveTo(trace);
    return trace;
}

} // namespace kernelpad
