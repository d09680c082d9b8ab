#pragma once

#include <kernelpad/trace/trace.h>

// What can be told from a kernel's unoptimised code without running it.

// NOLINTNEXTLINE(readability-identifier-naming): LLVM's own name
namespace llvm {
class Argument;
class Instruction;
class Value;
} // namespace llvm

namespace kernelpad::oclgrind_plugin {

struct InstructionFacts {
    struct Index {
        const llvm::Value* value = nullptr;
        std::uint64_t length = 0;
    };

    enum class Builtin { None, Copy, VectorAccess, ImageWrite, Exchange };

    std::uint32_t site = 0;
    int line = 0;
    /// The bytes that a load or store is really for: the compiler moves a whole vector to get at
    /// one component. `bytes` is 0 for a load that only serves such a store.
    std::uint32_t skipped = 0;
    std::uint32_t bytes = UINT32_MAX;
    std::uint64_t alignment = 1;
    std::vector<Index> indices;            ///< into arrays of a declared length
    const llvm::Value* variable = nullptr; ///< the argument or variable that its pointer names
    Builtin builtin = Builtin::None;
};

InstructionFacts factsOf(const llvm::Instruction& instruction);
int lineOf(const llvm::Instruction* instruction);
/// The width of a vector, or else 1.
unsigned laneCount(const llvm::Value& value);

/// False only if nothing in the program can store through this pointer.
bool mayWriteThrough(const llvm::Argument& pointer);

/// A variable in private, local or constant memory, or an argument that is a struct.
TracedArray describeVariable(const llvm::Value& variable);
/// False for what the compiler made up, such as printf's format.
bool isUsersVariable(const llvm::Value& variable);

} // namespace kernelpad::oclgrind_plugin
