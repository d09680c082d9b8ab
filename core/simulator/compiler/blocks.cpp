// Gives each block of the source a counter. Instructions, flops and lines all follow from those.

#include <kernelpad/simulator/compiler/stages.h>

namespace kernelpad::simulator {
namespace {

/// What a built-in function of floats is taken to cost, in instructions.
constexpr std::uint64_t mathCost = 8;

bool isMultiplyAdd(const llvm::Instruction& instruction)
{
    const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    const llvm::StringRef name = builtInName(&instruction);
    return name == "fma" || name == "mad" ||
           (intrinsic && (intrinsic->getIntrinsicID() == llvm::Intrinsic::fmuladd ||
                          intrinsic->getIntrinsicID() == llvm::Intrinsic::fma));
}

/// What an expression in double is made of.
struct DoubleExpression {
    bool hasFloat = false;
    bool hasConstant = false;
    bool hasDouble = false;
    int steps = 0;

    void add(const llvm::Value* value)
    {
        const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
        if (!value->getType()->getScalarType()->isDoubleTy() ||
            llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(value))
            return;
        if (llvm::isa<llvm::Constant>(value))
            hasConstant = true;
        else if (llvm::isa<llvm::FPExtInst>(value))
            hasFloat = true;
        else if (++steps < 500 &&
                 (llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::IntrinsicInst>(
                      value) ||
                  (!builtInName(value).empty() && !builtInName(value).starts_with("vload"))))
            for (const llvm::Value* operand : instruction->operand_values())
                add(operand);
        else
            hasDouble = true;
    }
};

/// Whether it makes a float of what floats and constants have given in double.
bool endsNeedlessDouble(const llvm::Instruction& instruction)
{
    if (!llvm::isa<llvm::FPTruncInst>(instruction))
        return false;
    DoubleExpression expression;
    expression.add(instruction.getOperand(0));
    return expression.hasFloat && expression.hasConstant && !expression.hasDouble &&
           expression.steps > 0;
}

} // namespace

std::uint32_t flopsOf(const llvm::Instruction& instruction)
{
    using enum llvm::Instruction::BinaryOps;
    if (!instruction.getType()->isFPOrFPVectorTy())
        return 0;
    const unsigned lanes = laneCount(instruction.getType());
    const llvm::StringRef name = builtInName(&instruction);
    if (llvm::is_contained<unsigned>({FAdd, FSub, FMul, FDiv}, instruction.getOpcode()) ||
        name == "native_divide" || name == "half_divide")
        return lanes;
    if (name == "dot")
        return 2 * laneCount(instruction.getOperand(0)->getType()) - 1;
    return isMultiplyAdd(instruction) ? 2 * lanes : 0;
}

bool standsInSource(const llvm::Instruction& instruction, std::span<const std::string_view> lines)
{
    const auto line = static_cast<std::size_t>(lineOf(instruction));
    if (line == 0 || line > lines.size())
        return false;
    const llvm::StringRef rest = llvm::StringRef(lines[line - 1])
                                     .substr(std::max(instruction.getDebugLoc().getCol(), 1U) - 1);
    // Clang puts the jumps that join branches again on any line nearby.
    if (const auto* jump = llvm::dyn_cast<llvm::BranchInst>(&instruction);
        jump && jump->isUnconditional())
        return rest.starts_with("break") || rest.starts_with("continue") ||
               rest.starts_with("goto") || rest.starts_with("return");
    return !rest.starts_with("}");
}

void countBlocks(Translation& translation, llvm::Function& function,
                 std::span<const std::string_view> lines)
{
    for (llvm::BasicBlock& source : function) {
        Block block;
        std::uint64_t cost = 0;
        for (const llvm::Instruction& instruction : source) {
            const bool isMath =
                !builtInName(&instruction).empty() && instruction.getType()->isFPOrFPVectorTy();
            cost += llvm::isa<llvm::AllocaInst>(instruction) ? 0
                    : isMath ? mathCost * laneCount(instruction.getType())
                             : 1;
            block.flops += flopsOf(instruction);
            if (standsInSource(instruction, lines))
                block.lines.push_back(lineOf(instruction));
            if (endsNeedlessDouble(instruction))
                block.needlessDoubles.push_back(lineOf(instruction));
        }
        std::ranges::sort(block.lines);
        block.lines.erase(std::ranges::unique(block.lines).begin(), block.lines.end());

        Builder builder(&source, source.getFirstNonPHIOrDbgOrAlloca());
        translation.mark(builder, {Action::Count, variantOf(translation.code.blocks.size())},
                         {builder.getInt64(cost)});
        translation.code.blocks.push_back(std::move(block));
    }
}

} // namespace kernelpad::simulator
