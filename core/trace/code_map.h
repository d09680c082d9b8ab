#pragma once

#include <kernelpad/trace/trace.h>

// A kernel's variables and lines, as the debugger and the profile need to know them.

namespace kernelpad {

/// A pointer in the simulator is a variable's number, shifted left by this, plus an offset.
inline constexpr int variableShift = 48;

/// The number of the variable that a pointer belongs to. It rounds to the nearest, because a
/// negative offset borrows from the number.
constexpr std::uint64_t variableOfAddress(std::uint64_t address)
{
    return (address + (std::uint64_t{1} << (variableShift - 1))) >> variableShift;
}

/// A variable of the source, or the memory behind a pointer or image argument.
struct CodeVariable {
    TracedArray array;
    bool isNamed = false; ///< false for what the compiler made up
    bool isPointer = false;
    bool isUsed = false;
    bool mayBeWritten = false;
    std::optional<std::size_t> argument; ///< the kernel argument that points to it

    std::size_t bytes() const { return array.size() * array.type.size; }
};

/// A straight stretch of code on one line. A call or a barrier ends it.
struct CodeStep {
    enum class Kind : std::uint8_t {
        Plain,
        Entry,   ///< a function gets its arguments
        Barrier, ///< it ends at one, or at a work-group function
        End,     ///< the kernel's closing brace
    };

    Kind kind = Kind::Plain;
    int line = 0; ///< of the assembled program
    SourceLine place;
    std::string function;
    std::vector<std::uint32_t> visible; ///< the private variables that are in scope
    std::vector<std::uint32_t> reads;   ///< the plain variables that it reads before it writes them
    std::uint32_t flops = 0;
    double instructions = 0; ///< about what a GPU's compiler would make of it

    bool isCode() const { return kind == Kind::Plain || kind == Kind::Barrier; }
};

/// A step, as reached through one chain of calls.
struct CodePlace {
    std::uint32_t step = 0;
    std::uint32_t depth = 0; ///< of calls; 0 in the kernel itself
    std::uint32_t frame = 0; ///< tells the chains apart
    int callerLine = 0;
    SourceLine caller;
};

/// The variables and steps of one compiled kernel.
struct CodeMap {
    std::vector<CodeVariable> variables;
    std::vector<CodeStep> steps;
    std::vector<CodePlace> places;
    /// With global atomics, what one work-group does may depend on those before it.
    bool hasGlobalAtomics = false;
    bool hasSubGroupWork = false;
};

} // namespace kernelpad
