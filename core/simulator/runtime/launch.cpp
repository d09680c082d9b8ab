// The scheduler. Each work-item runs on a fiber until it ends or has to wait. Sub-group after
// sub-group runs up to the next barrier, so the order is the same in every run.

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/simulator/runtime/fibers.h>
#include <kernelpad/simulator/runtime/group_work.h>
#include <kernelpad/simulator/runtime/images.h>
#include <kernelpad/simulator/runtime/launch.h>
#include <kernelpad/simulator/runtime/print.h>

#include <cstdio>
#include <map>

namespace kernelpad::simulator {
namespace {

/// What starting or resuming a work-item takes, in instructions.
constexpr std::uint64_t switchCost = 20;
/// After this many atomic functions, a work-item may be waiting for another. One that changes
/// nothing counts as many.
constexpr std::uint32_t mostAtomics = 4096;
constexpr std::uint32_t idleWeight = 64;
/// After this many turns of its work-items, so may a whole sub-group.
constexpr int mostRounds = 64;

/// From Clang's memory_order and memory_scope.
Release releaseOf(std::uint64_t order, std::uint64_t scope)
{
    return order < 3                  ? Release::None
           : scope == 2 || scope == 3 ? Release::ToLaunch
                                      : Release::ToGroup;
}

CodeMap mapOf(const KernelCode& code, std::size_t sharedRegions)
{
    CodeMap map{.steps = code.steps,
                .places = code.places,
                .hasGlobalAtomics = code.hasGlobalAtomics,
                .hasSubGroupWork = std::ranges::any_of(code.sites, &Site::inSubGroup)};
    for (const Region& region : code.regions) {
        const std::size_t number = map.variables.size();
        const bool isArgument =
            number >= code.firstArgument && number < sharedRegions && region.isUsers;
        map.variables.push_back(
            {region.array, region.isNamed || isArgument, region.isPointer, region.isUsed,
             region.mayBeWritten,
             isArgument ? std::optional(number - code.firstArgument) : std::nullopt});
    }
    return map;
}

class Scheduler {
public:
    Scheduler(const KernelCode& code, const LaunchRange& range, std::span<const Backing> backings,
              std::span<const std::byte> arguments, SimulationListener* listener);
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;

    void run();

private:
    enum class State : std::uint8_t { Ready, WithSubGroup, WithGroup, Ended };

    struct Item {
        State state = State::Ready;
        Release fenced = Release::None; ///< what its next atomic function hands over, after a fence
        std::uint8_t fenceFlags = 0;    ///< of the barrier that it waits at
        std::array<std::uint16_t, 3> localId{};
        std::uint32_t atomics = 0;
        std::uint64_t spent = 0;
        std::uint64_t reached = 0; ///< the span of its group, up to where it is now
        Fiber* fiber = nullptr;    ///< from its start to its end
        std::byte* frame = nullptr;
    };

    /// Compiled code can't be unwound, so an error is kept, and the work-item is left without fuel.
    template <typename Work>
    void guarded(std::uint32_t site, Work work) noexcept;
    template <void (Memory::*method)(std::uint32_t, std::uint64_t, Taint)>
    static void transfer(Registers& registers, std::uint32_t site, std::uint64_t address,
                         std::uint32_t addressTaint) noexcept;
    static void dispatch(Registers& registers, std::uint32_t site) noexcept;
    void carryOut(const Call& call);
    void updateAtomically(const Call& call);
    void meet(const Call& call);

    void beginGroup(std::uint64_t group);
    void runGroup();
    /// Returns whether some of its work-items still want a turn.
    bool runSubGroup(std::uint32_t first, std::uint32_t end);
    void runItem(std::uint32_t index);
    std::int64_t fuelFor(std::uint32_t index) const;
    bool releaseSubGroup(std::uint32_t first, std::uint32_t end);
    Fences release(std::uint32_t first, std::uint32_t end, const Arrival& leader, bool inSubGroup);
    void abandonGroup();
    std::uint64_t countFlops() const;
    std::vector<LineRuns> countLines() const;

