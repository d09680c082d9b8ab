#pragma once

#include "barrier_paths.h"
#include "code_facts.h"

#include <kernelpad/trace/monitor/simulation.h>

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>
#include <oclgrind/Plugin.h>

namespace kernelpad::oclgrind_plugin {

/// Follows taints through the instructions and the private memory of one launch's work-items, and
/// tells the listener of their accesses.
class LaunchFollower {
public:
    /// What Oclgrind says of an access, while its instruction is under way.
    struct Event {
        const oclgrind::Memory* memory = nullptr;
        std::size_t address = 0;
        std::size_t bytes = 0;
        AccessKind kind = AccessKind::Read;
        bool compares = false;
    };

    LaunchFollower(SimulationListener& listener, const oclgrind::KernelInvocation& launch);

    void beginGroup(const oclgrind::WorkGroup& group);
    void add(const Event& event);
    /// Deals with the instruction and the events since the last one. Returns its cost.
    std::uint64_t follow(const oclgrind::WorkItem& item, std::uint32_t index,
                         const llvm::Instruction& instruction, const oclgrind::TypedValue& result);
    /// One element of an asynchronous copy: first its read, and then its write.
    void copy(const Event& event, const llvm::Instruction* wait, const std::uint8_t* data);

private:
    /// Of each component of a value.
    using Lanes = std::array<Taint, 16>;

    /// The variable or argument that one of Oclgrind's buffers is.
    struct Owner {
        const llvm::Value* value = nullptr;
        std::vector<Taint> taints; ///< only in private memory; clean beyond its end
    };

    struct Item {
        llvm::DenseMap<const llvm::Value*, Lanes> values; ///< only those that are tainted
        std::vector<Owner> variables;                     ///< by buffer
    };

    const InstructionFacts& facts(const llvm::Instruction& instruction);
    Lanes lanesOf(const llvm::Value* value) const;
    Taint taintOf(const llvm::Value* value) const;
    void assign(const llvm::Value* value, const Lanes& lanes);
    Owner& variableAt(std::size_t buffer);

    Lanes compute(const llvm::Instruction& instruction) const;
    Lanes computeSelect(const llvm::Instruction& call) const;
    void enter(const llvm::CallInst& call, const llvm::Function& function);

    // In memory_accesses.cpp.
    Taint addressTaint(const llvm::Instruction& instruction, const InstructionFacts& known) const;
    void transfer(const llvm::Instruction& instruction, const oclgrind::TypedValue& result);
    void load(Moment at, MemoryAccess& access, const Event& event, bool keepsPadding);
    void store(Moment at, MemoryAccess& access, const Event& event);
    MemoryAccess resolve(const Event& event, const InstructionFacts& known);
    void name(MemoryAccess& access, const Event& event, const llvm::Value* guess = nullptr);

    SimulationListener& listener_;
    const oclgrind::KernelInvocation& launch_;
    llvm::DenseMap<const llvm::Instruction*, InstructionFacts> facts_;
    llvm::DenseMap<const llvm::Value*, std::size_t> arrays_;  ///< the listener's index of each
    llvm::DenseMap<std::size_t, const llvm::Value*> globals_; ///< by buffer, like `locals_`
    llvm::DenseMap<std::size_t, const llvm::Value*> locals_;
    BarrierPaths barriers_;
    std::vector<Item> items_;
    std::size_t copied_ = 0;

    // Of the current instruction.
    const oclgrind::WorkItem* workItem_ = nullptr;
    std::uint32_t index_ = 0;
    std::vector<Event> events_;
    std::vector<Taint> taints_; ///< of the bytes of an access
};

} // namespace kernelpad::oclgrind_plugin
