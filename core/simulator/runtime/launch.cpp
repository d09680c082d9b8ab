// The scheduler. Each work-item runs on a fiber until it ends or has to wait. Sub-group after
// sub-group runs up to the next barrier, so the order is the same in every run.

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/simulator/runtime/code_reports.h>
#include <kernelpad/simulator/runtime/fibers.h>
#include <kernelpad/simulator/runtime/group_work.h>
#include <kernelpad/simulator/runtime/launch.h>
#include <kernelpad/simulator/runtime/plain_actions.h>
#include <kernelpad/simulator/runtime/work_item_queries.h>

#include <cstdio>
#include <utility>

namespace kernelpad::simulator {
namespace {

/// What starting or resuming a work-item takes, in instructions.
constexpr std::uint64_t switchCost = 20;
/// A work-item that has called this many atomic functions may be waiting for another, so it yields.
/// A call that changes nothing counts as `idleWeight` calls.
constexpr std::uint32_t mostAtomics = 4096;
constexpr std::uint32_t idleWeight = 64;
/// A sub-group yields to the others after its work-items have had this many turns.
constexpr int mostRounds = 64;

/// Which work-items a fence or an atomic function of this memory order and scope releases to.
Release releaseOf(std::uint64_t order, std::uint64_t scope)
{
    if (order < clc::orderRelease)
        return Release::None;
    return scope == clc::scopeDevice || scope == clc::scopeAllDevices ? Release::ToLaunch
                                                                      : Release::ToGroup;
}

/// Runs the work-groups of one launch, and decides which of their work-items runs next.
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
        Release fenced = Release::None; ///< set by a fence, for its next atomic function
        std::uint8_t fenceFlags = 0;    ///< of the barrier that it waits at
        std::uint32_t atomics = 0;
        std::uint64_t spent = 0;
        std::uint64_t reached = 0; ///< its group's span (see LaunchCounts) up to this point
        Fiber* fiber = nullptr;    ///< from its start to its end
        std::byte* frame = nullptr;
    };

    /// Runs `work`. An exception can't pass through compiled code, so this keeps it for later, and
    /// ends the work-item by taking its fuel away.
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

    Registers registers_{};
    const KernelCode& code_;
    const LaunchRange& range_;
    SimulationListener* listener_;
    StepListener* steps_ = nullptr;
    WorkItemQueries queries_;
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
    : code_(code), range_(range), listener_(listener), queries_(registers_, range),
      memory_(code, backings, listener, registers_), copies_(memory_, listener),
      runs_(code.blocks.size()), task_([this] {
          const bool finished = code_.run(registers_);
          stopped_ = stopped_ || !finished;
          items_[current_].state = State::Ended;
      })
{
    registers_.runs = runs_.data();
    registers_.arguments = arguments.data();
    registers_.launch = this;
    registers_.load = transfer<&Memory::load<false>>;
    registers_.store = transfer<&Memory::store<false>>;
    registers_.loadWord = transfer<&Memory::loadWord>;
    registers_.storeWord = transfer<&Memory::store<true>>;
    registers_.call = dispatch;
    if (listener && listener->wantsSteps()) {
        steps_ = &listener->followSteps(codeMapOf(code, backings.size()));
        memory_.tell(*steps_);
    }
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
    switch (call.site.action) {
    case Action::Step:
        if (!steps_->step(current_, call.site.variant, registers_.passes)) {
            stopped_ = true;
            registers_.fuel = -1;
        }
        return;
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
    default:
        return carryOutPlainAction(call, memory_, listener_, steps_);
    }
}

/// Without a listener, work-items take turns at every atomic function, as the lanes of a GPU do, so
/// that an update which can be lost is lost. With a listener, they yield only if they seem to wait.
void Scheduler::updateAtomically(const Call& call)
{
    Item& item = items_[current_];
    if (!listener_ || item.atomics >= mostAtomics) {
        item.atomics = 0;
        // The other work-items overwrite the registers during the pause.
        std::array<std::array<std::byte, 8>, readLineOperand + 1> values{};
        std::array<Taint, readLineOperand + 1> taints{};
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
                                                  : clc::localFence | clc::globalFence;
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
    if (steps_)
        registers_.detail = steps_->beginGroup(group, range_.groupSize(group));
    const std::size_t size = queries_.enterGroup(group);
    items_.assign(size, {});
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
    queries_.enterItem(index);
    Item& item = items_[index];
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

/// Work-items at a shuffle go on without the others, which may be further on or in another branch.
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
    // If a work-item was stopped, the others can't go on: they would lack its results.
    abandoned_ = abandoned_ || (leader && stopped_);
    if (!leader || abandoned_)
        return false;
    const Fences fences = release(first, end, *leader, true);
    if (listener_)
        listener_->passSubGroupBarrier(first / subGroupSize, fences);
    return true;
}

/// Lets the work-items go on that wait where the leader does. Returns the barrier's fences.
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
    return {(flags & clc::localFence) != 0, (flags & (clc::globalFence | clc::imageFence)) != 0};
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
            const std::uint64_t before = std::exchange(flops, countFlops(code_, runs_));
            listener_->endGroup({spent_, flops - before, stopped_, span_});
        }
    }
    std::fflush(stdout);
    if (listener_)
        listener_->endLaunch(countLines(code_, runs_), code_.privateBytes);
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
