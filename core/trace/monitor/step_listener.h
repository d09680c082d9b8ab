#pragma once

#include <kernelpad/trace/code_map.h>
#include <kernelpad/trace/monitor/simulation.h>

namespace kernelpad {

/// A value on its way to or from a variable.
struct Movement {
    enum class Kind : std::uint8_t {
        Read,
        Write,
        Atomic,
        Forget,     ///< the variable is declared again, and has no value
        NotANumber, ///< a computation has made one; there is no variable
        Step,       ///< only in a recording: the line goes on at the place `offset`
    };

    Kind kind = Kind::Read;
    std::uint32_t item = 0; ///< within the group
    std::uint32_t variable = 0;
    std::uint32_t bytes = 0;
    std::int64_t offset = 0;
    const std::byte* value = nullptr; ///< what is there afterwards; null if the access is invalid
    const Taint* taints = nullptr;

    bool writes() const { return value && (kind == Kind::Write || kind == Kind::Atomic); }
};

/// Follows a launch line by line. It takes code that is compiled for that, and is slower than a
/// check.
class StepListener {
public:
    /// Each level includes the ones above it.
    enum class Detail : std::uint8_t {
        Memory, ///< accesses to all but plain private variables
        Steps,
        Values, ///< assignments to those variables
    };

    virtual ~StepListener() = default;

    /// Before the first work-group.
    virtual void describe(CodeMap code) = 0;
    virtual Detail beginGroup(std::uint64_t group, std::size_t size) = 0;
    virtual void move(const Movement& movement) = 0;
    /// `passes` is a hash of how often the loops around the place have gone round. False stops the
    /// work-item.
    virtual bool step(std::uint32_t /*item*/, std::uint32_t /*place*/, std::uint64_t /*passes*/)
    {
        return true;
    }
    virtual void passBarrier() {}
};

} // namespace kernelpad
