#pragma once

#include <kernelpad/trace/cost/profile.h>

// How long a launch would take on one modelled GPU. docs/profile.md describes the model.

namespace kernelpad {

namespace hardware {
inline constexpr double computeUnits = 132;
inline constexpr double warpsPerUnit = 64;
inline constexpr double groupsPerUnit = 32;
inline constexpr double registersPerUnit = 65'536;
inline constexpr double localBytesPerUnit = 228 << 10;
} // namespace hardware

/// What a launch, or a part of one, asks of each part of the GPU.
struct Demand {
    double instructions = 0; ///< of warps
    double turns = 0;        ///< at a unit's local memory and first cache, which share one path
    double cacheReads = 0;   ///< segments from the cache that all units share
    double cacheWrites = 0;  ///< and to it
    double memoryBytes = 0;
    double hotAtomics = 0; ///< segments, on the busiest block of memory
    double waits = 0;      ///< requests that miss the first cache
    double barriers = 0;   ///< each counts once for each warp

    /// Adds that many times the other.
    void add(const Demand& other, double times = 1);
};

/// How a launch lies on the compute units.
struct Occupancy {
    double groups = 1;
    double groupWarps = 1;
    double localBytes = 0; ///< of one work-group
    double registers = 0;  ///< of one work-item

    /// How many work-groups one unit holds at once.
    double residentGroups() const;
};

struct ModelledCost {
    double seconds = 0;
    /// "arithmetic", "local memory and cache", "shared cache", "memory", "atomics" or "latency"
    std::string_view bound;
};

/// What one line's accesses to one array ask for in the whole launch.
Demand demandOf(const LineCounts& access, const Profile& profile);
Demand demandOf(const Profile& profile);
/// `registers` are the device's own count, if its driver gives one. Otherwise they are estimated.
Occupancy occupancyOf(const Profile& profile, std::optional<std::size_t> registers);

/// The kernel's own time, without that of launching it.
ModelledCost modelCost(const Demand& demand, const Occupancy& occupancy);
/// Each of the profile's lines' share of the cost.
std::vector<double> heatOf(const Profile& profile);

} // namespace kernelpad
