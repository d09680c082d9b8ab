#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/simulator/runtime/memory.h>
#include <kernelpad/trace/monitor/pages.h>

#include <bit>

namespace kernelpad::simulator {
namespace {

/// Judging an access to shared memory takes as long as this many instructions.
constexpr std::int64_t watchCost = 10;
constexpr std::int64_t bytesPerInstruction = 8;
/// A longer copy is made in parts.
constexpr std::uint64_t mostAtOnce = 1 << 16;

Taint worstOf(const Taint* taints, std::size_t count)
{
    std::uint32_t word = 1;
    if (count == sizeof(word))
        std::memcpy(&word, taints, sizeof(word));
    return word == 0 ? taint::clean : *std::max_element(taints, taints + count);
}

/// Without a listener to report it to, a bad access ends the launch, as on a GPU.
[[noreturn, gnu::noinline]] void failAccess(const Region& region, const MemoryAccess& access)
{
    throw Error(ErrorKind::Crash, fmt::format("A work-item {} {}.",
                                              access.kind == AccessKind::Read ? "reads" : "writes",
                                              region.isUsers ? "outside " + region.array.name
                                                             : "memory that belongs to no array"));
}

} // namespace

Memory::Memory(const KernelCode& code, std::span<const Backing> backings,
               SimulationListener* listener, Registers& registers)
    : code_(code), sites_(code.sites.data()), listener_(listener), registers_(registers),
      places_(code.regions.size()), bytes_(mostAtOnce), taints_(mostAtOnce)
{
    for (std::uint32_t number = 0; number < places_.size(); ++number) {
        const Region& region = code.regions[number];
        Place& place = places_[number];
        if (number >= backings.size()) {
            place = {{nullptr, region.size, addressOf(number)},
                     MemoryAccess::nowhere,
                     true,
                     false,
                     region.place};
            continue;
        }
        place = {backings[number]};
        place.isWatched = listener && region.isUsers;
        if (place.isWatched && number >= code.firstArgument)
            place.array =
                listener->arrayOfArgument(number - code.firstArgument).value_or(place.array);
        if (place.isWatched && region.mayBeWritten && region.array.space == AddressSpace::Global)
            listener->mayWrite(arrayOf(number));
    }
}

[[gnu::noinline]] std::uint32_t Memory::arrayOf(std::uint32_t region)
{
    Place& place = places_[region];
    if (place.array == MemoryAccess::nowhere && code_.regions[region].isUsers) {
        TracedArray array = code_.regions[region].array;
        if (!array.declared)
            array.shape = {place.size};
        place.array = listener_->declare(std::move(array));
    }
    return place.array;
}

inline std::uint32_t Memory::regionOf(Pointer pointer) const
{
    const std::uint64_t nearest = variableOfAddress(pointer.address);
    return pointer.region != 0        ? pointer.region
           : nearest < places_.size() ? static_cast<std::uint32_t>(nearest)
                                      : 0;
}

[[gnu::always_inline]] inline void Memory::begin(Attempt& attempt, std::uint32_t site,
                                                 Pointer pointer, std::uint32_t bytes,
                                                 AccessKind kind)
{
    attempt.site = site;
    attempt.region = regionOf(pointer);
    const Place& place = places_[attempt.region];
    const std::uint64_t offset = pointer.address - place.address;
    MemoryAccess& access = attempt.access;
    access.array = place.array;
    access.bytes = bytes;
    access.offset = static_cast<std::int64_t>(offset);
    access.kind = kind;
    if (offset < place.size && bytes <= place.size - offset)
        access.value = attempt.data =
            (place.isPrivate ? frame_ + place.start : place.data) + offset;
    if (badIndex_) [[unlikely]] {
        attempt.badIndex = *std::exchange(badIndex_, std::nullopt);
        access.badIndex = &attempt.badIndex;
        attempt.data = nullptr;
    }
    if (pointer.taint != taint::clean && listener_) [[unlikely]] {
        listener_->use(momentAt(site), pointer.taint, SimulationListener::Use::Address);
        attempt.addressTaint = pointer.taint == taint::unknown ? taint::unknown : taint::spoilt;
        access.unsure = true;
    }
}

[[gnu::always_inline]] inline void Memory::report(Attempt& attempt, Taint* taints)
{
    MemoryAccess& access = attempt.access;
    if (access.array == MemoryAccess::nowhere)
        access.array = arrayOf(attempt.region);
    registers_.fuel -= watchCost;
    listener_->access(momentAt(attempt.site), access, {taints, access.bytes});
}

[[gnu::always_inline]] inline void Memory::get(Attempt& attempt, std::byte* to, Taint* taints)
{
    const std::uint32_t bytes = attempt.access.bytes;
    if (attempt.data)
        copyBytes(to, attempt.data, bytes);
    else if (listener_)
        std::memset(to, 0, bytes);
    else
        failAccess(code_.regions[attempt.region], attempt.access);
    if (!listener_)
        return;
    const Place& place = places_[attempt.region];
    if (place.isWatched || !attempt.data || attempt.access.misaligned)
        report(attempt, taints);
    else if (place.isPrivate)
        copyBytes(taints, attempt.data + code_.privateBytes, bytes);
    else
        std::fill_n(taints, bytes, taint::clean);
    if (attempt.addressTaint != taint::clean)
        std::fill_n(taints, bytes, attempt.addressTaint);
    if (steps_) [[unlikely]]
        tellSteps(attempt, taints);
}

[[gnu::always_inline]] inline void Memory::put(Attempt& attempt, const std::byte* from,
                                               Taint* taints)
{
    const std::uint32_t bytes = attempt.access.bytes;
    if (attempt.data) {
        attempt.access.changes = std::memcmp(attempt.data, from, bytes) != 0;
        copyBytes(attempt.data, from, bytes);
    } else if (!listener_) {
        failAccess(code_.regions[attempt.region], attempt.access);
    }
    if (!listener_)
        return;
    if (steps_) [[unlikely]]
        tellSteps(attempt, taints);
    const Place& place = places_[attempt.region];
    if (attempt.addressTaint != taint::clean) {
        std::fill_n(taints, bytes, attempt.addressTaint);
        // After a store to an unsure place, any part of the variable may have changed.
        if (place.isPrivate)
            std::memset(frame_ + code_.privateBytes + place.start, attempt.addressTaint,
                        place.size);
    }
    if (place.isWatched || !attempt.data || attempt.access.misaligned)
        report(attempt, taints);
    if (place.isPrivate && attempt.data)
        copyBytes(attempt.data + code_.privateBytes, taints, bytes);
}

[[gnu::noinline]] void Memory::tellSteps(const Attempt& attempt, const Taint* taints)
{
    const MemoryAccess& access = attempt.access;
    // Movement::Kind starts with the three values of AccessKind.
    const auto kind =
        access.onlyReads ? Movement::Kind::Read : static_cast<Movement::Kind>(access.kind);
    steps_->move({kind, item_, attempt.region, access.bytes, access.offset, attempt.data, taints});
}

void Memory::assign(const Call& call)
{
    Movement movement{Movement::Kind::Forget, item_, call.site.variant};
    if (!call.site.operands.empty()) {
        const ValueType& type = call.site.operands[0];
        const Operand& value = registers_.operands[0];
        for (std::size_t lane = 0; lane < type.lanes; ++lane)
            std::fill_n(&taints_[lane * type.laneBytes], type.laneBytes, value.taints[lane]);
        movement = {
            Movement::Kind::Write, item_,         call.site.variant, type.lanes * type.laneBytes, 0,
            value.value.data(),    taints_.data()};
    }
    steps_->move(movement);
}

[[gnu::noinline]] Taint Memory::blameUnwritten(Attempt& attempt)
{
    attempt.access.array = arrayOf(attempt.region);
    return listener_->readUnwritten(momentAt(attempt.site), attempt.access);
}

void Memory::loadWord(std::uint32_t site, std::uint64_t address, Taint addressTaint)
{
    const Place& place = places_[regionOf({address, sites_[site].value.region})];
    const std::uint64_t offset = address - place.address;
    if (!place.isWatched || offset >= place.size / 4 * 4 || (offset % 4 | addressTaint) != 0 ||
        badIndex_ || place.array == MemoryAccess::nowhere ||
        !listener_->readWord(momentAt(site), place.array, offset))
        return load<true>(site, address, addressTaint);
    std::memcpy(registers_.operands[0].value.data(), place.data + offset, 4);
    registers_.operands[0].taints[0] = taint::clean;
    registers_.fuel -= watchCost;
}

template <bool isWord>
[[gnu::noinline]] void Memory::load(std::uint32_t number, std::uint64_t address, Taint addressTaint)
{
    const Site& site = sites_[number];
    const std::uint32_t size = isWord ? 4 : site.value.laneBytes;
    const std::uint32_t first = isWord ? 0 : std::countr_zero(site.usedLanes);
    const std::uint32_t end = isWord ? 1 : std::bit_width(site.usedLanes);
    Attempt attempt;
    begin(attempt, number, Pointer{address, site.value.region, addressTaint} + first * size,
          (end - first) * size, AccessKind::Read);
    attempt.access.misaligned = (address & (site.alignment - 1)) != 0;
    Operand& result = registers_.operands[0];
    std::array<Taint, isWord ? 4 : sizeof(result.value)> taints; // NOLINT: `get` sets them
    get(attempt, &result.value[first * size], taints.data());
    if (!listener_)
        return;
    if (!isWord)
        result.taints = {};
    for (std::uint32_t lane = first; lane < end; ++lane) {
        const Taint* ofLane = &taints[(lane - first) * size];
        Taint worst = worstOf(ofLane, size);
        // Of a word that is written in part, only that part may be wanted.
        if (worst == taint::unwritten && (site.usedLanes >> lane & 1U) != 0) [[unlikely]]
            worst = std::count(ofLane, ofLane + size, taint::clean) > 0 ? taint::clean
                                                                        : blameUnwritten(attempt);
        result.taints[lane] = worst;
    }
}

template <bool isWord>
void Memory::store(std::uint32_t number, std::uint64_t address, Taint addressTaint)
{
    const Site& site = sites_[number];
    const std::uint32_t size = isWord ? 4 : site.value.laneBytes;
    const Operand& value = registers_.operands[0];
    for (std::uint32_t lanes = isWord ? 1 : site.usedLanes; lanes != 0;) {
        const std::uint32_t first = std::countr_zero(lanes);
        const std::uint32_t count = std::countr_one(lanes >> first);
        lanes &= UINT32_MAX << (first + count);
        Attempt attempt;
        begin(attempt, number, Pointer{address, site.value.region, addressTaint} + first * size,
              count * size, AccessKind::Write);
        attempt.access.misaligned = (address & (site.alignment - 1)) != 0;
        std::array<Taint, isWord ? 4 : sizeof(value.value)> taints; // NOLINT: set at once
        for (std::uint32_t lane = 0; lane < count; ++lane)
            std::memset(&taints[lane * size], value.taints[first + lane], size);
        put(attempt, &value.value[first * size], taints.data());
    }
}

template void Memory::load<false>(std::uint32_t, std::uint64_t, Taint);
template void Memory::store<false>(std::uint32_t, std::uint64_t, Taint);
template void Memory::store<true>(std::uint32_t, std::uint64_t, Taint);

Taint Memory::read(std::uint32_t site, Pointer from, std::span<std::byte> bytes)
{
    Attempt attempt;
    begin(attempt, site, from, static_cast<std::uint32_t>(bytes.size()), AccessKind::Read);
    get(attempt, bytes.data(), taints_.data());
    const Taint worst = listener_ ? worstOf(taints_.data(), bytes.size()) : taint::clean;
    return worst == taint::unwritten ? blameUnwritten(attempt) : worst;
}

void Memory::write(std::uint32_t site, Pointer to, std::span<const std::byte> bytes, Taint taint)
{
    Attempt attempt;
    begin(attempt, site, to, static_cast<std::uint32_t>(bytes.size()), AccessKind::Write);
    std::fill_n(taints_.begin(), bytes.size(), taint);
    put(attempt, bytes.data(), taints_.data());
}

void Memory::copy(std::uint32_t site, Pointer to, Pointer from, std::uint64_t bytes, bool byGroup)
{
    for (std::uint64_t done = 0; done < bytes; done += mostAtOnce) {
        const auto size = static_cast<std::uint32_t>(std::min(bytes - done, mostAtOnce));
        registers_.fuel -= size / bytesPerInstruction;
        Attempt source{.access = {.byGroup = byGroup}};
        begin(source, site, from + done, size, AccessKind::Read);
        get(source, bytes_.data(), taints_.data());
        // A struct's padding is never written, so a copy is blamed only if no byte is written.
        if (listener_ && !sites_[site].keepsUnwritten &&
            std::count(taints_.begin(), taints_.begin() + size, taint::unwritten) == size)
            std::fill_n(taints_.begin(), size, blameUnwritten(source));
        Attempt target{.access = {.byGroup = byGroup}};
        begin(target, site, to + done, size, AccessKind::Write);
        put(target, bytes_.data(), taints_.data());
        if (!source.data || !target.data)
            return;
    }
}

void Memory::fill(const Call& call)
{
    const Pointer to = call.pointer(0);
    // What lies past the region's end is reported once.
    const std::uint64_t bytes = std::min(call.bits(2), places_[regionOf(to)].size + mostAtOnce);
    for (std::uint64_t done = 0; done < bytes; done += mostAtOnce) {
        const std::span part = std::span(bytes_).first(std::min(bytes - done, mostAtOnce));
        registers_.fuel -= std::ssize(part) / bytesPerInstruction;
        std::ranges::fill(part, static_cast<std::byte>(call.bits(1)));
        write(call.number, to + done, part, call.taint(1));
    }
}

bool Memory::update(const Call& call, Release release)
{
    using enum AtomicOperation;
    const auto operation = static_cast<AtomicOperation>(call.site.variant);
    const ValueType& type = call.site.value;
    Attempt attempt{.access = {.misaligned = call.bits(0) % type.laneBytes != 0,
                               .compares = operation == CompareExchange,
                               .replaces = operation == Exchange,
                               .onlyReads = operation == Load,
                               .isResultUsed = call.site.isResultUsed,
                               .release = release,
                               .readLine = static_cast<int>(call.bits(readLineOperand))}};
    begin(attempt, call.number, call.pointer(0), type.laneBytes, AccessKind::Atomic);
    std::uint64_t old = 0;
    if (attempt.data)
        std::memcpy(&old, attempt.data, type.laneBytes);
    std::uint64_t value = call.bits(1);
    if (operation == Load || (operation == CompareExchange && old != call.bits(2)))
        value = old;
    else if (operation != Exchange && operation != CompareExchange)
        value = combine(operation, old, value, type, call.site.isSigned);

    std::array<Taint, sizeof(value)> taints{};
    taints.fill(std::max(call.taint(1), call.taint(2)));
    put(attempt, reinterpret_cast<const std::byte*>(&value), taints.data());
    const Taint worst = listener_ ? worstOf(taints.data(), type.laneBytes) : taint::clean;
    call.give(old, worst == taint::unwritten ? blameUnwritten(attempt) : worst);
    return value != old;
}

void Memory::forget(Pointer variable)
{
    const Place& place = places_[regionOf(variable)];
    registers_.fuel -= static_cast<std::int64_t>(place.size) / bytesPerInstruction;
    if (place.isPrivate)
        std::memset(frame_ + code_.privateBytes + place.start, taint::unwritten, place.size);
    if (steps_)
        steps_->move({Movement::Kind::Forget, item_, regionOf(variable)});
}

Taint Memory::readVariable(std::uint32_t site)
{
    const std::uint32_t region = sites_[site].variant;
    return listener_->readUnwritten(
        momentAt(site),
        {.array = arrayOf(region), .bytes = static_cast<std::uint32_t>(places_[region].size)});
}

AddressSpace Memory::spaceOf(Pointer pointer) const
{
    return code_.regions[regionOf(pointer)].array.space;
}

const ImageLayout* Memory::imageAt(Pointer pointer) const
{
    return places_[regionOf(pointer)].image;
}

std::string_view Memory::textAt(Pointer pointer) const
{
    const Place& place = places_[regionOf(pointer)];
    const std::uint64_t offset = pointer.address - place.address;
    if (place.isPrivate || offset >= place.size)
        return {};
    const std::string_view rest(reinterpret_cast<const char*>(place.data) + offset,
                                place.size - offset);
    return rest.substr(0, rest.find('\0'));
}

} // namespace kernelpad::simulator
