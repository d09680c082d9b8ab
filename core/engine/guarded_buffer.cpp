#include <kernelpad/compute/status.h>
#include <kernelpad/engine/guarded_buffer.h>
#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/system/memory.h>
#include <kernelpad/notebook/values/input.h>

#include <algorithm>
#include <cstring>

namespace kernelpad {
namespace {

constexpr std::size_t smallestGuard = 64 << 10;
constexpr std::size_t largestGuard = 1 << 20;

/// None for a buffer that only just fits the device.
std::size_t guardFor(const Context& context, std::size_t size)
{
    const std::size_t guard =
        std::clamp(roundUp(size / 4, smallestGuard), smallestGuard, largestGuard);
    const std::uint64_t limit = context.device().info().maxAllocSize;
    return limit != 0 && size + 2 * guard + 4 > limit ? 0 : guard;
}

std::size_t withBothGuards(std::size_t size, std::size_t guard)
{
    return guard == 0 ? size : roundUp(size, 4) + 2 * guard;
}

/// A CPU's driver takes several times as long to bring in the pages of a large buffer as to copy to
/// it. With memory of our own, all cores can do that.
std::shared_ptr<std::byte> hostMemoryFor(const Context& context, std::size_t size,
                                         std::size_t guard)
{
    return context.device().info().type == DeviceType::Cpu && size >= largeArrayBytes && guard > 0
               ? allocateBlock(withBothGuards(size, guard))
               : nullptr;
}

/// The buffer keeps `memory` alive. Without any, the driver allocates.
Buffer bufferIn(const Context& context, std::size_t size, const std::shared_ptr<std::byte>& memory)
{
    using Keeper = std::shared_ptr<std::byte>;
    if (!memory)
        return {context, size};
    const auto handle = detail::createHandle(
        "Allocating on the device", clCreateBuffer, context.handle(),
        CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, static_cast<void*>(memory.get()));
    clSetMemObjectDestructorCallback(
        handle.get(), [](cl_mem, void* kept) { delete static_cast<Keeper*>(kept); },
        new Keeper(memory));
    return Buffer(handle.get());
}

} // namespace

GuardedBuffer::GuardedBuffer(const Context& context, std::size_t size, bool withGuards)
    : size_(size), guard_(withGuards ? guardFor(context, size) : 0),
      memory_(hostMemoryFor(context, size, guard_)),
      outer_(bufferIn(context, withBothGuards(size, guard_), memory_)),
      inner_(guard_ == 0 ? outer_ : outer_.subBuffer(guard_, std::max<std::size_t>(size, 1)))
{
}

GuardedBuffer::GuardedBuffer(const Context& context, std::size_t size,
                             std::shared_ptr<std::byte> memory)
    : size_(size), guard_(0), memory_(std::move(memory)), outer_(bufferIn(context, size, memory_)),
      inner_(outer_)
{
}

std::span<std::byte> GuardedBuffer::hostMemory() const
{
    return guard_ > 0 && memory_ ? std::span(memory_.get() + guard_, size_)
                                 : std::span<std::byte>();
}

void GuardedBuffer::arm(const Queue& queue, std::size_t number)
{
    if (guard_ == 0)
        return;
    // As a half, a float or a double this is a small, odd number, which any arithmetic changes.
    pattern_ = {0xa5, 0xc1, static_cast<std::uint8_t>(0x21 + number % 0x5e), 0xc0};
    const std::size_t end = guard_ + size_ / 4 * 4;
    queue.fill(outer_, std::as_bytes(std::span(pattern_)), 0, guard_);
    queue.fill(outer_, std::as_bytes(std::span(pattern_)), end, outer_.size() - end);
}

std::optional<Overrun> GuardedBuffer::findOverrun(const Queue& queue, std::size_t itemSize) const
{
    std::vector<std::uint8_t> intact(guard_ + 4);
    for (std::size_t i = 0; i < intact.size(); i += 4)
        std::memcpy(&intact[i], pattern_.data(), 4);
    std::vector<std::uint8_t> found(guard_);
    for (const bool before : {false, true}) {
        const std::size_t start = before ? 0 : guard_ + size_;
        const std::uint8_t* expected = &intact[start % 4];
        queue.read(outer_, std::as_writable_bytes(std::span(found)), start);
        if (std::equal(found.begin(), found.end(), expected))
            continue;

        Overrun overrun{before};
        const std::size_t count = guard_ / itemSize;
        for (std::size_t i = 0; i < count; ++i) {
            if (std::memcmp(&found[i * itemSize], expected + i * itemSize, itemSize) == 0)
                continue;
            ++overrun.elements;
            overrun.furthest = std::max(overrun.furthest, before ? count - i : i + 1);
        }
        overrun.reachesEdge = overrun.furthest == count;
        return overrun;
    }
    return std::nullopt;
}

} // namespace kernelpad
