// Queues, and the events of their commands.

#include <kernelpad/simulator/driver/objects.h>

namespace kernelpad::simulator {
namespace {

_cl_command_queue* createQueue(cl_context context, cl_device_id,
                               cl_command_queue_properties properties)
{
    return new _cl_command_queue{{}, hold(context), properties};
}

_cl_command_queue* createQueueWithProperties(cl_context context, cl_device_id device,
                                             const cl_queue_properties* properties)
{
    while (properties && *properties != 0 && *properties != CL_QUEUE_PROPERTIES)
        properties += 2;
    return createQueue(context, device, properties && *properties != 0 ? properties[1] : 0);
}

void describeQueue(Reply reply, cl_command_queue queue, cl_command_queue_info name)
{
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return reply.give<cl_context>(queue->context.get());
    case CL_QUEUE_DEVICE:
        return reply.give<cl_device_id>(theDevice());
    case CL_QUEUE_REFERENCE_COUNT:
        return reply.give<cl_uint>(queue->references);
    case CL_QUEUE_PROPERTIES:
        return reply.give<cl_command_queue_properties>(queue->properties);
    default:
        throw Status{CL_INVALID_VALUE};
    }
}

void finish(cl_command_queue queue)
{
    need(!std::exchange(queue->hasFailure, false), CL_OUT_OF_RESOURCES);
}

void doNothing() {}

void waitForEvents(cl_uint count, const cl_event* events)
{
    need(count > 0 && events, CL_INVALID_VALUE);
    for (const cl_event event : std::span(events, count)) {
        // The program has now been told, and the queue can be used again.
        if (event->status != CL_COMPLETE)
            event->queue->hasFailure = false;
        need(event->status == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    }
}

void setEventCallback(cl_event event, cl_int, void(CL_CALLBACK* callback)(cl_event, cl_int, void*),
                      void* data)
{
    need(callback != nullptr, CL_INVALID_VALUE);
    callback(event, event->status, data);
}

void describeEvent(Reply reply, cl_event event, cl_event_info name)
{
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
        return reply.give<cl_command_queue>(event->queue.get());
    case CL_EVENT_CONTEXT:
        return reply.give<cl_context>(event->queue->context.get());
    case CL_EVENT_COMMAND_TYPE:
        return reply.give<cl_command_type>(event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return reply.give<cl_int>(event->status);
    case CL_EVENT_REFERENCE_COUNT:
        return reply.give<cl_uint>(event->references);
    default:
        throw Status{CL_INVALID_VALUE};
    }
}

void describeTimes(Reply reply, cl_event event, cl_profiling_info name)
{
    need((event->queue->properties & CL_QUEUE_PROFILING_ENABLE) != 0,
         CL_PROFILING_INFO_NOT_AVAILABLE);
    need(name >= CL_PROFILING_COMMAND_QUEUED && name <= CL_PROFILING_COMMAND_COMPLETE,
         CL_INVALID_VALUE);
    reply.give<cl_ulong>(name >= CL_PROFILING_COMMAND_END ? event->ended : event->started);
}

} // namespace

cl_ulong nanosecondsNow()
{
    return static_cast<cl_ulong>(
        std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

void endCommand(cl_command_queue queue, cl_command_type type, cl_ulong started, cl_event* event,
                cl_int status)
{
    queue->hasFailure = queue->hasFailure || status != CL_COMPLETE;
    if (event)
        *event = new _cl_event{{}, hold(queue), type, status, started, nanosecondsNow()};
}

void addQueueCalls(cl_icd_dispatch& table)
{
    table.clCreateCommandQueue = Entry<createQueue>::call;
    table.clCreateCommandQueueWithProperties = Entry<createQueueWithProperties>::call;
    table.clRetainCommandQueue = Entry<retain<_cl_command_queue>>::call;
    table.clReleaseCommandQueue = Entry<release<_cl_command_queue>>::call;
    table.clGetCommandQueueInfo = InfoEntry<describeQueue>::call;
    table.clFlush = [](cl_command_queue) { return CL_SUCCESS; };
    table.clFinish = Entry<finish>::call;
    table.clEnqueueMarkerWithWaitList = CommandEntry<CL_COMMAND_MARKER, doNothing>::call;
    table.clEnqueueBarrierWithWaitList = CommandEntry<CL_COMMAND_BARRIER, doNothing>::call;
    table.clWaitForEvents = Entry<waitForEvents>::call;
    table.clSetEventCallback = Entry<setEventCallback>::call;
    table.clRetainEvent = Entry<retain<_cl_event>>::call;
    table.clReleaseEvent = Entry<release<_cl_event>>::call;
    table.clGetEventInfo = InfoEntry<describeEvent>::call;
    table.clGetEventProfilingInfo = InfoEntry<describeTimes>::call;
}

} // namespace kernelpad::simulator
