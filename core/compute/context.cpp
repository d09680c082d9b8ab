#include <kernelpad/compute/context.h>
#include <kernelpad/compute/device_choice.h>
#include <kernelpad/compute/handle.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/compute/svm_heap.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

namespace kernelpad {
namespace {

/// A device may be listed and still refuse a context, as when another program has it to itself.
Context onFirstThatWorks(const std::vector<Device>& devices)
{
    std::string failures;
    int status = 0;
    for (const Device& device : devices) {
        try {
            return Context(device);
        } catch (const Error& error) {
            failures += fmt::format("{}{}", failures.empty() ? "" : "\n", error.what());
            status = error.clCode();
        }
    }
    throw Error(ErrorKind::Device, failures, status);
}

void requireOnePlatform(const std::vector<Device>& devices)
{
    if (devices.empty())
        throw deviceError("A context needs a device, and the list of them is empty.");
    for (const Device& device : devices) {
        if (device.platformHandle() != devices.front().platformHandle())
            throw argumentError("{} and {} belong to different platforms, so they can't share a "
                                "context. Make one for each.",
                                devices.front().name(), device.name());
        if (std::ranges::count(devices, device) > 1)
            throw argumentError("{} is listed twice for one context.", device.name());
    }
}

} // namespace

struct Context::State {
    std::vector<Device> devices;
    Handle<cl_context> handle;
    std::mutex mutex;
    Handle<cl_command_queue> mapQueue;
    detail::SvmHeap svmHeap;
    std::map<std::tuple<bool, cl_addressing_mode, cl_filter_mode>, Handle<cl_sampler>> samplers;
};

Context::Context() : Context(select({})) {}

Context::Context(const DeviceFilter& filter) : Context(onFirstThatWorks(candidateDevices(filter)))
{
}

Context::Context(const Device& device) : Context(std::vector{device}) {}

Context::Context(std::vector<Device> devices) : state_(std::make_shared<State>())
{
    requireOnePlatform(devices);
    std::vector<cl_device_id> handles(devices.size());
    std::ranges::transform(devices, handles.begin(), &Device::handle);
    const cl_context_properties properties[]{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(devices[0].platformHandle()),
        0};
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(properties, static_cast<cl_uint>(handles.size()),
                                         handles.data(), nullptr, nullptr, &status);
    if (status != CL_SUCCESS)
        throw Error(ErrorKind::Device,
                    statusError(status, "Making a context on " + devices[0].name()).what(), status);
    state_->handle = Handle<cl_context>::adopt(context);
    state_->devices = std::move(devices);
}

Context::Context(cl_context handle) : state_(std::make_shared<State>())
{
    if (!handle)
        throw argumentError("A null handle can't be wrapped as a Context.");
    for (auto* device :
         detail::queryList<cl_device_id>(clGetContextInfo, handle, CL_CONTEXT_DEVICES))
        state_->devices.emplace_back(device);
    state_->handle = Handle<cl_context>::share(handle);
}

Context Context::select(std::string_view selector)
{
    const std::string wanted = selector.empty() ? selectorFromEnvironment() : std::string(selector);
    std::vector<Device> devices = candidateDevices({}, selector);
    const bool isList = wanted.find(',', wanted.find(':')) != std::string::npos;
    if (!isList)
        return onFirstThatWorks(devices);
    // Candidates come best first, but a list keeps the order in which it was written.
    std::vector<DeviceInfo> infos(devices.size());
    std::ranges::transform(devices, infos.begin(), &Device::info);
    infos = selectDevices(infos, wanted);
    std::ranges::sort(devices, {}, [&](const Device& device) {
        return std::ranges::find(infos, device.info().id, &DeviceInfo::id);
    });
    return Context(std::move(devices));
}

Context Context::onAll(const DeviceFilter& filter)
{
    std::vector<Device> devices = findDevices(filter);
    std::erase_if(devices, [](const Device& device) { return !device.info().usable(); });
    if (devices.empty())
        throw deviceError("There is no usable {} that passes the filter. `kernelpad-cli devices` "
                          "lists those that there are.",
                          filter.type ? deviceTypeName(*filter.type) : "device");
    cl_platform_id best = devices.front().platformHandle();
    std::erase_if(devices, [&](const Device& device) { return device.platformHandle() != best; });
    return Context(std::move(devices));
}

Context Context::onAllGpus()
{
    return onAll({.type = DeviceType::Gpu});
}

Context Context::onAllCpus()
{
    const std::string platform = bestCpuDevice().info().platform;
    return onAll({.type = DeviceType::Cpu,
                  .predicate = [&](const DeviceInfo& info) { return info.platform == platform; }});
}

cl_context Context::handle() const
{
    return state_->handle.get();
}

const std::vector<Device>& Context::devices() const
{
    return state_->devices;
}

std::size_t Context::baseAlignment() const
{
    std::size_t bits = 8;
    for (const Device& device : devices())
        bits = std::max<std::size_t>(
            bits, numericProperty(device.info(), "CL_DEVICE_MEM_BASE_ADDR_ALIGN").value_or(1024));
    return bits / 8;
}

detail::SvmHeap& Context::svmHeap() const
{
    return state_->svmHeap;
}

cl_command_queue Context::mapQueue() const
{
    const std::scoped_lock lock(state_->mutex);
    if (!state_->mapQueue)
        state_->mapQueue = detail::createHandle("Making a queue", clCreateCommandQueue, handle(),
                                                device().handle(), 0);
    return state_->mapQueue.get();
}

cl_sampler Context::sampler(bool normalized, cl_addressing_mode address,
                            cl_filter_mode filter) const
{
    const std::scoped_lock lock(state_->mutex);
    Handle<cl_sampler>& kept = state_->samplers[{normalized, address, filter}];
    if (!kept)
        kept = detail::createHandle("Making a sampler", clCreateSampler, handle(),
                                    normalized ? CL_TRUE : CL_FALSE, address, filter);
    return kept.get();
}

} // namespace kernelpad
