#pragma once

#include <kernelpad/model/source/signature.h>
#include <kernelpad/trace/finding.h>

#include <span>

// How a kernel uses memory, on a model of a GPU. The figures are counted and not timed, so they are
// the same on every machine. They are those of the source as written, without optimisation.

namespace kernelpad {

/// Work-items run in warps: neighbours in one work-group, with dimension 0 fastest. A *request* is
/// one access in the source, made by those of a warp that reach it for the n-th time since a
/// barrier. Its *cost* is, in global and constant memory, the number of aligned segments that it
/// touches, and in local memory the most different words that it wants from any one bank.
namespace hardware {
inline constexpr std::size_t warpSize = 32;
inline constexpr std::size_t segmentBytes = 32;
inline constexpr std::size_t banks = 32;
inline constexpr std::size_t bankBytes = 4;
} // namespace hardware

/// The model in two sentences, for a caption.
std::string describeHardwareModel();

enum class AccessKind : std::uint8_t { Read, Write, Atomic };

/// The totals of some accesses, and their cost on the model.
struct AccessCounts {
    std::uint64_t accesses = 0; ///< a vector or a struct that is taken whole is one
    std::uint64_t bytes = 0;
    std::uint64_t requests = 0;
    std::uint64_t cost = 0;      ///< segments, or turns at the banks
    std::uint64_t idealCost = 0; ///< if the same bytes lay side by side
    /// Pairs of work-items that are neighbours in dimension 0 and share a request, by where the
    /// second one's address is: the same, right beside the first one's, or further away.
    std::uint64_t same = 0;
    std::uint64_t adjacent = 0;
    std::uint64_t apart = 0;
    /// The distance that most of the pairs that are apart have; 0 if there is no such distance.
    std::int64_t strideBytes = 0;

    /// cost / idealCost. It is 1 if coalesced, if free of bank conflicts, or without accesses.
    double waste() const;
    /// Whether the waste is too small to mention. A row that starts in the middle of a segment
    /// takes one more, which is no fault of the kernel.
    bool isEfficient() const { return waste() <= 1.5; }
    AccessCounts& operator+=(const AccessCounts& other);
    bool operator==(const AccessCounts&) const = default;
};

/// One work-item's part in a request. Every array starts on a segment, and on the first bank.
struct LaneAccess {
    std::uint64_t item = 0;
    std::int64_t offset = 0; ///< in bytes
    std::uint32_t bytes = 0;
};

/// The counts of one request, whose work-items are in ascending order.
AccessCounts countRequest(std::span<const LaneAccess> lanes, AddressSpace space);

/// What one line does to one array in one way.
struct LineCounts {
    SourceLine place;
    std::string array; ///< the kernel's name for it
    AddressSpace space = AddressSpace::Global;
    std::size_t elementBytes = 1;
    AccessKind kind = AccessKind::Read;
    AccessCounts counts;

    /// Whether it is coalesced or, in local memory, free of bank conflicts.
    bool isFlawless() const;
    bool operator==(const LineCounts&) const = default;
};

/// Chooses the lines that a total counts. An empty field matches every line.
struct CountFilter {
    std::string array;
    std::optional<AddressSpace> space;
    std::optional<AccessKind> kind;
};

/// The counts of the work-groups that ran, of one launch or of several.
struct LaunchCounts {
    std::uint64_t items = 0; ///< work-items, whether they touched memory or not
    std::uint64_t groups = 0;
    std::uint64_t barriers = 0;    ///< each counts once for its work-group
    std::uint64_t busiest = 0;     ///< the most accesses by one work-item in one launch
    std::vector<LineCounts> lines; ///< by place, array and kind
    /// The instructions that must follow one another, however many work-items run at once. In a
    /// work-group that is the longest work-item between each two barriers, and in a launch the
    /// longest work-group. Launches add up.
    std::uint64_t span = 0;
    std::uint64_t subGroupCalls = 0; ///< of the functions that lanes call together

    AccessCounts total(const CountFilter& filter = {}) const;
    double perItem(const AccessCounts& counts) const;
    LaunchCounts& operator+=(const LaunchCounts& other);
    bool operator==(const LaunchCounts&) const = default;
};

/// What launches ask of the device, for their GB/s and GFLOP/s.
struct CountedWork {
    /// The different bytes of global memory that each reads, plus those that it writes.
    double bytes = 0;
    /// Each float add, subtract, multiply or divide is 1 for each lane, and a multiply-add is 2.
    double flops = 0;
    double items = 0;    ///< the work-items that the figures are for
    bool scaled = false; ///< only a part ran, and the figures are estimated from that
};

/// "adjacent", "the same element", "64 elements apart", "scattered", "mixed", or nothing.
std::string describeNeighbours(const LineCounts& line);
/// "32 segments per warp, where 4 would do", "coalesced", "16-way bank conflict", "no bank
/// conflict"
std::string describeCost(const LineCounts& line);

} // namespace kernelpad
