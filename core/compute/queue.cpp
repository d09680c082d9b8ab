#include <kernelpad/compute/device_test.h>
#include <kernelpad/compute/kernel_call.h>
#include <kernelpad/compute/queue.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/basics/clock.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/devices/device_filter.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>
#include <utility>

namespace kernelpad {
namespace {

Handle<cl_command_queue> createQueue(const Context& context, const Device& device,
                                     QueueOptions options)
{
    if (std::ranges::find(context.devices(), device) == context.devices().end())
        throw argumentError("A queue can't be made for {}, which isn't one of the context's "
                            "devices. Take the device from Context::devices().",
                            device.name());
    return detail::createHandle("Making a queue", clCreateCommandQueue, context.handle(),
                                device.handle(), options.profiling ? CL_QUEUE_PROFILING_ENABLE : 0);
}

} // namespace

struct Queue::State {
    State(Context owner, Device target, Handle<cl_command_queue> queue, bool timed)
        : context(std::move(owner)), device(std::move(target)),
          handle(std::make_shared<const Handle<cl_command_queue>>(std::move(queue))),
          profiling(timed)
    {
    }

    ~State()
    {
        if (!loans.empty())
            clFinish(handle->get());
    }

    /// Owners are dropped here and not in a driver's callback, where freeing pinned memory would
    /// call back into the driver, which may deadlock.
    void dropEndedLoans()
    {
        std::vector<Loan> ended; // freed after the lock is, as that can take a while
        const std::scoped_lock lock(mutex);
        for (; !loans.empty() && loans.front().event.hasEnded(); loans.pop_front())
            ended.push_back(std::move(loans.front()));
    }

    /// What commands that have ended took together. The host's time stands in, from now on, if the
    /// driver gives none or an impossible one.
    double secondsOf(const Events& events, double host)
    {
        CommandTime time{0, host};
        try {
            for (const Event& event : events)
                time.device += event.seconds();
            if (time.isPossible())
                return time.device;
        } catch (const Error&) {
            // The commands themselves have succeeded.
        }
        rightClock = false;
        return host;
    }

    struct Loan {
        Event event;
        std::shared_ptr<const void> owner;
    };

    Context context;
    Device device;
    std::shared_ptr<const Handle<cl_command_queue>> handle;
    bool profiling;

