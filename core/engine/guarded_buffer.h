#pragma once

#include <kernelpad/compute/queue.h>
#include <kernelpad/model/arrays/array.h>

#include <array>
#include <optional>

namespace kernelpad {

/// Writes that landed on one side of a buffer. Distances count from 1 at the buffer's edge.
struct Overrun {
    bool before = false;
    std::size_t elements = 0;
    std::size_t furthest = 0;
    bool reachesEdge = false; ///< of the guard, so that there may be more beyond it
};

/// A buffer with a known pattern on both sides, in which a stray write shows.
class GuardedBuffer {
public:
    GuardedBuffer(const Context& context, std::size_t size, bool withGuards = true);
    /// Without guards, in memory of the host's that already holds its values.
    GuardedBuffer(const Context& context, std::size_t size, std::shared_ptr<std::byte> memory);

    std::size_t size() const { return size_; }
    /// What a kernel gets.
    const Buffer& inner() const { return inner_; }

    /// The same bytes as the host sees them. Only a large buffer of a CPU device has any.
    std::span<std::byte> hostMemory() const;
    /// An array that the buffer is known to equal. Copies of the buffer share this.
    std::optional<Array>& knownValues() const { return *known_; }

    /// Lays down the guards. Each buffer of a run needs its own `number`, or a kernel that copies
    /// one guard to another would leave no trace.
    void arm(const Queue& queue, std::size_t number);
    std::optional<Overrun> findOverrun(const Queue& queue, std::size_t itemSize) const;

private:
    std::size_t size_;
    std::size_t guard_;
    std::shared_ptr<std::byte> memory_; ///< of `outer_`, unless the driver has allocated it
    Buffer outer_;
    Buffer inner_;
    std::array<std::uint8_t, 4> pattern_{};
    std::shared_ptr<std::optional<Array>> known_ = std::make_shared<std::optional<Array>>();
};

} // namespace kernelpad
