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
using Builtin = InstructionFacts::Builtin;
using Use = SimulationListener::Use;

bool isPrivate(const LaunchFollower::Event& event)
{
    return event.memory->getAddressSpace() == oclgrind::AddrSpacePrivate;
}

bool callsSelect(const llvm::Instruction& instruction)
{
    const auto* call = dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* function = call ? call->getCalledFunction() : nullptr;
    return function && function->isDeclaration() && function->getName().startswith("_Z6select");
}

/// An address is a buffer's number times this, plus an offset.
std::size_t spanOf(const oclgrind::Memory& memory)
{
    return memory.extractOffset(SIZE_MAX) + 1;
}

/// The buffer and the offset. A negative index has borrowed from the buffer's number.
std::pair<std::size_t, std::int64_t> split(const oclgrind::Memory& memory, std::size_t address)
{
    const std::size_t span = spanOf(memory);
    const std::size_t buffer = memory.extractBuffer(address + span / 2);
    return {buffer, static_cast<std::int64_t>(address - buffer * span)};
}

/// Which component of a value each byte of an access belongs to.
struct LaneMap {
    std::size_t skipped = 0;
    std::size_t laneBytes = 0; ///< 0 if every byte bears on every component
    std::size_t width = 1;

    std::size_t laneAt(std::size_t byte) const
    {
        return std::min((skipped + byte) / laneBytes, width - 1);
    }

    void spread(std::span<const Taint> lanes, std::span<Taint> bytes) const
    {
        for (std::size_t i = 0; i < bytes.size(); ++i)
            bytes[i] = std::max(bytes[i], lanes[laneAt(i)]);
    }

    void gather(std::span<const Taint> bytes, std::span<Taint> lanes) const
    {
        for (std::size_t i = 0; i < bytes.size(); ++i)
            if (bytes[i] != taint::clean)
                for (Taint& lane :
                     laneBytes == 0 ? lanes.first(width) : lanes.subspan(laneAt(i), 1))
                    lane = std::max(lane, bytes[i]);
    }
};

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

/// A barrier in a function is another one for each call that leads to it.
std::uint32_t LaunchFollower::barrierSite(const llvm::Instruction& barrier)
{
    std::vector path{&barrier};
    for (auto calls = workItem_->getCallStack(); !calls.empty(); calls.pop())
        path.push_back(calls.top());
    return barriers_.try_emplace(std::move(path), static_cast<std::uint32_t>(barriers_.size()))
        .first->second;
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
        listener_.arrive({index, barrierSite(instruction), lineOf(&instruction)});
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
        const oclgrind::TypedValue choice = workItem_->getOperand(operand(2));
        lanes = lanesOf(operand(2));
        for (unsigned i = 0; i < width; ++i) {
            const bool second = width == 1 ? choice.getSInt() != 0 : choice.getSInt(i) < 0;
            if (lanes[i] == taint::clean)
                lanes[i] = lanesOf(operand(second ? 1 : 0))[i];
        }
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

Taint LaunchFollower::addressTaint(const llvm::Instruction& instruction,
                                   const InstructionFacts& known) const
{
    if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction))
        return taintOf(pointer);
    const auto& call = llvm::cast<llvm::CallInst>(instruction);
    Taint worst = taint::clean;
    for (unsigned i = 0; i < call.arg_size(); ++i)
        if (call.getArgOperand(i)->getType()->isPointerTy() ||
            (i + 2 == call.arg_size() &&
             (known.builtin == Builtin::VectorAccess || known.builtin == Builtin::ImageWrite)))
            worst = std::max(worst, taintOf(call.getArgOperand(i)));
    return worst;
}

void LaunchFollower::transfer(const llvm::Instruction& instruction,
                              const oclgrind::TypedValue& result)
{
    const InstructionFacts& known = facts(instruction);
    const Moment at{index_, known.site, known.line};
    const bool isTainted = !items_[index_].values.empty();
    Taint address = isTainted ? addressTaint(instruction, known) : taint::clean;
    if (address != taint::clean) {
        listener_.use(at, address, Use::Address);
        address = address == taint::unknown ? taint::unknown : taint::spoilt;
    }
    // Loads, stores and their vector forms move components; other functions mix all that they get.
    const bool isCall = isa<llvm::CallInst>(instruction);
    const bool moves = !isCall || known.builtin == Builtin::VectorAccess;
    const Taint mixed = isTainted && !moves ? std::ranges::max(compute(instruction)) : address;
    const llvm::Value* moved = result.size > 0 ? &instruction : instruction.getOperand(0);
    const unsigned width = laneCount(*moved);

    Lanes lanes{};
    std::fill_n(lanes.begin(), width, mixed);
    for (const Event& event : events_) {
        MemoryAccess access = resolve(event, known);
        access.unsure = address != taint::clean;
        access.replaces = known.builtin == Builtin::Exchange;
        const LaneMap map{known.skipped, moves ? std::max<std::size_t>(event.bytes / width, 1) : 0,
                          width};
        if (event.kind == AccessKind::Read) {
            load(at, access, event, known.builtin == Builtin::Copy);
        } else {
            // A copy stores the taints that it has just loaded.
            if (known.builtin != Builtin::Copy || access.unsure)
                taints_.assign(access.bytes, mixed);
            taints_.resize(access.bytes);
            if (isTainted && moves)
                map.spread(lanesOf(moved), taints_);
            store(at, access, event);
        }
        if (event.kind != AccessKind::Write)
            map.gather(taints_, lanes);
        // Oclgrind leaves the result of a bad read as it happens to be.
        if (!access.value)
            std::fill_n(result.data, result.size * result.num, 0);
    }
    if (result.size > 0)
        assign(&instruction, lanes);
}

