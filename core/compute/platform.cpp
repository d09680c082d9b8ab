#include <kernelpad/compute/device_query.h>
#include <kernelpad/compute/platform.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/devices/device_advice.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

constexpr cl_int platformNotFound = -1001;

template <typename Raw>
struct Listing {
    cl_int status = CL_SUCCESS;
    std::vector<Raw> handles;
};

template <typename Raw, typename Getter, typename... Keys>
Listing<Raw> list(Getter getter, Keys... keys)
{
    constexpr cl_uint farTooMany = 4096;
    cl_uint count = 0;
    Listing<Raw> listing{getter(keys..., 0, nullptr, &count)};
    if (listing.status != CL_SUCCESS || count == 0)
        return listing;
    count = std::min(count, farTooMany);
    listing.handles.resize(count);
    listing.status = getter(keys..., count, listing.handles.data(), nullptr);
    if (listing.status != CL_SUCCESS)
        listing.handles.clear();
    std::erase(listing.handles, nullptr);
    return listing;
}

std::vector<cl_platform_id> platformHandles()
{
    auto listing = list<cl_platform_id>(clGetPlatformIDs);
    if (listing.status != platformNotFound)
        checkStatus(listing.status, "Listing the OpenCL platforms");
    // A loader may list a driver once for each of its names. Only repeats at the end are dropped,
    // as dropping others would change the numbers of later platforms.
    while (!listing.handles.empty() &&
           std::ranges::count(listing.handles, listing.handles.back()) > 1)
        listing.handles.pop_back();
    return listing.handles;
}

Listing<cl_device_id> deviceHandles(cl_platform_id platform)
{
    return list<cl_device_id>(clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL});
}

std::string deviceId(std::size_t platform, std::size_t device)
{
    return fmt::format("{}:{}", platform, device);
}

} // namespace

Platform::Platform(cl_platform_id handle, std::size_t index)
    : handle_(handle), info_(queryPlatform(handle))
{
    const auto listing = deviceHandles(handle);
    for (cl_device_id device : listing.handles) {
        devices_.push_back(Device(device, deviceId(index, devices_.size())));
        info_.devices.push_back(devices_.back().info());
    }
    if (listing.status != CL_SUCCESS && listing.status != CL_DEVICE_NOT_FOUND)
        info_.problem = statusError(listing.status, "Listing its devices").what();
    else if (devices_.empty())
        info_.problem = whyPlatformIsEmpty(info_.name);
}

std::vector<Platform> Platform::all()
{
    std::vector<Platform> platforms;
    for (cl_platform_id handle : platformHandles())
        platforms.push_back(Platform(handle, platforms.size()));
    return platforms;
}

std::vector<PlatformInfo> describePlatforms(DeviceCheck check)
{
    std::vector<PlatformInfo> descriptions;
    for (const Platform& platform : Platform::all()) {
        PlatformInfo& info = descriptions.emplace_back(platform.info());
        if (check == DeviceCheck::Run)
            for (std::size_t index = 0; index < info.devices.size(); ++index)
                info.devices[index].unusableReason = platform.devices()[index].whyUnusable();
    }
    return descriptions;
}

std::string detail::findDeviceId(cl_device_id device)
{
    const std::vector<cl_platform_id> platforms = platformHandles();
    for (std::size_t platform = 0; platform < platforms.size(); ++platform) {
        const std::vector<cl_device_id> devices = deviceHandles(platforms[platform]).handles;
        if (const auto found = std::ranges::find(devices, device); found != devices.end())
            return deviceId(platform, found - devices.begin());
    }
    return {};
}

} // namespace kernelpad
