#pragma once

#include <kernelpad/trace/trace.h>

// All that the worker and its Oclgrind plug-in know of each other. The plug-in follows values
// through a work-item's instructions and private memory; the listener judges what is shared.

namespace kernelpad {

/// Why a byte or a value can't be trusted. When two taints meet, the greater one wins.
using Taint = std::uint32_t;

namespace taint {
inline constexpr Taint clean = 0;
inline constexpr Taint spoilt = 1;    ///< comes from a fault that is already reported
inline constexpr Taint unknown = 2;   ///< depends on work that was not simulated
inline constexpr Taint unwritten = 3; ///< memory that nothing has written; never a value
inline constexpr Taint firstRead = 4; ///< from here on, each names a read of unwritten memory
} // namespace taint

/// One instruction, as one work-item of the current work-group carries it out.
struct Moment {
    std::uint32_t item = 0; ///< within the group
    std::uint32_t site = 0; ///< tells the instruction from all others
    int line = 0;           ///< of the assembled program
};

/// A work-item reaching a barrier. A barrier inside a function has one site for each call of it.
struct Arrival : Moment {
    std::size_t passes = 0; ///< a hash of how often the loops around it have gone round
};

/// An access as the plug-in reports it, which may be invalid.
struct MemoryAccess {
    /// An index beyond the declared length of its own dimension.
    struct BadIndex {
        std::int64_t index = 0;
        std::uint64_t length = 0;
    };

    std::optional<std::size_t> array; ///< none for a pointer to nowhere
    std::int64_t offset = 0;
    std::uint32_t bytes = 0;
    AccessKind kind = AccessKind::Read;
    const std::byte* value = nullptr; ///< what is there afterwards; null if the address is invalid
    std::optional<BadIndex> badIndex;
    bool misaligned = false;
    bool compares = false; ///< atomic_cmpxchg
    bool replaces = false; ///< atomic_xchg
    bool byGroup = false;  ///< part of an asynchronous copy
    bool unsure = false;   ///< the address is tainted

    bool isValid() const { return value && !badIndex; }
    bool isInside() const { return array && isValid(); }
};

/// Receives the events of one launch from the plug-in. Work-groups run one after another. Between
/// two barriers, so do the work-items of a group.
class SimulationListener {
public:
    enum class Use { Branch, Address };

    virtual ~SimulationListener() = default;

    /// The array behind a pointer or image argument.
    virtual std::optional<std::size_t> arrayOfArgument(std::size_t argument) const = 0;
    /// Adds a variable of the source, and returns its index among the arrays.
    virtual std::size_t declare(TracedArray variable) = 0;
    /// The kernel has code that writes to it, whether that is reached or not.
    virtual void mayWrite(std::size_t array) = 0;

    /// Returns the number of the work-group to run next, or none to end the launch.
    virtual std::optional<std::uint64_t> nextGroup() = 0;
    /// The instructions after which a work-group's work-items are stopped.
    virtual std::uint64_t groupLimit() const = 0;
    virtual void endGroup(std::uint64_t instructions, bool stopped) = 0;

    /// A write stores the `taints` of its bytes and a read fetches them; an atomic does both.
    /// Private memory comes here only if the access is at fault.
    virtual void access(Moment at, const MemoryAccess& access, std::span<Taint> taints) = 0;
    /// Returns the taint for a value that was read from unwritten memory.
    virtual Taint readUnwritten(Moment at, const MemoryAccess& access) = 0;
    virtual void use(Moment at, Taint value, Use use) = 0;

    virtual void arrive(Arrival barrier) = 0;
    /// Lets those that have arrived go on. The flags are the barrier's fences.
    virtual void release(bool local, bool global) = 0;
    /// The work-items disagree about an asynchronous copy, or don't wait for it.
    virtual void misuseCopy(Moment at) = 0;
    /// Oclgrind can't go on with the launch.
    virtual void fail(int line, const std::string& reason) = 0;
};

/// The plug-in's function that sets the listener of the next launch. Without one, as for the
/// probe that measures types, a launch just runs its first and last work-group.
using ListenFunction = void (*)(SimulationListener*);
inline constexpr auto listenFunctionName = "kernelpadListen";

} // namespace kernelpad
