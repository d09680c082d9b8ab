#pragma once

#include <kernelpad/compute/opencl.h>
#include <kernelpad/model/device_info.h>

#include <memory>

namespace kernelpad {

/// An OpenCL device. Copies are cheap and compare equal.
class Device {
public:
    /// Wraps a device of another library; the caller keeps its own reference.
    explicit Device(cl_device_id handle);

    cl_device_id handle() const;
    const DeviceInfo& info() const;
    const std::string& name() const { return info().name; }

    bool operator==(const Device& other) const { return handle() == other.handle(); }

private:
    struct State;
    std::shared_ptr<const State> state_;
};

} // namespace kernelpad
