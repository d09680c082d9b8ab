#include <kernelpad/compute/device_choice.h>
#include <kernelpad/compute/platform.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/system/system.h>

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

namespace kernelpad {
namespace {

/// Every device, beside the descriptions on which the pure functions work.
struct Inventory {
    Inventory()
    {
        for (const Platform& platform : Platform::all()) {
            for (const Device& device : platform.devices()) {
                devices.push_back(device);
                infos.push_back(device.info());
            }
        }
    }

    std::vector<Device> devicesOf(const std::vector<DeviceInfo>& chosen) const
    {
        std::vector<Device> found;
        found.reserve(chosen.size());
        for (const DeviceInfo& info : chosen)
            found.push_back(
                devices[std::ranges::find(infos, info.id, &DeviceInfo::id) - infos.begin()]);
        return found;
    }

    std::vector<Device> devices;
    std::vector<DeviceInfo> infos;
};

std::string describe(const DeviceInfo& device)
{
    return fmt::format("{} ({}, {}, {})", device.name, deviceTypeName(device.type),
                       formatBytes(device.globalMemSize), device.platform);
}

std::vector<DeviceInfo> select(const std::vector<DeviceInfo>& devices, std::string_view selector,
                               bool fromEnvironment)
{
    try {
        return selectDevices(devices, selector);
    } catch (const Error& error) {
        if (!fromEnvironment || devices.empty())
            throw;
        throw Error(error.kind(),
                    fmt::format("KERNELPAD_DEVICE or PYOPENCL_CTX is set. {}", error.what()));
    }
}

} // namespace

std::vector<Device> findDevices(const DeviceFilter& filter)
{
    const Inventory inventory;
    return inventory.devicesOf(filterDevices(inventory.infos, filter));
}

std::vector<Device> candidateDevices(const DeviceFilter& filter, std::string_view selector)
{
    const Inventory inventory;
    const std::string wanted = selector.empty() ? selectorFromEnvironment() : std::string(selector);
    const bool fromEnvironment = wanted != selector;
    const std::vector<DeviceInfo> selected = select(inventory.infos, wanted, fromEnvironment);
    const std::vector<DeviceInfo> passed = filterDevices(selected, filter);
    if (passed.empty()) {
        std::string message = "No device passes the filter. Loosen it to let one of these through";
        if (fromEnvironment)
            message += fmt::format(", to which KERNELPAD_DEVICE or PYOPENCL_CTX ('{}') limits the "
                                   "choice",
                                   wanted);
        message += ':';
        for (const DeviceInfo& device : selected)
            message += fmt::format("\n  {}  {}", device.id, describe(device));
        throw Error(ErrorKind::Device, message);
    }
    return inventory.devicesOf(passed);
}

Device bestCpuDevice()
{
    const Inventory inventory;
    const std::optional<DeviceInfo> best = bestCpuDevice(inventory.infos);
    if (!best)
        throw deviceError(
            "No OpenCL driver serves the processor. Install PoCL (the package pocl-opencl-icd).");
    return inventory.devicesOf({*best}).front();
}

Device askForDevice(const std::vector<Device>& devices, std::istream& in, std::ostream& out)
{
    if (devices.empty())
        throw deviceError("There is no device to choose from.");
    if (devices.size() == 1)
        return devices.front();
    for (std::size_t index = 0; index < devices.size(); ++index)
        out << fmt::format("  {}  {}\n", index + 1, describe(devices[index].info()));
    out << "Which device? [1] " << std::flush;

    std::string line;
    std::getline(in, line);
    const std::string_view answer = trim(line);
    for (std::size_t index = 0; index < devices.size(); ++index)
        if (answer.empty() || answer == std::to_string(index + 1))
            return devices[index];
    throw usageError("'{}' isn't one of the devices. Answer with a number from 1 to {}.", answer,
                     devices.size());
}

Device askForDevice(const DeviceFilter& filter)
{
    const std::vector<Device> devices = candidateDevices(filter);
    return inputIsTerminal() ? askForDevice(devices, std::cin, std::cerr) : devices.front();
}

} // namespace kernelpad
