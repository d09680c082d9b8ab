#pragma once

#include <kernelpad/compute/opencl.h>
#include <kernelpad/model/devices/device_info.h>

namespace kernelpad {

/// Everything in the catalogue that applies to the device's version and extensions. A property that
/// the driver refuses or garbles is left out. It builds nothing and makes no context.
DeviceInfo queryDevice(cl_device_id device, std::string id);

/// Likewise for a platform, leaving `devices` and `problem` empty.
PlatformInfo queryPlatform(cl_platform_id platform);

} // namespace kernelpad
