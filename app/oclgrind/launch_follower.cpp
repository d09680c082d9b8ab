#include "launch_follower.h"

#include <oclgrind/Context.h>
#include <oclgrind/Kernel.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

namespace kernelpad::oclgrind_plugin {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Use = SimulationListener::Use;

bool callsSelect(const llvm::Instruction& instruction)
{
    const auto* call = dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* function = call ? call->getCalledFunction() : nullptr;
    return function && function->isDeclaration() && function->getName().startswith("_Z6select");
}

} // namespace

LaunchFollower::LaunchFollower(SimulationListener& listener,
                               const oclgrind::KernelInvocation& launch)
    : listener_(listener), launch_(launch)
{
    const oclgrind::Kernel& kernel = *launch.getKernel();
    const oclgrind::Memory& memory = *launch.getContext()->getGlobalMemory();
    for (auto entry = kernel.values_begin(); entry != kernel.values_end(); ++entry) {
        const auto& [value, setting] = *entry;
        const auto* argument = dyn_cast<llvm::Argument>(value);
        if (const auto array = listener.arrayOfArgument(argument ? argument->getArgNo() : SIZE_MAX))
            arrays_[value] = *array;
        else if (!isUsersVariable(*value))
            continue;
        const unsigned space = value->getType()->getPointerAddressSpace();
        if (space == oclgrind::AddrSpaceLocal || space == oclgrind::AddrSpacePrivate)
            continue;
        std::size_t address = setting.getPointer();
        if (argument && kernel.getArgumentTypeName(argument->getArgNo()).startswith("image") &&
            !kernel.getArgumentTypeName(argument->getArgNo()).endswith("*"))
            address = reinterpret_cast<const oclgrind::Image*>(address)->address;
        globals_.try_emplace(memory.extractBuffer(address), value);
        if (argument && mayWriteThrough(*argument))
            listener.mayWrite(arrays_[value]);
    }
}

void LaunchFollower::beginGroup(const oclgrind::WorkGroup& group)
{
    const oclgrind::Kernel& kernel = *launch_.getKernel();
    for (auto entry = kernel.values_begin(); entry != kernel.values_end(); ++entry)
        if (const llvm::Type* type = entry->first->getType();
            type->isPointerTy() && type->getPointerAddressSpace() == oclgrind::AddrSpaceLocal)
            locals_[group.getLocalMemory()->extractBuffer(
                group.getLocalMemoryAddress(entry->first))] = entry->first;
    const oclgrind::Size3 size = group.getGroupSize();
    items_.resize(size.x * size.y * size.z);
    barriers_.beginGroup(items_.size());
    for (Item& item : items_) {
        item.values.clear();
        for (Owner& variable : item.variables) {
            variable.value = nullptr;
            variable.taints.clear();
        }
    }
}

void LaunchFollower::add(const Event& event)
{
    // Oclgrind takes a pixel channel by channel.
    Event* last = events_.empty() ? nullptr : &events_.back();
    if (last && last->kind == event.kind && last->memory == event.memory &&
        last->address + last->bytes == event.address)
        last->bytes += event.bytes;
    else
        events_.push_back(event);
}

const InstructionFacts& LaunchFollower::facts(const llvm::Instruction& instruction)
{
    const auto [entry, isNew] = facts_.try_emplace(&instruction);
    if (isNew) {
        entry->second = factsOf(instruction);
        entry->second.site = facts_.size();
    }
    return entry->second;
}

LaunchFollower::Lanes LaunchFollower::lanesOf(const llvm::Value* value) const
{
    return items_[index_].values.lookup(value);
}

Taint LaunchFollower::taintOf(const llvm::Value* value) const
{
    const auto& values = items_[index_].values;
    const auto found = values.empty() ? values.end() : values.find(value);
    return found == values.end() ? taint::clean : std::ranges::max(found->second);
}

void LaunchFollower::assign(const llvm::Value* value, const Lanes& lanes)
{
    auto& values = items_[index_].values;
    if (lanes != Lanes())
        values[value] = lanes;
    else if (!values.empty())
        values.erase(value);
}

LaunchFollower::Owner& LaunchFollower::variableAt(std::size_t buffer)
{
    std::vector<Owner>& variables = items_[index_].variables;
    variables.resize(std::max(variables.size(), buffer + 1));
    return variables[buffer];
}

