#pragma once

#include <kernelpad/compute/kernel.h>

namespace kernelpad {

/// Empties a device's caches, so that the next kernel finds its data in memory alone.
class CacheEvictor {
public:
    explicit CacheEvictor(Queue queue);

    /// Returns when it is done.
    void evict();

private:
    Queue queue_;
    Buffer ballast_;
    Buffer never_;
    Kernel kernel_;
};

/// Keeps the queue busy while a timed kernel is being sent. On an idle queue, a driver may start a
/// kernel's clock before the host has sent all of it, which adds microseconds and most of the
/// noise.
class QueueHolder {
public:
    explicit QueueHolder(Queue queue);

    /// Returns at once, and keeps the queue busy for longer than a launch takes the host.
    void hold();

private:
    Queue queue_;
    Buffer never_;
    Kernel kernel_;
};

} // namespace kernelpad
