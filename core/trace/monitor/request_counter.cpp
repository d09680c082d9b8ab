#include <kernelpad/trace/monitor/request_counter.h>

#include <bit>
#include <cmath>
#include <utility>

namespace kernelpad {

std::uint32_t RequestCounter::add(Moment at, Target target, std::int64_t offset,
                                  std::uint32_t bytes)
{
    if (at.item / lanes != warp_) {
        flush();
        warp_ = at.item / lanes;
    }
    Tally* tally = at.site < tallies_.size() ? &tallies_[at.site] : nullptr;
    if (!tally || tally->site.target.array != target.array ||
        tally->site.target.kind != target.kind)
        tally = &findTally(at, target);

    const std::size_t lane = at.item % lanes;
    std::uint32_t& visits = tally->visits[lane];
    if (visits == tally->open && !open(*tally, at.site)) {
        tally->unpriced += bytes != 0 ? 1 : 0;
        tally->unpricedBytes += bytes;
        return requests_++;
    }
    Request& request = tally->requests[visits++];
    if (bytes != 0) {
        request.offsets[lane] = offset;
        request.active |= 1U << lane;
        request.bytes = bytes;
    }
    return request.number;
}

[[gnu::noinline]] RequestCounter::Tally& RequestCounter::findTally(Moment at, Target target)
{
    if (at.site >= tallies_.size())
        tallies_.resize(at.site + 1);
    Tally* tally = &tallies_[at.site];
    while (tally->site.target.array != MemoryAccess::nowhere) {
        if (tally->site.target.array == target.array && tally->site.target.kind == target.kind)
            return *tally;
        if (!tally->next)
            tally->next = std::make_unique<Tally>();
        tally = tally->next.get();
    }
    return *tally = {{at.line, target}};
}

[[gnu::noinline]] bool RequestCounter::open(Tally& tally, std::uint32_t site)
{
    if (tally.open == tally.requests.size()) {
        if (tally.open >= fewRequests && held_ >= mostRequests)
            return false;
        tally.requests.emplace_back();
        ++held_;
    }
    if (tally.open == 0)
        busy_.push_back(site);
    Request& request = tally.requests[tally.open++];
    request.active = 0;
    request.number = requests_++;
    return true;
}

[[gnu::noinline]] void RequestCounter::flush()
{
    if (busy_.empty())
        return;
    std::uint32_t neighbours = 0;
    for (std::size_t lane = 1, item = warp_ * lanes + 1; lane < lanes && item < items_.size();
         ++lane, ++item)
        neighbours |= items_[item] == items_[item - 1] + 1 ? 1U << lane : 0;
    for (const std::uint32_t site : busy_)
        for (Tally* tally = &tallies_[site]; tally; tally = tally->next.get()) {
            for (const Request& request :
                 std::span(tally->requests).first(std::exchange(tally->open, 0)))
                if (request.active != 0)
                    price(*tally, request, neighbours);
            tally->visits = {};
        }
    busy_.clear();
}

void RequestCounter::price(Tally& tally, const Request& request, std::uint32_t neighbours) const
{
    Pattern& last = tally.last;
    const auto first = static_cast<std::size_t>(std::countr_zero(request.active));
    const std::int64_t shift = request.offsets[first] - last.request.offsets[first];
    const auto unit = static_cast<std::int64_t>(tally.site.target.space == AddressSpace::Local
                                                    ? hardware::bankBytes
                                                    : hardware::segmentBytes);
    std::int64_t differences = shift & (unit - 1);
    for (std::size_t lane = 0; lane < lanes; ++lane)
        differences |= (request.offsets[lane] - last.request.offsets[lane] - shift) &
                       -static_cast<std::int64_t>(request.active >> lane & 1U);

    if (differences != 0 || request.active != last.request.active ||
        request.bytes != last.request.bytes || neighbours != last.neighbours) {
        std::array<LaneAccess, lanes> accesses;
        std::size_t count = 0;
        for (std::size_t lane = 0; lane < lanes; ++lane)
            if ((request.active >> lane & 1U) != 0)
                accesses[count++] = {items_[warp_ * lanes + lane], request.offsets[lane],
                                     request.bytes};
        last = {request, neighbours,
                countRequest(std::span(accesses).first(count), tally.site.target.space)};
    }
    tally.site.counts += last.counts;
}

std::vector<RequestCounter::Site> RequestCounter::sites() const
{
    std::vector<Site> sites;
    for (const Tally& head : tallies_)
        for (const Tally* tally = &head; tally && tally->site.target.array != MemoryAccess::nowhere;
             tally = tally->next.get()) {
            AccessCounts& counts = sites.emplace_back(tally->site).counts;
            const double share = static_cast<double>(tally->unpriced) /
                                 static_cast<double>(std::max<std::uint64_t>(counts.accesses, 1));
            for (std::uint64_t* figure : {&counts.requests, &counts.cost, &counts.idealCost,
                                          &counts.same, &counts.adjacent, &counts.apart})
                *figure += std::llround(static_cast<double>(*figure) * share);
            counts.accesses += tally->unpriced;
            counts.bytes += tally->unpricedBytes;
        }
    return sites;
}

} // namespace kernelpad
