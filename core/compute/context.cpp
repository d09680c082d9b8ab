#include <kernelpad/compute/context.h>
#include <kernelpad/compute/handle.h>
#include <kernelpad/compute/status.h>

namespace kernelpad {
namespace {

Device firstDevice()
{
    cl_platform_id platform = nullptr;
    checkStatus(clGetPlatformIDs(1, &platform, nullptr), "Listing the platforms");
    cl_device_id device = nullptr;
    checkStatus(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr),
                "Listing the devices");
    return Device(device);
}

} // namespace

struct Context::State {
    Handle<cl_context> handle;
    std::vector<Device> devices;
};

Context::Context() : Context(firstDevice()) {}

Context::Context(const Device& device) : Context(std::vector{device}) {}

Context::Context(std::vector<Device> devices) : state_(std::make_shared<State>())
{
    std::vector<cl_device_id> handles;
    for (const Device& device : devices)
        handles.push_back(device.handle());
    cl_int status = CL_SUCCESS;
    state_->handle = Handle<cl_context>::adopt(clCreateContext(
        nullptr, static_cast<cl_uint>(handles.size()), handles.data(), nullptr, nullptr, &status));
    checkStatus(status, "Making a context");
    state_->devices = std::move(devices);
}

Context::Context(cl_context handle) : state_(std::make_shared<State>())
{
    for (auto* device :
         detail::queryList<cl_device_id>(clGetContextInfo, handle, CL_CONTEXT_DEVICES))
        state_->devices.emplace_back(device);
    state_->handle = Handle<cl_context>::share(handle);
}

cl_context Context::handle() const
{
    return state_->handle.get();
}

const std::vector<Device>& Context::devices() const
{
    return state_->devices;
}

} // namespace kernelpad
