#pragma once

#include <kernelpad/compute/waiting.h>

#include <concepts>
#include <deque>

namespace kernelpad {

/// Limits how many jobs are under way, so that a producer can't run far ahead of the device. Jobs
/// are removed oldest first. A job's exception comes out of the call that removes the job.
///
/// One thread owns the queue. Its destructor waits for every job, and drops their exceptions.
class JobQueue {
public:
    explicit JobQueue(std::size_t limit);
    JobQueue(const JobQueue&) = delete;
    JobQueue& operator=(const JobQueue&) = delete;
    ~JobQueue();

    /// Waits until there is room, then runs `job` on a thread of its own.
    template <std::invocable Job>
    void add(Job job)
    {
        finish(limit_ - 1);
        jobs_.push_back(std::async(std::launch::async, [held = std::move(job)]() mutable {
            // The leases that a job holds must go when it ends, and not when its future does.
            Job running = std::move(held);
            running();
        }));
    }

    /// Adds work that has started already, such as `whenComplete(events)`, then waits until the
    /// queue is within its limit.
    void add(std::future<void> job);

    /// Removes the jobs at the front that have ended, without waiting.
    void clean();
    /// Waits for the oldest jobs until at most `remaining` are left.
    void finish(std::size_t remaining = 0);
    /// Likewise, or throws a Timeout error and keeps the jobs that haven't ended.
    void finishBy(Deadline deadline, std::size_t remaining = 0);

    std::size_t size() const { return jobs_.size(); }
    std::size_t limit() const { return limit_; }

private:
    void finishOldest();

    std::size_t limit_;
    std::deque<std::future<void>> jobs_;
};

} // namespace kernelpad
