#pragma once

#include <kernelpad/trace/monitor/step_listener.h>

#include <memory>

// What the simulator's compiler and its runtime agree on.
//
// Compiled code holds no address of the host's memory. A pointer in it is the number of a *region*
// (one array or variable) and an offset, and only the runtime follows one. So a kernel can reach
// nothing but its own memory.

namespace kernelpad::simulator {

inline constexpr std::size_t mostRegions = (1 << 16) - 1;
inline constexpr std::size_t mostLanes = 16;
inline constexpr std::size_t mostOperands = 64;
inline constexpr std::size_t subGroupSize = hardware::warpSize;

/// Region 0 is where null points.
constexpr std::uint64_t addressOf(std::size_t region)
{
    return std::uint64_t{region} << variableShift;
}

/// What a kernel is compiled for. Each purpose includes the ones above it.
enum class Purpose {
    Running,
    Checking, ///< it follows taints, and looks for faults
    Stepping, ///< it can tell a StepListener of lines and assignments
};

/// The work-item functions.
enum class Query {
    GlobalId,
    LocalId,
    GroupId,
    GlobalOffset,
    GlobalSize,
    LocalSize,
    EnqueuedLocalSize,
    NumGroups,
    WorkDim,
    GlobalLinearId,
    LocalLinearId,
    SubGroupId,
    SubGroupLocalId,
    SubGroupSize,
    MaxSubGroupSize,
    NumSubGroups,
    EnqueuedNumSubGroups,
    Count
};

/// What happens at a site. The operands are in parentheses.
enum class Action {
    // Compiled code does these itself.
    Argument,  ///< gives the kernel's argument number `variant`
    Ask,       ///< (dimension) gives a Query's answer
    Count,     ///< counts a run of block number `variant`
    Unwritten, ///< gives the value of a variable that has none yet

    // It calls the runtime for these only if something is wrong.
    ReadVariable, ///< (value) of a variable that has no memory, whose region is `variant`
    Divide,       ///< (quotient, whether the divisor was zero)
    Use,          ///< (tainted value); `variant` is a SimulationListener::Use
    BadIndex,     ///< (condition, index, length), for the access that follows
    Compute,      ///< (condition, operands); `variant` is an ArithmeticEvent::Kind
    Trap,

    // It calls the runtime for these only if a StepListener wants them.
    Step,   ///< `variant` indexes KernelCode::steps, and after inlining, `places`
    Assign, ///< (value) to the region `variant`, which has no memory; () clears it

    // It always calls the runtime for these.
    Load,       ///< (pointer)
    Store,      ///< (value, pointer)
    Copy,       ///< (to, from, bytes)
    Fill,       ///< (to, byte, bytes)
    Declare,    ///< (private variable), which now has no value
    Atomic,     ///< (pointer, value, expected value, order, scope, line of a split update's read)
    Fence,      ///< (order, scope)
    Meet,       ///< see Meeting
    StartCopy,  ///< (to, from, count, stride of to, stride of from, event) of `variant` bytes each
    ReadImage,  ///< (image, sampler, coordinates)
    WriteImage, ///< (image, coordinates, colour)
    AskImage,   ///< (image) gives an ImageFact
    ToHalf,     ///< (doubles) gives their halves; `variant` is a Rounding
    SpaceOf,    ///< (pointer) gives its AddressSpace
    Print,      ///< (format, values)
};

/// The values that Clang gives OpenCL C's constants for memory orders, scopes and fences.
namespace clc {
inline constexpr unsigned orderRelaxed = 0;
inline constexpr unsigned orderRelease = 3; ///< the greater orders release too
inline constexpr unsigned orderSequential = 5;
inline constexpr unsigned scopeGroup = 1;
inline constexpr unsigned scopeDevice = 2;
inline constexpr unsigned scopeAllDevices = 3;
inline constexpr unsigned localFence = 1;
inline constexpr unsigned globalFence = 2;
inline constexpr unsigned imageFence = 4;
} // namespace clc

/// The operand of an Atomic that holds MemoryAccess::readLine. It is the last one.
inline constexpr unsigned readLineOperand = 5;

enum class AtomicOperation { Load, Exchange, CompareExchange, Add, Sub, And, Or, Xor, Min, Max };

/// A call at which the work-items of a work-group or a sub-group wait for each other.
enum class Meeting {
    Barrier,       ///< (fence flags)
    WaitForCopies, ///< (count, pointer to events)
    Broadcast,     ///< (value, whose value is wanted)
    Shuffle,       ///< like Broadcast, but not all work-items need to call it
    Reduce,        ///< (value, AtomicOperation), like the two scans
    InclusiveScan,
    ExclusiveScan,
};

enum class ImageFact { Width, Height, Depth, ArraySize, ChannelType, ChannelOrder };
enum class Rounding { NearestEven, TowardZero, Up, Down };

/// The type of a scalar or a vector. A lane is one component.
struct ValueType {
    std::uint32_t laneBytes = 0;
    std::uint32_t lanes = 0;
    bool isFloat = false;
    /// Of a pointer: the region that the source names, or 0 if only its value can tell.
    std::uint32_t region = 0;
};

/// A place in compiled code at which it calls the runtime.
struct Site {
    Action action = Action::Trap;
    std::uint32_t variant = 0;
    bool isSigned = false;
    bool inSubGroup = false;
    bool isResultUsed = false;
    /// A Copy that passes unwritten bytes on without reading them, as returning a struct does.
    bool keepsUnwritten = false;
    int line = 0;

