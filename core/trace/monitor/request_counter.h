#pragma once

#include <kernelpad/trace/monitor/simulation.h>

#include <memory>

namespace kernelpad {

/// Gathers accesses into the requests of the hardware model, and keeps only their counts.
class RequestCounter {
public:
    /// What an instruction does to which array.
    struct Target {
        std::uint32_t array = MemoryAccess::nowhere;
        AccessKind kind = AccessKind::Read;
        AddressSpace space = AddressSpace::Global;
    };

    struct Site {
        int line = 0;
        Target target;
        AccessCounts counts;
    };

    /// `items` has the number in the whole launch of each of the group's work-items, and must last
    /// until the group's last flush.
    void beginGroup(std::span<const std::uint64_t> items) { items_ = items; }
    /// Returns the number of the request that the access is part of. An invalid one has no `bytes`.
    std::uint32_t add(Moment at, Target target, std::int64_t offset, std::uint32_t bytes);
    /// Closes the open requests. Call it at each barrier, and when a work-group ends.
    void flush();
    std::vector<Site> sites() const;

private:
    static constexpr std::size_t lanes = hardware::warpSize;
    /// One work-item runs all of a loop before the next starts, so its requests stay open. A site
    /// can always have a few. Past the most for all sites, accesses are taken to cost what the
    /// others of their site do.
    static constexpr std::size_t fewRequests = 64;
    static constexpr std::size_t mostRequests = 1 << 16;

    struct Request {
        std::array<std::int64_t, lanes> offsets{};
        std::uint32_t active = 0; ///< a bit for each lane
        std::uint32_t number = 0;
        std::uint32_t bytes = 0;
    };

    /// The last request whose cost was worked out. Most others differ from it only by an offset.
    struct Pattern {
        Request request;
        std::uint32_t neighbours = 0;
        AccessCounts counts;
    };

    struct Tally {
        Site site;
        std::array<std::uint32_t, lanes> visits{};
        std::uint32_t open = 0; ///< how many of `requests`
        std::vector<Request> requests;
        Pattern last;
        std::uint64_t unpriced = 0; ///< accesses past `mostRequests`
        std::uint64_t unpricedBytes = 0;
        std::unique_ptr<Tally> next; ///< the same instruction, with another array or kind
    };

    Tally& findTally(Moment at, Target target);
    bool open(Tally& tally, std::uint32_t site);
    void price(Tally& tally, const Request& request, std::uint32_t neighbours) const;

    std::span<const std::uint64_t> items_;
    std::vector<Tally> tallies_;      ///< by site
    std::vector<std::uint32_t> busy_; ///< the sites with open requests
    std::size_t held_ = 0;            ///< requests, by all tallies
    std::uint32_t warp_ = 0;
    std::uint32_t requests_ = 0;
};

} // namespace kernelpad
