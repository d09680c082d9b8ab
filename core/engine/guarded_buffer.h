#pragma once

#include <kernelpad/compute/queue.h>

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

    std::size_t size() const { return size_; }
    /// What a kernel gets.
    const Buffer& inner() const { return inner_; }

    /// Lays down the guards. Each buffer of a run needs its own `number`, or a kernel that copies
    /// one guard to another would leave no trace.
    void arm(const Queue& queue, std::size_t number);
    std::optional<Overrun> findOverrun(const Queue& queue, std::size_t itemSize) const;

private:
    std::size_t size_;
    std::size_t guard_;
    Buffer outer_;
    Buffer inner_;
    std::array<std::uint8_t, 4> pattern_{};
};

} // namespace kernelpad
