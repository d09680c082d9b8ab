#pragma once

#include <kernelpad/model/devices/device_info.h>

#include <functional>
#include <optional>

// From a driver's raw answers to descriptions, as the catalogue directs.

namespace kernelpad {

/// The bytes that a driver gives for a property's code, or nothing if it refuses.
using PropertySource = std::function<std::optional<std::string>(std::uint32_t code)>;

/// Asks only for what applies to the device's version and extensions, and leaves out an answer
/// of the wrong size. The id and the platform's name are left empty.
DeviceInfo decodeDevice(const PropertySource& source);
PlatformInfo decodePlatform(const PropertySource& source);

} // namespace kernelpad
