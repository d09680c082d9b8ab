#pragma once

#include <kernelpad/model/devices/device_info.h>
#include <kernelpad/trace/trace.h>

#include <functional>

// All that the worker and the simulator know of each other. The simulator follows values through a
// work-item's instructions and private memory; its listener judges what work-items share.

namespace kernelpad {

/// Why a byte or a value can't be trusted. When two taints meet, the greater one wins.
using Taint = std::uint8_t;

namespace taint {
inline constexpr Taint clean = 0;
inline constexpr Taint spoilt = 1;    ///< comes from a fault that is already reported
inline constexpr Taint unknown = 2;   ///< depends on work that was not simulated
inline constexpr Taint unwritten = 3; ///< memory that nothing has written; never a value
/// From here on, each names the origin of a value that is a fault only once it is used: a read of
/// unwritten memory, or a division by zero.
inline constexpr Taint firstOrigin = 4;
} // namespace taint

/// One instruction, as one work-item of the current work-group carries it out.
struct Moment {
    std::uint32_t item = 0; ///< within the group
    std::uint32_t site = 0; ///< tells the instruction from all others
    int line = 0;           ///< of the assembled program
};

/// A work-item reaching a barrier. A barrier inside a function has one site for each call of it.
struct Arrival : Moment {
    std::uint64_t passes = 0; ///< a hash of how often the loops around it have gone round

    bool meets(const Arrival& other) const { return site == other.site && passes == other.passes; }
};

/// The kinds of memory that a barrier orders.
struct Fences {
    bool local = false;
    bool global = false;
};

/// To whom an atomic function hands over what its work-item did before.
enum class Release : std::uint8_t { None, ToGroup, ToLaunch };

/// An access as the simulator reports it. An invalid one is not carried out.
struct MemoryAccess {
    static constexpr std::uint32_t nowhere = UINT32_MAX;

    /// An index beyond the declared length of its own dimension.
    struct BadIndex {
        std::int64_t index = 0;
        std::uint64_t length = 0;
    };

    std::uint32_t array = nowhere;
    std::uint32_t bytes = 0;
    std::int64_t offset = 0;
    const std::byte* value = nullptr; ///< what is there afterwards; null outside the array
    const BadIndex* badIndex = nullptr;
    AccessKind kind = AccessKind::Read;
    bool misaligned = false;
    bool unsure = false;  ///< the address is tainted
    bool changes = false; ///< it leaves another value than it found
    bool byGroup = false; ///< part of an asynchronous copy

    // Of an atomic function.
    bool compares = false; ///< atomic_cmpxchg
    bool replaces = false; ///< its new value doesn't come from the old one
    bool onlyReads = false;
    bool isResultUsed = false;
    Release release = Release::None;
    /// If it unconditionally stores a value computed from an earlier read of this element, this is
    /// the line of that read. Otherwise 0.
    int readLine = 0;

    bool isValid() const { return value && !badIndex; }
};

/// A computation whose result is undefined, or likely to surprise.
struct ArithmeticEvent {
    enum class Kind { Overflow, IdTooLarge, NotANumber };

    Kind kind = Kind::Overflow;
    std::string_view type;
    std::function<std::string()> describe; ///< "2147483647 + 1", "sqrt(-1)"
};

/// How often the work-items of a launch ran one line.
struct LineRuns {
    int line = 0;
    std::uint64_t runs = 0;
    bool needlessDouble = false; ///< it computes in double only because a constant lacks its f
};

class StepListener;
struct AssembledSource;
struct CodeMap;
struct SourceIndex;

/// Receives the events of one launch. Work-groups run one after another. Between two barriers, so
/// do the work-items of a group, unless they have to wait for each other.
class SimulationListener {
public:
    enum class Use { Branch, Address, Event };

    /// What one work-group took.
    struct GroupCost {
        std::uint64_t instructions = 0;
        std::uint64_t flops = 0;
        bool stopped = false;   ///< some work-items didn't reach their end
        std::uint64_t span = 0; ///< see LaunchCounts
    };

    virtual ~SimulationListener() = default;