    std::array<std::uint64_t, 4>& answer(Query query)
    {
        return registers_.answers[static_cast<std::size_t>(query)];
    }

    Registers registers_{};
    const KernelCode& code_;
    const LaunchRange& range_;
    SimulationListener* listener_;
    StepListener* steps_ = nullptr;
    Memory memory_;
    GroupCopies copies_;
    std::vector<std::uint64_t> runs_; ///< of each block
    std::vector<std::vector<std::byte>> frames_;
    std::vector<std::byte*> idleFrames_;
    std::function<void()> task_;
    std::exception_ptr failure_;
    int failureLine_ = 0;

    // Of the current work-group.
    std::vector<Item> items_;
    std::vector<std::optional<Arrival>> waiting_;
    std::vector<Share> shares_;
    std::array<std::uint64_t, 3> corner_{}; ///< its first work-item's id, without the offset
    std::uint32_t current_ = 0;
    std::uint64_t limit_ = INT64_MAX;
    std::uint64_t spent_ = 0;
    std::uint64_t span_ = 0;
    bool stopped_ = false;
    bool abandoned_ = false;
};

Scheduler::Scheduler(const KernelCode& code, const LaunchRange& range,
                     std::span<const Backing> backings, std::span<const std::byte> arguments,
                     SimulationListener* listener)
    : code_(code), range_(range), listener_(listener),
      memory_(code, backings, listener, registers_), copies_(memory_, listener),
      runs_(code.blocks.size()), task_([this] {
          const bool finished = code_.run(registers_);
          stopped_ = stopped_ || !finished;
          items_[current_].state = State::Ended;
      })
{
    registers_ = {.runs = runs_.data(),
                  .arguments = arguments.data(),
                  .launch = this,
                  .load = transfer<&Memory::load<false>>,
                  .store = transfer<&Memory::store<false>>,
                  .loadWord = transfer<&Memory::loadWord>,
                  .storeWord = transfer<&Memory::store<true>>,
                  .call = dispatch};
    if (listener && listener->wantsSteps()) {
        steps_ = &listener->followSteps(mapOf(code, backings.size()));
        memory_.tell(*steps_);
    }
    using enum Query;
    for (const Query size : {GlobalSize, LocalSize, EnqueuedLocalSize, NumGroups})
        answer(size).fill(1);
    std::ranges::copy(range.global, answer(GlobalSize).begin());
    std::ranges::copy(range.local, answer(EnqueuedLocalSize).begin());
    std::ranges::copy(range.groups(), answer(NumGroups).begin());
    std::ranges::copy(range.offset, answer(GlobalOffset).begin());
    answer(WorkDim)[0] = range.global.size();
    answer(MaxSubGroupSize)[0] = std::min(subGroupSize, elementCount(range.local));
    answer(EnqueuedNumSubGroups)[0] = divUp(elementCount(range.local), subGroupSize);
}

template <typename Work>
void Scheduler::guarded(std::uint32_t site, Work work) noexcept
{
    try {
        work();
    } catch (...) {
        if (!failure_) {
            failure_ = std::current_exception();
            failureLine_ = site < code_.sites.size() ? code_.sites[site].line : 0;
        }
        abandoned_ = true;
        spent_ = 0;
        registers_.fuel = -1;
    }
}

template <void (Memory::*method)(std::uint32_t, std::uint64_t, Taint)>
[[gnu::flatten]] void Scheduler::transfer(Registers& registers, std::uint32_t site,
                                          std::uint64_t address,
                                          std::uint32_t addressTaint) noexcept
{
    Scheduler& self = *static_cast<Scheduler*>(registers.launch);
    self.guarded(site,
                 [&] { (self.memory_.*method)(site, address, static_cast<Taint>(addressTaint)); });
}

void Scheduler::dispatch(Registers& registers, std::uint32_t site) noexcept
{
    Scheduler& self = *static_cast<Scheduler*>(registers.launch);
    const Call call{registers, self.code_.sites[site], site};
    self.guarded(site, [&] { self.carryOut(call); });
}

void Scheduler::carryOut(const Call& call)
{
    const Site& site = call.site;
    const Moment at = memory_.momentAt(call.number);
    switch (site.action) {
    case Action::ReadVariable:
        return call.give(0, memory_.readVariable(call.number));
    case Action::Divide:
        return call.give(0, listener_->divideByZero(at));
    case Action::Use:
        return listener_->use(at, call.taint(0),
                              static_cast<SimulationListener::Use>(site.variant));
    case Action::BadIndex: {
        const MemoryAccess::BadIndex index{call.integer(0), call.bits(1)};
        return site.typeName.empty() ? memory_.refuseIndex(index)
                                     : listener_->access(at, {.badIndex = &index}, {});
    }
    case Action::Step:
        if (!steps_->step(current_, site.variant, registers_.passes)) {
            stopped_ = true;
            registers_.fuel = -1;
        }
        return;
    case Action::Assign:
        return memory_.assign(call);
    case Action::Compute:
        if (steps_ && site.variant == static_cast<std::uint32_t>(ArithmeticEvent::Kind::NotANumber))
            steps_->move({Movement::Kind::NotANumber, current_});
        return listener_->compute(at, {static_cast<ArithmeticEvent::Kind>(site.variant),
                                       site.typeName, [&] { return describeComputation(call); }});
    case Action::Copy:
        return memory_.copy(call.number, call.pointer(0), call.pointer(1), call.bits(2), false);
    case Action::Fill:
        return memory_.fill(call);
    case Action::Declare:
        return memory_.forget(call.pointer(0));
    case Action::Atomic:
        return updateAtomically(call);
    case Action::Fence:
        items_[current_].fenced =
            std::max(items_[current_].fenced, releaseOf(call.bits(0), call.bits(1)));
        return;
    case Action::Meet:
        return meet(call);
    case Action::StartCopy:
        return copies_.start(call);
    case Action::ReadImage:
    case Action::WriteImage:
    case Action::AskImage:
        return useImage(call, memory_);
    case Action::ToHalf:
        for (std::size_t lane = 0; lane < site.value.lanes; ++lane)
            call.give(roundToHalf(call.real(0, lane), static_cast<Rounding>(site.variant)),
                      registers_.operands[0].taints[lane], lane);
        return;
    case Action::SpaceOf:
        return call.give(static_cast<std::uint64_t>(memory_.spaceOf(call.pointer(0))),
                         call.taint(0));
    case Action::Print:
        if (const std::string text = listener_ ? "" : formatPrint(call, memory_); !text.empty())
            std::fwrite(text.data(), 1, text.size(), stdout);
        return call.give(0);
    default:
        throw Error(ErrorKind::Crash,
                    "A work-item comes to a trap, or to code that must never run.");
    }
}

/// A launch without a listener takes turns at every atomic function, as the lanes of a GPU do, so
/// that an update which can be lost is lost. One with a listener keeps the plain order where it
/// can.
void Scheduler::updateAtomically(const Call& call)
{
    Item& item = items_[current_];
    if (!listener_ || item.atomics >= mostAtomics) {
        item.atomics = 0;
        std::array<std::array<std::byte, 8>, 6> values{};
        std::array<Taint, 6> taints{};
        for (std::size_t i = 0; i < values.size(); ++i) {
            std::memcpy(values[i].data(), registers_.operands[i].value.data(), 8);
            taints[i] = registers_.operands[i].taints[0];
        }
        item.fiber->pause();
        for (std::size_t i = 0; i < values.size(); ++i) {
            std::memcpy(registers_.operands[i].value.data(), values[i].data(), 8);
            registers_.operands[i].taints[0] = taints[i];
        }
    }
    const bool onlyReads = static_cast<AtomicOperation>(call.site.variant) == AtomicOperation::Load;
    const Release release = onlyReads ? Release::None
                                      : std::max(std::exchange(item.fenced, Release::None),
                                                 releaseOf(call.bits(3), call.bits(4)));
    item.atomics += memory_.update(call, release) ? 1 : idleWeight;
}

void Scheduler::meet(const Call& call)
{
    Item& item = items_[current_];
    const auto meeting = static_cast<Meeting>(call.site.variant);
    const bool exchanges = meeting != Meeting::Barrier && meeting != Meeting::WaitForCopies;
    item.fenceFlags = meeting == Meeting::Barrier ? static_cast<std::uint8_t>(call.bits(0))
                      : exchanges                 ? 0
                                                  : 3;
    const Taint choice = exchanges ? call.taint(1) : taint::clean;
    if (meeting == Meeting::WaitForCopies)
        copies_.await(call);
    if (exchanges) {
        shares_.resize(items_.size());
        shares_[current_] = {registers_.operands[0], call.bits(1)};
    }
    waiting_[current_] = Arrival{memory_.momentAt(call.number), registers_.passes};
    item.state = call.site.inSubGroup ? State::WithSubGroup : State::WithGroup;
    item.fiber->pause();
    if (!exchanges)
        return;
    registers_.operands[0] = shares_[current_].value;
    for (Taint& lane : registers_.operands[0].taints)
        lane = std::max(lane, choice);
}

void Scheduler::beginGroup(std::uint64_t group)
{
    using enum Query;
    if (steps_)
        registers_.detail = steps_->beginGroup(group, range_.groupSize(group));
    std::size_t size = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::uint64_t local = answer(EnqueuedLocalSize)[axis];
        answer(GroupId)[axis] = group % answer(NumGroups)[axis];
        group /= answer(NumGroups)[axis];
        corner_[axis] = answer(GroupId)[axis] * local;
        size *= answer(LocalSize)[axis] = std::min(local, answer(GlobalSize)[axis] - corner_[axis]);
    }
    answer(NumSubGroups)[0] = divUp(size, subGroupSize);
    items_.resize(size);
    std::array<std::uint16_t, 3> id{};
    for (Item& item : items_) {
        item = {.localId = id};
        for (std::size_t axis = 0; axis < 3 && ++id[axis] == answer(LocalSize)[axis]; ++axis)
            id[axis] = 0;
    }
    waiting_.assign(size, std::nullopt);
    copies_.beginGroup(size);
    limit_ = listener_ ? std::min<std::uint64_t>(listener_->groupLimit(), INT64_MAX) : INT64_MAX;
    spent_ = span_ = 0;
    stopped_ = abandoned_ = false;
}

/// However much the first work-items take, each of the others gets its share of the limit. The last
/// is the likeliest to pass an array's end, and gets more, so that it may reach its final store.
std::int64_t Scheduler::fuelFor(std::uint32_t index) const
{
    if (abandoned_)
        return -1;
    if (spent_ < limit_ / 2)
        return static_cast<std::int64_t>(limit_ - spent_);
    const std::uint64_t share =
        limit_ / std::min(index + 1 == items_.size() ? 4 : SIZE_MAX, items_.size());
    return std::max(static_cast<std::int64_t>(limit_ - spent_),
                    static_cast<std::int64_t>(share - items_[index].spent));
}

void Scheduler::runItem(std::uint32_t index)
{
    using enum Query;
    Item& item = items_[index];
    std::uint64_t linear = 0;
    for (std::size_t axis = 3; axis-- > 0;) {
        answer(LocalId)[axis] = item.localId[axis];
        answer(GlobalId)[axis] = corner_[axis] + item.localId[axis] + answer(GlobalOffset)[axis];
        linear = linear * answer(GlobalSize)[axis] + corner_[axis] + item.localId[axis];
    }
    answer(GlobalLinearId)[0] = linear;
    answer(LocalLinearId)[0] = index;
    answer(SubGroupId)[0] = index / subGroupSize;
    answer(SubGroupLocalId)[0] = index % subGroupSize;
    answer(SubGroupSize)[0] = std::min(subGroupSize, items_.size() - index + index % subGroupSize);

    const bool starts = !item.fiber;
    if (starts) {
        if (idleFrames_.empty() && (frames_.size() + 1) * code_.privateBytes > mostPrivateBytes)
            throw deviceError("Each work-item has {} of private memory, and the simulator allows "
                              "those that run at once {} between them.",
                              formatBytes(code_.privateBytes), formatBytes(mostPrivateBytes));
        if (idleFrames_.empty())
            idleFrames_.push_back(frames_.emplace_back(memory_.frameBytes()).data());
        item.fiber = &Fiber::take();
        item.frame = idleFrames_.back();
        idleFrames_.pop_back();
    }
    current_ = index;
    memory_.enter(index, item.frame);
    const std::int64_t fuel = registers_.fuel = fuelFor(index);
    if (starts)
        item.fiber->start(task_);
    else
        item.fiber->resume();
    const std::uint64_t used =
        abandoned_ ? 0 : static_cast<std::uint64_t>(fuel) - registers_.fuel + switchCost;
    item.spent += used;
    spent_ += used;
    span_ = std::max(span_, item.reached += used);
    if (item.state == State::Ended) {
        std::exchange(item.fiber, nullptr)->giveBack();
        idleFrames_.push_back(item.frame);
    }
}

bool Scheduler::runSubGroup(std::uint32_t first, std::uint32_t end)
{
    for (int rounds = 0; rounds < mostRounds;) {
        bool wantsTurn = false;
        for (std::uint32_t index = first; index < end && !abandoned_; ++index)
            if (items_[index].state == State::Ready) {
                runItem(index);
                wantsTurn = wantsTurn || items_[index].state == State::Ready;
            }
        if (abandoned_ || (!wantsTurn && !releaseSubGroup(first, end)))
            return false;
        rounds += wantsTurn ? 1 : 0;
    }
    return true;
}

/// Those at a shuffle go on without the others, which may be further on or in another branch.
bool Scheduler::releaseSubGroup(std::uint32_t first, std::uint32_t end)
{
    std::optional<Arrival> leader;
    const auto rank = [this](const Arrival& at) {
        return std::pair(static_cast<Meeting>(code_.sites[at.site].variant) != Meeting::Shuffle,
                         at.site);
    };
    for (std::uint32_t index = first; index < end; ++index)
        if (items_[index].state == State::WithSubGroup &&
            (!leader || rank(*waiting_[index]) < rank(*leader)))
            leader = waiting_[index];
    // Beyond this place, the others would miss what a stopped work-item hasn't done.
    abandoned_ = abandoned_ || (leader && stopped_);
    if (!leader || abandoned_)
        return false;
    const Fences fences = release(first, end, *leader, true);
    if (listener_)
        listener_->passSubGroupBarrier(first / subGroupSize, fences);
    return true;
}

/// Lets those go on that wait where the leader does.
Fences Scheduler::release(std::uint32_t first, std::uint32_t end, const Arrival& leader,
                          bool inSubGroup)
{
    const Site& site = code_.sites[leader.site];
    const auto meeting = static_cast<Meeting>(site.variant);
    const std::span waiting = std::span(waiting_).subspan(first, end - first);
    if (listener_ && meeting != Meeting::Shuffle &&
        !std::ranges::all_of(waiting, [&](const auto& at) { return at && at->meets(leader); }))
        listener_->diverge(waiting, first, inSubGroup);
    if (meeting == Meeting::WaitForCopies)
        copies_.makeAwaited();
    else if (meeting != Meeting::Barrier)
        exchange(site, leader.site, waiting, std::span(shares_).subspan(first, end - first));

    const unsigned flags = items_[leader.item].fenceFlags;
    const std::uint64_t latest =
        inSubGroup
            ? std::ranges::max(std::span(items_).subspan(first, end - first), {}, &Item::reached)
                  .reached
            : span_;
    for (std::uint32_t index = first; index < end; ++index)
        if (waiting_[index] && (!inSubGroup || waiting_[index]->site == leader.site)) {
            waiting_[index].reset();
            items_[index].reached = latest;
            items_[index].state = State::Ready;
        }
    // CLK_LOCAL_MEM_FENCE; and CLK_GLOBAL_MEM_FENCE or CLK_IMAGE_MEM_FENCE.
    return {(flags & 1U) != 0, (flags & 6U) != 0};
}

void Scheduler::runGroup()
{
    const auto size = static_cast<std::uint32_t>(items_.size());
    while (!abandoned_) {
        bool wantsTurn = false;
        for (std::uint32_t first = 0; first < size; first += subGroupSize)
            wantsTurn |= runSubGroup(first, std::min<std::uint32_t>(first + subGroupSize, size));
        if (wantsTurn)
            continue;
        const auto waiter = std::ranges::find_if(waiting_, &std::optional<Arrival>::has_value);
        if (waiter == waiting_.end() && !stopped_ && !abandoned_)
            copies_.endGroup();
        if (waiter == waiting_.end() || stopped_ || abandoned_)
            return;
        const Arrival leader = **waiter;
        const Fences fences = release(0, size, leader, false);
        if (listener_)
            listener_->passBarrier(leader.line, fences);
        if (steps_)
            steps_->passBarrier();
    }
}

/// Without fuel, each work-item that has started ends at once, or at its next loop.
void Scheduler::abandonGroup()
{
    abandoned_ = true;
    for (std::uint32_t index = 0; index < items_.size(); ++index)
        while (items_[index].fiber)
            runItem(index);
}

std::uint64_t Scheduler::countFlops() const
{
    std::uint64_t flops = 0;
    for (std::size_t block = 0; block < runs_.size(); ++block)
        flops += runs_[block] * code_.blocks[block].flops;
    return flops;
}

std::vector<LineRuns> Scheduler::countLines() const
{
    std::map<int, LineRuns> lines;
    for (std::size_t block = 0; block < runs_.size(); ++block) {
        for (const int line : code_.blocks[block].lines)
            lines[line].runs = std::max(lines[line].runs, runs_[block]);
        for (const int line : code_.blocks[block].needlessDoubles)
            lines[line].needlessDouble |= runs_[block] > 0;
    }
    std::vector<LineRuns> list;
    for (const auto& [line, runs] : lines)
        list.push_back({line, runs.runs, runs.needlessDouble});
    return list;
}

void Scheduler::run()
{
    const std::uint64_t count = range_.groupCount();
    std::uint64_t flops = 0;
    if (listener_ && code_.waitsForGroups)
        listener_->keepGroupsInOrder();
    for (std::uint64_t done = 0; !failure_; ++done) {
        const std::optional<std::uint64_t> group = listener_      ? listener_->nextGroup()
                                                   : done < count ? std::optional(done)
                                                                  : std::nullopt;
        if (!group)
            break;
        beginGroup(*group);
        guarded(UINT32_MAX, [this] { runGroup(); });
        abandonGroup();
        if (listener_ && !failure_) {
            const std::uint64_t before = std::exchange(flops, countFlops());
            listener_->endGroup({spent_, flops - before, stopped_, span_});
        }
    }
    std::fflush(stdout);
    if (listener_)
        listener_->endLaunch(countLines(), code_.privateBytes);
    try {
        if (failure_)
            std::rethrow_exception(failure_);
    } catch (const Error& error) {
        if (listener_)
            return listener_->fail(failureLine_, error.what());
        throw;
    }
}

} // namespace

void launch(const KernelCode& code, const LaunchRange& range, std::span<const Backing> backings,
            std::span<const std::byte> arguments, SimulationListener* listener)
{
    std::make_unique<Scheduler>(code, range, backings, arguments, listener)->run();
}

} // namespace kernelpad::simulator
