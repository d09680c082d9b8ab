#pragma once

#include <kernelpad/trace/monitor/simulation.h>

#include <llvm/Analysis/LoopInfo.h>
#include <oclgrind/Plugin.h>

#include <map>

namespace kernelpad::oclgrind_plugin {

/// How the work-items of a group come to barriers. Two meet at the same one only if they come
/// through the same calls, and in the same pass of every loop around those.
class BarrierPaths {
public:
    void beginGroup(std::size_t size) { passes_.assign(size, Passes()); }
    /// For each block that a work-item enters.
    void enter(const oclgrind::WorkItem& item, std::uint32_t index, const llvm::BasicBlock& block);
    Arrival arrive(const oclgrind::WorkItem& item, std::uint32_t index,
                   const llvm::Instruction& barrier);

private:
    using Passes = llvm::SmallDenseMap<const llvm::Loop*, std::uint64_t>;

    const llvm::Loop* loopAround(const llvm::BasicBlock& block);

    std::map<const llvm::Function*, llvm::LoopInfo> loops_;
    std::map<std::vector<const llvm::Instruction*>, std::uint32_t> sites_;
    std::vector<Passes> passes_; ///< by work-item
};

} // namespace kernelpad::oclgrind_plugin
