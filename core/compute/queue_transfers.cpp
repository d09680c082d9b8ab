// The commands of Queue that move bytes.

#include <kernelpad/compute/mapping.h>
#include <kernelpad/compute/queue.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/basics/formatted_errors.h>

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

/// `loan` is null for a blocking transfer, and otherwise owns the host's side.
using Loan = const std::shared_ptr<const void>*;

Event enqueuePieces(const Queue& queue, const CopyRect& rect, std::size_t fromSize,
                    std::size_t toSize, Loan loan, std::string_view action,
                    const std::function<cl_int(const CopyRect&, cl_event*)>& enqueue)
{
    // OpenCL refuses empty commands. A marker stands in, so that the event still orders later work.
    if (rect.isEmpty())
        return queue.marker();
    Event all;
    detail::splitForDrivers(rect, fromSize, toSize, [&](const CopyRect& piece) {
        cl_event event = nullptr;
        checkStatus(enqueue(piece, &event), action);
        all = all.through(queue.adopt(event));
        if (loan)
            queue.keepAlive(all, *loan);
    });
    return all;
}

Event enqueueRead(const Queue& queue, const Buffer& from, std::span<std::byte> to,
                  const CopyRect& rect, Loan loan)
{
    cl_mem buffer = from.handleFor(queue.context(), "The buffer to read");
    const cl_bool blocking = loan ? CL_FALSE : CL_TRUE;
    const auto read = [&](const CopyRect& box, cl_event* event) {
        std::byte* host = to.data() + box.to.offset;
        if (box.isOneRun())
            return clEnqueueReadBuffer(queue.handle(), buffer, blocking, box.from.offset,
                                       box.rowBytes, host, 0, nullptr, event);
        return clEnqueueReadBufferRect(queue.handle(), buffer, blocking, originOf(box.from).data(),
                                       hostOrigin.data(), extentOf(box).data(), box.from.rowPitch,
                                       box.from.slicePitch, box.to.rowPitch, box.to.slicePitch,
                                       host, 0, nullptr, event);
    };
    Event event = enqueuePieces(queue, checkedRect(rect, from.size(), to.size()), from.size(),
                                SIZE_MAX, loan, "Reading from the device", read);
    if (blocking && rect.isEmpty())
        event.wait();
    return event;
}

Event enqueueWrite(const Queue& queue, const Buffer& to, std::span<const std::byte> from,
                   const CopyRect& rect, Loan loan)
{
    cl_mem buffer = to.handleFor(queue.context(), "The buffer to write");
    const cl_bool blocking = loan ? CL_FALSE : CL_TRUE;
    const auto write = [&](const CopyRect& box, cl_event* event) {
        const std::byte* host = from.data() + box.from.offset;
        if (box.isOneRun())
            return clEnqueueWriteBuffer(queue.handle(), buffer, blocking, box.to.offset,
                                        box.rowBytes, host, 0, nullptr, event);
        return clEnqueueWriteBufferRect(queue.handle(), buffer, blocking, originOf(box.to).data(),
                                        hostOrigin.data(), extentOf(box).data(), box.to.rowPitch,
                                        box.to.slicePitch, box.from.rowPitch, box.from.slicePitch,
                                        host, 0, nullptr, event);
    };
    return enqueuePieces(queue, checkedRect(rect, from.size(), to.size()), SIZE_MAX, to.size(),
                         loan, "Writing to the device", write);
}

} // namespace

Event Queue::read(const Buffer& from, std::span<std::byte> to, std::size_t offset) const
{
    return read(from, to, CopyRect{.rowBytes = to.size(), .from = {offset}});
}

Event Queue::read(const Buffer& from, std::span<std::byte> to, const CopyRect& rect) const
{
    return enqueueRead(*this, from, to, rect, nullptr);
}

Event Queue::readAsync(const Buffer& from, const HostMemory& to, std::size_t offset) const
{
    return readAsync(from, to, CopyRect{.rowBytes = to.size(), .from = {offset}});
}

Event Queue::readAsync(const Buffer& from, const HostMemory& to, const CopyRect& rect) const
{
    return enqueueRead(*this, from, to.bytes(), rect, &to.owner_);
}

Event Queue::write(const Buffer& to, std::span<const std::byte> from, std::size_t offset) const
{
    return write(to, from, CopyRect{.rowBytes = from.size(), .to = {offset}});
}

Event Queue::write(const Buffer& to, std::span<const std::byte> from, const CopyRect& rect) const
{
    return enqueueWrite(*this, to, from, rect, nullptr);
}

Event Queue::writeAsync(const Buffer& to, const HostMemory& from, std::size_t offset) const
{
    return writeAsync(to, from, CopyRect{.rowBytes = from.size(), .to = {offset}});
}

Event Queue::writeAsync(const Buffer& to, const HostMemory& from, const CopyRect& rect) const
{
    return enqueueWrite(*this, to, from.bytes(), rect, &from.owner_);
}

Event Queue::copy(const Buffer& from, const Buffer& to) const
{
    return copy(from, to, CopyRect{.rowBytes = from.size()});
}

Event Queue::copy(const Buffer& from, const Buffer& to, const CopyRect& rect) const
{
    cl_mem source = from.handleFor(context(), "The source of the copy");
    cl_mem target = to.handleFor(context(), "The destination of the copy");
    const auto copyBox = [&](const CopyRect& box, cl_event* event) {
        if (box.isOneRun())
            return clEnqueueCopyBuffer(handle(), source, target, box.from.offset, box.to.offset,
                                       box.rowBytes, 0, nullptr, event);
        return clEnqueueCopyBufferRect(handle(), source, target, originOf(box.from).data(),
                                       originOf(box.to).data(), extentOf(box).data(),
                                       box.from.rowPitch, box.from.slicePitch, box.to.rowPitch,
                                       box.to.slicePitch, 0, nullptr, event);
    };
    return enqueuePieces(*this, checkedRect(rect, from.size(), to.size()), from.size(), to.size(),
                         nullptr, "Copying on the device", copyBox);
}

Event Queue::fill(const Buffer& buffer, std::span<const std::byte> pattern, std::size_t offset,
                  std::size_t size) const
{
    cl_mem target = buffer.handleFor(context(), "The buffer to fill");
    const std::size_t length = pattern.size();
    if (!std::has_single_bit(length) || length > 128 || offset % length != 0 || size % length != 0)
        throw argumentError("A pattern of {} bytes can't fill {} bytes at offset {}. Its length "
                            "must be a power of two up to 128 that divides both.",
                            length, size, offset);
    if (checkedRect({.rowBytes = size, .to = {offset}}, size, buffer.size()).isEmpty())
        return marker();
    if (offset + size <= detail::maxCommandSpan)
        return detail::enqueueCommand(*this, "Filling a buffer", clEnqueueFillBuffer, target,
                                      pattern.data(), length, offset, size);
    // Gigabytes into a buffer, NVIDIA's fill hangs or writes astray. Its copy is sound.
    const Buffer sample(context(), std::min<std::size_t>(size, 32 << 20));
    Event all = fill(sample, pattern);
    for (std::size_t done = 0; done < size; done += sample.size())
        all = all.through(
            copy(sample, buffer,
                 {.rowBytes = std::min(size - done, sample.size()), .to = {offset + done}}));
    return all;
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
