#include <kernelpad/compute/buffer.h>
#include <kernelpad/compute/handle.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/compute/svm_heap.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <atomic>

namespace kernelpad {
namespace {

using detail::queryValue;

void requireAllocatable(const Context& context, std::size_t size)
{
    for (const Device& device : context.devices())
        if (const auto limit = device.info().maxAllocSize; limit != 0 && size > limit)
            throw Error(ErrorKind::Device,
                        fmt::format("A buffer of {} is too large for {}, which allocates at most "
                                    "{} at once. Use a smaller array, or split it.",
                                    formatBytes(size), device.name(), formatBytes(limit)),
                        CL_INVALID_BUFFER_SIZE);
}

Handle<cl_mem> createBuffer(const Context& context, std::size_t size)
{
    cl_int status = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(context.handle(), CL_MEM_READ_WRITE, size, nullptr, &status);
    if (status != CL_SUCCESS)
        throw statusError(status, fmt::format("Allocating {} on the device", formatBytes(size)));
    return Handle<cl_mem>::adopt(memory);
}

Context contextOfBuffer(cl_mem handle)
{
    if (!handle || queryValue<cl_mem_object_type>(clGetMemObjectInfo, handle, CL_MEM_TYPE) !=
                       CL_MEM_OBJECT_BUFFER)
        throw argumentError("This handle is null or an image's, so it can't be wrapped as a "
                            "Buffer. Pass what clCreateBuffer returned.");
    return Context(queryValue<cl_context>(clGetMemObjectInfo, handle, CL_MEM_CONTEXT));
}

} // namespace

struct Buffer::State {
    State(Context owner, std::size_t bytes) : context(std::move(owner)), size(bytes) {}

    ~State() { dropMemory(); }

    void dropMemory()
    {
        handle = {};
        parent = {};
        if (std::exchange(svmPointer, nullptr))
            context.svmHeap().collect();
    }

    cl_mem allocation() const { return parent ? parent.get() : handle.get(); }

    Context context;
    std::size_t size;
    Handle<cl_mem> parent; ///< of a sub-buffer, which starts `offset` bytes into it
    std::size_t offset = 0;
    Handle<cl_mem> handle;
    std::byte* svmPointer = nullptr;
    bool released = false;
    std::atomic<int> mappings = 0;
};

Buffer::Buffer(const Context& context, std::size_t size)
    : state_(std::make_shared<State>(context, size))
{
    requireAllocatable(context, size);
    context.svmHeap().collect();
    if (size > 0)
        state_->handle = createBuffer(context, size);
}

Buffer::Buffer(cl_mem handle) : state_(std::make_shared<State>(contextOfBuffer(handle), 0))
{
    state_->size = queryValue<std::size_t>(clGetMemObjectInfo, handle, CL_MEM_SIZE);
    state_->offset = queryValue<std::size_t>(clGetMemObjectInfo, handle, CL_MEM_OFFSET);
    state_->parent = Handle<cl_mem>::share(
        queryValue<cl_mem>(clGetMemObjectInfo, handle, CL_MEM_ASSOCIATED_MEMOBJECT));
    state_->handle = Handle<cl_mem>::share(handle);
}

Buffer Buffer::svm(const Context& context, std::size_t size)
{
    for (const Device& device : context.devices())
        if (!device.hasSvm())
            throw deviceError("{} has no shared virtual memory, which came with OpenCL 2.0 and is "
                              "optional. Use ordinary device memory, or another device.",
                              device.name());
    requireAllocatable(context, size);
    auto state = std::make_shared<State>(context, size);
    if (size == 0)
        return Buffer(std::move(state));

    detail::SvmHeap::Allocation allocation = context.svmHeap().allocate(context.handle(), size);
    state->svmPointer = static_cast<std::byte*>(allocation.address);
    state->handle = std::move(allocation.buffer);
    return Buffer(std::move(state));
}

const Context& Buffer::context() const
{
    return state_->context;
}

std::size_t Buffer::size() const
{
    return state_->size;
}

cl_mem Buffer::handle() const
{
    return state_->handle.get();
}

cl_mem Buffer::handleFor(const Context& context, std::string_view what) const
{
    const auto refuse = [&](std::string_view reason) {
        throw argumentError("{} {}", what, reason);
    };
    if (state_->released)
        refuse("has been released. Allocate a new one, or release it later.");
    if (state_->mappings > 0)
        refuse("is mapped into host memory. Let the mapping go before the device uses it.");
    if (state_->context != context)
        refuse("belongs to another context. Make buffers, programs and queues from one Context.");
    return state_->handle.get();
}

void* Buffer::svmPointer() const
{
    return state_->svmPointer;
}

Buffer Buffer::subBuffer(std::size_t offset, std::size_t size) const
{
    handleFor(context());
    if (offset > state_->size || size > state_->size - offset)
        throw argumentError(
            "A sub-buffer of {} bytes at offset {} doesn't fit a buffer of {} bytes.", size, offset,
            state_->size);
    if (const std::size_t alignment = context().baseAlignment(); offset % alignment != 0)
        throw Error(ErrorKind::Argument,
                    fmt::format("A sub-buffer can't start at offset {}: on this device it must "
                                "start at a multiple of {} bytes.",
                                offset, alignment),
                    CL_MISALIGNED_SUB_BUFFER_OFFSET);
    auto part = std::make_shared<State>(context(), size);
    if (size == 0)
        return Buffer(std::move(part));

    // OpenCL has no sub-buffers of sub-buffers, so each is cut from the whole allocation.
    part->parent = Handle<cl_mem>::share(state_->allocation());
    part->offset = state_->offset + offset;
    part->svmPointer = state_->svmPointer ? state_->svmPointer + offset : nullptr;
    const cl_buffer_region region{part->offset, size};
    part->handle =
        detail::createHandle("Making a sub-buffer", clCreateSubBuffer, part->parent.get(), 0,
                             CL_BUFFER_CREATE_TYPE_REGION, &region);
    return Buffer(std::move(part));
}

bool Buffer::sharesAllocationWith(const Buffer& other) const
{
    return state_->allocation() && state_->allocation() == other.state_->allocation();
}

void Buffer::release() const
{
    state_->released = true;
    state_->dropMemory();
}

bool Buffer::isReleased() const
{
    return state_->released;
}

std::shared_ptr<void> Buffer::markMapped() const
{
    ++state_->mappings;
    return {nullptr, [state = state_](void*) { --state->mappings; }};
}

} // namespace kernelpad
