#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace kernelpad {

/// In order of preference.
enum class DeviceType { Gpu, Accelerator, Cpu, Other };

/// Enumerations are given by name, and bit fields and extensions as lists of names.
using PropertyValue = std::variant<bool, std::uint64_t, std::string, std::vector<std::uint64_t>,
                                   std::vector<std::string>>;

/// One fact that a driver reports about a device or a platform.
struct Property {
    std::string name; ///< "CL_DEVICE_MAX_COMPUTE_UNITS"
    PropertyValue value;

    bool operator==(const Property&) const = default;
};

/// What a device reports about itself. A fact that the driver fails to give is zero or empty.
struct DeviceInfo {
    std::string id; ///< "platform:device", each counted from 0
    std::string platform;
    std::string name;
    std::string vendor;
    std::string driverVersion;
    DeviceType type = DeviceType::Other;
    std::uint64_t computeUnits = 0;
    std::uint64_t maxWorkGroupSize = 0;
    std::vector<std::uint64_t> maxWorkItemSizes;
    std::uint64_t globalMemSize = 0;
    std::uint64_t maxAllocSize = 0;
    std::uint64_t localMemSize = 0;
    std::uint64_t maxConstantBufferSize = 0;
    bool fp64 = false;
    bool fp16 = false;
    bool images = false;
    std::string unusableReason;       ///< empty unless the device is known to be unusable
    std::vector<Property> properties; ///< every one that the driver answered

    bool usable() const { return unusableReason.empty(); }
    bool operator==(const DeviceInfo&) const = default;
};

/// What a platform reports about itself, with its devices.
struct PlatformInfo {
    std::string name;
    std::string vendor;
    std::string version;
    std::string problem; ///< why it lists no device, if it doesn't
    std::vector<Property> properties;
    std::vector<DeviceInfo> devices;

    bool operator==(const PlatformInfo&) const = default;
};

/// A driver that was left out because it crashed or hung while loading.
struct DriverProblem {
    std::string library;
    std::string message;

    bool operator==(const DriverProblem&) const = default;
};

} // namespace kernelpad
