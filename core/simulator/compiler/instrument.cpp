// Turns the markers into code that calls the runtime, and makes every loop end when the fuel does.

#include <kernelpad/simulator/compiler/taints.h>

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace kernelpad::simulator {
namespace {

using Operands = llvm::SmallVector<llvm::Value*>;

/// The optimiser may give an undefined value any meaning, even one for each use.
void defineOperands(llvm::Instruction& instruction)
{
    for (llvm::Use& operand : instruction.operands())
        if (llvm::isa<llvm::UndefValue>(operand))
            operand.set(llvm::Constant::getNullValue(operand->getType()));
    if (auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
        llvm::SmallVector<int> mask(shuffle->getShuffleMask());
        std::ranges::replace(mask, llvm::PoisonMaskElem, 0);
        shuffle->setShuffleMask(mask);
    }
    instruction.dropUBImplyingAttrsAndMetadata();
    instruction.dropPoisonGeneratingAnnotations();
}

/// Rewrites the one function that is left after inlining. Its argument points to the Registers.
class Instrumenter {
public:
    Instrumenter(Translation& translation, llvm::Function& function, const KernelFacts& kernel)
        : translation_(translation), function_(function), kernel_(kernel),
          builder_(function.getContext())
    {
    }

    void run();

private:
    void countPasses(const llvm::LoopInfo& loops);
    void lower(llvm::CallInst& marker, Site site);
    llvm::Value* lowerInPlace(const Site& site, const Operands& operands, llvm::Type* type);
    llvm::Value* transfer(Site site, const Operands& operands, llvm::Type* type);
    llvm::Value* renewTaint(Site site, const Operands& operands);
    llvm::Value* call(Site site, llvm::ArrayRef<llvm::Value*> operands, llvm::Type* type);
    void callIf(llvm::Value* condition, Site site, llvm::ArrayRef<llvm::Value*> operands);
    void tellStepListener(const llvm::CallInst& marker, Site site, const Operands& operands);
    void reportUse(llvm::Value* value, int line);
    void stopWithoutFuel(llvm::Instruction* before);

    llvm::Value* field(std::size_t offset)
    {
        return builder_.CreateConstGEP1_64(builder_.getInt8Ty(), function_.getArg(0), offset);
    }

    llvm::Value* read(llvm::Type* type, std::size_t offset)
    {
        return builder_.CreateAlignedLoad(type, field(offset), llvm::Align(1));
    }

    static std::size_t operandAt(std::size_t number)
    {
        return offsetof(Registers, operands) + number * sizeof(Operand);
    }

    void pass(std::size_t number, llvm::Value* value);
    llvm::Value* takeResult(llvm::Type* type);
    llvm::Value* addSite(Site site);
    ValueType describe(llvm::Type* type, const llvm::Value* pointer) const;
    llvm::MDNode* unlikely()
    {
        return llvm::MDBuilder(builder_.getContext()).createUnlikelyBranchWeights();
    }

    Translation& translation_;
    llvm::Function& function_;
    const KernelFacts& kernel_;
    Builder builder_;
    Taints taints_;
    llvm::DenseMap<const llvm::Instruction*, llvm::Value*> passes_; ///< by Meet and Step
    llvm::DenseMap<const llvm::DILocation*, std::uint32_t> frames_; ///< by the innermost call
    llvm::BasicBlock* stop_ = nullptr;
};

void Instrumenter::run()
{
    std::vector<llvm::Instruction*> instructions;
    llvm::DenseSet<const llvm::BasicBlock*> seen;
    llvm::SetVector<llvm::BasicBlock*> loopStarts;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function_)) {
        seen.insert(block);
        for (llvm::BasicBlock* next : llvm::successors(block))
            if (seen.contains(next))
                loopStarts.insert(next);
        for (llvm::Instruction& instruction : *block) {
            instructions.push_back(&instruction);
            defineOperands(instruction);
            if (const Site* site = translation_.siteOf(&instruction);
                site && site->action == Action::Argument && instruction.getType()->isPointerTy())
                translation_.regions[&instruction] =
                    static_cast<std::uint32_t>(translation_.code.firstArgument + site->variant);
        }
    }
    const llvm::LoopInfo loops{llvm::DominatorTree(function_)};
    findMemoryEffects(translation_, function_, loops);
    countPasses(loops);
    stop_ = llvm::BasicBlock::Create(builder_.getContext(), "stop", &function_);
    Builder(stop_).CreateRet(builder_.getInt8(0));

    for (llvm::Instruction* instruction : instructions) {
        builder_.SetInsertPoint(instruction);
        const auto* branch = llvm::dyn_cast<llvm::BranchInst>(instruction);
        if (const Site* site = translation_.siteOf(instruction)) {
            lower(*llvm::cast<llvm::CallInst>(instruction), *site);
        } else if (llvm::isa<llvm::UnreachableInst>(instruction)) {
            call({.action = Action::Trap, .line = lineOf(*instruction)}, {}, nullptr);
            builder_.CreateBr(stop_);
            instruction->eraseFromParent();
        } else if (llvm::isa<llvm::SwitchInst>(instruction) ||
                   (branch && branch->isConditional())) {
            reportUse(instruction->getOperand(0), lineOf(*instruction));
        } else if (translation_.checked) {
            taints_.follow(*instruction);
        }
    }
    taints_.joinPhis();
    for (llvm::BasicBlock* block : loopStarts)
        stopWithoutFuel(&*block->getFirstInsertionPt());
}

