#pragma once

#include <kernelpad/compute/context.h>

#include <cstddef>
#include <span>

namespace kernelpad {

/// Bytes on the host that stay alive while anything refers to them: a copy of this object, or an
/// asynchronous transfer. They are uninitialised at first.
class HostMemory {
public:
    HostMemory() = default;
    /// Ordinary memory, aligned for any vector type.
    explicit HostMemory(std::size_t size);
    /// Pinned memory, which the context's devices reach at the full speed of the bus. It is slow to
    /// allocate and can't be swapped out, so make it once and reuse it.
    HostMemory(const Context& context, std::size_t size);
    /// Memory of your own, which `owner` keeps alive.
    HostMemory(std::span<std::byte> bytes, std::shared_ptr<const void> owner)
        : bytes_(bytes), owner_(std::move(owner))
    {
    }

    std::span<std::byte> bytes() const { return bytes_; }
    std::size_t size() const { return bytes_.size(); }
    /// A part of this memory, which keeps all of it alive.
    HostMemory part(std::size_t offset, std::size_t size) const;

private:
    friend class Queue;

    std::span<std::byte> bytes_;
    std::shared_ptr<const void> owner_;
};

} // namespace kernelpad
