#include <kernelpad/compute/device.h>
#include <kernelpad/compute/handle.h>
#include <kernelpad/compute/status.h>

namespace kernelpad {

struct Device::State {
    Handle<cl_device_id> handle;
    DeviceInfo info;
};

Device::Device(cl_device_id handle)
{
    DeviceInfo info;
    info.name = detail::queryText(clGetDeviceInfo, handle, CL_DEVICE_NAME);
    info.vendor = detail::queryText(clGetDeviceInfo, handle, CL_DEVICE_VENDOR);
    state_ = std::make_shared<State>(State{Handle<cl_device_id>::share(handle), std::move(info)});
}

cl_device_id Device::handle() const
{
    return state_->handle.get();
}

const DeviceInfo& Device::info() const
{
    return state_->info;
}

} // namespace kernelpad
