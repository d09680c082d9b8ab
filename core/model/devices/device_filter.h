#pragma once

#include <kernelpad/model/devices/device_info.h>

#include <functional>
#include <optional>
#include <string_view>

// Choosing among devices. These functions only read descriptions, so they need no driver.

namespace kernelpad {

/// The id of Kernelpad's simulated GPU, and the only selector that loads its driver.
inline constexpr auto simulatorId = "simulator";
inline constexpr auto simulatorPlatform = "Kernelpad Simulator";

inline constexpr auto poclPlatform = "Portable Computing Language";

inline bool isSimulator(const DeviceInfo& device)
{
    return device.platform == simulatorPlatform;
}

/// Whether the selector names the simulated GPU. An empty one stands for the environment's.
bool choosesSimulator(std::string_view selector);

/// "gpu", "accelerator", "cpu" or "other"
std::string_view deviceTypeName(DeviceType type);
/// Reads a type's name in any case; "all" gives no type. Anything else is a Usage error.
std::optional<DeviceType> parseDeviceType(std::string_view name);

/// The devices of every platform, in the drivers' order.
std::vector<DeviceInfo> allDevices(const std::vector<PlatformInfo>& platforms);

/// The value of "CL_DEVICE_MAX_SAMPLERS" or "max_samplers", or null. It points into `properties`.
const PropertyValue* findProperty(const std::vector<Property>& properties, std::string_view name);
/// The property's value, or `otherwise` if it is missing or isn't a T.
template <typename T>
T propertyOr(const std::vector<Property>& properties, std::string_view name,
             const T& otherwise = {})
{
    const T* value = std::get_if<T>(findProperty(properties, name));
    return value ? *value : otherwise;
}
/// Nothing if the device doesn't report the property, or not as one number.
std::optional<std::uint64_t> numericProperty(const DeviceInfo& device, std::string_view name);
/// Whether the device lists an extension, such as "cl_khr_fp64".
bool hasExtension(const DeviceInfo& device, std::string_view extension);

/// Which devices to keep, and their order. Text matches any part of a name, in any case.
struct DeviceFilter {
    std::optional<DeviceType> type;
    std::string vendor;
    std::string name;
    std::vector<std::string> excludePlatforms;
    std::vector<std::string> excludeVendors;
    std::function<bool(const DeviceInfo&)> predicate;
    /// A numeric property in either spelling. The largest value comes first.
    std::string orderBy = "global_mem_size";
    /// GPUs, then accelerators, then CPUs, with `orderBy` deciding only within a type.
    bool preferGpus = true;
};

/// The devices that pass, unusable ones included, in order; more compute units break a tie.
/// Throws a Usage error if `orderBy` isn't a numeric property.
std::vector<DeviceInfo> filterDevices(std::vector<DeviceInfo> devices,
                                      const DeviceFilter& filter = {});

/// The usable devices that `selector` names, best first. If there is none, it throws a Device error
/// that lists all devices. A selector is an id ("1:0"), a platform's number ("1"), a type
/// ("gpu"), part of a device's, platform's or vendor's name, or nothing, for any device.
///
/// "PLATFORM:DEVICES" may name either side by number or by part of its name, and may list devices
/// ("portable:0,1"). They then come in the order given.
std::vector<DeviceInfo> selectDevices(const std::vector<DeviceInfo>& devices,
                                      std::string_view selector = {});

/// KERNELPAD_DEVICE, or else PYOPENCL_CTX, as a selector; empty if neither is set.
std::string selectorFromEnvironment();

/// One processor can be served by several drivers: this is its device on the best platform.
/// A maker's own driver goes before PoCL, and PoCL before a simulator or a graphics library's.
std::optional<DeviceInfo> bestCpuDevice(const std::vector<DeviceInfo>& devices);

} // namespace kernelpad
