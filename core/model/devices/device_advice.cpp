#include <kernelpad/model/devices/device_advice.h>

#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/devices/device_filter.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

namespace kernelpad {
namespace {

struct GpuMaker {
    std::uint32_t pciId;
    std::string_view name;
    std::string_view text;
    std::string_view packages;
};

constexpr auto makers = std::to_array<GpuMaker>({
    {0x10DE, "NVIDIA",
     "OpenCL comes with NVIDIA's own driver, in Debian's non-free section. Restart the computer "
     "afterwards. If it is installed already, check that nvidia-smi sees the card.",
     "nvidia-driver nvidia-opencl-icd"},
    {0x1002, "AMD",
     "Install Mesa's driver and set RUSTICL_ENABLE=radeonsi. That takes Mesa 23.1 or later, which "
     "on Debian 12 means adding -t bookworm-backports. For a recent card, AMD's ROCm is another "
     "choice.",
     "mesa-opencl-icd"},
    {0x8086, "Intel",
     "Intel's compute runtime serves its graphics from Broadwell (2014) on. If it is installed "
     "already, check that you may open /dev/dri/renderD128, as the group 'render' may.",
     "intel-opencl-icd"},
});

std::uint32_t readHexadecimal(const std::filesystem::path& file)
{
    std::uint32_t value = 0;
    std::ifstream(file) >> std::hex >> value;
    return value;
}

std::set<std::uint32_t> gpuVendors(const std::filesystem::path& pciFolder)
{
    constexpr std::uint32_t displayClass = 0x03;
    std::set<std::uint32_t> vendors;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(pciFolder, unreadable))
        if (readHexadecimal(entry.path() / "class") >> 16 == displayClass)
            vendors.insert(readHexadecimal(entry.path() / "vendor"));
    return vendors;
}

/// A processor from the same maker doesn't count, and nor does a GPU whose driver is too old.
/// One that is merely busy does: another driver wouldn't help.
bool showsWorkingDriver(const DeviceInfo& device, const GpuMaker& maker)
{
    if (!device.usable() && propertyOr(device.properties, "available", true))
        return false;
    return device.type == DeviceType::Gpu && (numericProperty(device, "vendor_id") == maker.pciId ||
                                              containsIgnoringCase(device.vendor, maker.name));
}

} // namespace

std::vector<DriverAdvice> driverAdvice(const std::vector<PlatformInfo>& platforms,
                                       const std::filesystem::path& pciFolder)
{
    const std::vector<DeviceInfo> devices = allDevices(platforms);
    const std::set<std::uint32_t> vendors = gpuVendors(pciFolder);
    std::vector<DriverAdvice> advice;
    for (const GpuMaker& maker : makers)
        if (vendors.contains(maker.pciId) && std::ranges::none_of(devices, [&](const auto& device) {
                return showsWorkingDriver(device, maker);
            }))
            advice.push_back({fmt::format("The {} GPU has no working OpenCL driver", maker.name),
                              std::string(maker.text),
                              fmt::format("sudo apt install {}", maker.packages)});
    const bool hasPocl = std::ranges::any_of(devices, [](const DeviceInfo& device) {
        return containsIgnoringCase(device.platform, "Portable Computing Language");
    });
    if (std::ranges::any_of(devices, &DeviceInfo::usable))
        return advice;
    if (hasPocl)
        advice.push_back({"PoCL is installed, but doesn't work",
                          "It needs room on the disk for its cache in ~/.cache/pocl. If there is "
                          "some, install it again.",
                          "sudo apt reinstall pocl-opencl-icd"});
    else
        advice.push_back({"Any processor can run kernels with PoCL",
                          "PoCL is an OpenCL driver for CPUs. It needs no GPU and no restart.",
                          "sudo apt install pocl-opencl-icd"});
    return advice;
}

std::string adviceText(const std::vector<DriverAdvice>& advice)
{
    std::string text;
    for (const DriverAdvice& item : advice)
        text += fmt::format("{}{}. {}\n    {}\n", text.empty() ? "" : "\n", item.title, item.text,
                            item.command);
    return text;
}

} // namespace kernelpad
