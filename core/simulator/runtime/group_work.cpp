#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/simulator/runtime/group_work.h>

namespace kernelpad::simulator {
namespace {

constexpr std::size_t mostOpenCopies = 1 << 16;
constexpr std::uint64_t mostCopiedElements = 1 << 24;

} // namespace

void exchange(const Site& site, std::uint32_t number,
              std::span<const std::optional<Arrival>> waiting, std::span<Share> shares)
{
    const auto isThere = [&](std::uint64_t item) {
        return item < waiting.size() && waiting[item] && waiting[item]->site == number;
    };
    const auto meeting = static_cast<Meeting>(site.variant);
    if (meeting == Meeting::Broadcast || meeting == Meeting::Shuffle) {
        // A work-item that asks for an absent one's value keeps its own, as on NVIDIA's GPUs.
        const std::vector<Share> brought(shares.begin(), shares.end());
        for (std::size_t item = 0; item < shares.size(); ++item)
            if (isThere(item) && isThere(shares[item].choice))
                shares[item].value = brought[shares[item].choice].value;
        return;
    }

    const ValueType& type = site.value;
    std::optional<std::uint64_t> total;
    Taint totalTaint = taint::clean;
    const auto give = [&](Share& share) {
        const std::uint64_t bits = total.value_or(
            identityOf(static_cast<AtomicOperation>(share.choice), type, site.isSigned));
        std::memcpy(share.value.value.data(), &bits, type.laneBytes);
        share.value.taints[0] = totalTaint;
    };
    for (std::size_t item = 0; item < shares.size(); ++item) {
        if (!isThere(item))
            continue;
        Share& share = shares[item];
        std::uint64_t own = 0;
        std::memcpy(&own, share.value.value.data(), type.laneBytes);
        const Taint ownTaint = share.value.taints[0];
        if (meeting == Meeting::ExclusiveScan)
            give(share);
        total = total ? combine(static_cast<AtomicOperation>(share.choice), *total, own, type,
                                site.isSigned)
                      : own;
        totalTaint = std::max(totalTaint, ownTaint);
        if (meeting == Meeting::InclusiveScan)
            give(share);
    }
    for (std::size_t item = 0; item < shares.size() && meeting == Meeting::Reduce; ++item)
        if (isThere(item))
            give(shares[item]);
}

void GroupCopies::beginGroup(std::size_t size)
{
    copies_.clear();
    started_.assign(size, 0);
}

void GroupCopies::start(const Call& call)
{
    const Moment at = memory_.momentAt(call.number);
    for (std::size_t operand = 0; operand < call.site.operands.size() && listener_; ++operand)
        if (call.taint(operand) != taint::clean)
            listener_->use(at, call.taint(operand),
                           operand == 5 ? SimulationListener::Use::Event
                                        : SimulationListener::Use::Address);
    const Copy wanted{call.number,
                      call.site.variant,
                      call.pointer(0),
                      call.pointer(1),
                      {call.bits(2), call.bits(3), call.bits(4)}};
    if (started_[at.item] == copies_.size()) {
        if (copies_.size() == mostOpenCopies)
            throw deviceError("It starts more than {} copies without waiting for one.",
                              mostOpenCopies);
        copies_.push_back(wanted);
        copies_.back().event = call.bits(5) != 0 ? call.bits(5) : ++events_;
    }
    Copy& copy = copies_[started_[at.item]++];
    ++copy.starters;
    if (copy.site != wanted.site || copy.to.address != wanted.to.address ||
        copy.from.address != wanted.from.address || copy.counts != wanted.counts)
        misuse(call.number);
    call.give(copy.event);
}

void GroupCopies::await(const Call& call)
{
    const std::int64_t count = std::min<std::int64_t>(call.integer(0), mostOpenCopies);
    const Pointer events = call.pointer(1);
    for (std::int64_t i = 0; i < count; ++i) {
        std::uint64_t event = 0;
        const Taint taint = memory_.read(call.number, events + i * sizeof(event),
                                         std::as_writable_bytes(std::span(&event, 1)));
        if (taint != taint::clean)
            listener_->use(memory_.momentAt(call.number), taint, SimulationListener::Use::Event);
        for (Copy& copy : copies_)
            copy.isAwaited |= copy.event == event;
    }
}

void GroupCopies::makeAwaited()
{
    for (const Copy& copy : copies_) {
        if (!copy.isAwaited)
            continue;
        if (copy.starters != started_.size())
            misuse(copy.site);
        const auto [count, toStride, fromStride] = copy.counts;
        for (std::uint64_t i = 0; i < std::min(count, mostCopiedElements); ++i) {
            // As on a GPU, the work-items take turns.
            memory_.enter(static_cast<std::uint32_t>(i % started_.size()), nullptr);
            memory_.copy(copy.site, copy.to + i * toStride * copy.elementBytes,
                         copy.from + i * fromStride * copy.elementBytes, copy.elementBytes, true);
        }
    }
    std::erase_if(copies_, [](const Copy& copy) { return copy.isAwaited; });
    started_.assign(started_.size(), copies_.size());
}

void GroupCopies::endGroup()
{
    if (!copies_.empty())
        misuse(copies_.front().site);
}

void GroupCopies::misuse(std::uint32_t site)
{
    if (listener_)
        listener_->misuseCopy(memory_.momentAt(site));
}

} // namespace kernelpad::simulator
