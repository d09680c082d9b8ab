#pragma once

#include <kernelpad/compute/queue.h>
#include <kernelpad/compute/waiting.h>

#include <optional>

namespace kernelpad {
namespace detail {

struct TurnOrder;
std::shared_ptr<TurnOrder> makeTurnOrder();

/// The part of a Lease that doesn't depend on the resource's type.
class Turn {
public:
    explicit Turn(std::shared_ptr<TurnOrder> order);
    Turn(Turn&& other) noexcept;
    Turn& operator=(Turn&& other) noexcept;
    ~Turn();

    std::shared_future<Events> future();
    void requireCurrent();
    void waitUntil(Deadline deadline);
    void waitOn(const Queue& queue);
    void release(std::optional<Events> events);

private:
    struct State;
    State& state() const;

    std::unique_ptr<State> state_;
};

} // namespace detail

/// One turn at a Resource. Wait for it, use the value, and release it.
///
/// Destroying an unused lease gives up its turn. Destroying one after waiting but before `release`,
/// as an exception does, marks the resource as failed. Later waits then throw a Cancelled error,
/// until a user catches that and releases its own lease.
template <typename T>
class Lease {
public:
    /// Blocks until earlier users have released the value and their device work is complete.
    T& wait()
    {
        waitFor(future().get());
        return *value_;
    }

    /// Likewise, or throws a Timeout error and leaves the lease as it was.
    T& waitUntil(Deadline deadline)
    {
        turn_.waitUntil(deadline);
        return *value_;
    }

    /// Blocks only until earlier users have released the value, and makes the queue wait for their
    /// device work. Use the value through that queue alone.
    T& waitOn(const Queue& queue)
    {
        turn_.waitOn(queue);
        return *value_;
    }

    /// Ready when the turn has come. It holds the events that must complete before `value` is used.
    std::shared_future<Events> future() { return turn_.future(); }

    /// Throws a Usage error unless the turn has come.
    T& value()
    {
        turn_.requireCurrent();
        return *value_;
    }

    /// Hands the value on. The next user waits for all that the queues given to `waitOn` hold now.
    void release() { turn_.release(std::nullopt); }
    /// Hands the value on. The next user waits for these events.
    void release(Events events) { turn_.release(std::move(events)); }

private:
    template <typename>
    friend class Resource;

    Lease(std::shared_ptr<T> value, std::shared_ptr<detail::TurnOrder> order)
        : value_(std::move(value)), turn_(std::move(order))
    {
    }

    std::shared_ptr<T> value_;
    detail::Turn turn_;
};

/// A value, such as an array, that users on any threads and queues take turns at. Copies are the
/// same resource, and leases keep it alive.
template <typename T>
class Resource {
public:
    explicit Resource(T value) : value_(std::make_shared<T>(std::move(value))) {}

    /// Takes the next place in the line, without waiting.
    [[nodiscard]] Lease<T> acquire() const { return {value_, order_}; }

private:
    std::shared_ptr<T> value_;
    std::shared_ptr<detail::TurnOrder> order_ = detail::makeTurnOrder();
};

} // namespace kernelpad
