#pragma once

#include <kernelpad/model/devices/device_info.h>

#include <filesystem>
#include <fstream>

// Made-up machines, for tests of code that only reads descriptions.

namespace kernelpad::test {

inline DeviceInfo exampleDevice(std::string id, std::string platform, const std::string& name,
                                const std::string& vendor, DeviceType type, std::uint64_t units,
                                std::uint64_t gibibytes)
{
    DeviceInfo device{std::move(id), std::move(platform), name, vendor, "1.0", type, units};
    device.maxWorkGroupSize = 1024;
    device.maxWorkItemSizes = {1024, 1024, 64};
    device.globalMemSize = gibibytes << 30;
    device.maxAllocSize = device.globalMemSize / 4;
    device.localMemSize = 49152;
    device.fp64 = type == DeviceType::Cpu;
    std::vector<std::string> extensions{"cl_khr_icd", "cl_khr_byte_addressable_store"};
    if (device.fp64)
        extensions.emplace_back("cl_khr_fp64");
    device.properties = {{"CL_DEVICE_NAME", name},
                         {"CL_DEVICE_VENDOR", vendor},
                         {"CL_DEVICE_VERSION", std::string("OpenCL 3.0 Example")},
                         {"CL_DEVICE_MAX_COMPUTE_UNITS", units},
                         {"CL_DEVICE_GLOBAL_MEM_SIZE", device.globalMemSize},
                         {"CL_DEVICE_LOCAL_MEM_SIZE", device.localMemSize},
                         {"CL_DEVICE_EXTENSIONS", extensions}};
    return device;
}

/// Best first: 1:1 (which can't be used), 1:0, 3:0, 3:1, 0:0. Platform 2 has no device.
inline std::vector<PlatformInfo> examplePlatforms()
{
    std::vector<PlatformInfo> platforms{{"Portable Computing Language", "The pocl project"},
                                        {"NVIDIA CUDA", "NVIDIA Corporation"},
                                        {"Clover", "Mesa", "OpenCL 1.1", "It found no card."},
                                        {"Intel(R) OpenCL", "Intel(R) Corporation"}};
    const auto add = [&](std::size_t index, const char* name, const char* vendor, DeviceType type,
                         std::uint64_t units, std::uint64_t gibibytes) {
        PlatformInfo& platform = platforms[index];
        platform.properties = {{"CL_PLATFORM_NAME", platform.name}};
        const std::string id =
            std::to_string(index) + ':' + std::to_string(platform.devices.size());
        platform.devices.push_back(
            exampleDevice(id, platform.name, name, vendor, type, units, gibibytes));
    };
    add(0, "pthread-Xeon", "GenuineIntel", DeviceType::Cpu, 64, 256);
    add(1, "GeForce RTX 3080", "NVIDIA Corporation", DeviceType::Gpu, 68, 10);
    add(1, "NVIDIA H100", "NVIDIA Corporation", DeviceType::Gpu, 132, 80);
    add(3, "Arc A380", "Intel(R) Corporation", DeviceType::Gpu, 128, 6);
    add(3, "FPGA Emulator", "Intel(R) Corporation", DeviceType::Accelerator, 4, 32);
    platforms[1].devices[1].unusableReason = "Another program has it.";
    return platforms;
}

/// Adds a device to a folder that is laid out like /sys/bus/pci/devices.
inline void addPciDevice(const std::filesystem::path& folder, const std::string& vendor,
                         const std::string& deviceClass)
{
    const std::filesystem::path device = folder / (vendor + deviceClass);
    std::filesystem::create_directories(device);
    std::ofstream(device / "vendor") << vendor << '\n';
    std::ofstream(device / "class") << deviceClass << '\n';
}

} // namespace kernelpad::test
