#pragma once

#include <kernelpad/compute/device.h>
#include <kernelpad/model/devices/device_filter.h>

namespace kernelpad {
namespace detail {
class SvmHeap;
} // namespace detail

/// Devices of one platform that share programs and memory. Copies are cheap and compare equal.
///
/// Where a context chooses its devices, it throws a Device error if there is none to choose.
class Context {
public:
    /// On the best device that works: a GPU, else an accelerator, else a CPU, the largest memory
    /// first. KERNELPAD_DEVICE, or else PYOPENCL_CTX, narrows the choice.
    Context();
    /// Likewise, among the devices that pass the filter and in its order.
    explicit Context(const DeviceFilter& filter);
    explicit Context(const Device& device);
    explicit Context(std::vector<Device> devices);
    /// Wraps a context of another library; the caller keeps its own reference.
    explicit Context(cl_context handle);

    /// On the best working device that "1:0", "gpu" or part of a name stands for, or on each device
    /// of a list such as "0:0,1". An empty selector is the default choice.
    static Context select(std::string_view selector);
    /// On every usable device that passes the filter, on the platform of the best of them. It
    /// ignores KERNELPAD_DEVICE and PYOPENCL_CTX.
    static Context onAll(const DeviceFilter& filter = {});
    static Context onAllGpus();
    /// On the best platform that serves the processor.
    static Context onAllCpus();

    cl_context handle() const;
    const std::vector<Device>& devices() const;
    /// The first device.
    const Device& device() const { return devices().front(); }
    /// A sub-buffer starts at a multiple of this many bytes.
    std::size_t baseAlignment() const;

    bool operator==(const Context& other) const
    {
        return state_ == other.state_ || handle() == other.handle();
    }

private:
    friend class Buffer;
    friend class HostMemory;
    friend class Sampler;
    struct State;

    /// A queue that runs nothing else, so that pinning memory never waits behind a kernel.
    cl_command_queue mapQueue() const;
    detail::SvmHeap& svmHeap() const;
    /// The context keeps one of each kind, since PoCL frees a sampler that a queued launch needs.
    cl_sampler sampler(bool normalized, cl_addressing_mode address, cl_filter_mode filter) const;

    std::shared_ptr<State> state_;
};

} // namespace kernelpad
