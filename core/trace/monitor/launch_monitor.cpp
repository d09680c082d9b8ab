#include <kernelpad/model/basics/lists.h>
#include <kernelpad/trace/monitor/launch_monitor.h>
#include <kernelpad/trace/monitor/step_listener.h>

#include <fmt/core.h>

#include <utility>

namespace kernelpad {
namespace {

/// What it takes to start a work-group, in instructions.
constexpr std::uint64_t groupCost = 200;

Taint worst(std::span<const Taint> taints)
{
    Taint most = taint::clean;
    for (const Taint one : taints)
        most = std::max(most, one);
    return most;
}

Access::State stateOf(const MemoryAccess& access, std::span<const Taint> taints)
{
    if (!access.isValid())
        return Access::State::Outside;
    // A struct's padding is never written.
    if (worst(taints) > taint::unwritten || std::ranges::min(taints) == taint::unwritten)
        return Access::State::Uninitialised;
    const auto isKnown = [](Taint one) { return one == taint::clean || one == taint::unwritten; };
    return std::ranges::all_of(taints, isKnown) ? Access::State::Known : Access::State::Skipped;
}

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
    // Of very slow work-groups the first, the last and the middle one are enough, and of endless
    // ones the first two.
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
    const std::optional<std::uint64_t> chosen = races_.isWornOut() ? std::nullopt : chooseGroup();
    if (!chosen || (setup_.onProgress && !setup_.onProgress(outcome_.instructions)))
        return std::nullopt;
    const std::uint64_t group = outcome_.groups.emplace_back(*chosen);
    if (setup_.traceBytes && setup_.chooseGroup && group == setup_.groups.at(0))
        recorder_.emplace(*setup_.traceBytes);

