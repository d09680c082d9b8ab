#pragma once

#include <kernelpad/trace/monitor/simulation.h>

#include <map>

namespace kernelpad {

/// Gathers accesses into the requests of the hardware model, and keeps only their counts.
class RequestCounter {
public:
    struct Site {
        int line = 0;
        std::size_t array = 0;
        AccessKind kind = AccessKind::Read;
        AccessCounts counts;
    };

    /// Returns the number of the request that the access is part of. `item` is the work-item's
    /// number in the whole launch.
    std::uint32_t add(Moment at, std::uint64_t item, const MemoryAccess& access,
                      AddressSpace space);
    /// Closes the open requests. Call it at each barrier, and when a work-group ends.
    void flush();
    std::vector<Site> sites() const;

private:
    struct Request {
        std::uint32_t number = 0;
        std::vector<LaneAccess> lanes;
    };

    struct Tally {
        Site site;
        AddressSpace space = AddressSpace::Global;
        std::uint32_t item = 0; ///< the last one here
        std::size_t visits = 0; ///< by that work-item
        std::vector<Request> open;
    };

    std::map<std::tuple<std::uint32_t, std::size_t, AccessKind>, Tally> tallies_;
    std::uint32_t item_ = 0;
    std::uint32_t requests_ = 0;
};

} // namespace kernelpad