/// Gives each Meet and Step a hash of the pass counts of the loops around it. Two work-items meet
/// at a barrier only if they are in the same pass of every such loop.
void Instrumenter::countPasses(const llvm::LoopInfo& loops)
{
    llvm::DenseMap<const llvm::Loop*, llvm::PHINode*> counters;
    const auto counterOf = [&](const llvm::Loop& loop) {
        llvm::PHINode*& counter = counters[&loop];
        if (counter)
            return counter;
        llvm::BasicBlock* start = loop.getHeader();
        Builder builder(start, start->begin());
        counter = builder.CreatePHI(builder.getInt64Ty(), 2);
        builder.SetInsertPoint(start->getFirstInsertionPt());
        llvm::Value* next = builder.CreateAdd(counter, builder.getInt64(1));
        for (llvm::BasicBlock* from : llvm::predecessors(start))
            counter->addIncoming(loop.contains(from) ? next : builder.getInt64(0), from);
        return counter;
    };
    for (llvm::Instruction* instruction : instructionsOf(function_)) {
        const Site* site = translation_.siteOf(instruction);
        if (!site || (site->action != Action::Meet && site->action != Action::Step))
            continue;
        builder_.SetInsertPoint(instruction);
        llvm::Value* hash = builder_.getInt64(0);
        for (const llvm::Loop* loop = loops.getLoopFor(instruction->getParent()); loop;
             loop = loop->getParentLoop())
            hash = builder_.CreateAdd(
                builder_.CreateMul(hash, builder_.getInt64(0x9e3779b97f4a7c15)), counterOf(*loop));
        passes_[instruction] = hash;
    }
}

void Instrumenter::lower(llvm::CallInst& marker, Site site)
{
    const Operands operands(marker.arg_begin(), marker.arg_end() - 1);
    llvm::Type* type = marker.getType()->isVoidTy() ? nullptr : marker.getType();
    llvm::Value* result = nullptr;
    site.isResultUsed = !marker.use_empty();
    switch (site.action) {
    case Action::Argument:
    case Action::Ask:
    case Action::Count:
    case Action::Unwritten:
        result = lowerInPlace(site, operands, type);
        break;
    case Action::ReadVariable:
    case Action::Divide:
        result = renewTaint(std::move(site), operands);
        break;
    case Action::BadIndex:
    case Action::Compute: {
        // A fault that comes from a tainted value is not reported a second time.
        llvm::Value* isSure = builder_.CreateIsNull(taints_.worstOf(builder_, operands[0]));
        callIf(builder_.CreateAnd(operands[0], isSure), std::move(site),
               llvm::ArrayRef(operands).drop_front());
        break;
    }
    case Action::Step:
    case Action::Assign:
        tellStepListener(marker, std::move(site), operands);
        break;
    case Action::Load:
    case Action::Store:
        result = transfer(std::move(site), operands, type);
        break;
    default:
        const bool mayStop = site.action == Action::Meet || site.action == Action::Trap;
        if (site.action == Action::Meet)
            builder_.CreateStore(passes_[&marker], field(offsetof(Registers, passes)));
        if (site.action != Action::Declare || translation_.checked)
            result = call(std::move(site), operands, type);
        if (mayStop)
            stopWithoutFuel(&marker);
    }
    if (type)
        marker.replaceAllUsesWith(result);
    if (const std::uint32_t region = translation_.regions.lookup(&marker)) {
        translation_.regions.erase(&marker);
        translation_.regions[result] = region;
    }
    marker.eraseFromParent();
}

