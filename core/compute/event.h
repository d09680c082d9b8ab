#pragma once

#include <kernelpad/compute/handle.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace kernelpad {

/// The moments in a command's life, in nanoseconds on its device's clock.
struct EventTimes {
    std::uint64_t queued = 0;
    std::uint64_t submitted = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

/// One command in a queue, or a run of them. The default stands for no command: it is complete and
/// took no time.
class Event {
public:
    Event() = default;
    /// Wraps an event of another library; the caller keeps its own reference and flushes its queue.
    explicit Event(cl_event handle) : handle_(Handle<cl_event>::share(handle)) {}

    /// Of the last command.
    cl_event handle() const { return handle_.get(); }
    /// One event for everything from this command to `last`, a later one of the same queue.
    Event through(const Event& last) const;

    /// Sends the command to the device, if the driver is still holding it back.
    void flush() const;
    /// These two throw if the command failed.
    void wait() const;
    bool isComplete() const;
    /// Complete or failed: either way the device has done with the command.
    bool hasEnded() const noexcept;

    // Times wait for the command, and need a queue with profiling. Some drivers report times that
    // run backwards; those spans count as zero.

    EventTimes times() const;
    /// From the start of the command to its end.
    double seconds() const;
    /// From the end of `earlier`, a command on the same device, to the end of this one.
    double secondsSince(const Event& earlier) const;

    bool operator==(const Event& other) const { return handle_ == other.handle_; }

private:
    friend class Queue;

    // Declared first, so that an event never outlives its queue.
    std::shared_ptr<const Handle<cl_command_queue>> queue_;
    Handle<cl_event> handle_;
    Handle<cl_event> first_; ///< of a run
};

using Events = std::vector<Event>;

/// Blocks until every event is complete. They may belong to different contexts.
void waitFor(const Events& events);

} // namespace kernelpad
