#pragma once

#include <kernelpad/simulator/runtime/memory.h>

// What the work-items of a group do together: collective functions, and asynchronous copies.

namespace kernelpad::simulator {

/// A work-item's argument to a collective function, and afterwards its result.
struct Share {
    Operand value{};
    std::uint64_t choice = 0; ///< whose value it wants, or the AtomicOperation
};

/// Gives the work-items that wait at site `number` their results. The lists have an entry for each
/// work-item of the work-group, or of the sub-group.
void exchange(const Site& site, std::uint32_t number,
              std::span<const std::optional<Arrival>> waiting, std::span<Share> shares);

/// The asynchronous copies of the current work-group. Each is made only when it is waited for, so
/// that a read which comes too early shows.
class GroupCopies {
public:
    /// `listener` may be null.
    GroupCopies(Memory& memory, SimulationListener* listener) : memory_(memory), listener_(listener)
    {
    }

    void beginGroup(std::size_t size);
    void start(const Call& call);
    void await(const Call& call);
    /// Makes the awaited copies. Call it once the whole group has reached `await`.
    void makeAwaited();
    /// Reports a copy that nothing waited for. Call it when all work-items have ended.
    void endGroup();

private:
    struct Copy {
        std::uint32_t site = 0;
        std::uint64_t elementBytes = 0;
        Pointer to;
        Pointer from;
        std::array<std::uint64_t, 3> counts{}; ///< the elements, and the two strides
        std::uint64_t event = 0;
        std::size_t starters = 0;
        bool isAwaited = false;
    };

    void misuse(std::uint32_t site);

    Memory& memory_;
    SimulationListener* listener_;
    std::vector<Copy> copies_;         ///< those that are not made yet
    std::vector<std::size_t> started_; ///< how many of them each work-item has started
    std::uint64_t events_ = 0;
};

} // namespace kernelpad::simulator
