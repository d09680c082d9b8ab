#pragma once

#include <kernelpad/trace/monitor/simulation.h>

#include <map>

namespace kernelpad {

/// Where an undefined value came from. It is reported only if the kernel uses the value.
struct Origin {
    std::uint64_t item = 0;
    int line = 0;
    /// The array in which unwritten memory was read, or none for a division by zero.
    std::uint32_t array = MemoryAccess::nowhere;
    std::size_t offset = 0;
    std::size_t bytes = 0;
};

/// Gives the undefined values of one work-group their taints, and finds a taint's origin again.
/// Values from the same line and array share a taint, as a byte has room for few.
class OriginTable {
public:
    void clear() { entries_.clear(); }
    /// `item` is counted within the group. Returns taint::spoilt if all taints are taken.
    Taint add(std::uint32_t item, const Origin& origin);
    /// The work-item's latest origin with this taint. If it has none, it got the value from another
    /// work-item, and the group's first such origin is returned.
    const Origin& find(std::uint32_t item, Taint value) const;

private:
    struct Entry {
        Origin first;
        std::map<std::uint32_t, Origin> latest; ///< by work-item
    };

    std::vector<Entry> entries_; ///< by taint, from taint::firstOrigin on
};

} // namespace kernelpad
