#pragma once

#include <kernelpad/compute/device.h>

namespace kernelpad {

/// One installed OpenCL driver, with its devices.
class Platform {
public:
    /// Every platform, in the loader's order; none if no driver is installed. One that fails to
    /// list its devices is there too, with the cause in `info().problem`.
    static std::vector<Platform> all();

    cl_platform_id handle() const { return handle_; }
    const PlatformInfo& info() const { return info_; }
    const std::string& name() const { return info_.name; }
    const std::vector<Device>& devices() const { return devices_; }

    bool operator==(const Platform& other) const { return handle_ == other.handle_; }

private:
    Platform(cl_platform_id handle, std::size_t index);

    cl_platform_id handle_;
    PlatformInfo info_;
    std::vector<Device> devices_;
};

enum class DeviceCheck {
    Ask, ///< believe what each device says of itself
    Run, ///< also run a kernel on each, as Device::whyUnusable does; costs a build for each
};

/// The facts of every platform and device, as plain values.
std::vector<PlatformInfo> describePlatforms(DeviceCheck check = DeviceCheck::Ask);

namespace detail {

/// "platform:device"; empty if no platform lists the device.
std::string findDeviceId(cl_device_id device);

} // namespace detail
} // namespace kernelpad
