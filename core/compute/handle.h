#pragma once

#include <kernelpad/compute/opencl.h>

#include <utility>

namespace kernelpad {
namespace detail {

// clang-format off
inline void retain(cl_device_id raw) { clRetainDevice(raw); }
inline void retain(cl_context raw) { clRetainContext(raw); }
inline void retain(cl_command_queue raw) { clRetainCommandQueue(raw); }
inline void retain(cl_mem raw) { clRetainMemObject(raw); }
inline void retain(cl_sampler raw) { clRetainSampler(raw); }
inline void retain(cl_program raw) { clRetainProgram(raw); }
inline void retain(cl_kernel raw) { clRetainKernel(raw); }
inline void retain(cl_event raw) { clRetainEvent(raw); }
inline void release(cl_device_id raw) { clReleaseDevice(raw); }
inline void release(cl_context raw) { clReleaseContext(raw); }
inline void release(cl_command_queue raw) { clReleaseCommandQueue(raw); }
inline void release(cl_mem raw) { clReleaseMemObject(raw); }
inline void release(cl_sampler raw) { clReleaseSampler(raw); }
inline void release(cl_program raw) { clReleaseProgram(raw); }
inline void release(cl_kernel raw) { clReleaseKernel(raw); }
inline void release(cl_event raw) { clReleaseEvent(raw); }
// clang-format on

} // namespace detail

/// One counted reference to an OpenCL object, such as a `cl_mem`; or none.
template <typename Raw>
class Handle {
public:
    Handle() = default;
    Handle(const Handle& other) : Handle(share(other.raw_)) {}
    Handle(Handle&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}

    Handle& operator=(Handle other) noexcept
    {
        std::swap(raw_, other.raw_);
        return *this;
    }

    ~Handle()
    {
        if (raw_)
            detail::release(raw_);
    }

    /// Takes over the reference that a clCreate… call returned.
    static Handle adopt(Raw raw)
    {
        Handle handle;
        handle.raw_ = raw;
        return handle;
    }

    /// Adds a reference; the caller keeps its own.
    static Handle share(Raw raw)
    {
        if (raw)
            detail::retain(raw);
        return adopt(raw);
    }

    Raw get() const { return raw_; }
    explicit operator bool() const { return raw_ != nullptr; }
    bool operator==(const Handle&) const = default;

private:
    Raw raw_ = nullptr;
};

} // namespace kernelpad