    std::mutex mutex;
    std::deque<Loan> loans;
    std::atomic<int> timers = 0;
    Events kernels;
    std::atomic<bool> recording = false;
    std::vector<KernelCall> calls;
    std::atomic<bool> clockTested = false;
    std::atomic<bool> rightClock = true;
};

Queue::Queue(const Context& context, QueueOptions options)
    : Queue(context, context.device(), options)
{
}

Queue::Queue(const Context& context, const Device& device, QueueOptions options)
    : state_(std::make_shared<State>(context, device, createQueue(context, device, options),
                                     options.profiling))
{
}

Queue::Queue(cl_command_queue handle)
{
    using detail::queryValue;
    if (!handle)
        throw argumentError("A null handle can't be wrapped as a Queue.");
    const auto properties =
        queryValue<cl_command_queue_properties>(clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES);
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
        throw argumentError(
            "An out-of-order queue can't be wrapped, because transfers and operations rely on the "
            "order of their commands. Make a second queue and join the two with events.");
    state_ = std::make_shared<State>(
        Context(queryValue<cl_context>(clGetCommandQueueInfo, handle, CL_QUEUE_CONTEXT)),
        Device(queryValue<cl_device_id>(clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE)),
        Handle<cl_command_queue>::share(handle), (properties & CL_QUEUE_PROFILING_ENABLE) != 0);
}

cl_command_queue Queue::handle() const
{
    return state_->handle->get();
}

const Context& Queue::context() const
{
    return state_->context;
}

const Device& Queue::device() const
{
    return state_->device;
}

bool Queue::hasProfiling() const
{
    return state_->profiling;
}

Event Queue::marker() const
{
    return detail::enqueueCommand(*this, "Placing a marker", clEnqueueMarkerWithWaitList);
}

void Queue::waitFor(const Events& events) const
{
    std::vector<cl_event> handles;
    for (const Event& event : events) {
        if (!event.handle())
            continue;
        if (detail::queryValue<cl_context>(clGetEventInfo, event.handle(), CL_EVENT_CONTEXT) !=
            context().handle())
            throw argumentError("A queue can't wait for an event of another context. Wait for it "
                                "on the host, with Event::wait().");
        // A command that its own queue still holds back would be waited for for ever.
        event.flush();
        handles.push_back(event.handle());
    }
    if (!handles.empty())
        checkStatus(clEnqueueBarrierWithWaitList(handle(), static_cast<cl_uint>(handles.size()),
                                                 handles.data(), nullptr),
                    "Making the queue wait");
}

void Queue::flush() const
{
    checkStatus(clFlush(handle()), "Sending commands to the device");
}

void Queue::finish() const
{
    checkStatus(clFinish(handle()), "Waiting for the device");
    state_->dropEndedLoans();
}

double Queue::timeKernels(const std::function<void()>& work) const
{
    if (!hasProfiling())
        throw Error(ErrorKind::Usage, "This queue can't time its kernels. Make it with "
                                      "Queue(context, {.profiling = true}).");
    if (!hasRightClock()) {
        finish();
        const Clock::time_point start = Clock::now();
        work();
        finish();
        return secondsSince(start);
    }
    std::unique_lock lock(state_->mutex);
    const auto first = static_cast<std::ptrdiff_t>(state_->kernels.size());
    ++state_->timers;
    lock.unlock();
    const auto stop = [&] {
        const std::scoped_lock stopping(state_->mutex);
        Events launched(state_->kernels.begin() + first, state_->kernels.end());
        if (--state_->timers == 0)
            state_->kernels.clear();
        return launched;
    };
    const Clock::time_point start = Clock::now();
    try {
        work();
    } catch (...) {
        stop();
        throw;
    }
    const Events launched = stop();
    kernelpad::waitFor(launched);
    return state_->secondsOf(launched, secondsSince(start));
}

CommandTime Queue::time(const std::function<Event()>& command) const
{
    const bool trusted = hasRightClock();
    const Clock::time_point start = Clock::now();
    const Event event = command();
    event.wait();
    const double host = secondsSince(start);
    return {trusted ? state_->secondsOf({event}, host) : host, host};
}

bool Queue::hasRightClock() const
{
    if (!state_->clockTested)
        testDevice();
    return state_->rightClock;
}

void Queue::testDevice() const
{
    // The simulator comes with Kernelpad, and a check must see only the user's kernels.
    if (isSimulator(device().info()))
        return;
    const detail::TestKernel kernel(context(), device());
    kernel.requireRightResult(Queue(context(), device()));
    state_->rightClock = kernel.hasRightClock();
    state_->clockTested = true;
}

Event Queue::adopt(cl_event event) const
{
    Event adopted;
    adopted.handle_ = Handle<cl_event>::adopt(event);
    adopted.queue_ = state_->handle;
    return adopted;
}

void Queue::keepAlive(const Event& event, std::shared_ptr<const void> owner) const
{
    state_->dropEndedLoans();
    if (!event.handle() || owner.use_count() == 0)
        return;
    const std::scoped_lock lock(state_->mutex);
    state_->loans.push_back({event, std::move(owner)});
}

std::vector<KernelCall> Queue::recordKernels(const std::function<void()>& work) const
{
    if (state_->recording.exchange(true))
        throw usageError("This queue is recording its kernels already.");
    const auto stop = [&] {
        const std::scoped_lock lock(state_->mutex);
        state_->recording = false;
        return std::exchange(state_->calls, {});
    };
    try {
        work();
    } catch (...) {
        stop();
        throw;
    }
    return stop();
}

bool Queue::isRecordingKernels() const
{
    return state_->recording;
}

void Queue::record(KernelCall call) const
{
    const std::scoped_lock lock(state_->mutex);
    if (state_->recording)
        state_->calls.push_back(std::move(call));
}

bool Queue::isTimingKernels() const
{
    return state_->timers > 0;
}

void Queue::countAsKernel(const Event& event) const
{
    const std::scoped_lock lock(state_->mutex);
    if (isTimingKernels())
        state_->kernels.push_back(event);
}

std::vector<Queue> makeQueues(const Context& context, QueueOptions options)
{
    std::vector<Queue> queues;
    for (const Device& device : context.devices())
        queues.emplace_back(context, device, options);
    return queues;
}

} // namespace kernelpad
