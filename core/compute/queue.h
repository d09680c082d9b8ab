#pragma once

#include <kernelpad/compute/buffer.h>
#include <kernelpad/compute/copy_rect.h>
#include <kernelpad/compute/event.h>
#include <kernelpad/compute/host_memory.h>
#include <kernelpad/compute/status.h>

#include <functional>

namespace kernelpad {

struct KernelCall; // kernel_call.h

struct QueueOptions {
    bool profiling = false; ///< whether events have times
};

/// The seconds that one command took.
struct CommandTime {
    double device = 0; ///< by the driver's profiling, or by the host's clock if that is wrong
    double host = 0;   ///< from the call to the end of the wait

    /// Whether the device's time is within the host's, allowing for two clocks to differ a little.
    bool isPossible() const { return device <= 1.1 * host + 2e-6; }
};

/// Carries out commands on one device, in order. Copies are the same queue, and several threads
/// may use it at once. The last copy waits for the asynchronous transfers that are under way.
class Queue {
public:
    /// On the context's first device.
    explicit Queue(const Context& context, QueueOptions options = {});
    Queue(const Context& context, const Device& device, QueueOptions options = {});
    /// Wraps an in-order queue of another library; the caller keeps its own reference.
    explicit Queue(cl_command_queue handle);

    cl_command_queue handle() const;
    const Context& context() const;
    const Device& device() const;
    bool hasProfiling() const;

    // `read` and `write` return when the host's memory is free to use again. Their asynchronous
    // forms return at once, and keep that memory alive: leave it alone until the event is complete.
    // `offset` is in the buffer, and the whole of the host's side is copied.

    Event read(const Buffer& from, std::span<std::byte> to, std::size_t offset = 0) const;
    Event read(const Buffer& from, std::span<std::byte> to, const CopyRect& rect) const;
    Event readAsync(const Buffer& from, const HostMemory& to, std::size_t offset = 0) const;
    Event readAsync(const Buffer& from, const HostMemory& to, const CopyRect& rect) const;

    Event write(const Buffer& to, std::span<const std::byte> from, std::size_t offset = 0) const;
    Event write(const Buffer& to, std::span<const std::byte> from, const CopyRect& rect) const;
    Event writeAsync(const Buffer& to, const HostMemory& from, std::size_t offset = 0) const;
    Event writeAsync(const Buffer& to, const HostMemory& from, const CopyRect& rect) const;

    // Work within the device returns at once; wait on its event to block.

    /// All of `from`, to the start of `to`.
    Event copy(const Buffer& from, const Buffer& to) const;
    /// The two sides must not overlap.
    Event copy(const Buffer& from, const Buffer& to, const CopyRect& rect) const;
    /// Repeats a pattern of 1, 2, 4, … or 128 bytes, whose length divides `offset` and `size`.
    Event fill(const Buffer& buffer, std::span<const std::byte> pattern, std::size_t offset,
               std::size_t size) const;
    Event fill(const Buffer& buffer, std::span<const std::byte> pattern) const;
    Event zero(const Buffer& buffer, std::size_t offset, std::size_t size) const;
    Event zero(const Buffer& buffer) const { return zero(buffer, 0, buffer.size()); }

    /// Waits for earlier commands and opens the buffer to the host, without a copy where the device
    /// shares the host's memory. Commands refuse the buffer until the result and its copies are
    /// gone.
    HostMemory map(const Buffer& buffer) const;

    /// An event that is complete when every earlier command is.
    Event marker() const;
    /// Makes later commands wait for these events of the same context. The host doesn't wait.
    void waitFor(const Events& events) const;
    /// Starts the commands so far.
    void flush() const;
    /// Blocks until the commands so far are complete.
    void finish() const;

    /// Calls `work`, and returns the seconds that the kernels launched on this queue meanwhile
    /// spent running. Transfers and gaps don't count, unless the device's clock is wrong and the
    /// host's has to time the whole. The queue needs profiling.
    double timeKernels(const std::function<void()>& work) const;
    /// Calls `command`, and waits for its event. The queue needs profiling.
    CommandTime time(const std::function<Event()>& command) const;
    /// Whether the driver's profiling times agree with the host's clock. The first call runs a
    /// test kernel; a later one also knows of any command whose time was missing or impossible.
    bool hasRightClock() const;
    /// Builds and runs that test kernel now. Throws an Error if it fails or computes wrongly.
    void testDevice() const;

    /// Calls `work`, and returns the launches of any Kernel on this queue meanwhile, in order.
    /// Calls can't be nested.
    std::vector<KernelCall> recordKernels(const std::function<void()>& work) const;

    // For commands that you enqueue yourself, through `handle()`.

    /// Takes over the reference that a clEnqueue… call on this queue returned.
    Event adopt(cl_event event) const;
    /// Keeps `owner` alive at least until the event, a command of this queue, has ended.
    void keepAlive(const Event& event, std::shared_ptr<const void> owner) const;
    /// Whether `timeKernels` is running.
    bool isTimingKernels() const;
    /// Counts the event's time in `timeKernels`.
    void countAsKernel(const Event& event) const;

    bool operator==(const Queue& other) const { return handle() == other.handle(); }

private:
    friend class Kernel;
    bool isRecordingKernels() const;
    void record(KernelCall call) const;

    struct State;
    std::shared_ptr<State> state_;
};

/// A queue for each device of the context, in the order of its devices.
std::vector<Queue> makeQueues(const Context& context, QueueOptions options = {});

namespace detail {

/// Calls a clEnqueue… function on the queue with these arguments and an empty wait list, checks its
/// status, and returns its event.
template <typename Enqueue, typename... Args>
Event enqueueCommand(const Queue& queue, std::string_view action, Enqueue enqueue, Args... args)
{
    cl_event event = nullptr;
    checkStatus(enqueue(queue.handle(), args..., 0, nullptr, &event), action);
    return queue.adopt(event);
}

} // namespace detail
} // namespace kernelpad
