// The part of LaunchFollower that names each access's array, and moves taints to and from memory.

#include "launch_follower.h"

#include <oclgrind/Memory.h>
#include <oclgrind/WorkItem.h>

namespace kernelpad::oclgrind_plugin {
namespace {

using llvm::isa;
using Builtin = InstructionFacts::Builtin;
using Use = SimulationListener::Use;

bool isPrivate(const LaunchFollower::Event& event)
{
    return event.memory->getAddressSpace() == oclgrind::AddrSpacePrivate;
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