    setup_.range.listItems(group, numbers_);
    items_.assign(numbers_.size(), {});
    origins_.clear();
    phase_ = 0;
    groupDoubt_ = taint::clean;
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

// These two take most of a check's time. All that they usually do is inlined, and the rest kept
// out.

[[gnu::flatten]] bool LaunchMonitor::readWord(Moment at, std::uint32_t array, std::size_t offset)
{
    const Tracked& tracked = tracked_[array];
    Storage& storage = *tracked.storage;
    if (recorder_ || setup_.steps || tracked.start != 0 ||
        (storage.written && !races_.isRepeatedRead(at.site, array, offset, storage.races)) ||
        !storage.shadow->isCleanWord(offset))
        return false;
    if (storage.isCounted)
        storage.reads.add(offset, 4);
    ++items_[at.item].accesses;
    counter_.add(at, {array, AccessKind::Read, tracked.space}, static_cast<std::int64_t>(offset),
                 4);
    return true;
}

[[gnu::flatten]] void LaunchMonitor::access(Moment at, const MemoryAccess& access,
                                            std::span<Taint> taints)
{
    const bool judged = items_[at.item].doubt == taint::clean && !access.unsure;
    if (judged && (!access.isValid() || access.misaligned))
        faults_.addBadAccess(numbers_[at.item], at.line, access);
    const bool isShared = access.array != MemoryAccess::nowhere &&
                          tracked_[access.array].space != AddressSpace::Private;
    if (!isShared || !access.isValid()) {
        std::ranges::fill(taints, taint::spoilt);
        if (isShared)
            record(at, access, taints);
        return;
    }

    const Tracked& tracked = tracked_[access.array];
    Storage& storage = *tracked.storage;
    const std::size_t offset = tracked.start + static_cast<std::size_t>(access.offset);
    if (judged && storage.written) {
        // Any work-item may copy any element, so not just the one that has written it.
        const auto item =
            access.byGroup ? static_cast<std::uint32_t>((at.item + 1) % items_.size()) : at.item;
        races_.add({item, at.site, at.line}, access, offset, storage.races);
        if (recorder_)
            recorder_->addTouch(tracked.start == arrays_[storage.array].start ? storage.array
                                                                              : access.array,
                                item, access.compares);
    }
    if (storage.isCounted && access.kind != AccessKind::Write)
        storage.reads.add(offset, access.bytes);
    if (access.kind == AccessKind::Read || access.onlyReads) {
        storage.shadow->read(offset, taints);
        record(at, access, taints);
        return;
    }
    if (storage.isCounted)
        storage.writes.add(offset, access.bytes);
    store(at, access, taints);
}

[[gnu::noinline]] void LaunchMonitor::store(Moment at, const MemoryAccess& access,
                                            std::span<Taint> taints)
{
    const Tracked& tracked = tracked_[access.array];
    Shadow& shadow = *tracked.storage->shadow;
    const std::size_t offset = tracked.start + static_cast<std::size_t>(access.offset);
    // An atomic function returns the old value, and most make the new one from it.
    Taint old = taint::clean;
    if (access.kind == AccessKind::Atomic) {
        const Taint operand = worst(taints);
        shadow.read(offset, taints);
        old = worst(taints);
        if (old == taint::unwritten)
            old = readUnwritten(at, access);
        std::ranges::fill(taints, access.replaces ? operand : std::max(operand, old));
    }
    const Taint doubt = items_[at.item].doubt;
    if (doubt != taint::clean)
        std::ranges::fill(taints, doubt);
    record(at, access, taints);

    if (const Taint value = worst(taints);
        value >= taint::firstOrigin && tracked.space != AddressSpace::Local) {
        faults_.addUse(originOf(at.item, value), at.line, [&] {
            return "ends up in " + faults_.nameOf(access.array, access.offset, access.bytes);
        });
        std::ranges::fill(taints, taint::spoilt);
    }
    shadow.write(offset, taints,
                 access.kind == AccessKind::Write && doubt == taint::clean && !access.unsure);
    if (access.replaces)
        std::ranges::fill(taints, old);
}

void LaunchMonitor::record(Moment at, const MemoryAccess& access, std::span<const Taint> taints)
{
    ++items_[at.item].accesses;
    const std::uint32_t request =
        counter_.add(at, {access.array, access.kind, tracked_[access.array].space}, access.offset,
                     access.isValid() ? access.bytes : 0);
    if (recorder_)
        trace(at, access, taints, request);
}

[[gnu::noinline]] void LaunchMonitor::trace(Moment at, const MemoryAccess& access,
                                            std::span<const Taint> taints, std::uint32_t request)
{
    const auto [element, within] = elementAt(arrays_[access.array], access.offset);
    recorder_->add({.item = numbers_[at.item],
                    .element = element,
                    .within = within,
                    .bytes = access.bytes,
                    .phase = phase_,
                    .line = recorder_->indexOf(at.line),
                    .request = request,
                    .array = tracked_[access.array].tracedAs,
                    .kind = access.kind,
                    .state = stateOf(access, taints)},
                   {access.value, access.isValid() ? access.bytes : 0});
}

Taint LaunchMonitor::readUnwritten(Moment at, const MemoryAccess& access)
{
    // A work-item that went astray might have written it.
    const AddressSpace space = tracked_[access.array].space;
    const Taint doubt = space == AddressSpace::Private ? items_[at.item].doubt
                        : space == AddressSpace::Local ? groupDoubt_
                                                       : launchDoubt_;
    return doubt != taint::clean
               ? doubt
               : taintFor(at.item, {numbers_[at.item], at.line, access.array,
                                    static_cast<std::size_t>(access.offset), access.bytes});
}

Taint LaunchMonitor::divideByZero(Moment at)
{
    const Taint doubt = items_[at.item].doubt;
    return doubt != taint::clean ? doubt : taintFor(at.item, {numbers_[at.item], at.line});
}

Taint LaunchMonitor::taintFor(std::uint32_t item, const Origin& origin)
{
    auto found = std::ranges::find_if(origins_, [&](const Origins& known) {
        return known.first.line == origin.line && known.first.array == origin.array;
    });
    if (found == origins_.end() && origins_.size() + taint::firstOrigin <= UINT8_MAX)
        found = origins_.insert(found, {origin});
    if (found == origins_.end())
        return taint::spoilt;
    found->latest[item] = origin;
    return static_cast<Taint>(taint::firstOrigin + (found - origins_.begin()));
}

/// A value that came from another work-item is put down to the first that had one like it.
const Origin& LaunchMonitor::originOf(std::uint32_t item, Taint value) const
{
    const Origins& origins = origins_.at(value - taint::firstOrigin);
    const auto own = origins.latest.find(item);
    return own != origins.latest.end() ? own->second : origins.first;
}

void LaunchMonitor::use(Moment at, Taint value, Use use)
{
    constexpr std::array fates{"decides a branch", "is used as an index", "is used as an event"};
    if (value >= taint::firstOrigin && items_[at.item].doubt == taint::clean)
        faults_.addUse(originOf(at.item, value), at.line,
                       [&] { return fates.at(static_cast<std::size_t>(use)); });
    castDoubt(at.item, value == taint::unknown ? taint::unknown : taint::spoilt,
              use != Use::Address);
}

void LaunchMonitor::compute(Moment at, const ArithmeticEvent& event)
{
    if (items_[at.item].doubt != taint::clean)
        return;
    faults_.addArithmetic(numbers_[at.item], at.line, event);
    if (event.kind != ArithmeticEvent::Kind::NotANumber)
        castDoubt(at.item, taint::spoilt, true);
}

/// `steers` says that all which the work-item does from now on may depend on the value.
void LaunchMonitor::castDoubt(std::uint32_t item, Taint doubt, bool steers)
{
    items_[item].unjudged |= doubt == taint::unknown;
    if (steers)
        items_[item].doubt = std::max(items_[item].doubt, doubt);
    groupDoubt_ = std::max(groupDoubt_, doubt);
    launchDoubt_ = std::max(launchDoubt_, doubt);
}

void LaunchMonitor::passBarrier(int line, Fences fences)
{
    counter_.flush();
    races_.passBarrier(line, fences);
    if (recorder_)
        recorder_->addBarrier(line, fences);
    ++outcome_.counts.barriers;
    ++phase_;
    // What a stray index really wrote is not known, so none of the group's local memory is.
    for (const Tracked& tracked : tracked_)
        if (groupDoubt_ != taint::clean && tracked.space == AddressSpace::Local)
            tracked.storage->own = Shadow(groupDoubt_);
}

void LaunchMonitor::passSubGroupBarrier(std::uint32_t subGroup, Fences fences)
{
    counter_.flush();
    ++outcome_.counts.subGroupCalls;
    races_.passSubGroupBarrier(subGroup, fences);
    if (recorder_)
        recorder_->addSubGroupBarrier(subGroup, fences);
}

void LaunchMonitor::diverge(std::span<const std::optional<Arrival>> waiting, std::uint32_t first,
                            bool inSubGroup)
{
    if (std::ranges::all_of(std::span(items_).subspan(first, waiting.size()),
                            [](const Item& item) { return item.doubt == taint::clean; }))
        faults_.addDivergence(outcome_.groups.back(), waiting, first, inSubGroup);
    // What the work-items do from here on is undefined, and any fault in it follows from this one.
    for (std::uint32_t item = first; item < first + waiting.size(); ++item)
        castDoubt(item, taint::spoilt, true);
}

void LaunchMonitor::misuseCopy(Moment at)
{
    if (groupDoubt_ == taint::clean)
        faults_.addMisusedCopy(outcome_.groups.back(), at.line);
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
    const Taint doubt = outcome_.allGroups && !outcome_.stopped ? launchDoubt_ : taint::unknown;
    for (const Storage& storage : storages_)
        if (storage.written && doubt != taint::clean) {
            // A work-item that was stopped might have changed what it wrote.
            if (outcome_.stopped || !outcome_.failure.empty())
                storage.shadow->beginLaunch();
            storage.shadow->forget(doubt);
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
