#include <kernelpad/simulator/compiler/stages.h>

namespace kernelpad::simulator {

Translation::Translation(llvm::Module& source, Purpose purpose)
    : module(source), checked(purpose >= Purpose::Checking), stepped(purpose == Purpose::Stepping),
      marker_(llvm::Function::Create(
          llvm::FunctionType::get(llvm::Type::getVoidTy(source.getContext()), false),
          llvm::Function::ExternalLinkage, "marker", source))
{
}

llvm::CallInst* Translation::mark(Builder& builder, Site site,
                                  llvm::ArrayRef<llvm::Value*> operands, llvm::Type* result)
{
    if (const llvm::DebugLoc place = builder.getCurrentDebugLocation())
        site.line = static_cast<int>(place.getLine());
    llvm::SmallVector<llvm::Value*> arguments(operands);
    arguments.push_back(builder.getInt64(sites_.size()));
    sites_.push_back(std::move(site));
    llvm::SmallVector<llvm::Type*> types;
    for (const llvm::Value* argument : arguments)
        types.push_back(argument->getType());
    return builder.CreateCall(
        llvm::FunctionType::get(result ? result : builder.getVoidTy(), types, false), marker_,
        arguments);
}

const Site* Translation::siteOf(const llvm::Value* value) const
{
    const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
    if (!call || call->getCalledOperand() != marker_)
        return nullptr;
    return &sites_[llvm::cast<llvm::ConstantInt>(call->getArgOperand(call->arg_size() - 1))
                       ->getZExtValue()];
}

std::uint32_t Translation::addRegion(Region region)
{
    if (code.regions.size() == mostRegions)
        throw deviceError("It has more than {} variables.", mostRegions);
    code.regions.push_back(std::move(region));
    return static_cast<std::uint32_t>(code.regions.size() - 1);
}

std::vector<llvm::Instruction*> instructionsOf(llvm::Function& function)
{
    std::vector<llvm::Instruction*> list;
    for (llvm::Instruction& instruction : llvm::instructions(function))
        list.push_back(&instruction);
    return list;
}

unsigned laneCount(const llvm::Type* type)
{
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    return vector ? vector->getNumElements() : 1;
}

int lineOf(const llvm::Instruction& instruction)
{
    return instruction.getDebugLoc() ? static_cast<int>(instruction.getDebugLoc().getLine()) : 0;
}

llvm::StringRef builtInName(const llvm::Value* value)
{
    const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
    const llvm::Function* function = call ? call->getCalledFunction() : nullptr;
    if (!function || !function->isDeclaration() || function->isIntrinsic())
        return {};
    llvm::StringRef name = function->getName();
    std::size_t length = 0;
    return name.consume_front("_Z") && !name.consumeInteger(10, length) ? name.take_front(length)
                                                                        : name;
}

llvm::Value* anyLane(Builder& builder, llvm::Value* condition)
{
    return condition->getType()->isVectorTy() ? builder.CreateOrReduce(condition) : condition;
}

void refuse(std::string_view thing)
{
    throw deviceError("It uses {}, which the simulator doesn't have.", thing);
}

} // namespace kernelpad::simulator
