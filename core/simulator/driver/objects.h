#pragma once

#include <kernelpad/simulator/compiler/program.h>
#include <kernelpad/simulator/runtime/images.h>

#include <CL/cl_icd.h>

#include <chrono>
#include <mutex>
#include <utility>

// The objects behind OpenCL's handles, and what all of the driver's calls share.
//
// The driver has one device, and carries out each command before it returns. So every event is
// complete, and there is no order to keep. A call reports an error by throwing its code.

namespace kernelpad::simulator {

const cl_icd_dispatch* dispatchTable();

/// Each of these fills in the calls of one file.
void addDeviceCalls(cl_icd_dispatch& table);
void addQueueCalls(cl_icd_dispatch& table);
void addMemoryCalls(cl_icd_dispatch& table);
void addProgramCalls(cl_icd_dispatch& table);

inline constexpr std::size_t mostGroupSize = 8192;

/// What the device has, and who listens to it.
struct DeviceState {
    std::size_t maxGroupSize = 1024;
    std::size_t localBytes = 64 << 10;
    std::size_t constantBytes = 64 << 10;
    cl_uint computeUnits = 1;
    bool hasSmallerGroups = true;
    std::optional<DeviceInfo> imitated;
    /// In a worker, each program comes with its headers pasted in. So the compiler is not allowed
    /// to open other files there, as #embed would.
    bool isInWorker = false;

    SimulatorControl::ListenerSource listenerSource;
    std::string lastFailure;
    std::uint64_t resets = 0; ///< of the programs' variables
};

DeviceState& deviceState();
cl_device_id theDevice();
/// The extensions to build this source with, including the optional features of OpenCL C 3.0.
std::vector<std::string> extensionsFor(const std::string& text);
std::size_t mostBufferBytes();
cl_ulong nanosecondsNow();

/// An OpenCL error code, thrown inside the driver and caught by `statusOf`.
struct Status {
    cl_int code;
};

inline void need(bool condition, cl_int otherwise)
{
    if (!condition)
        throw Status{otherwise};
}

/// The loader finds a handle's driver by its first member.
struct Object {
    const cl_icd_dispatch* dispatch = dispatchTable();
    cl_uint references = 1;
};

template <typename T>
void retain(T* object)
{
    need(object != nullptr, T::invalid);
    ++object->references;
}

template <typename T>
void release(T* object)
{
    need(object != nullptr, T::invalid);
    if (--object->references == 0)
        delete object;
}

/// Keeps an object alive. It may be null.
template <typename T>
std::shared_ptr<T> hold(T* object)
{
    if (!object)
        return nullptr;
    retain(object);
    return {object, release<T>};
}

/// The last three arguments of a clGet...Info call.
struct Reply {
    std::size_t room;
    void* place;
    std::size_t* size;

    void giveBytes(std::span<const std::byte> bytes) const
    {
        need(!place || room >= bytes.size(), CL_INVALID_VALUE);
        if (place)
            std::ranges::copy(bytes, static_cast<std::byte*>(place));
        if (size)
            *size = bytes.size();
    }

    template <typename T>
    void give(const std::type_identity_t<T>& value) const
    {
        giveBytes(std::as_bytes(std::span(&value, 1)));
    }

    void giveText(const std::string& text) const
    {
        giveBytes(std::as_bytes(std::span(text.c_str(), text.size() + 1)));
    }
};

/// Runs `work` while no other call does, and returns its status.
cl_int statusOf(const std::function<void()>& work) noexcept;

/// Makes an OpenCL call of a function that throws its errors. One that returns an object gets the
/// last argument in which such calls give their status.
template <auto function>
struct Entry;

template <typename... Arguments, void (*function)(Arguments...)>
struct Entry<function> {
    static cl_int CL_API_CALL call(Arguments... arguments)
    {
        return statusOf([&] { function(arguments...); });
    }
};

template <typename Result, typename... Arguments, Result* (*function)(Arguments...)>
struct Entry<function> {
    static Result* CL_API_CALL call(Arguments... arguments, cl_int* status)
    {
        Result* result = nullptr;
        const cl_int code = statusOf([&] { result = function(arguments...); });
        if (status)
            *status = code;
        return result;
    }
};

/// Like Entry, for a function that answers a clGet...Info call.
template <auto function>
struct InfoEntry;

template <typename... Keys, void (*function)(Reply, Keys...)>
struct InfoEntry<function> {
    static cl_int CL_API_CALL call(Keys... keys, std::size_t room, void* place, std::size_t* size)
    {
        return statusOf([&] { function({room, place, size}, keys...); });
    }
};

/// Gives the event of a command that has ended, if one is wanted.
void endCommand(cl_command_queue queue, cl_command_type type, cl_ulong started, cl_event* event,
                cl_int status = CL_COMPLETE);

/// Like Entry, for a clEnqueue... call. It adds the arguments for the queue, wait list and event.
template <cl_command_type type, auto function>
struct CommandEntry;

template <cl_command_type type, typename... Arguments, void (*function)(Arguments...)>
struct CommandEntry<type, function> {
    static cl_int CL_API_CALL call(cl_command_queue queue, Arguments... arguments,
                                   cl_uint /*count*/, const cl_event* /*waitList*/, cl_event* event)
    {
        return statusOf([&] {
            const cl_ulong started = nanosecondsNow();
            function(arguments...);
            endCommand(queue, type, started, event);
        });
    }
};

} // namespace kernelpad::simulator

// NOLINTBEGIN(readability-identifier-naming): OpenCL's headers give these names

struct _cl_context : kernelpad::simulator::Object {
    static constexpr cl_int invalid = CL_INVALID_CONTEXT;
    std::vector<cl_context_properties> properties;
};

struct _cl_command_queue : kernelpad::simulator::Object {
    static constexpr cl_int invalid = CL_INVALID_COMMAND_QUEUE;
    std::shared_ptr<_cl_context> context;
    cl_command_queue_properties properties = 0;
    bool hasFailure = false; ///< that the next clFinish has to report
};

struct _cl_event : kernelpad::simulator::Object {
    static constexpr cl_int invalid = CL_INVALID_EVENT;
    std::shared_ptr<_cl_command_queue> queue;
    cl_command_type type = 0;
    cl_int status = CL_COMPLETE;
    cl_ulong started = 0;
    cl_ulong ended = 0;
};

struct _cl_mem : kernelpad::simulator::Object {
    static constexpr cl_int invalid = CL_INVALID_MEM_OBJECT;
    std::shared_ptr<_cl_context> context;
    cl_mem_flags flags = 0;
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    std::shared_ptr<_cl_mem> parent;
    /// Its deleter calls the program's own callbacks.
    std::shared_ptr<std::byte> data;
    std::size_t size = 0;
    std::optional<kernelpad::simulator::ImageLayout> image;
};

struct _cl_sampler : kernelpad::simulator::Object {
    static constexpr cl_int invalid = CL_INVALID_SAMPLER;
    std::shared_ptr<_cl_context> context;
    cl_bool normalized = CL_FALSE;
    cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
    cl_filter_mode filter = CL_FILTER_NEAREST;
};

// NOLINTEND(readability-identifier-naming)
