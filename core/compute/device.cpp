#include <kernelpad/compute/device.h>
#include <kernelpad/compute/device_query.h>
#include <kernelpad/compute/device_test.h>
#include <kernelpad/compute/platform.h>
#include <kernelpad/compute/queue.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/devices/device_filter.h>

namespace kernelpad {
namespace {

/// Zero if the driver doesn't know the property.
template <typename T>
T optionalProperty(cl_device_id device, cl_device_info name)
{
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some answers are handles, which are pointers
    return clGetDeviceInfo(device, name, sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{};
}

/// A part of a device goes by the id of the whole.
std::string idOf(cl_device_id device)
{
    if (!device)
        throw Error(ErrorKind::Argument, "A null handle can't be wrapped as a Device.");
    if (auto* whole = optionalProperty<cl_device_id>(device, CL_DEVICE_PARENT_DEVICE))
        return idOf(whole);
    return detail::findDeviceId(device);
}

} // namespace

struct Device::State {
    cl_device_id handle;
    Handle<cl_device_id> reference;
    DeviceInfo info;
};

Device::Device(cl_device_id handle) : Device(handle, idOf(handle)) {}

Device::Device(cl_device_id handle, std::string id)
{
    // Only a part of a device is counted, and a driver older than 1.2 lacks the call to count.
    const bool isPart = optionalProperty<cl_device_id>(handle, CL_DEVICE_PARENT_DEVICE) != nullptr;
    state_ = std::make_shared<State>(State{handle,
                                           Handle<cl_device_id>::share(isPart ? handle : nullptr),
                                           queryDevice(handle, std::move(id))});
}

cl_device_id Device::handle() const
{
    return state_->handle;
}

cl_platform_id Device::platformHandle() const
{
    return optionalProperty<cl_platform_id>(handle(), CL_DEVICE_PLATFORM);
}

const DeviceInfo& Device::info() const
{
    return state_->info;
}

bool Device::hasSvm() const
{
    // The description leaves out what the device's version doesn't have.
    return findProperty(info().properties, "CL_DEVICE_SVM_CAPABILITIES") &&
           optionalProperty<cl_bitfield>(handle(), CL_DEVICE_SVM_CAPABILITIES) != 0;
}

std::size_t Device::simdGroupSize() const
{
    for (const char* name : {"CL_DEVICE_WARP_SIZE_NV", "CL_DEVICE_WAVEFRONT_WIDTH_AMD",
                             "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"})
        if (const auto size = numericProperty(info(), name).value_or(0); size > 0)
            return size;
    const detail::TestKernel probe(Context(*this), *this);
    return std::max<std::size_t>(
        1, detail::queryValue<std::size_t>(clGetKernelWorkGroupInfo, probe.handle(), handle(),
                                           CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
}

std::string Device::whyUnusable() const
{
    if (!info().usable())
        return info().unusableReason;
    try {
        const Queue queue(Context{*this});
        detail::TestKernel(queue.context(), *this).requireRightResult(queue);
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

} // namespace kernelpad
