#include <kernelpad/compute/host_memory.h>
#include <kernelpad/compute/mapping.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/system/memory.h>

#include <fmt/core.h>

namespace kernelpad {

HostMemory::HostMemory(std::size_t size)
{
    requireFreeMemory(size, "A host array");
    const std::shared_ptr<std::byte> block = allocateBlock(size);
    bytes_ = {block.get(), size};
    owner_ = block;
}

HostMemory::HostMemory(const Context& context, std::size_t size)
{
    if (size == 0)
        return;
    requireFreeMemory(size, "A pinned host array");
    // OpenCL has no call for pinned memory, but drivers pin what they allocate for such a buffer.
    const auto buffer = detail::createHandle(
        fmt::format("Pinning {} of host memory", formatBytes(size)), clCreateBuffer,
        context.handle(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, nullptr);
    const auto mapping = std::make_shared<detail::Mapping>(context.mapQueue(), buffer.get(), size);
    bytes_ = {mapping->data(), size};
    owner_ = mapping;
}

HostMemory HostMemory::part(std::size_t offset, std::size_t size) const
{
    if (offset > bytes_.size() || size > bytes_.size() - offset)
        throw argumentError("A part of {} bytes at offset {} doesn't fit host memory of {} bytes.",
                            size, offset, bytes_.size());
    return {bytes_.subspan(offset, size), owner_};
}

} // namespace kernelpad
