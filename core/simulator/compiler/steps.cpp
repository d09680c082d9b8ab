// Cuts a function into steps, for the debugger and the profile: straight stretches of one line.

#include <kernelpad/simulator/compiler/stages.h>

#include <llvm/IR/DebugInfoMetadata.h>

namespace kernelpad::simulator {
namespace {

// A GPU's compiler unrolls loops, and folds most index arithmetic away.
constexpr double integerCost = 0.25;
constexpr double branchCost = 0.1;
constexpr double divisionCost = 8;
constexpr double functionCost = 20;

double costOfCall(const llvm::Instruction& call)
{
    const llvm::StringRef name = builtInName(&call);
    if (name.starts_with("get_") || (name.empty() && !llvm::isa<llvm::IntrinsicInst>(call)))
        return integerCost;
    if (name.contains("_group_") && !name.ends_with("barrier"))
        return functionCost / 2;
    if (name.starts_with("vload") || name.starts_with("vstore") || name.starts_with("read_image"))
        return 1;
    const bool isSimple =
        name.empty() || !call.getType()->isFPOrFPVectorTy() || name.starts_with("convert_") ||
        llvm::is_contained({"fma", "mad", "fabs", "fmin", "fmax", "min", "max", "clamp", "select",
                            "mix", "step", "floor", "ceil", "copysign"},
                           name);
    const bool isQuick = name.starts_with("native_") || name.starts_with("half_") ||
                         name == "dot" || name == "rsqrt";
    return laneCount(call.getType()) * (isSimple         ? 1
                                        : isQuick        ? divisionCost / 2
                                        : name == "sqrt" ? divisionCost
                                                         : functionCost);
}

double costOf(const llvm::Instruction& instruction)
{
    const llvm::Type* type = instruction.getType();
    const double width = type->getScalarType()->isDoubleTy() ? 2 : 1;
    if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction))
        return pointer->getType()->getPointerAddressSpace() == 0 ? 0 : 1;
    if (llvm::isa<llvm::CallInst>(instruction))
        return width * costOfCall(instruction);
    if (instruction.isIntDivRem())
        return laneCount(type) *
               (llvm::isa<llvm::Constant>(instruction.getOperand(1)) ? 1 : 2 * divisionCost);
    if (instruction.isBinaryOp() || llvm::isa<llvm::CmpInst, llvm::SelectInst>(instruction))
        return laneCount(type) * (instruction.getOpcode() == llvm::Instruction::FDiv
                                      ? width * divisionCost
                                  : type->isFPOrFPVectorTy() ? width
                                                             : integerCost);
    return instruction.isTerminator() ? branchCost : 0;
}

bool waitsForGroup(const llvm::Instruction& instruction)
{
    const llvm::StringRef name = builtInName(&instruction);
    return name == "barrier" || name == "wait_group_events" || name.starts_with("work_group_");
}

bool callsUsersFunction(const llvm::Instruction& instruction)
{
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    return call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration();
}

/// Puts a Step marker at the start of each step, and notes the variables that the step can see.
class StepMarker {
public:
    StepMarker(Translation& translation, llvm::Function& function)
        : translation_(translation), function_(function)
    {
    }

    void markEntry()
    {
        llvm::DISubprogram* head = function_.getSubprogram();
        Builder builder(&*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        builder.SetCurrentDebugLocation(
            llvm::DILocation::get(head->getContext(), head->getLine(), 0, head));
        CodeStep& step = begin(builder, CodeStep::Kind::Entry);
        for (const auto& [region, declaration] : translation_.declarations)
            if (declaration->isParameter() && declaration->getScope() == head)
                step.visible.push_back(region);
    }

    void markBlock(llvm::BasicBlock& block, std::span<const std::string_view> lines, bool isKernel)
    {
        CodeStep* step = nullptr;
        for (llvm::Instruction& instruction : block) {
            if (translation_.siteOf(&instruction) ||
                llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction))
                continue;
            const bool isCode = standsInSource(instruction, lines);
            const bool isEnd = !isCode && isKernel && llvm::isa<llvm::ReturnInst>(instruction) &&
                               lineOf(instruction) > 0;
            if (isEnd || (isCode && (!step || step->line != lineOf(instruction)))) {
                Builder builder(&instruction);
                step = &begin(builder, isEnd ? CodeStep::Kind::End : CodeStep::Kind::Plain);
            }
            if (!step)
                continue;
            add(*step, instruction);
            if (waitsForGroup(instruction))
                step->kind = CodeStep::Kind::Barrier;
            if (waitsForGroup(instruction) || callsUsersFunction(instruction))
                step = nullptr;
        }
    }

private:
    CodeStep& begin(Builder& builder, CodeStep::Kind kind)
    {
        std::vector<CodeStep>& steps = translation_.code.steps;
        translation_.mark(builder, {Action::Step, variantOf(steps.size())}, {});
        written_.clear();
        scope_ = nullptr;
        return steps.emplace_back(
            CodeStep{.kind = kind,
                     .line = static_cast<int>(builder.getCurrentDebugLocation().getLine()),
                     .function = function_.getSubprogram()->getName().str()});
    }

    void add(CodeStep& step, const llvm::Instruction& instruction)
    {
        step.flops += flopsOf(instruction);
        step.instructions += costOf(instruction);
        if (const llvm::DILocation* place = instruction.getDebugLoc();
            place && place->getScope() != scope_)
            addVisible(step, scope_ = place->getScope());

        const auto* variable = llvm::dyn_cast_or_null<llvm::AllocaInst>(
            llvm::getLoadStorePointerOperand(&instruction));
        const std::uint32_t region = variable ? translation_.regions.lookup(variable) : 0;
        if (region == 0 || !translation_.code.regions[region].isNamed ||
            !hasNoMemory(translation_, *variable))
            return;
        if (llvm::isa<llvm::StoreInst>(instruction))
            written_.insert(region);
        else if (!written_.contains(region) && !llvm::is_contained(step.reads, region))
            step.reads.push_back(region);
    }

    void addVisible(CodeStep& step, const llvm::DIScope* scope) const
    {
        llvm::SmallPtrSet<const llvm::DIScope*, 8> around;
        for (; llvm::isa_and_nonnull<llvm::DILocalScope>(scope); scope = scope->getScope())
            around.insert(scope);
        for (const auto& [region, declaration] : translation_.declarations)
            if (around.contains(declaration->getScope()) &&
                std::cmp_less_equal(declaration->getLine(), step.line) &&
                !llvm::is_contained(step.visible, region))
                step.visible.push_back(region);
    }

    Translation& translation_;
    llvm::Function& function_;
    llvm::DenseSet<std::uint32_t> written_; ///< by the current step
    const llvm::DIScope* scope_ = nullptr;
};

} // namespace

void markSteps(Translation& translation, llvm::Function& function,
               std::span<const std::string_view> lines, bool isKernel)
{
    if (!function.getSubprogram())
        return;
    StepMarker marker(translation, function);
    for (llvm::BasicBlock& block : function)
        marker.markBlock(block, lines, isKernel);
    marker.markEntry();
}

} // namespace kernelpad::simulator