    // Of a Load or a Store. Clang moves a whole vector to get at one of its components.
    std::uint32_t usedLanes = 0; ///< a bit for each
    std::uint32_t alignment = 1;
    ValueType value; ///< what is loaded or stored, with the pointer's region; or else the result

    std::vector<ValueType> operands;
    std::string operation; ///< of a Compute: "+", "sqrt"
    std::string typeName;
};

/// A value on its way to or from the runtime.
struct Operand {
    alignas(16) std::array<std::byte, 8 * mostLanes> value;
    std::array<Taint, mostLanes> taints;
};

/// All of the host's memory that compiled code reads and writes, apart from its stack.
struct Registers {
    using Transfer = void (*)(Registers&, std::uint32_t site, std::uint64_t address,
                              std::uint32_t addressTaint);

    /// The instructions that the work-item may still run. Below zero it ends at its next loop.
    std::int64_t fuel;
    std::uint64_t* runs; ///< of each block
    const std::byte* arguments;
    void* launch;
    Transfer load;
    Transfer store;
    Transfer loadWord; ///< for a scalar of four bytes
    Transfer storeWord;
    void (*call)(Registers&, std::uint32_t site);
    std::uint64_t passes; ///< for a Meet or a Step
    StepListener::Detail detail;
    /// By Query and dimension. The fourth is the answer for a dimension that doesn't exist.
    std::array<std::array<std::uint64_t, 4>, static_cast<std::size_t>(Query::Count)> answers;
    std::array<Operand, mostOperands> operands; ///< the first also takes the result
};

/// A straight run of the source's instructions, without optimisation.
struct Block {
    std::uint32_t flops = 0;
    std::vector<int> lines;
    std::vector<int> needlessDoubles; ///< lines
};

/// An array or a variable.
struct Region {
    TracedArray array;
    std::size_t size = 0;
    bool isUsers = true;  ///< false for what the compiler made up, such as a format for printf
    bool isNamed = false; ///< it is declared in the source
    bool isPointer = false;
    bool isUsed = false;
    bool mayBeWritten = false;
    std::size_t place = 0; ///< where a private one starts in a work-item's memory
};

/// One kernel, ready to run.
struct KernelCode {
    /// Runs one work-item. Returns false if it ran out of fuel.
    bool (*run)(Registers&) = nullptr;
    std::shared_ptr<void> machineCode;

    std::vector<Site> sites;
    std::vector<Block> blocks;
    std::vector<CodeStep> steps;
    std::vector<CodePlace> places;
    /// In order: null's region, the program's variables, the arguments, the private variables.
    std::vector<Region> regions;
    std::size_t firstArgument = 0;
    std::size_t privateBytes = 0;
    bool hasGlobalAtomics = false;
    bool waitsForGroups = false; ///< it has a loop that polls global memory with an atomic function
};

} // namespace kernelpad::simulator
