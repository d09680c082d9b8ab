#include "barrier_paths.h"

#include "code_facts.h"

#include <llvm/IR/Dominators.h>
#include <oclgrind/WorkItem.h>

namespace kernelpad::oclgrind_plugin {

void BarrierPaths::enter(const oclgrind::WorkItem& item, std::uint32_t index,
                         const llvm::BasicBlock& block)
{
    if (const llvm::Loop* loop = loopAround(block); loop && loop->getHeader() == &block) {
        std::uint64_t& pass = passes_[index][loop];
        pass = loop->contains(item.getPreviousBlock()) ? pass + 1 : 0;
    }
}

Arrival BarrierPaths::arrive(const oclgrind::WorkItem& item, std::uint32_t index,
                             const llvm::Instruction& barrier)
{
    std::vector path{&barrier};
    for (auto calls = item.getCallStack(); !calls.empty(); calls.pop())
        path.push_back(calls.top());
    std::size_t passes = 0;
    for (const llvm::Instruction* step : path)
        for (const llvm::Loop* loop = loopAround(*step->getParent()); loop;
             loop = loop->getParentLoop())
            passes = llvm::hash_combine(passes, passes_[index].lookup(loop));
    const std::uint32_t site =
        sites_.try_emplace(std::move(path), static_cast<std::uint32_t>(sites_.size()))
            .first->second;
    return {{index, site, lineOf(&barrier)}, passes};
}

const llvm::Loop* BarrierPaths::loopAround(const llvm::BasicBlock& block)
{
    const auto [entry, isNew] = loops_.try_emplace(block.getParent());
    if (isNew)
        entry->second.analyze(llvm::DominatorTree(const_cast<llvm::Function&>(*block.getParent())));
    return entry->second.getLoopFor(&block);
}

} // namespace kernelpad::oclgrind_plugin
