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

} // namespace kernelpad