MemoryAccess LaunchFollower::resolve(const Event& event, const InstructionFacts& known)
{
    const std::size_t address = event.address + known.skipped;
    MemoryAccess access{
        .offset = split(*event.memory, address).second,
        .bytes = static_cast<std::uint32_t>(std::min<std::size_t>(event.bytes, known.bytes)),
        .kind = event.kind,
        .misaligned = (event.address & (known.alignment - 1)) != 0,
        .compares = event.compares};
    // Oclgrind moves all of a vector or nothing.
    if (event.memory->isAddressValid(event.address, event.bytes))
        access.value = static_cast<const std::byte*>(event.memory->getPointer(address));
    for (const InstructionFacts::Index& index : known.indices)
        if (const std::int64_t value = workItem_->getOperand(index.value).getSInt();
            static_cast<std::uint64_t>(value) >= index.length)
            access.badIndex = {value, index.length};
    if (!isPrivate(event) || !access.value || access.badIndex)
        name(access, event, known.variable);
    return access;
}

/// Sets the access's array. `guess` is the variable that the source seems to name.
void LaunchFollower::name(MemoryAccess& access, const Event& event, const llvm::Value* guess)
{
    const std::size_t buffer = split(*event.memory, event.address).first;
    const unsigned space = event.memory->getAddressSpace();
    const llvm::Value* owner = nullptr;
    if (isPrivate(event)) {
        const std::vector<Owner>& variables = items_[index_].variables;
        owner = buffer < variables.size() ? variables[buffer].value : nullptr;
    } else {
        owner = (space == oclgrind::AddrSpaceLocal ? locals_ : globals_).lookup(buffer);
    }
    // Two arguments may be one buffer, and a wild index reaches the number of another.
    constexpr std::int64_t wild = std::int64_t{1} << 40;
    const bool isWild =
        !access.isValid() && (isPrivate(event) || !owner || std::abs(access.offset) > wild);
    const bool isKnown = guess && (isa<llvm::AllocaInst>(guess) || arrays_.count(guess) > 0);
    if (isKnown && guess != owner) {
        const std::size_t start = workItem_->getOperand(guess).getPointer();
        if (isWild || event.memory->extractBuffer(start) == buffer) {
            owner = guess;
            access.offset += static_cast<std::int64_t>(buffer * spanOf(*event.memory) - start);
        }
    }
    if (!owner)
        return;
    const auto [entry, isNew] = arrays_.try_emplace(owner);
    if (isNew)
        entry->second = listener_.declare(describeVariable(*owner));
    access.array = entry->second;
}

/// Leaves the taints of the bytes in `taints_`.
void LaunchFollower::load(Moment at, MemoryAccess& access, const Event& event, bool keepsPadding)
{
    taints_.assign(access.bytes, taint::clean);
    if (access.bytes == 0)
        return;
    if (access.array || !access.isValid()) {
        listener_.access(at, access, taints_);
    } else if (isPrivate(event)) {
        const std::vector<Taint>& own =
            variableAt(event.memory->extractBuffer(event.address)).taints;
        const auto offset = static_cast<std::size_t>(access.offset);
        if (offset < own.size())
            std::copy_n(&own[offset], std::min(taints_.size(), own.size() - offset),
                        taints_.begin());
    }
    const auto unwritten = std::ranges::count(taints_, taint::unwritten);
    if (unwritten == 0 || (keepsPadding && unwritten < std::ssize(taints_)))
        return;
    if (!access.array)
        name(access, event);
    std::ranges::replace(taints_, taint::unwritten,
                         access.array && !access.unsure ? listener_.readUnwritten(at, access)
                                                        : taint::spoilt);
}

/// Stores `taints_`.
void LaunchFollower::store(Moment at, MemoryAccess& access, const Event& event)
{
    if (access.bytes == 0)
        return;
    if (access.array || !access.isValid()) {
        listener_.access(at, access, taints_);
    } else if (isPrivate(event)) {
        std::vector<Taint>& own = variableAt(event.memory->extractBuffer(event.address)).taints;
        const auto offset = static_cast<std::size_t>(access.offset);
        // After a store to an unsure place, any part of the variable may have changed.
        if (access.unsure)
            std::ranges::fill(own, taints_.front());
        own.resize(std::max(own.size(), offset + taints_.size()));
        std::ranges::copy(taints_, &own[offset]);
    }
}

void LaunchFollower::copy(const Event& event, const llvm::Instruction* wait,
                          const std::uint8_t* data)
{
    // As on a GPU, the work-items take turns.
    const Moment at{static_cast<std::uint32_t>(copied_++ / 2 % items_.size()), facts(*wait).site,
                    lineOf(wait)};
    MemoryAccess access = resolve(event, {});
    access.byGroup = true;
    if (event.kind == AccessKind::Read)
        return load(at, access, event, true);
    access.value = access.value ? reinterpret_cast<const std::byte*>(data) : nullptr;
    store(at, access, event);
}

} // namespace kernelpad::oclgrind_plugin
