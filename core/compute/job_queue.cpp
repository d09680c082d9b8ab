#include <kernelpad/compute/job_queue.h>
#include <kernelpad/model/basics/formatted_errors.h>

namespace kernelpad {

JobQueue::JobQueue(std::size_t limit) : limit_(limit)
{
    if (limit == 0)
        throw usageError("A job queue needs room for at least one job.");
}

JobQueue::~JobQueue()
{
    for (const std::future<void>& job : jobs_)
        job.wait();
}

void JobQueue::add(std::future<void> job)
{
    if (!job.valid())
        throw usageError("This future is empty: it has been moved, or its value taken.");
    jobs_.push_back(std::move(job));
    finish(limit_);
}

void JobQueue::clean()
{
    while (!jobs_.empty() &&
           jobs_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready)
        finishOldest();
}

void JobQueue::finish(std::size_t remaining)
{
    while (jobs_.size() > remaining)
        finishOldest();
}

void JobQueue::finishBy(Deadline deadline, std::size_t remaining)
{
    while (jobs_.size() > remaining) {
        if (jobs_.front().wait_until(deadline) == std::future_status::timeout)
            detail::missDeadline();
        finishOldest();
    }
}

void JobQueue::finishOldest()
{
    std::future<void> oldest = std::move(jobs_.front());
    jobs_.pop_front();
    oldest.get();
}

} // namespace kernelpad
