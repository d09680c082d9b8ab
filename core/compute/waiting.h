#pragma once

#include <kernelpad/compute/event.h>

#include <chrono>
#include <future>

namespace kernelpad {

using Deadline = std::chrono::steady_clock::time_point;

/// A future that is ready when all the events are complete, and holds the error if one failed.
/// Dropping it doesn't wait.
std::future<void> whenComplete(Events events);

namespace detail {
[[noreturn]] void missDeadline();
} // namespace detail

/// The future's value. Throws a Timeout error if the deadline passes first; the work goes on, and
/// the future can be waited for again.
template <typename Future>
requires requires(Future& future)
{
    future.wait_until(Deadline());
}
auto waitUntil(Future&& future, Deadline deadline)
{
    if (future.wait_until(deadline) == std::future_status::timeout)
        detail::missDeadline();
    return future.get();
}

/// Likewise for device events.
void waitUntil(const Events& events, Deadline deadline);

} // namespace kernelpad
