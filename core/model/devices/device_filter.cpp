#include <kernelpad/model/devices/device_filter.h>

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/devices/device_catalogue.h>

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace kernelpad {
namespace {

constexpr std::string_view globalMemSize = "CL_DEVICE_GLOBAL_MEM_SIZE";

std::optional<DeviceType> typeNamed(std::string_view name)
{
    for (const auto type :
         {DeviceType::Gpu, DeviceType::Accelerator, DeviceType::Cpu, DeviceType::Other})
        if (toLower(name) == deviceTypeName(type))
            return type;
    return std::nullopt;
}

bool containsAny(std::string_view text, const std::vector<std::string>& parts)
{
    return std::ranges::any_of(parts, [&](const std::string& part) {
        return !part.empty() && containsIgnoringCase(text, part);
    });
}

bool passes(const DeviceInfo& device, const DeviceFilter& filter)
{
    return (!filter.type || device.type == *filter.type) &&
           (filter.vendor.empty() || containsIgnoringCase(device.vendor, filter.vendor)) &&
           (filter.name.empty() || containsIgnoringCase(device.name, filter.name)) &&
           !containsAny(device.platform, filter.excludePlatforms) &&
           !containsAny(device.vendor, filter.excludeVendors) &&
           (!filter.predicate || filter.predicate(device));
}

std::string_view orderProperty(std::string_view name)
{
    std::vector<std::string> numeric;
    for (const PropertySpec& spec : deviceProperties()) {
        if (!spec.isNumeric())
            continue;
        if (namesProperty(name, spec.name))
            return spec.name;
        numeric.push_back(shortPropertyName(spec.name));
    }
    const std::string hint = didYouMean(shortPropertyName(name), numeric);
    throw usageError("Devices can't be ordered by '{}', which isn't a numeric property.{}", name,
                     hint.empty() ? " Try global_mem_size, max_compute_units or "
                                    "max_clock_frequency."
                                  : hint);
}

/// A number means the place in a list; anything else is part of a name.
bool matchesPart(std::string_view part, std::string_view number, std::string_view name)
{
    if (part.empty())
        return true;
    if (part.find_first_not_of("0123456789") == std::string_view::npos)
        return part == number;
    return containsIgnoringCase(name, part);
}

std::vector<DeviceInfo> matchPlatformAndDevices(const std::vector<DeviceInfo>& devices,
                                                std::string_view platform, std::string_view list)
{
    std::vector<DeviceInfo> matches;
    for (std::size_t start = 0; start <= list.size();) {
        const std::size_t end = std::min(list.find(',', start), list.size());
        const std::string_view part = trim(list.substr(start, end - start));
        const std::size_t before = matches.size();
        for (const DeviceInfo& device : devices) {
            const std::string_view id = device.id;
            const std::size_t colon = id.find(':');
            if (matchesPart(platform, id.substr(0, colon), device.platform) &&
                matchesPart(part, id.substr(colon + 1), device.name) &&
                std::ranges::find(matches, device.id, &DeviceInfo::id) == matches.end())
                matches.push_back(device);
        }
        if (matches.size() == before)
            return {};
        start = end + 1;
    }
    return matches;
}

std::vector<DeviceInfo> matchSelector(const std::vector<DeviceInfo>& devices,
                                      std::string_view selector)
{
    if (const auto type = typeNamed(selector))
        return filterDevices(devices, {.type = type});

    // Names can hold colons and digits ("gfx90a:xnack-", "3080"), so they are tried afterwards.
    const std::size_t colon = selector.find(':');
    const bool paired = colon != std::string_view::npos;
    const bool number = selector.find_first_not_of("0123456789") == std::string_view::npos;
    if (paired || number) {
        auto matches = matchPlatformAndDevices(filterDevices(devices), selector.substr(0, colon),
                                               paired ? selector.substr(colon + 1) : "");
        // One or two digits are a platform that isn't there, not a piece of "H100".
        if (!matches.empty() || selector.size() <= 2)
            return matches;
    }
    return filterDevices(devices, {.predicate = [&](const DeviceInfo& device) {
                             return containsIgnoringCase(device.name, selector) ||
                                    containsIgnoringCase(device.platform, selector) ||
                                    containsIgnoringCase(device.vendor, selector);
                         }});
}

std::string listDevices(const std::vector<DeviceInfo>& devices)
{
    std::string text;
    for (const DeviceInfo& device : devices) {
        text += fmt::format("\n  {}  {} ({}, {})", device.id, device.name,
                            deviceTypeName(device.type), device.platform);
        if (!device.usable())
            text += " can't be used: " + device.unusableReason;
    }
    return text;
}

/// A driver that runs on the processor whatever type it reports, and slowly.
bool isEmulated(const DeviceInfo& device)
{
    return isSimulator(device) ||
           containsAny(device.name, {"llvmpipe", "softpipe", "lavapipe", "SwiftShader", "Oclgrind",
                                     "Basic Render", "Emulation"});
}

/// A GPU that shares the computer's memory, and so may report more than a graphics card has.
bool isIntegrated(const DeviceInfo& device)
{
    return propertyOr<bool>(device.properties, "host_unified_memory") ||
           propertyOr<bool>(device.properties, "integrated_memory_nv");
}

/// Lower is better.
std::tuple<bool, DeviceType, bool> rankOf(const DeviceInfo& device)
{
    return {isEmulated(device), device.type,
            device.type == DeviceType::Gpu && isIntegrated(device)};
}

int cpuPlatformRank(const DeviceInfo& device)
{
    if (containsAny(device.platform, {"Oclgrind", "rusticl", "Clover"}))
        return 2;
    return containsAny(device.platform, {poclPlatform, "PoCL"}) ? 1 : 0;
}

} // namespace

std::string_view deviceTypeName(DeviceType type)
{
    switch (type) {
    case DeviceType::Gpu:
        return "gpu";
    case DeviceType::Accelerator:
        return "accelerator";
    case DeviceType::Cpu:
        return "cpu";
    case DeviceType::Other:
        break;
    }
    return "other";
}

std::optional<DeviceType> parseDeviceType(std::string_view name)
{
    const auto type = typeNamed(name);
    if (type || toLower(name) == "all")
        return type;
    throw usageError("'{}' isn't a type of device. Use gpu, accelerator, cpu or all.", name);
}

std::vector<DeviceInfo> allDevices(const std::vector<PlatformInfo>& platforms)
{
    std::vector<DeviceInfo> devices;
    for (const PlatformInfo& platform : platforms)
        devices.insert(devices.end(), platform.devices.begin(), platform.devices.end());
    return devices;
}

const PropertyValue* findProperty(const std::vector<Property>& properties, std::string_view name)
{
    const auto found = std::ranges::find_if(
        properties, [&](const Property& property) { return namesProperty(name, property.name); });
    return found == properties.end() ? nullptr : &found->value;
}

std::optional<std::uint64_t> numericProperty(const DeviceInfo& device, std::string_view name)
{
    if (const auto* number = std::get_if<std::uint64_t>(findProperty(device.properties, name)))
        return *number;
    return std::nullopt;
}

bool hasExtension(const DeviceInfo& device, std::string_view extension)
{
    const auto* names = std::get_if<std::vector<std::string>>(
        findProperty(device.properties, "CL_DEVICE_EXTENSIONS"));
    return names && std::ranges::find(*names, extension) != names->end();
}

std::vector<DeviceInfo> filterDevices(std::vector<DeviceInfo> devices, const DeviceFilter& filter)
{
    const std::string_view property =
        filter.orderBy.empty() ? globalMemSize : orderProperty(filter.orderBy);
    const auto value = [&](const DeviceInfo& device) {
        return property == globalMemSize ? device.globalMemSize
                                         : numericProperty(device, property).value_or(0);
    };
    std::erase_if(devices, [&](const DeviceInfo& device) { return !passes(device, filter); });
    std::ranges::stable_sort(devices, [&](const DeviceInfo& a, const DeviceInfo& b) {
        if (filter.preferGpus && property == globalMemSize && rankOf(a) != rankOf(b))
            return rankOf(a) < rankOf(b);
        if (filter.preferGpus && a.type != b.type)
            return a.type < b.type;
        return std::pair(value(a), a.computeUnits) > std::pair(value(b), b.computeUnits);
    });
    return devices;
}

std::vector<DeviceInfo> selectDevices(const std::vector<DeviceInfo>& devices,
                                      std::string_view selector)
{
    if (devices.empty())
        throw deviceError("There is no OpenCL device. Install your GPU's OpenCL driver, or PoCL "
                          "(the package pocl-opencl-icd) to run kernels on the processor.");
    selector = trim(selector);
    std::vector<DeviceInfo> matches = matchSelector(devices, selector);
    if (matches.empty())
        throw deviceError("No device matches '{}'. Choose one of these by its id, its type or part "
                          "of its name:{}",
                          selector, listDevices(devices));
    std::erase_if(matches, [](const DeviceInfo& device) { return !device.usable(); });
    if (matches.empty())
        throw deviceError("No device{} can be used. These are all that there are:{}",
                          selector.empty() ? "" : fmt::format(" that matches '{}'", selector),
                          listDevices(devices));
    return matches;
}

std::string selectorFromEnvironment()
{
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return std::string(trim(value ? value : ""));
    };
    if (std::string own = variable("KERNELPAD_DEVICE"); !own.empty())
        return own;
    // For PyOpenCL a lone word or number is a platform, and an empty platform is the first one.
    const std::string context = variable("PYOPENCL_CTX");
    if (context.starts_with(':'))
        return "0" + context;
    return context.empty() || context.find(':') != std::string::npos ? context : context + ':';
}

bool choosesSimulator(std::string_view selector)
{
    return toLower(selector.empty() ? selectorFromEnvironment() : trim(selector)) == simulatorId;
}

std::optional<DeviceInfo> bestCpuDevice(const std::vector<DeviceInfo>& devices)
{
    const auto cpus = filterDevices(devices, {.type = DeviceType::Cpu,
                                              .predicate = &DeviceInfo::usable,
                                              .orderBy = "max_compute_units"});
    if (cpus.empty())
        return std::nullopt;
    return *std::ranges::min_element(cpus, {}, cpuPlatformRank);
}

} // namespace kernelpad
