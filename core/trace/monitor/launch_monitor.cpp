#include <kernelpad/model/basics/lists.h>
#include <kernelpad/trace/monitor/launch_monitor.h>

#include <fmt/core.h>

#include <utility>

namespace kernelpad {
namespace {

/// Past this many, a read of unwritten memory is put down to an earlier one on its line.
constexpr std::size_t mostReads = 1 << 18;

Taint worst(std::span<const Taint> taints)
{
    return taints.empty() ? taint::clean : std::ranges::max(taints);
}

Access::State stateOf(const MemoryAccess& access, std::span<const Taint> taints)
{
    if (!access.isInside())
        return Access::State::Outside;
    // A struct's padding is never written.
    if (worst(taints) > taint::unwritten || std::ranges::min(taints) == taint::unwritten)
        return Access::State::Uninitialised;
    const auto isKnown = [](Taint one) { return one == taint::clean || one == taint::unwritten; };
    return std::ranges::all_of(taints, isKnown) ? Access::State::Known : Access::State::Skipped;
}

} // namespace

LaunchMonitor::LaunchMonitor(Setup setup, const AssembledSource& source)
    : setup_(std::move(setup)), faults_(setup_.kernel, setup_.range, arrays_, source)
{
    if (setup_.traceBytes)
        recorder_.emplace(*setup_.traceBytes);
}

void LaunchMonitor::addArgument(std::size_t argument, TracedArray array, Shadow* shadow)
{
    const std::size_t index = arguments_[argument] = declare(std::move(array));
    if (!shadow)
        return;
    shadow->beginLaunch();
    storage_[index]->shared = shadow;
    storage_[index] = *std::ranges::find(storage_, shadow, &Storage::shared);
}

std::optional<std::size_t> LaunchMonitor::arrayOfArgument(std::size_t argument) const
{
    return valueAt(arguments_, argument);
}

std::size_t LaunchMonitor::declare(TracedArray variable)
{
    tracedAs_.push_back(static_cast<std::uint16_t>(std::ranges::count_if(
        arrays_, [](const TracedArray& array) { return array.space != AddressSpace::Private; })));
    const bool isLocal = variable.isLocal();
    storage_.push_back(std::make_shared<Storage>(
        Storage{.own = Shadow(isLocal ? taint::unwritten : taint::clean), .written = isLocal}));
    arrays_.push_back(std::move(variable));
    return arrays_.size() - 1;
}

void LaunchMonitor::mayWrite(std::size_t array)
{
    storage_[array]->written = true;
    if (!arrays_[array].notebookArray.empty())
        outcome_.written.insert(arrays_[array].notebookArray);
}

std::optional<std::uint64_t> LaunchMonitor::nextGroup()
{
    std::vector<std::uint64_t>& done = outcome_.groups;
    if (done.size() == std::min(setup_.mostGroups, setup_.range.groupCount()) ||
        (done.size() >= setup_.fewestGroups && outcome_.instructions >= setup_.allowance) ||
        (recorder_ && recorder_->isFull()) ||
        (setup_.onProgress && !setup_.onProgress(outcome_.instructions)))
        return std::nullopt;
    if (done.size() < setup_.groups.size()) {
        done.push_back(setup_.groups[done.size()]);
    } else {
        while (std::ranges::count(setup_.groups, nextInOrder_) > 0)
            ++nextInOrder_;
        done.push_back(nextInOrder_++);
    }

    const LaunchRange& range = setup_.range;
    items_.assign(range.groupSize(), {});
    for (std::size_t i = 0; i < items_.size(); ++i)
        items_[i].number =
            i % range.local[0] != 0 ? items_[i - 1].number + 1 : range.itemOf(done.back(), i);
    waiting_.assign(items_.size(), {});
    phase_ = localEpoch_ = globalEpoch_ = 0;
    groupDoubt_ = taint::clean;
    for (std::size_t i = 0; i < arrays_.size(); ++i)
        if (arrays_[i].isLocal())
            *storage_[i] = {.own = Shadow(taint::unwritten), .written = true};
    if (recorder_)
        recorder_->beginGroup(done.back());
    return done.back();
}

void LaunchMonitor::endGroup(std::uint64_t instructions, bool stopped)
{
    counter_.flush();
    outcome_.instructions += instructions;
    outcome_.stopped = outcome_.stopped || stopped;
    LaunchCounts& counts = outcome_.counts;
    ++counts.groups;
    counts.items += items_.size();
    for (const Item& item : items_) {
        counts.busiest = std::max(counts.busiest, item.accesses);
        outcome_.unjudged += item.unjudged ? 1 : 0;
    }
    if (recorder_) {
        recorder_->endGroup();
        markRaces(true);
    }
}

void LaunchMonitor::access(Moment at, const MemoryAccess& access, std::span<Taint> taints)
{
    const bool judged = items_[at.item].doubt == taint::clean && !access.unsure;
    if (judged && (!access.isInside() || access.misaligned))
        faults_.addBadAccess(items_[at.item].number, at.line, access);
    const bool isShared = access.array && arrays_[*access.array].space != AddressSpace::Private;
    if (!isShared || !access.isInside()) {
        std::ranges::fill(taints, taint::spoilt);
        if (isShared)
            record(at, access, taints);
        return;
    }

    Storage& storage = *storage_[*access.array];
    if (judged && storage.written && !access.byGroup)
        findRaces(at, access);
    if (access.kind == AccessKind::Read) {
        storage.shadow().read(static_cast<std::size_t>(access.offset), taints);
        record(at, access, taints);
    } else {
        store(at, access, taints);
    }
}

void LaunchMonitor::findRaces(Moment at, const MemoryAccess& access)
{
    const Touch touch{items_[at.item].number,
                      static_cast<std::uint32_t>(outcome_.groups.size()),
                      phase_,
                      arrays_[*access.array].isLocal() ? localEpoch_ : globalEpoch_,
                      at.line,
                      static_cast<std::uint16_t>(*access.array),
                      access.kind,
                      access.compares,
                      recorder_ ? recorder_->nextRecord() : 0};
    Storage& storage = *storage_[*access.array];
    if (recorder_ && !recorder_->isFull())
        storage.touches.push_back(touch);
    for (const Conflict& conflict : storage.races.add(
             touch, static_cast<std::size_t>(access.offset), {access.value, access.bytes})) {
        faults_.addRace(touch, conflict);
        storage.hasRace |= conflict.harmless == Conflict::Harmless::No;
    }
}

/// Marks the trace's races in the work-group's local arrays, or in all other arrays.
void LaunchMonitor::markRaces(bool local)
{
    for (std::size_t i = 0; i < arrays_.size(); ++i)
        if (storage_[i]->hasRace && arrays_[i].isLocal() == local)
            recorder_->markRaces(std::exchange(storage_[i]->touches, {}), arrays_);
}

void LaunchMonitor::store(Moment at, const MemoryAccess& access, std::span<Taint> taints)
{
    Shadow& shadow = storage_[*access.array]->shadow();
    const auto offset = static_cast<std::size_t>(access.offset);
    if (access.kind == AccessKind::Atomic && !access.replaces) {
        const Taint operand = worst(taints);
        shadow.read(offset, taints);
        const Taint old = worst(taints);
        std::ranges::fill(
            taints, std::max(operand, old == taint::unwritten ? readUnwritten(at, access) : old));
    }
    const Taint doubt = items_[at.item].doubt;
    for (Taint& one : taints)
        one = doubt != taint::clean ? doubt : one;
    record(at, access, taints);

    if (const Taint value = worst(taints);
        value >= taint::firstRead && !arrays_[*access.array].isLocal()) {
        faults_.addUninitialised(reads_[value - taint::firstRead], at.line, [&] {
            return "ends up in " + faults_.nameOf(*access.array, access.offset, access.bytes);
        });
        std::ranges::fill(taints, taint::spoilt);
    }
    shadow.write(offset, taints,
                 access.kind == AccessKind::Write && doubt == taint::clean && !access.unsure);
}

void LaunchMonitor::record(Moment at, const MemoryAccess& access, std::span<const Taint> taints)
{
    const TracedArray& array = arrays_[*access.array];
    Item& item = items_[at.item];
    ++item.accesses;
    const std::uint32_t request = counter_.add(at, item.number, access, array.space);
    if (!recorder_)
        return;
    const auto [element, within] = elementAt(array, access.offset);
    recorder_->add({.item = item.number,
                    .element = element,
                    .within = within,
                    .bytes = access.bytes,
                    .phase = phase_,
                    .line = recorder_->indexOf(at.line),
                    .request = request,
                    .array = tracedAs_[*access.array],
                    .kind = access.kind,
                    .state = stateOf(access, taints)},
                   {access.value, access.isInside() ? access.bytes : 0});
}

Taint LaunchMonitor::readUnwritten(Moment at, const MemoryAccess& access)
{
    // A work-item that went astray might have written it.
    const AddressSpace space = arrays_[*access.array].space;
    const Taint doubt = space == AddressSpace::Private ? items_[at.item].doubt
                        : space == AddressSpace::Local ? groupDoubt_
                                                       : launchDoubt_;
    if (doubt != taint::clean)
        return doubt;
    if (reads_.size() >= mostReads) {
        const auto like =
            std::ranges::find_if(reads_.rbegin(), reads_.rend(), [&](const UnwrittenRead& read) {
                return read.line == at.line && read.array == *access.array;
            });
        if (like != reads_.rend() && like - reads_.rbegin() < 1000)
            return taint::firstRead + static_cast<Taint>(reads_.rend() - like - 1);
    }
    reads_.push_back({items_[at.item].number, at.line, static_cast<std::uint32_t>(*access.array),
                      static_cast<std::size_t>(access.offset), access.bytes});
    return taint::firstRead + static_cast<Taint>(reads_.size() - 1);
}

void LaunchMonitor::use(Moment at, Taint value, Use use)
{
    Item& item = items_[at.item];
    if (value >= taint::firstRead && item.doubt == taint::clean)
        faults_.addUninitialised(reads_[value - taint::firstRead], at.line, [use] {
            return use == Use::Branch ? "decides a branch" : "is used as an index";
        });
    const Taint doubt = value == taint::unknown ? taint::unknown : taint::spoilt;
    item.unjudged = item.unjudged || doubt == taint::unknown;
    if (use == Use::Branch)
        item.doubt = std::max(item.doubt, doubt);
    groupDoubt_ = std::max(groupDoubt_, doubt);
    launchDoubt_ = std::max(launchDoubt_, doubt);
}

void LaunchMonitor::release(bool local, bool global)
{
    counter_.flush();
    if (std::ranges::all_of(items_, [](const Item& item) { return item.doubt == taint::clean; }))
        faults_.addDivergence(outcome_.groups.back(), waiting_);
    if (recorder_)
        recorder_->addBarrier(
            (*std::ranges::find_if(waiting_, &std::optional<Arrival>::has_value))->line);
    waiting_.assign(items_.size(), {});
    ++outcome_.counts.barriers;
    ++phase_;
    localEpoch_ += local ? 1 : 0;
    globalEpoch_ += global ? 1 : 0;
    // What a stray index really wrote is not known, so none of the group's local memory is.
    for (std::size_t i = 0; i < arrays_.size() && groupDoubt_ != taint::clean; ++i)
        if (arrays_[i].isLocal()) {
            storage_[i]->own.beginLaunch();
            storage_[i]->own.forget(groupDoubt_);
        }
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
    outcome_.groups.pop_back();
    counter_.flush();
    if (recorder_)
        recorder_->endGroup();
}

LaunchMonitor::Outcome LaunchMonitor::finish(std::vector<Finding>& findings,
                                             std::vector<Finding>& notes)
{
    faults_.moveTo(findings, notes);
    std::ranges::sort(outcome_.groups);
    for (const RequestCounter::Site& site : counter_.sites()) {
        const TracedArray& array = arrays_[site.array];
        if (site.counts.accesses > 0)
            outcome_.counts += {.lines = {{faults_.locate(site.line), array.name, array.space,
                                           array.type.size, site.kind, site.counts}}};
    }
    outcome_.allGroups = outcome_.counts.groups == setup_.range.groupCount();
    const Taint doubt = outcome_.allGroups && !outcome_.stopped ? launchDoubt_ : taint::unknown;
    for (const std::shared_ptr<Storage>& storage : storage_)
        if (storage->shared && storage->written && doubt != taint::clean) {
            // A work-item that was stopped might have changed what it wrote.
            if (outcome_.stopped || !outcome_.failure.empty())
                storage->shared->beginLaunch();
            storage->shared->forget(doubt);
        }
    if (recorder_)
        outcome_.trace = makeTrace();
    return std::move(outcome_);
}

Trace LaunchMonitor::makeTrace()
{
    Trace trace{.kernel = setup_.kernel, .range = setup_.range, .counts = outcome_.counts};
    for (const TracedArray& array : arrays_)
        if (array.space != AddressSpace::Private)
            trace.arrays.push_back(array);
    for (const int line : recorder_->lines())
        trace.lines.push_back(faults_.locate(line));
    markRaces(false);
    recorder_->moveTo(trace);
    return trace;
}

} // namespace kernelpad
