// Finds split updates: a read of an element, and then an atomic store of a value computed from it,
// with no test whether the element has changed since. The monitor treats one as a plain write.

#include <kernelpad/simulator/compiler/stages.h>

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>

namespace kernelpad::simulator {
namespace {

bool replacesValue(const Site* site)
{
    return site && site->action == Action::Atomic &&
           (site->variant == variantOf(AtomicOperation::Exchange) ||
            site->variant == variantOf(AtomicOperation::CompareExchange));
}

/// Whether the value is compared for equality with a variable, as in waiting for a ticket lock.
bool isAwaited(const llvm::Value& read)
{
    return llvm::any_of(read.users(), [](const llvm::User* user) {
        const auto* test = llvm::dyn_cast<llvm::ICmpInst>(user);
        return test && test->isEquality() && !llvm::isa<llvm::Constant>(test->getOperand(1));
    });
}

/// The loads and atomic functions that a value is computed from, or is compared with, as in
/// `if (x > old) store(x)`. An exchange is left out, as it may take a lock.
std::vector<llvm::CallInst*> readsBehind(const Translation& translation, llvm::Value* value)
{
    llvm::SetVector<llvm::Value*> seen;
    seen.insert(value);
    if (auto* cast = llvm::dyn_cast<llvm::BitCastInst>(value))
        value = cast->getOperand(0);
    if (!llvm::isa<llvm::Constant>(value))
        for (llvm::User* user : value->users())
            if (const auto* test = llvm::dyn_cast<llvm::CmpInst>(user); test && !test->isEquality())
                seen.insert(user);

    std::vector<llvm::CallInst*> reads;
    for (std::size_t i = 0; i < std::min<std::size_t>(seen.size(), 200); ++i) {
        auto* instruction = llvm::dyn_cast<llvm::Instruction>(seen[i]);
        const Site* site = translation.siteOf(seen[i]);
        if (!instruction || replacesValue(site))
            continue;
        if (site && (site->action == Action::Load || site->action == Action::Atomic))
            reads.push_back(llvm::cast<llvm::CallInst>(instruction));
        else
            seen.insert(instruction->value_op_begin(), instruction->value_op_end());
    }
    return reads;
}

} // namespace

void findSplitUpdates(Translation& translation, llvm::Function& function)
{
    const std::vector<llvm::Instruction*> all = instructionsOf(function);
    for (llvm::Instruction* instruction : llvm::reverse(all))
        if (llvm::isInstructionTriviallyDead(instruction))
            instruction->eraseFromParent();

    const llvm::DominatorTree order(function);
    for (llvm::Instruction* update : instructionsOf(function)) {
        if (!replacesValue(translation.siteOf(update)) || !update->use_empty())
            continue;
        Builder builder(update);
        const auto address = [&](llvm::Instruction* access) {
            return builder.CreatePtrToInt(access->getOperand(0), builder.getInt64Ty());
        };
        for (llvm::CallInst* read : readsBehind(translation, update->getOperand(1)))
            if (order.dominates(read, update) && !isAwaited(*read))
                update->setOperand(
                    readLineOperand,
                    builder.CreateSelect(
                        builder.CreateICmpEQ(address(read), address(update)),
                        builder.getInt32(static_cast<unsigned>(translation.siteOf(read)->line)),
                        update->getOperand(readLineOperand)));
    }
}

} // namespace kernelpad::simulator
