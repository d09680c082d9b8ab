#include <kernelpad/compute/waiting.h>
#include <kernelpad/model/basics/error.h>

#include <algorithm>
#include <thread>

// Event callbacks would spare the thread and the polling below, but PoCL never calls those of a
// command that fails, and whoever waited for it would wait for ever.

namespace kernelpad {

std::future<void> whenComplete(Events events)
{
    const bool ended = std::ranges::all_of(events, &Event::hasEnded);
    // The events go before the future is ready, so no driver is called after its user has moved on.
    std::packaged_task wait(
        [held = std::move(events)]() mutable { waitFor(Events(std::move(held))); });
    std::future<void> future = wait.get_future();
    if (ended)
        wait();
    else
        std::thread(std::move(wait)).detach();
    return future;
}

void detail::missDeadline()
{
    throw Error(ErrorKind::Timeout, "The deadline passed before the work was complete. The work "
                                    "goes on, so you can wait for it again.");
}

void waitUntil(const Events& events, Deadline deadline)
{
    using namespace std::chrono_literals;
    for (const Event& event : events)
        event.flush();
    for (auto pause = 10us; !std::ranges::all_of(events, &Event::isComplete);
         pause = std::min(2 * pause, 500us)) {
        const Deadline now = std::chrono::steady_clock::now();
        if (now >= deadline)
            detail::missDeadline();
        std::this_thread::sleep_until(std::min<Deadline>(now + pause, deadline));
    }
}

} // namespace kernelpad
