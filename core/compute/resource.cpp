#include <kernelpad/compute/resource.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <list>
#include <mutex>

namespace kernelpad::detail {

struct TurnOrder {
    enum class Ending { None, Skipped, Released, Failed };

    struct Place {
        std::promise<Events> start;
        Ending ending = Ending::None;
        Events events;
    };

    using Position = std::list<Place>::iterator;

    Position join()
    {
        const std::scoped_lock lock(mutex);
        const auto place = line.emplace(line.end());
        if (line.size() == 1)
            startFirst();
        return place;
    }

    /// A place may be left before its turn has come, so leaving never blocks.
    void leave(Position place, Ending ending, Events events)
    {
        const std::scoped_lock lock(mutex);
        place->ending = ending;
        place->events = std::move(events);
        while (!line.empty() && line.front().ending != Ending::None) {
            const Place& first = line.front();
            if (first.ending != Ending::Skipped) {
                failed = first.ending == Ending::Failed;
                std::erase_if(pending, std::mem_fn(&Event::hasEnded));
            }
            pending.insert(pending.end(), first.events.begin(), first.events.end());
            line.pop_front();
            if (!line.empty())
                startFirst();
        }
    }

    void startFirst()
    {
        if (failed)
            line.front().start.set_exception(std::make_exception_ptr(
                Error(ErrorKind::Cancelled,
                      "An earlier user of the resource ended without releasing it, so its contents "
                      "can't be trusted. Look for that user's error, or its missing release().")));
        else
            line.front().start.set_value(pending);
    }

    std::mutex mutex;
    std::list<Place> line;
    Events pending; ///< of earlier users, any of whom may have left without waiting for them
    bool failed = false;
};

std::shared_ptr<TurnOrder> makeTurnOrder()
{
    return std::make_shared<TurnOrder>();
}

struct Turn::State {
    explicit State(std::shared_ptr<TurnOrder> line)
        : order(std::move(line)), place(order->join()), start(place->start.get_future())
    {
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State()
    {
        using enum TurnOrder::Ending;
        // A user whose turn never came can't have touched the value.
        order->leave(place,
                     !used || !hasCome() ? Skipped
                     : released          ? Released
                                         : Failed,
                     std::move(events));
    }

    bool hasCome() const
    {
        return start.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }

    std::shared_ptr<TurnOrder> order;
    TurnOrder::Position place;
    std::shared_future<Events> start;
    std::vector<Queue> queues;
    Events events;
    bool used = false;
    bool released = false;
};

Turn::Turn(std::shared_ptr<TurnOrder> order) : state_(std::make_unique<State>(std::move(order))) {}

Turn::Turn(Turn&& other) noexcept = default;
Turn& Turn::operator=(Turn&& other) noexcept = default;
Turn::~Turn() = default;

Turn::State& Turn::state() const
{
    if (!state_)
        throw usageError("This lease has been released or moved. Acquire a new one.");
    return *state_;
}

std::shared_future<Events> Turn::future()
{
    state().used = true;
    return state().start;
}

void Turn::requireCurrent()
{
    if (!state().hasCome())
        throw usageError("This lease's turn hasn't come. Wait for it first.");
    future().get();
}

void Turn::waitUntil(Deadline deadline)
{
    const std::shared_future<Events>& start = state().start;
    if (start.wait_until(deadline) == std::future_status::timeout)
        missDeadline();
    // Until the events are complete too, only an earlier failure counts as having seen the value.
    const bool used = std::exchange(state().used, true);
    const Events& earlier = start.get();
    state().used = used;
    kernelpad::waitUntil(earlier, deadline);
    state().used = true;
}

void Turn::waitOn(const Queue& queue)
{
    queue.waitFor(future().get());
    state().queues.push_back(queue);
}

void Turn::release(std::optional<Events> events)
{
    State& turn = state();
    if (events)
        turn.events = std::move(*events);
    else
        for (const Queue& queue : turn.queues)
            turn.events.push_back(queue.marker());
    // The work should be under way by the time that the next user asks for it.
    for (const Event& event : turn.events)
        event.flush();
    turn.released = true;
    state_.reset();
}

} // namespace kernelpad::detail
