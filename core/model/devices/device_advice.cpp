#include <kernelpad/model/devices/device_advice.h>

#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/devices/device_filter.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <set>

namespace kernelpad {
namespace {

struct GpuMaker {
    std::uint32_t pciId;
    std::string_view name;
    std::string_view mesaDriver; ///< for RUSTICL_ENABLE; empty if the maker's own is far better
};

constexpr auto makers = std::to_array<GpuMaker>(
    {{0x10DE, "NVIDIA", ""}, {0x1002, "AMD", "radeonsi"}, {0x8086, "Intel", "iris"}});

struct Installation {
    std::string_view maker;
    int debian; ///< 0 for any other system
    std::string_view packages;
    std::string_view text;
};

constexpr std::string_view nvidiaOnDebian =
    "OpenCL comes with NVIDIA's own driver, for which apt needs Debian's sections contrib, "
    "non-free and non-free-firmware. Restart the computer afterwards. If it is installed already, "
    "check that nvidia-smi sees the card.";

/// tests/drivers/check-advice looks these packages up in each release's index.
constexpr auto installations = std::to_array<Installation>({
    {"NVIDIA", 12, "nvidia-driver nvidia-opencl-icd", nvidiaOnDebian},
    {"NVIDIA", 13, "nvidia-driver nvidia-opencl-icd", nvidiaOnDebian},
    {"NVIDIA", 0, "",
     "OpenCL comes with NVIDIA's own driver, though some systems keep it in a package apart. If "
     "that is installed already, check that nvidia-smi sees the card."},
    {"AMD", 12, "",
     "Debian 12 has none: its Mesa is too old, and the one in its backports lacks rusticl. Install "
     "ROCm from AMD, or move to Debian 13."},
    {"AMD", 13, "mesa-opencl-icd",
     "Install Mesa's driver rusticl, and start Kernelpad with RUSTICL_ENABLE=radeonsi. For a "
     "recent card, AMD's ROCm is another choice."},
    {"AMD", 0, "",
     "Install AMD's ROCm, or Mesa's driver rusticl from version 23.1 on. With rusticl, start "
     "Kernelpad with RUSTICL_ENABLE=radeonsi."},
    {"Intel", 12, "intel-opencl-icd",
     "Intel's compute runtime serves its graphics from Broadwell (2014) on. If it is installed "
     "already, check that you may open /dev/dri/renderD128, as the group 'render' may."},
    {"Intel", 13, "mesa-opencl-icd",
     "Install Mesa's driver rusticl, and start Kernelpad with RUSTICL_ENABLE=iris. Debian 13 lacks "
     "Intel's own compute runtime."},
    {"Intel", 0, "",
     "Install Intel's compute runtime, or Mesa's driver rusticl. With rusticl, start Kernelpad "
     "with RUSTICL_ENABLE=iris."},
});

constexpr std::string_view rusticl = "rusticl";

std::string rusticlSetting()
{
    const char* setting = std::getenv("RUSTICL_ENABLE");
    return setting ? setting : "";
}

std::string aptCommand(std::string_view verb, std::string_view packages, int debian)
{
    return debian == 0 || packages.empty() ? "" : fmt::format("sudo apt {} {}", verb, packages);
}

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

DriverAdvice adviceFor(const GpuMaker& maker, bool hasRusticl, int debian)
{
    const Installation& way = *std::ranges::find_if(installations, [&](const Installation& each) {
        return each.maker == maker.name && each.debian == debian;
    });
    if (hasRusticl && way.text.find("RUSTICL_ENABLE") != std::string_view::npos &&
        rusticlSetting().find(maker.mesaDriver) == std::string::npos)
        return {
            fmt::format("The {} GPU's driver is not switched on", maker.name),
            "Mesa's driver rusticl is installed, and shows only the devices that it is told to. "
            "Start Kernelpad like this, or set the variable in your ~/.profile.",
            fmt::format("RUSTICL_ENABLE={} kernelpad", maker.mesaDriver)};
    return {fmt::format("The {} GPU has no working OpenCL driver", maker.name),
            std::string(way.text), aptCommand("install", way.packages, debian)};
}

} // namespace

int debianRelease(const std::filesystem::path& file)
{
    std::set<std::string> lines;
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
        std::erase(line, '"');
        lines.insert(line);
    }
    for (const int release : {12, 13})
        if (lines.contains("ID=debian") && lines.contains(fmt::format("VERSION_ID={}", release)))
            return release;
    return 0;
}

std::string whyPlatformIsEmpty(std::string_view platform)
{
    if (platform != rusticl)
        return "The driver is installed but finds no device. Check that its hardware is present, "
               "and that you have the right to use it.";
    const std::string setting = rusticlSetting();
    return fmt::format(
        "It shows only the devices that RUSTICL_ENABLE switches on, and that is {}. Start "
        "Kernelpad with RUSTICL_ENABLE=radeonsi for an AMD GPU, iris for Intel's, or llvmpipe for "
        "the processor. In Mesa 22, llvmpipe also needs LP_CL=1.",
        setting.empty() ? "not set" : "'" + setting + "'");
}

std::vector<DriverAdvice> driverAdvice(const std::vector<PlatformInfo>& platforms,
                                       const std::filesystem::path& pciFolder, int debian)
{
    const std::vector<DeviceInfo> devices = allDevices(platforms);
    const std::set<std::uint32_t> vendors = gpuVendors(pciFolder);
    const bool hasRusticl = std::ranges::count(platforms, rusticl, &PlatformInfo::name) > 0;
    std::vector<DriverAdvice> advice;
    for (const GpuMaker& maker : makers)
        if (vendors.contains(maker.pciId) && std::ranges::none_of(devices, [&](const auto& device) {
                return showsWorkingDriver(device, maker);
            }))
            advice.push_back(adviceFor(maker, hasRusticl, debian));
    const bool hasPocl = std::ranges::any_of(devices, [](const DeviceInfo& device) {
        return containsIgnoringCase(device.platform, poclPlatform);
    });
    if (std::ranges::any_of(devices, &DeviceInfo::usable))
        return advice;
    if (hasPocl)
        advice.push_back({"PoCL is installed, but doesn't work",
                          "It needs room on the disk for its cache in ~/.cache/pocl. If there is "
                          "some, install it again.",
                          aptCommand("reinstall", "pocl-opencl-icd", debian)});
    else
        advice.push_back({"Any processor can run kernels with PoCL",
                          "PoCL is an OpenCL driver for CPUs, and most systems have a package of "
                          "it. It needs no GPU and no restart.",
                          aptCommand("install", "pocl-opencl-icd", debian)});
    return advice;
}

std::string adviceText(const std::vector<DriverAdvice>& advice)
{
    std::string text;
    for (const DriverAdvice& item : advice)
        text += fmt::format("{}{}. {}\n{}", text.empty() ? "" : "\n", item.title, item.text,
                            item.command.empty() ? "" : "    " + item.command + '\n');
    return text;
}

} // namespace kernelpad
