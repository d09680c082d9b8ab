#include <kernelpad/compute/device.h>
#include <kernelpad/compute/device_query.h>
#include <kernelpad/compute/device_test.h>
#include <kernelpad/compute/platform.h>
#include <kernelpad/compute/queue.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/devices/device_filter.h>

namespace kernelpad {
namespace {

using detail::queryOrZero;

/// A sub-device has the id of its parent.
std::string idOf(cl_device_id device)
{
    if (!device)
        throw argumentError("A null handle can't be wrapped as a Device.");
    if (auto* whole = queryOrZero<cl_device_id>(clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE))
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
    // Only sub-devices have reference counts, and a driver older than 1.2 lacks clRetainDevice.
    const bool isPart =
        queryOrZero<cl_device_id>(clGetDeviceInfo, handle, CL_DEVICE_PARENT_DEVICE) != nullptr;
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
    return queryOrZero<cl_platform_id>(clGetDeviceInfo, handle(), CL_DEVICE_PLATFORM);
}

const DeviceInfo& Device::info() const
{
    return state_->info;
}

bool Device::hasSvm() const
{
    // The description leaves out what the device's version doesn't have.
    return findProperty(info().properties, "CL_DEVICE_SVM_CAPABILITIES") &&
           queryOrZero<cl_bitfield>(clGetDeviceInfo, handle(), CL_DEVICE_SVM_CAPABILITIES) != 0;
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
