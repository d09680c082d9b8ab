#include <kernelpad/trace/monitor/request_counter.h>

#include <utility>

namespace kernelpad {

std::uint32_t RequestCounter::add(Moment at, std::uint64_t item, const MemoryAccess& access,
                                  AddressSpace space)
{
    if (at.item < item_ || at.item / hardware::warpSize != item_ / hardware::warpSize)
        flush();
    item_ = at.item;
    Tally& tally = tallies_
                       .try_emplace({at.site, *access.array, access.kind},
                                    Tally{{at.line, *access.array, access.kind}, space})
                       .first->second;
    if (std::exchange(tally.item, at.item) != at.item)
        tally.visits = 0;
    if (tally.visits == tally.open.size())
        tally.open.push_back({requests_++});
    Request& request = tally.open[tally.visits++];
    if (access.isInside())
        request.lanes.push_back({item, access.offset, access.bytes});
    return request.number;
}

void RequestCounter::flush()
{
    for (auto& [key, tally] : tallies_) {
        for (const Request& request : tally.open)
            if (!request.lanes.empty())
                tally.site.counts += countRequest(request.lanes, tally.space);
        tally.open.clear();
        tally.visits = 0;
    }
}

std::vector<RequestCounter::Site> RequestCounter::sites() const
{
    std::vector<Site> sites;
    for (const auto& [key, tally] : tallies_)
        sites.push_back(tally.site);
    return sites;
}

} // namespace kernelpad