std::uint64_t LaunchFollower::follow(const oclgrind::WorkItem& item, std::uint32_t index,
                                     const llvm::Instruction& instruction,
                                     const oclgrind::TypedValue& result)
{
    constexpr std::size_t bytesPerInstruction = 16;
    workItem_ = &item;
    index_ = index;
    if (!instruction.getPrevNode())
        barriers_.enter(item, index, *instruction.getParent());
    const auto* call = dyn_cast<llvm::CallInst>(&instruction);
    const auto* callee =
        call ? dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCasts()) : nullptr;
    std::size_t bytes = 0;
    if (!events_.empty()) {
        transfer(instruction, result);
        for (const Event& event : events_)
            bytes += event.bytes;
        events_.clear();
    } else if (const auto* variable = dyn_cast<llvm::AllocaInst>(&instruction)) {
        bytes = oclgrind::getTypeSize(variable->getAllocatedType());
        Owner& owner = variableAt(item.getPrivateMemory()->extractBuffer(result.getPointer()));
        owner.value = variable;
        owner.taints.assign(bytes, taint::unwritten);
    } else if (callee && !callee->isDeclaration()) {
        enter(*call, *callee);
    } else if (items_[index].values.empty()) {
        // With nothing tainted there is nothing to pass on.
    } else if (isa<llvm::ReturnInst>(instruction)) {
        if (instruction.getNumOperands() > 0 && item.getState() != oclgrind::WorkItem::FINISHED)
            assign(item.getCurrentInstruction(), lanesOf(instruction.getOperand(0)));
    } else if (instruction.isTerminator()) {
        if (const Taint condition = taintOf(instruction.getOperand(0)); condition != taint::clean)
            listener_.use({index, 0, lineOf(&instruction)}, condition, Use::Branch);
    } else if (!instruction.getType()->isVoidTy()) {
        assign(&instruction, compute(instruction));
    }
    if (item.getState() == oclgrind::WorkItem::BARRIER)
        listener_.arrive(barriers_.arrive(item, index, instruction));
    return 1 + bytes / bytesPerInstruction;
}

LaunchFollower::Lanes LaunchFollower::compute(const llvm::Instruction& instruction) const
{
    const auto operand = [&](unsigned number) { return instruction.getOperand(number); };
    const auto lane = [&](unsigned number) {
        return workItem_->getOperand(operand(number)).getUInt() % Lanes().size();
    };
    const unsigned width = laneCount(instruction);
    Lanes lanes{};
    if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction)) {
        lanes = lanesOf(phi->getIncomingValueForBlock(workItem_->getPreviousBlock()));
    } else if (isa<llvm::ExtractElementInst>(instruction)) {
        lanes[0] = std::max(lanesOf(operand(0))[lane(1)], taintOf(operand(1)));
    } else if (isa<llvm::InsertElementInst>(instruction)) {
        lanes = lanesOf(operand(0));
        lanes[lane(2)] = std::max(taintOf(operand(1)), taintOf(operand(2)));
    } else if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
        const unsigned from = laneCount(*operand(0));
        for (unsigned i = 0; i < width; ++i)
            if (const auto chosen = static_cast<unsigned>(shuffle->getMaskValue(i));
                chosen < 2 * from)
                lanes[i] = lanesOf(operand(chosen / from))[chosen % from];
    } else if (callsSelect(instruction)) {
        lanes = computeSelect(instruction);
    } else {
        for (const llvm::Value* input : instruction.operand_values()) {
            const Taint any = taintOf(input);
            const Lanes own = any == taint::clean ? Lanes() : lanesOf(input);
            for (unsigned i = 0; i < width && any != taint::clean; ++i)
                lanes[i] = std::max(lanes[i], laneCount(*input) == width ? own[i] : any);
        }
    }
    return lanes;
}

/// The value that isn't chosen does no harm.
LaunchFollower::Lanes LaunchFollower::computeSelect(const llvm::Instruction& call) const
{
    const oclgrind::TypedValue choice = workItem_->getOperand(call.getOperand(2));
    const unsigned width = laneCount(call);
    Lanes lanes = lanesOf(call.getOperand(2));
    for (unsigned i = 0; i < width; ++i) {
        const bool second = width == 1 ? choice.getSInt() != 0 : choice.getSInt(i) < 0;
        if (lanes[i] == taint::clean)
            lanes[i] = lanesOf(call.getOperand(second ? 1 : 0))[i];
    }
    return lanes;
}

void LaunchFollower::enter(const llvm::CallInst& call, const llvm::Function& function)
{
    const oclgrind::Memory& memory = *workItem_->getPrivateMemory();
    for (const llvm::Argument& parameter : function.args()) {
        const llvm::Value* given = call.getArgOperand(parameter.getArgNo());
        assign(&parameter, lanesOf(given));
        if (!parameter.hasByValAttr())
            continue;
        const std::size_t from = workItem_->getOperand(given).getPointer();
        Owner copy{&parameter, variableAt(memory.extractBuffer(from)).taints};
        copy.taints.erase(copy.taints.begin(),
                          copy.taints.begin() +
                              static_cast<std::ptrdiff_t>(
                                  std::min(memory.extractOffset(from), copy.taints.size())));
        variableAt(memory.extractBuffer(workItem_->getOperand(&parameter).getPointer())) =
            std::move(copy);
    }
}

} // namespace kernelpad::oclgrind_plugin
