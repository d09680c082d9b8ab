#pragma once

#include <kernelpad/compute/opencl.h>
#include <kernelpad/model/devices/device_info.h>

#include <memory>

namespace kernelpad {

/// An OpenCL device. Copies are cheap and compare equal.
class Device {
public:
    /// Wraps a device of another library; the caller keeps its own reference.
    explicit Device(cl_device_id handle);

    cl_device_id handle() const;
    cl_platform_id platformHandle() const;
    const DeviceInfo& info() const;
    const std::string& name() const { return info().name; }

    /// Whether it has shared virtual memory.
    bool hasSvm() const;
    /// How many work-items run in step: a hint for tuning, and no promise about synchronisation.
    /// Where the driver doesn't say, this compiles a kernel to find out.
    std::size_t simdGroupSize() const;

    /// Builds and runs a tiny kernel. Returns why the device is of no use, or nothing if it works.
    std::string whyUnusable() const;

    bool operator==(const Device& other) const { return handle() == other.handle(); }

private:
    friend class Platform;
    struct State;

    Device(cl_device_id handle, std::string id);

    std::shared_ptr<const State> state_;
};

} // namespace kernelpad
