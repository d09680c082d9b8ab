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

/// On an idle queue, a driver may start a kernel's clock while the host is still sending it. That
/// adds a few microseconds and most of the noise. Behind a held queue, the kernel is there in full.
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
