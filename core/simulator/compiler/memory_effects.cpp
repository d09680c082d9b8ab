// Finds which arrays a kernel may write, and whether its work-groups may depend on each other.

#include <kernelpad/simulator/compiler/stages.h>

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>

namespace kernelpad::simulator {
namespace {

/// The operand through which a site may write to memory.
std::optional<unsigned> writtenOperand(const Site& site)
{
    using enum Action;
    if (site.action == Atomic && site.variant == variantOf(AtomicOperation::Load))
        return std::nullopt;
    if (llvm::is_contained({Copy, Fill, Atomic, StartCopy, WriteImage}, site.action))
        return 0;
    return site.action == Store ? std::optional(1U) : std::nullopt;
}

bool mayBeGlobal(const llvm::Instruction& atomic)
{
    return atomic.getOperand(0)->getType()->getPointerAddressSpace() <= 1;
}

/// Whether the atomic function only reads, as a load does, or an addition of 0.
bool leavesValueUnchanged(const Site& site, const llvm::Instruction& marker)
{
    using enum AtomicOperation;
    const auto* value = llvm::dyn_cast<llvm::Constant>(marker.getOperand(1));
    return value && value->isNullValue() &&
           llvm::is_contained({Load, Add, Or}, static_cast<AtomicOperation>(site.variant));
}

/// An array that is never written can have no race. Skipping those saves most of the search's time.
void findWrites(Translation& translation, llvm::Function& function)
{
    std::vector<Region>& regions = translation.code.regions;
    const bool hasGenericPointers =
        llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
            return llvm::isa<llvm::AddrSpaceCastInst>(instruction);
        });
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        const Site* site = translation.siteOf(&instruction);
        const std::optional<unsigned> written = site ? writtenOperand(*site) : std::nullopt;
        if (!written || !instruction.getOperand(*written)->getType()->isPointerTy())
            continue;
        llvm::SmallVector<const llvm::Value*> targets;
        llvm::getUnderlyingObjects(instruction.getOperand(*written), targets, nullptr, 0);
        for (const llvm::Value* target : targets) {
            const unsigned space = target->getType()->getPointerAddressSpace();
            if (const std::uint32_t region = translation.regions.lookup(target))
                regions[region].mayBeWritten = true;
            else if (space == 1 || (space == 0 && hasGenericPointers))
                for (Region& any : regions)
                    any.mayBeWritten |= any.array.space == AddressSpace::Global;
        }
    }
}

} // namespace

void findMemoryEffects(Translation& translation, llvm::Function& function,
                       const llvm::LoopInfo& loops)
{
    findWrites(translation, function);
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        const Site* site = translation.siteOf(&instruction);
        if (!site || site->action != Action::Atomic || !mayBeGlobal(instruction))
            continue;
        translation.code.hasGlobalAtomics = true;
        if (loops.getLoopFor(instruction.getParent()) && leavesValueUnchanged(*site, instruction))
            translation.code.waitsForGroups = true;
    }
}

} // namespace kernelpad::simulator