    /// Whether the launch is to be followed line by line. If so, `followSteps` comes before the
    /// first work-group.
    virtual bool wantsSteps() const = 0;
    virtual StepListener& followSteps(CodeMap code) = 0;

    /// The array behind a pointer or image argument, if the listener knows it.
    virtual std::optional<std::uint32_t> arrayOfArgument(std::size_t argument) const = 0;
    /// Adds any other memory, and returns its index among the arrays.
    virtual std::uint32_t declare(TracedArray variable) = 0;
    /// The kernel has code that writes to it, whether that is reached or not.
    virtual void mayWrite(std::uint32_t array) = 0;

    /// The kernel's work-groups may wait for earlier ones, so none of those may be left out.
    virtual void keepGroupsInOrder() = 0;
    /// Returns the number of the work-group to run next, or none to end the launch.
    virtual std::optional<std::uint64_t> nextGroup() = 0;
    /// The instructions after which a work-group's work-items are stopped.
    virtual std::uint64_t groupLimit() const = 0;
    virtual void endGroup(const GroupCost& cost) = 0;
    /// `privateBytes` is what one work-item has in arrays and structs.
    virtual void endLaunch(std::span<const LineRuns> lines, std::size_t privateBytes) = 0;

    /// A write stores the `taints` of its bytes and a read fetches them; an atomic does both.
    /// Private memory comes here only if the access is at fault.
    virtual void access(Moment at, const MemoryAccess& access, std::span<Taint> taints) = 0;
    /// A quick way for the commonest access: a valid read of four aligned bytes. It returns true if
    /// it has noted the read, and the value is clean. Otherwise the read must go to `access`.
    virtual bool readWord(Moment at, std::uint32_t array, std::size_t offset) = 0;
    /// These two return the taint of the value that results.
    virtual Taint readUnwritten(Moment at, const MemoryAccess& access) = 0;
    virtual Taint divideByZero(Moment at) = 0;
    virtual void use(Moment at, Taint value, Use use) = 0;
    virtual void compute(Moment at, const ArithmeticEvent& event) = 0;

    /// The work-group, or one sub-group of it, goes on from a barrier or a collective function.
    virtual void passBarrier(int line, Fences fences) = 0;
    virtual void passSubGroupBarrier(std::uint32_t subGroup, Fences fences) = 0;
    /// Called before either, if not all work-items wait at one place. `waiting` has an entry for
    /// each work-item from `first` on, which is empty if it has ended.
    virtual void diverge(std::span<const std::optional<Arrival>> waiting, std::uint32_t first,
                         bool inSubGroup) = 0;
    /// The work-items disagree about an asynchronous copy, or don't wait for it.
    virtual void misuseCopy(Moment at) = 0;
    /// The simulator can't start the launch, or can't go on with it.
    virtual void fail(int line, const std::string& reason) = 0;
};

/// What the simulator offers beyond OpenCL. Its platform's extension function of this name takes
/// no arguments and returns a pointer to it.
class SimulatorControl {
public:
    static constexpr auto functionName = "kernelpadSimulatorControl";

    /// Called at each launch. A launch for which it gives no listener runs whole and unchecked.
    using ListenerSource =
        std::function<SimulationListener*(const std::string& kernel, const LaunchRange& range)>;

    virtual ~SimulatorControl() = default;

    virtual void listen(ListenerSource source) = 0;
    /// Takes on that device's limits. Without a device, it returns to its own.
    virtual void imitate(const std::optional<DeviceInfo>& device) = 0;
    /// Each program's global variables get their first values again before its next launch.
    virtual void resetVariables() = 0;
    /// Clang's code for "ptx" or an AMD chip, with line directives. Throws a Usage error for
    /// another target, and a Build error.
    virtual std::string assemblyFor(const std::string& source, const std::string& options,
                                    const std::string& target) = 0;
    /// What the names in a program mean, even if it doesn't build.
    virtual SourceIndex indexOf(const AssembledSource& source) = 0;
    /// Why the latest launch without a listener failed, in words; empty if it didn't.
    virtual std::string lastFailure() const = 0;
};

} // namespace kernelpad
