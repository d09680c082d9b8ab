// Gives every computation a defined result, so that none traps or misleads the optimiser, and marks
// those whose result OpenCL leaves undefined.

#include <kernelpad/simulator/compiler/stages.h>

#include <llvm/IR/DebugInfo.h>

namespace kernelpad::simulator {
namespace {

using Event = ArithmeticEvent::Kind;

/// The instruction's operator, or the function that it calls.
std::string operationOf(const llvm::Instruction& instruction)
{
    switch (instruction.getOpcode()) {
    case llvm::Instruction::Add:
    case llvm::Instruction::FAdd:
        return "+";
    case llvm::Instruction::Sub:
    case llvm::Instruction::FSub:
        return "-";
    case llvm::Instruction::Mul:
    case llvm::Instruction::FMul:
        return "*";
    case llvm::Instruction::SDiv:
    case llvm::Instruction::FDiv:
        return "/";
    case llvm::Instruction::SRem:
        return "%";
    default:
        const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        return intrinsic && intrinsic->getIntrinsicID() == llvm::Intrinsic::fmuladd
                   ? "*+"
                   : builtInName(&instruction).str();
    }
}

void markOverflow(Translation& translation, Builder& builder, llvm::Instruction& instruction,
                  llvm::Value* overflows)
{
    translation.mark(builder,
                     {.action = Action::Compute,
                      .variant = variantOf(Event::Overflow),
                      .isSigned = true,
                      .operation = operationOf(instruction),
                      .typeName = instruction.getType()->isIntegerTy(64) ? "long" : "int"},
                     {overflows, instruction.getOperand(0), instruction.getOperand(1)});
}

/// Clang marks an operation on signed integers as one that doesn't wrap.
void guardOverflow(Translation& translation, llvm::Instruction& instruction)
{
    const unsigned opcode = instruction.getOpcode();
    if (opcode == llvm::Instruction::Shl || !instruction.hasNoSignedWrap() ||
        !(instruction.getType()->isIntegerTy(32) || instruction.getType()->isIntegerTy(64)))
        return;
    Builder builder(&instruction);
    llvm::Value* pair = builder.CreateBinaryIntrinsic(
        opcode == llvm::Instruction::Add   ? llvm::Intrinsic::sadd_with_overflow
        : opcode == llvm::Instruction::Sub ? llvm::Intrinsic::ssub_with_overflow
                                           : llvm::Intrinsic::smul_with_overflow,
        instruction.getOperand(0), instruction.getOperand(1));
    markOverflow(translation, builder, instruction, builder.CreateExtractValue(pair, 1));
}

void guardDivision(Translation& translation, llvm::Instruction& division)
{
    llvm::Type* type = division.getType();
    llvm::Value* divisor = division.getOperand(1);
    Builder builder(&division);
    llvm::Value* byZero = builder.CreateIsNull(divisor);
    llvm::Value* overflows = llvm::Constant::getNullValue(byZero->getType());
    if (division.getOpcode() == llvm::Instruction::SDiv ||
        division.getOpcode() == llvm::Instruction::SRem)
        overflows = builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type));
    const auto never = [](const llvm::Value* condition) {
        return llvm::isa<llvm::Constant>(condition) &&
               llvm::cast<llvm::Constant>(condition)->isNullValue();
    };
    if (never(byZero) && never(overflows))
        return;
    if (!never(overflows)) {
        const auto least = llvm::APInt::getSignedMinValue(type->getScalarSizeInBits());
        overflows =
            builder.CreateAnd(overflows, builder.CreateICmpEQ(division.getOperand(0),
                                                              llvm::ConstantInt::get(type, least)));
        if (translation.checked && !type->isVectorTy())
            markOverflow(translation, builder, division, overflows);
    }
    // Adding keeps the divisor's taint, which choosing a constant in its place would lose.
    llvm::Value* nudge = builder.CreateZExt(builder.CreateOr(byZero, overflows), type);
    division.setOperand(1, builder.CreateAdd(divisor, builder.CreateShl(nudge, 1)));
    if (!translation.checked)
        return;
    builder.SetInsertPoint(division.getParent(), std::next(division.getIterator()));
    builder.SetCurrentDebugLocation(division.getDebugLoc());
    llvm::CallInst* quotient =
        translation.mark(builder, {Action::Divide}, {&division, byZero}, type);
    division.replaceUsesWithIf(quotient, [&](llvm::Use& use) { return use.getUser() != quotient; });
}

/// Whether it is made of nothing but ids and sizes. A product with a constant may be meant to wrap.
bool isId(const llvm::Value* value)
{
    const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(value);
    if (!operation)
        return builtInName(value).starts_with("get_") && value->getType()->isIntegerTy(64);
    return (operation->getOpcode() == llvm::Instruction::Add ||
            operation->getOpcode() == llvm::Instruction::Mul) &&
           isId(operation->getOperand(0)) && isId(operation->getOperand(1));
}

