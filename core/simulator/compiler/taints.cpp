#include <kernelpad/simulator/compiler/taints.h>

namespace kernelpad::simulator {
namespace {

llvm::Value* worse(Builder& builder, llvm::Value* a, llvm::Value* b)
{
    if (Taints::isClean(a) || a == b)
        return b;
    return Taints::isClean(b) ? a : builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, a, b);
}

} // namespace

llvm::Type* Taints::typeFor(llvm::Type* type)
{
    llvm::Type* byte = llvm::Type::getInt8Ty(type->getContext());
    return type->isVectorTy() ? type->getWithNewType(byte) : byte;
}

bool Taints::isClean(const llvm::Value* taint)
{
    const auto* constant = llvm::dyn_cast<llvm::Constant>(taint);
    return constant && constant->isNullValue();
}

llvm::Value* Taints::of(llvm::Value* value) const
{
    llvm::Value* taint = taints_.lookup(value);
    return taint ? taint : llvm::Constant::getNullValue(typeFor(value->getType()));
}

llvm::Value* Taints::worstOf(Builder& builder, llvm::Value* value) const
{
    llvm::Value* taint = of(value);
    return isClean(taint)                   ? builder.getInt8(0)
           : taint->getType()->isVectorTy() ? builder.CreateIntMaxReduce(taint)
                                            : taint;
}

llvm::Value* Taints::spread(Builder& builder, llvm::Value* operand, llvm::Type* result,
                            bool mixesLanes) const
{
    llvm::Value* taint = of(operand);
    if (taint->getType() == typeFor(result) && !mixesLanes)
        return taint;
    const unsigned from = laneCount(operand->getType());
    const unsigned to = laneCount(result);
    // Lanes that are cut into smaller ones, as by as_uchar16.
    if (from > 1 && to % from == 0 && !mixesLanes) {
        llvm::SmallVector<int> lanes;
        for (unsigned lane = 0; lane < to; ++lane)
            lanes.push_back(static_cast<int>(lane / (to / from)));
        return builder.CreateShuffleVector(taint, lanes);
    }
    taint = worstOf(builder, operand);
    return result->isVectorTy() ? builder.CreateVectorSplat(to, taint) : taint;
}

llvm::Value* Taints::compute(Builder& builder, llvm::Instruction& instruction) const
{
    llvm::Type* type = instruction.getType();
    const auto operand = [&](unsigned number) { return instruction.getOperand(number); };
    const auto withControl = [&](llvm::Value* taint, unsigned control) {
        return worse(builder, taint, spread(builder, operand(control), type));
    };
    if (llvm::isa<llvm::ExtractElementInst>(instruction))
        return withControl(builder.CreateExtractElement(of(operand(0)), operand(1)), 1);
    if (llvm::isa<llvm::InsertElementInst>(instruction))
        return withControl(builder.CreateInsertElement(of(operand(0)), of(operand(1)), operand(2)),
                           2);
    if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction))
        return builder.CreateShuffleVector(of(operand(0)), of(operand(1)),
                                           shuffle->getShuffleMask());
    // The taint of the value that isn't chosen doesn't pass on.
    if (llvm::isa<llvm::SelectInst>(instruction))
        return withControl(builder.CreateSelect(operand(0), of(operand(1)), of(operand(2))), 0);

    const llvm::StringRef name = builtInName(&instruction);
    const bool mixesLanes = name.ends_with("normalize") || name == "cross";
    llvm::Value* taint = llvm::Constant::getNullValue(typeFor(type));
    for (llvm::Value* input : instruction.operand_values())
        taint = worse(builder, taint, spread(builder, input, type, mixesLanes));
    // An AND with a clean zero is clean. That is how ?: and bitselect choose between vectors.
    if (instruction.getOpcode() == llvm::Instruction::And && !isClean(taint))
        for (llvm::Value* input : instruction.operand_values())
            if (!llvm::isa<llvm::ConstantInt>(input))
                taint = builder.CreateSelect(
                    builder.CreateAnd(builder.CreateIsNull(input), builder.CreateIsNull(of(input))),
                    llvm::Constant::getNullValue(taint->getType()), taint);
    return taint;
}

void Taints::follow(llvm::Instruction& instruction)
{
    if (instruction.getType()->isVoidTy())
        return;
    Builder builder(&instruction);
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
        phis_.push_back(phi);
        set(phi, builder.CreatePHI(typeFor(phi->getType()), phi->getNumIncomingValues()));
    } else if (llvm::any_of(instruction.operand_values(),
                            [this](llvm::Value* input) { return !isClean(of(input)); })) {
        set(&instruction, compute(builder, instruction));
    }
}

void Taints::joinPhis()
{
    for (llvm::PHINode* phi : phis_)
        for (unsigned i = 0; i < phi->getNumIncomingValues(); ++i)
            llvm::cast<llvm::PHINode>(of(phi))->addIncoming(of(phi->getIncomingValue(i)),
                                                            phi->getIncomingBlock(i));
}

} // namespace kernelpad::simulator
