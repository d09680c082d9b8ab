#include <kernelpad/model/basics/lists.h>
#include <kernelpad/trace/replay/recorder.h>

#include <algorithm>
#include <utility>

namespace kernelpad {
namespace {

/// The most bytes for one work-item. More would slow the debugger, which reads through its events.
constexpr std::size_t largestShare = 2 << 20;
constexpr std::uint64_t mostStepsAfter = 200'000'000;
/// About what an early write takes, beyond its value.
constexpr std::size_t earlyWriteBytes = 128;

} // namespace

Recorder::Recorder(Goal goal, StopId from, std::size_t maxBytes)
    : goal_(std::move(goal)), from_(from), maxBytes_(std::min<std::size_t>(maxBytes, INT32_MAX))
{
}

void Recorder::describe(CodeMap code)
{
    code_ = std::move(code);
    if (goal_.element)
        goal_.element->describe(code_);
}

StepListener::Detail Recorder::beginGroup(std::uint64_t group, std::size_t size)
{
    isRecording_ = group == goal_.group;
    if (!isRecording_)
        return Detail::Memory;
    lanes_.resize(size);
    share_ = std::min(maxBytes_ / size, largestShare);
    phase_ = 0;
    return Detail::Values;
}

/// A loop on one line gives a stop for each pass.
bool Recorder::continuesStop(const Lane& lane, std::uint32_t place) const
{
    if (lane.places.empty() || lane.current.id.phase != phase_)
        return false;
    const CodePlace& old = code_.places[lane.current.place];
    const CodePlace& now = code_.places[place];
    const CodeStep& oldStep = code_.steps[old.step];
    const CodeStep& newStep = code_.steps[now.step];
    return old.frame == now.frame && oldStep.line == newStep.line && oldStep.isCode() &&
           newStep.isCode() && std::ranges::count(lane.places, place) == 0;
}

void Recorder::beginStop(Lane& lane, std::uint32_t place, std::uint64_t passes)
{
    const bool isSamePhase = !lane.places.empty() && lane.current.id.phase == phase_;
    const StopId id{phase_, isSamePhase ? lane.current.id.number + 1 : 0};
    lane.current = {id, passes, place};
    lane.places.clear();
    if (lane.state == Lane::State::Before && id < from_) {
        lane.item.previous = id;
    } else if (lane.state == Lane::State::Before) {
        addEarlyWrites(lane);
        lane.state = Lane::State::Inside;
    }
    if (lane.state != Lane::State::Inside)
        return;
    if (lane.bytes >= share_ || phase_ > lastPhase_) {
        lane.state = Lane::State::After;
        lane.item.next = id;
        lastPhase_ = std::min(lastPhase_, phase_);
        return;
    }
    lane.current.firstEvent = static_cast<std::uint32_t>(lane.events.size());
    lane.stops.push_back(lane.current);
    lane.bytes += sizeof(RecordedStop);
}

bool Recorder::isOnGoalLine(std::uint32_t item) const
{
    return goal_.line && item == goal_.item &&
           code_.steps[code_.places[lanes_[item].current.place].step].place == *goal_.line;
}

bool Recorder::step(std::uint32_t item, std::uint32_t place, std::uint64_t passes)
{
    Lane& lane = lanes_[item];
    if (continuesStop(lane, place)) {
        move({.kind = Movement::Kind::Step, .item = item, .offset = place});
    } else {
        beginStop(lane, place, passes);
        if (item == goal_.item && (goal_.isEnd || (!found_ && isOnGoalLine(item))))
            found_ = {item, lane.current.id};
    }
    lane.places.push_back(place);
    // A sub-group can't go on without a work-item, so one is stopped only if it seems endless.
    if (lane.state == Lane::State::After && code_.hasSubGroupWork && ++stepsAfter_ < mostStepsAfter)
        return true;
    return lane.state != Lane::State::After || goal_.element || goal_.isEnd ||
           (goal_.line && !found_);
}

RecordedEvent Recorder::eventOf(const Movement& movement, std::vector<std::byte>& values)
{
    RecordedEvent event{movement.offset,
                        movement.bytes,
                        static_cast<std::uint32_t>(values.size()),
                        order_++,
                        static_cast<std::uint16_t>(movement.variable),
                        movement.kind};
    if (!movement.value) {
        event.state = RecordedEvent::State::Invalid;
        return event;
    }
    values.insert(values.end(), movement.value, movement.value + movement.bytes);
    const std::span taints(movement.taints, movement.bytes);
    if (std::ranges::max(taints) >= taint::unwritten) {
        event.state = RecordedEvent::State::Undefined;
        for (const Taint one : taints)
            values.push_back(static_cast<std::byte>(one < taint::unwritten));
    }
    return event;
}

void Recorder::move(const Movement& movement)
{
    if (!isRecording_ || lanes_[movement.item].places.empty())
        return;
    Lane& lane = lanes_[movement.item];
    const bool isAccess = movement.kind <= Movement::Kind::Atomic;
    if (goal_.element && goal_.element->isWrittenBy(movement))
        found_ = {movement.item, lane.current.id};
    if (goal_.line && !foundFault_ && isOnGoalLine(movement.item) &&
        (movement.kind == Movement::Kind::NotANumber ||
         (isAccess && (!movement.value || *movement.taints >= taint::unwritten)))) {
        found_ = {movement.item, lane.current.id};
        foundFault_ = true;
    }
    if (isAccess && !code_.variables[movement.variable].isNamed)
        return;
    if (lane.state == Lane::State::Inside) {
        const std::size_t before = values_.size();
        lane.events.push_back(eventOf(movement, values_));
        lane.bytes += sizeof(RecordedEvent) + values_.size() - before;
    } else if (lane.state == Lane::State::Before &&
               (movement.writes() || movement.kind == Movement::Kind::Forget)) {
        keepEarly(lane, movement);
    }
}

/// Early writes may take half of the work-item's share, and those to global memory an eighth.
void Recorder::keepEarly(Lane& lane, const Movement& movement)
{
    const std::tuple key(movement.variable, movement.offset, movement.bytes);
    auto kept = lane.early.find(key);
    if (kept == lane.early.end()) {
        const CodeVariable& variable = code_.variables[movement.variable];
        const bool isGlobal = variable.array.space == AddressSpace::Global;
        if (!variable.array.shape.empty() && lane.bytes > share_ / (isGlobal ? 8 : 2)) {
            dropsWrites_ = true;
            return;
        }
        lane.bytes += earlyWriteBytes + movement.bytes;
        kept = lane.early.try_emplace(key).first;
    }
    EarlyWrite& write = kept->second;
    write.value.clear();
    write.stop = lane.current;
    write.event = eventOf(movement, write.value);
}

void Recorder::addEarlyWrites(Lane& lane)
{
    std::vector writes = listOf(lane.early, [](const auto& entry) { return &entry.second; });
    std::ranges::sort(writes, {}, [](const EarlyWrite* write) { return write->event.order; });
    for (const EarlyWrite* write : writes) {
        if (lane.stops.empty() || lane.stops.back().id != write->stop.id) {
            lane.stops.push_back(write->stop);
            lane.stops.back().firstEvent = static_cast<std::uint32_t>(lane.events.size());
        }
        lane.events.push_back(write->event);
        lane.events.back().value = static_cast<std::uint32_t>(values_.size());
        values_.insert(values_.end(), write->value.begin(), write->value.end());
    }
    lane.item.earlier = static_cast<std::uint32_t>(lane.stops.size());
    lane.bytes = std::min(lane.bytes, share_ / 2);
    lane.early.clear();
}

std::optional<Recording> Recorder::finish()
{
    if (lanes_.empty() || (goal_.element && !found_))
        return std::nullopt;
    Recording recording{.group = goal_.group, .code = code_};
    std::tie(recording.item, recording.stop) = found_.value_or(std::pair(goal_.item, from_));
    std::size_t stops = 0;
    std::size_t events = 0;
    for (Lane& lane : lanes_) {
        if (lane.state == Lane::State::Before)
            addEarlyWrites(lane);
        // The group was stopped while this one was waiting at a barrier.
        if (lastPhase_ != UINT32_MAX && !lane.item.next && !lane.places.empty() &&
            code_.steps[code_.places[lane.places.back()].step].kind == CodeStep::Kind::Barrier)
            lane.item.next = {lane.current.id.phase + 1, 0};
        lane.item.stops = lane.stops.size();
        lane.item.events = lane.events.size();
        lane.item.firstStop = std::exchange(stops, stops + lane.stops.size());
        lane.item.firstEvent = std::exchange(events, events + lane.events.size());
        recording.items.push_back(lane.item);
    }
    const auto gather = [this]<typename T>(std::vector<T> Lane::*list, std::size_t count) {
        ArrayBuilder builder(DType::UInt8, {count * sizeof(T)});
        std::byte* end = builder.bytes().data();
        for (Lane& lane : lanes_) {
            const std::vector<T> taken = std::move(lane.*list);
            end = std::ranges::copy(std::as_bytes(std::span(taken)), end).out;
        }
        return std::move(builder).finish();
    };
    recording.stops = gather(&Lane::stops, stops);
    recording.events = gather(&Lane::events, events);
    const auto values = std::make_shared<const std::vector<std::byte>>(std::move(values_));
    recording.values = {DType::UInt8, {values->size()}, {values, values->data()}};
    if (dropsWrites_)
        recording.limits.emplace_back("Earlier in this long run, more elements were written than "
                                      "can be kept. Those may show an older value or origin.");
    return recording;
}

} // namespace kernelpad
