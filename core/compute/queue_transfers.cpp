// The commands of Queue that move bytes.

#include <kernelpad/compute/mapping.h>
#include <kernelpad/compute/queue.h>
#include <kernelpad/compute/status.h>

#include <fmt/core.h>

#include <array>
#include <bit>

namespace kernelpad {
namespace {

using Triple = std::array<std::size_t, 3>;
constexpr Triple hostOrigin{};

Triple originOf(const RectPlace& place)
{
    const std::size_t inSlice = place.offset % place.slicePitch;
    return {inSlice % place.rowPitch, inSlice / place.rowPitch, place.offset / place.slicePitch};
}

Triple extentOf(const CopyRect& rect)
{
    return {rect.rowBytes, rect.rows, rect.slices};
}

/// OpenCL refuses empty commands. A marker stands in, so that the event still orders later work.
Event nothingToDo(const Queue& queue, cl_bool blocking)
{
    Event event = queue.marker();
    if (blocking)
        event.wait();
    return event;
}

Event enqueueRead(const Queue& queue, const Buffer& from, std::span<std::byte> to,
                  const CopyRect& wanted, cl_bool blocking)
{
    cl_mem buffer = from.handleFor(queue.context(), "The buffer to read");
    const CopyRect rect = checkedRect(wanted, from.size(), to.size());
    if (rect.isEmpty())
        return nothingToDo(queue, blocking);
    std::byte* host = to.data() + rect.to.offset;
    cl_event event = nullptr;
    checkStatus(rect.isOneRun()
                    ? clEnqueueReadBuffer(queue.handle(), buffer, blocking, rect.from.offset,
                                          rect.rowBytes, host, 0, nullptr, &event)
                    : clEnqueueReadBufferRect(queue.handle(), buffer, blocking,
                                              originOf(rect.from).data(), hostOrigin.data(),
                                              extentOf(rect).data(), rect.from.rowPitch,
                                              rect.from.slicePitch, rect.to.rowPitch,
                                              rect.to.slicePitch, host, 0, nullptr, &event),
                "Reading from the device");
    return queue.adopt(event);
}

Event enqueueWrite(const Queue& queue, const Buffer& to, std::span<const std::byte> from,
                   const CopyRect& wanted, cl_bool blocking)
{
    cl_mem buffer = to.handleFor(queue.context(), "The buffer to write");
    const CopyRect rect = checkedRect(wanted, from.size(), to.size());
    if (rect.isEmpty())
        return nothingToDo(queue, blocking);
    const std::byte* host = from.data() + rect.from.offset;
    cl_event event = nullptr;
    checkStatus(rect.isOneRun()
                    ? clEnqueueWriteBuffer(queue.handle(), buffer, blocking, rect.to.offset,
                                           rect.rowBytes, host, 0, nullptr, &event)
                    : clEnqueueWriteBufferRect(queue.handle(), buffer, blocking,
                                               originOf(rect.to).data(), hostOrigin.data(),
                                               extentOf(rect).data(), rect.to.rowPitch,
                                               rect.to.slicePitch, rect.from.rowPitch,
                                               rect.from.slicePitch, host, 0, nullptr, &event),
                "Writing to the device");
    return queue.adopt(event);
}

} // namespace

Event Queue::read(const Buffer& from, std::span<std::byte> to, std::size_t offset) const
{
    return read(from, to, CopyRect{.rowBytes = to.size(), .from = {offset}});
}

Event Queue::read(const Buffer& from, std::span<std::byte> to, const CopyRect& rect) const
{
    return enqueueRead(*this, from, to, rect, CL_TRUE);
}

Event Queue::readAsync(const Buffer& from, const HostMemory& to, std::size_t offset) const
{
    return readAsync(from, to, CopyRect{.rowBytes = to.size(), .from = {offset}});
}

Event Queue::readAsync(const Buffer& from, const HostMemory& to, const CopyRect& rect) const
{
    Event event = enqueueRead(*this, from, to.bytes(), rect, CL_FALSE);
    keepAlive(event, to.owner_);
    return event;
}

Event Queue::write(const Buffer& to, std::span<const std::byte> from, std::size_t offset) const
{
    return write(to, from, CopyRect{.rowBytes = from.size(), .to = {offset}});
}

Event Queue::write(const Buffer& to, std::span<const std::byte> from, const CopyRect& rect) const
{
    return enqueueWrite(*this, to, from, rect, CL_TRUE);
}

Event Queue::writeAsync(const Buffer& to, const HostMemory& from, std::size_t offset) const
{
    return writeAsync(to, from, CopyRect{.rowBytes = from.size(), .to = {offset}});
}

Event Queue::writeAsync(const Buffer& to, const HostMemory& from, const CopyRect& rect) const
{
    Event event = enqueueWrite(*this, to, from.bytes(), rect, CL_FALSE);
    keepAlive(event, from.owner_);
    return event;
}

Event Queue::copy(const Buffer& from, const Buffer& to) const
{
    return copy(from, to, CopyRect{.rowBytes = from.size()});
}

Event Queue::copy(const Buffer& from, const Buffer& to, const CopyRect& rect) const
{
    cl_mem source = from.handleFor(context(), "The source of the copy");
    cl_mem target = to.handleFor(context(), "The destination of the copy");
    const CopyRect box = checkedRect(rect, from.size(), to.size());
    if (box.isEmpty())
        return marker();
    cl_event event = nullptr;
    checkStatus(box.isOneRun()
                    ? clEnqueueCopyBuffer(handle(), source, target, box.from.offset, box.to.offset,
                                          box.rowBytes, 0, nullptr, &event)
                    : clEnqueueCopyBufferRect(handle(), source, target, originOf(box.from).data(),
                                              originOf(box.to).data(), extentOf(box).data(),
                                              box.from.rowPitch, box.from.slicePitch,
                                              box.to.rowPitch, box.to.slicePitch, 0, nullptr,
                                              &event),
                "Copying on the device");
    return adopt(event);
}

Event Queue::fill(const Buffer& buffer, std::span<const std::byte> pattern, std::size_t offset,
                  std::size_t size) const
{
    cl_mem target = buffer.handleFor(context(), "The buffer to fill");
    const std::size_t length = pattern.size();
    if (!std::has_single_bit(length) || length > 128 || offset % length != 0 || size % length != 0)
        throw Error(
            ErrorKind::Argument,
            fmt::format("A pattern of {} bytes can't fill {} bytes at offset {}. Its length "
                        "must be a power of two up to 128 that divides both.",
                        length, size, offset));
    if (checkedRect({.rowBytes = size, .to = {offset}}, size, buffer.size()).isEmpty())
        return marker();
    cl_event event = nullptr;
    checkStatus(clEnqueueFillBuffer(handle(), target, pattern.data(), length, offset, size, 0,
                                    nullptr, &event),
                "Filling a buffer");
    return adopt(event);
}

Event Queue::fill(const Buffer& buffer, std::span<const std::byte> pattern) const
{
    return fill(buffer, pattern, 0, buffer.size());
}

Event Queue::zero(const Buffer& buffer, std::size_t offset, std::size_t size) const
{
    constexpr std::array<std::byte, 4> zeros{};
    return fill(buffer, std::span(zeros).first((offset | size) % 4 == 0 ? 4 : 1), offset, size);
}

HostMemory Queue::map(const Buffer& buffer) const
{
    cl_mem memory = buffer.handleFor(context(), "The buffer to map");
    if (buffer.size() == 0)
        return {};
    struct Owner {
        std::shared_ptr<void> mark;
        std::unique_ptr<detail::Mapping> mapping;
    };
    const auto owner = std::make_shared<Owner>();
    owner->mark = buffer.markMapped();
    owner->mapping =
        std::make_unique<detail::Mapping>(handle(), memory, buffer.size(), buffer.svmPointer());
    return {{owner->mapping->data(), buffer.size()}, owner};
}

} // namespace kernelpad