llvm::Value* Instrumenter::lowerInPlace(const Site& site, const Operands& operands,
                                        llvm::Type* type)
{
    llvm::Type* word = builder_.getInt64Ty();
    const auto add = [&](llvm::Value* place, llvm::Value* amount) {
        builder_.CreateStore(builder_.CreateAdd(builder_.CreateLoad(word, place), amount), place);
    };
    if (site.action == Action::Count) {
        add(field(offsetof(Registers, fuel)), builder_.CreateNeg(operands[0]));
        if (translation_.checked)
            add(builder_.CreateConstGEP1_64(
                    word, read(builder_.getPtrTy(), offsetof(Registers, runs)), site.variant),
                builder_.getInt64(1));
        return nullptr;
    }
    if (site.action == Action::Argument)
        return builder_.CreateAlignedLoad(
            type,
            builder_.CreateConstGEP1_64(builder_.getInt8Ty(),
                                        read(builder_.getPtrTy(), offsetof(Registers, arguments)),
                                        kernel_.parameters[site.variant].place),
            llvm::Align(1));
    if (site.action == Action::Unwritten) {
        llvm::Value* value = builder_.CreateFreeze(llvm::Constant::getNullValue(type));
        if (translation_.checked)
            taints_.set(value, llvm::ConstantInt::get(Taints::typeFor(type), taint::unwritten));
        return value;
    }
    llvm::Value* dimension = builder_.CreateZExtOrTrunc(operands[0], word);
    dimension = builder_.CreateSelect(builder_.CreateICmpULT(dimension, builder_.getInt64(3)),
                                      dimension, builder_.getInt64(3));
    llvm::Value* answers =
        field(offsetof(Registers, answers) + site.variant * sizeof(Registers::answers[0]));
    return builder_.CreateTrunc(
        builder_.CreateLoad(word, builder_.CreateGEP(word, answers, dimension)), type);
}

llvm::Value* Instrumenter::transfer(Site site, const Operands& operands, llvm::Type* type)
{
    llvm::Value* pointer = operands.back();
    site.value = describe(type ? type : operands[0]->getType(), pointer);
    const bool isWord = site.value.lanes == 1 && site.value.laneBytes == 4;
    if (!type)
        pass(0, operands[0]);
    const std::size_t load = isWord ? offsetof(Registers, loadWord) : offsetof(Registers, load);
    const std::size_t store = isWord ? offsetof(Registers, storeWord) : offsetof(Registers, store);
    llvm::Type* number = builder_.getInt32Ty();
    builder_.CreateCall(llvm::FunctionType::get(
                            builder_.getVoidTy(),
                            {builder_.getPtrTy(), number, builder_.getInt64Ty(), number}, false),
                        read(builder_.getPtrTy(), type ? load : store),
                        {function_.getArg(0), addSite(std::move(site)),
                         builder_.CreatePtrToInt(pointer, builder_.getInt64Ty()),
                         builder_.CreateZExt(taints_.of(pointer), number)});
    return type ? takeResult(type) : nullptr;
}

/// Lanes that are unwritten, or were divided by zero, get the taint that the runtime gives.
llvm::Value* Instrumenter::renewTaint(Site site, const Operands& operands)
{
    llvm::Value* old = taints_.of(operands[0]);
    llvm::Value* lanes = nullptr;
    if (site.action == Action::Divide) {
        lanes = builder_.CreateAnd(operands[1], builder_.CreateIsNull(taints_.of(operands[1])));
    } else {
        llvm::SmallVector<llvm::Constant*> used;
        for (unsigned lane = 0; lane < laneCount(old->getType()); ++lane)
            used.push_back(builder_.getInt1((site.usedLanes >> lane & 1U) != 0));
        lanes = builder_.CreateAnd(
            builder_.CreateICmpEQ(old, llvm::ConstantInt::get(old->getType(), taint::unwritten)),
            old->getType()->isVectorTy() ? llvm::ConstantVector::get(used) : used[0]);
    }
    callIf(anyLane(builder_, lanes), std::move(site), {});
    llvm::Value* given = read(builder_.getInt8Ty(), operandAt(0) + offsetof(Operand, taints));
    if (old->getType()->isVectorTy())
        given = builder_.CreateVectorSplat(laneCount(old->getType()), given);
    llvm::Value* value = builder_.CreateFreeze(operands[0]);
    taints_.set(value, builder_.CreateSelect(lanes, given, old));
    return value;
}

llvm::Value* Instrumenter::call(Site site, llvm::ArrayRef<llvm::Value*> operands, llvm::Type* type)
{
    if (operands.size() > mostOperands)
        refuse(fmt::format("a printf of more than {} values", mostOperands - 1));
    for (llvm::Value* operand : operands) {
        pass(site.operands.size(), operand);
        site.operands.push_back(describe(operand->getType(), operand));
    }
    if (type)
        site.value = describe(type, nullptr);
    builder_.CreateCall(llvm::FunctionType::get(builder_.getVoidTy(),
                                                {builder_.getPtrTy(), builder_.getInt32Ty()},
                                                false),
                        read(builder_.getPtrTy(), offsetof(Registers, call)),
                        {function_.getArg(0), addSite(std::move(site))});
    return type ? takeResult(type) : nullptr;
}

