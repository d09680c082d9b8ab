#pragma once

#include <kernelpad/compute/program.h>
#include <kernelpad/engine/guarded_buffer.h>
#include <kernelpad/protocol/report.h>

#include <deque>
#include <map>
#include <typeindex>

namespace kernelpad {

/// What a warm worker keeps of a device between runs: its queue, programs and allocations.
class OpenDevice {
public:
    /// `queue` must have profiling.
    OpenDevice(Queue queue, const SetupTimes& setup) : queue_(std::move(queue)), setup_(setup) {}

    const DeviceInfo& info() const { return queue_.device().info(); }
    const Queue& queue() const { return queue_; }
    const SetupTimes& setup() const { return setup_; }

    /// The program, and whether it had been built before. Throws a BuildError.
    std::pair<Program, bool> build(AssembledSource source, BuildReport report);

    /// Buffers of these sizes in bytes, in order. They are the last call's where the sizes match.
    std::vector<GuardedBuffer> buffers(const std::vector<std::size_t>& sizes);

    /// The device's one object of this type, for what else is slow to make, such as operations.
    template <typename Cache>
    Cache& cache()
    {
        std::shared_ptr<void>& held = caches_[typeid(Cache)];
        if (!held)
            held = std::make_shared<Cache>();
        return *static_cast<Cache*>(held.get());
    }

private:
    Queue queue_;
    SetupTimes setup_;
    std::deque<std::pair<Program, BuildReport>> programs_; ///< the latest first
    std::vector<GuardedBuffer> buffers_;
    std::map<std::type_index, std::shared_ptr<void>> caches_;
};

} // namespace kernelpad