void guardId(Translation& translation, llvm::StoreInst& store)
{
    auto* narrowing = llvm::dyn_cast<llvm::TruncInst>(store.getValueOperand());
    const auto declarations = llvm::findDVRDeclares(store.getPointerOperand());
    if (!narrowing || declarations.empty() || !isId(narrowing->getOperand(0)))
        return;
    const unsigned bits = narrowing->getType()->getScalarSizeInBits();
    const TracedArray variable =
        describeVariable(*store.getPointerOperand(), narrowing->getType(),
                         declarations.front()->getVariable(), translation.module.getDataLayout())
            .array;
    // A byte that is made of an id is data, and no index.
    if (bits < 16 || variable.type.kind != TypeLayout::Kind::Number)
        return;
    const bool isSigned =
        variable.type.scalar == DType::Int16 || variable.type.scalar == DType::Int32;
    Builder builder(&store);
    llvm::Value* id = narrowing->getOperand(0);
    translation.mark(builder,
                     {.action = Action::Compute,
                      .variant = variantOf(Event::IdTooLarge),
                      .typeName = std::string(openClName(variable.type.scalar))},
                     {builder.CreateICmpUGE(
                          id, builder.getInt64(std::uint64_t{1} << (bits - (isSigned ? 1 : 0)))),
                      id});
}

void guardNan(Translation& translation, llvm::Instruction& instruction)
{
    const std::string operation = operationOf(instruction);
    llvm::SmallVector<llvm::Value*> operands{nullptr, &instruction};
    for (llvm::Value* operand : instruction.operand_values())
        if (operand->getType()->isFPOrFPVectorTy())
            operands.push_back(operand);
    // These pass on a NaN that came from elsewhere.
    const llvm::StringRef name = operation;
    if (name.empty() || operands.size() == 2 || name.contains("_group_") ||
        name.starts_with("atom") || name.starts_with("read_image"))
        return;

    Builder builder(instruction.getParent(), std::next(instruction.getIterator()));
    builder.SetCurrentDebugLocation(instruction.getDebugLoc());
    llvm::Value* isNew = builder.CreateFCmpUNO(&instruction, &instruction);
    llvm::Value* isOld = builder.getFalse();
    for (llvm::Value* operand : llvm::drop_begin(operands, 2)) {
        if (llvm::isa<llvm::BinaryOperator, llvm::IntrinsicInst>(instruction))
            isNew = builder.CreateAnd(isNew, builder.CreateFCmpORD(operand, operand));
        else
            isOld =
                builder.CreateOr(anyLane(builder, builder.CreateFCmpUNO(operand, operand)), isOld);
    }
    operands[0] = builder.CreateAnd(anyLane(builder, isNew), builder.CreateNot(isOld));
    translation.mark(builder,
                     {.action = Action::Compute,
                      .variant = variantOf(Event::NotANumber),
                      .operation = operation},
                     operands);
}

/// A vector's component that is chosen at run time would be taken from the host's stack.
void guardComponent(Translation& translation, llvm::Instruction& instruction)
{
    const unsigned position = llvm::isa<llvm::ExtractElementInst>(instruction) ? 1 : 2;
    llvm::Value* index = instruction.getOperand(position);
    const unsigned lanes = laneCount(instruction.getOperand(0)->getType());
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
    if (constant && constant->getZExtValue() < lanes)
        return;
    Builder builder(&instruction);
    index = builder.CreateSExtOrTrunc(index, builder.getInt64Ty());
    llvm::Value* length = builder.getInt64(lanes);
    if (translation.checked)
        translation.mark(builder, {.action = Action::BadIndex, .typeName = "a vector"},
                         {builder.CreateICmpUGE(index, length), index, length});
    instruction.setOperand(position, builder.CreateURem(index, length));
}

} // namespace

void saturateConversion(llvm::Instruction& conversion)
{
    llvm::Type* type = conversion.getType();
    const bool isNarrow = type->getScalarSizeInBits() < 32;
    Builder builder(&conversion);
    llvm::Value* wide = builder.CreateIntrinsic(isNarrow ? type->getWithNewBitWidth(32) : type,
                                                isNarrow || llvm::isa<llvm::FPToSIInst>(conversion)
                                                    ? llvm::Intrinsic::fptosi_sat
                                                    : llvm::Intrinsic::fptoui_sat,
                                                {conversion.getOperand(0)});
    conversion.replaceAllUsesWith(builder.CreateTrunc(wide, type));
    conversion.eraseFromParent();
}

void guardArithmetic(Translation& translation, llvm::Function& function)
{
    for (llvm::Instruction* instruction : instructionsOf(function)) {
        if (translation.checked) {
            if (instruction->isBinaryOp() &&
                llvm::isa<llvm::OverflowingBinaryOperator>(instruction))
                guardOverflow(translation, *instruction);
            else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction))
                guardId(translation, *store);
            else if (instruction->getType()->isFPOrFPVectorTy())
                guardNan(translation, *instruction);
        }
        instruction->dropPoisonGeneratingAnnotations();
        if (instruction->isIntDivRem())
            guardDivision(translation, *instruction);
        else if (llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst>(instruction))
            guardComponent(translation, *instruction);
        else if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction))
            saturateConversion(*instruction);
    }
}

} // namespace kernelpad::simulator