void Instrumenter::callIf(llvm::Value* condition, Site site, llvm::ArrayRef<llvm::Value*> operands)
{
    if (condition == builder_.getFalse())
        return;
    llvm::Instruction* next = &*builder_.GetInsertPoint();
    builder_.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(condition, next, false, unlikely()));
    call(std::move(site), operands, nullptr);
    builder_.SetInsertPoint(next);
}

void Instrumenter::tellStepListener(const llvm::CallInst& marker, Site site,
                                    const Operands& operands)
{
    using enum StepListener::Detail;
    const bool isStep = site.action == Action::Step;
    if (isStep) {
        const llvm::DILocation* caller = marker.getDebugLoc()->getInlinedAt();
        CodePlace place{.step = site.variant,
                        .frame = frames_.try_emplace(caller, frames_.size()).first->second,
                        .callerLine = caller ? static_cast<int>(caller->getLine()) : 0};
        for (; caller; caller = caller->getInlinedAt())
            ++place.depth;
        site.variant = variantOf(translation_.code.places.size());
        translation_.code.places.push_back(place);
        builder_.CreateStore(passes_[&marker], field(offsetof(Registers, passes)));
    }
    callIf(builder_.CreateICmpUGE(
               read(builder_.getInt8Ty(), offsetof(Registers, detail)),
               builder_.getInt8(static_cast<std::uint8_t>(isStep ? Steps : Values))),
           std::move(site), operands);
}

void Instrumenter::reportUse(llvm::Value* value, int line)
{
    callIf(builder_.CreateIsNotNull(taints_.of(value)),
           {.action = Action::Use,
            .variant = variantOf(SimulationListener::Use::Branch),
            .line = line},
           {value});
}

void Instrumenter::stopWithoutFuel(llvm::Instruction* before)
{
    builder_.SetInsertPoint(before);
    llvm::Value* isOut =
        builder_.CreateIsNeg(read(builder_.getInt64Ty(), offsetof(Registers, fuel)));
    llvm::SplitBlockAndInsertIfThen(isOut, before, false, unlikely(), nullptr, nullptr, stop_);
    builder_.SetInsertPoint(before);
}

void Instrumenter::pass(std::size_t number, llvm::Value* value)
{
    if (translation_.checked)
        builder_.CreateAlignedStore(taints_.of(value),
                                    field(operandAt(number) + offsetof(Operand, taints)),
                                    llvm::Align(1));
    if (value->getType()->isIntegerTy(1))
        value = builder_.CreateZExt(value, builder_.getInt8Ty());
    builder_.CreateAlignedStore(value, field(operandAt(number)), llvm::Align(16));
}

llvm::Value* Instrumenter::takeResult(llvm::Type* type)
{
    llvm::Value* value = read(type, operandAt(0));
    if (translation_.checked)
        taints_.set(value, read(Taints::typeFor(type), operandAt(0) + offsetof(Operand, taints)));
    return value;
}

llvm::Value* Instrumenter::addSite(Site site)
{
    translation_.code.sites.push_back(std::move(site));
    return builder_.getInt32(static_cast<std::uint32_t>(translation_.code.sites.size() - 1));
}

ValueType Instrumenter::describe(llvm::Type* type, const llvm::Value* pointer) const
{
    const auto laneBytes = function_.getDataLayout().getTypeStoreSize(type->getScalarType());
    if (type->isAggregateType() || laneCount(type) > mostLanes || laneBytes > 8 ||
        (type->isVectorTy() && type->getScalarSizeInBits() < 8))
        refuse("a type that OpenCL C doesn't have");
    const bool points = pointer && pointer->getType()->isPointerTy();
    return {static_cast<std::uint32_t>(laneBytes), laneCount(type), type->isFPOrFPVectorTy(),
            points ? translation_.regions.lookup(llvm::getUnderlyingObject(pointer, 0)) : 0};
}

} // namespace

void instrument(Translation& translation, llvm::Function& function, const KernelFacts& kernel)
{
    Instrumenter(translation, function, kernel).run();
    for (llvm::GlobalVariable& variable :
         llvm::make_early_inc_range(translation.module.globals())) {
        const std::uint32_t region = translation.regions.lookup(&variable);
        variable.removeDeadConstantUsers();
        translation.code.regions[region].isUsed = !variable.use_empty();
        variable.replaceAllUsesWith(llvm::ConstantExpr::getIntToPtr(
            Builder(function.getContext()).getInt64(addressOf(region)), variable.getType()));
        variable.eraseFromParent();
    }
}

} // namespace kernelpad::simulator
