#include <kernelpad/compute/event.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/basics/formatted_errors.h>

namespace kernelpad {
namespace {

constexpr std::string_view command = "A command on the device";

cl_int executionStatus(cl_event event)
{
    return detail::queryValue<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

double secondsBetween(std::uint64_t first, std::uint64_t last)
{
    return last > first ? static_cast<double>(last - first) * 1e-9 : 0;
}

} // namespace

Event Event::through(const Event& last) const
{
    if (!last.handle_)
        return *this;
    Event run = last;
    if (handle_)
        run.first_ = first_ ? first_ : handle_;
    return run;
}

void Event::flush() const
{
    if (queue_)
        checkStatus(clFlush(queue_->get()), "Sending commands to the device");
}

void Event::wait() const
{
    cl_event event = handle();
    if (!event)
        return;
    const cl_int waited = clWaitForEvents(1, &event);
    if (waited != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        checkStatus(waited, command);
    // The event's own status says more than the status of the wait.
    const cl_int status = executionStatus(event);
    checkStatus(status < 0 ? status : waited, command);
}

bool Event::isComplete() const
{
    if (!handle_)
        return true;
    const cl_int status = executionStatus(handle());
    if (status < 0)
        throw statusError(status, command);
    if (status == CL_QUEUED)
        flush();
    return status == CL_COMPLETE;
}

bool Event::hasEnded() const noexcept
{
    cl_int status = CL_COMPLETE;
    if (handle_)
        clGetEventInfo(handle(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
                       nullptr);
    return status <= CL_COMPLETE;
}

EventTimes Event::times() const
{
    if (!handle_)
        return {};
    wait();
    const auto moment = [](cl_event event, cl_profiling_info name) {
        cl_ulong value = 0;
        checkStatus(clGetEventProfilingInfo(event, name, sizeof(value), &value, nullptr),
                    "Timing a command");
        return value;
    };
    cl_event first = first_ ? first_.get() : handle();
    return {moment(first, CL_PROFILING_COMMAND_QUEUED), moment(first, CL_PROFILING_COMMAND_SUBMIT),
            moment(first, CL_PROFILING_COMMAND_START), moment(handle(), CL_PROFILING_COMMAND_END)};
}

double Event::seconds() const
{
    const EventTimes moments = times();
    return secondsBetween(moments.start, moments.end);
}

double Event::secondsSince(const Event& earlier) const
{
    if (!handle_ || !earlier.handle_)
        throw usageError("An empty event has no place in time. To time a stretch of work, put "
                         "Queue::marker() before and after it.");
    return secondsBetween(earlier.times().end, times().end);
}

void waitFor(const Events& events)
{
    for (const Event& event : events)
        event.flush();
    for (const Event& event : events)
        event.wait();
}

} // namespace kernelpad
