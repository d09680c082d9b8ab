#include <kernelpad/compute/device_query.h>

#include <kernelpad/compute/status.h>
#include <kernelpad/model/devices/device_decode.h>
#include <kernelpad/model/devices/device_filter.h>

namespace kernelpad {
namespace {

/// Far above the longest real answer, an extension list of some kilobytes.
constexpr std::size_t maxAnswerSize = 1 << 20;

template <typename Handle, typename GetInfo>
PropertySource sourceOf(Handle handle, GetInfo getInfo)
{
    return [=](std::uint32_t code) -> std::optional<std::string> {
        std::size_t size = 0;
        if (getInfo(handle, code, 0, nullptr, &size) != CL_SUCCESS || size > maxAnswerSize)
            return std::nullopt;
        std::string bytes(size, '\0');
        if (size > 0 && getInfo(handle, code, size, bytes.data(), nullptr) != CL_SUCCESS)
            return std::nullopt;
        return bytes;
    };
}

} // namespace

DeviceInfo queryDevice(cl_device_id device, std::string id)
{
    DeviceInfo info = decodeDevice(sourceOf(device, clGetDeviceInfo));
    info.id = std::move(id);
    if (auto* platform =
            detail::queryOrZero<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM))
        info.platform = queryPlatform(platform).name;
    if (isSimulator(info))
        info.id = simulatorId;
    return info;
}

PlatformInfo queryPlatform(cl_platform_id platform)
{
    return decodePlatform(sourceOf(platform, clGetPlatformInfo));
}

} // namespace kernelpad
