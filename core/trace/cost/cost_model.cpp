#include <kernelpad/trace/cost/cost_model.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kernelpad {
namespace {

// In seconds. They are those of an NVIDIA H200, fitted with tests/benchmarks/cost.
constexpr double cycle = 1 / 1.9e9;
constexpr double perInstruction = cycle / 4; ///< on one unit
constexpr double perTurn = cycle;            ///< on one unit
constexpr double perCacheRead = 6e-12;
constexpr double perCacheWrite = 15e-12;
constexpr double perMemoryByte = 1 / 3.9e12;
constexpr double perHotAtomic = 0.75e-9;
// What one warp takes when it has a unit to itself.
constexpr double instructionDelay = 3 * cycle;
constexpr double turnDelay = 8 * cycle;
constexpr double barrierDelay = 30 * cycle;
constexpr double cacheDelay = 130e-9;
constexpr double memoryDelay = 230e-9; ///< on top of the cache's

/// One turn moves this many neighbouring segments.
constexpr double segmentsPerTurn = 4;
constexpr double usualRegisters = 32;
constexpr double mostRegisters = 255;

/// The times of the parts of the GPU that work side by side, with `units` compute units in use.
std::array<double, 5> throughputTimes(const Demand& demand, double units)
{
    return {demand.instructions * perInstruction / units, demand.turns * perTurn / units,
            demand.cacheReads * perCacheRead + demand.cacheWrites * perCacheWrite,
            demand.memoryBytes * perMemoryByte, demand.hotAtomics * perHotAtomic};
}

} // namespace

void Demand::add(const Demand& other, double times)
{
    for (double Demand::*part :
         {&Demand::instructions, &Demand::turns, &Demand::cacheReads, &Demand::cacheWrites,
          &Demand::memoryBytes, &Demand::hotAtomics, &Demand::waits, &Demand::barriers})
        this->*part = std::max(0.0, this->*part + times * other.*part);
}

double Occupancy::residentGroups() const
{
    using namespace hardware;
    return std::max(1.0, std::floor(std::min({groupsPerUnit, warpsPerUnit / groupWarps,
                                              localBytesPerUnit / std::max(localBytes, 1.0),
                                              registersPerUnit / (std::max(registers, 1.0) *
                                                                  warpSize * groupWarps)})));
}

Demand demandOf(const LineCounts& access, const Profile& profile)
{
    const auto scaled = [&](std::uint64_t count) {
        return static_cast<double>(count) * profile.scale;
    };
    const AccessCounts& counts = access.counts;
    const double cost = scaled(counts.cost);
    if (access.space == AddressSpace::Local)
        return {.turns = cost + (access.kind == AccessKind::Atomic ? scaled(counts.same) : 0)};

    const double ideal = scaled(counts.idealCost);
    Demand demand{.turns =
                      std::max(scaled(counts.requests), ideal / segmentsPerTurn) + cost - ideal};
    if (access.kind == AccessKind::Read) {
        // The first cache serves all that a work-group reads again.
        const AccessCounts reads = profile.counts.total({.kind = AccessKind::Read});
        const AccessCounts local =
            profile.counts.total({.space = AddressSpace::Local, .kind = AccessKind::Read});
        const double misses =
            std::min(1.0, profile.groupSegments / std::max(scaled(reads.cost - local.cost), 1.0));
        demand.cacheReads = cost * misses;
        demand.waits = scaled(counts.requests) * misses;
    } else {
        demand.cacheWrites = cost;
        demand.hotAtomics = access.kind == AccessKind::Atomic ? cost * profile.hotShare : 0;
    }
    return demand;
}

Demand demandOf(const Profile& profile)
{
    Demand demand{.barriers =
                      static_cast<double>(profile.counts.barriers *
                                          divUp(profile.range.groupSize(), hardware::warpSize)) *
                      profile.scale};
    for (const LineProfile& line : profile.lines)
        demand.instructions += line.instructions;
    for (const LineCounts& access : profile.counts.lines)
        demand.add(demandOf(access, profile));
    // Memory moves whole segments, however little of each is wanted.
    demand.memoryBytes =
        std::max(profile.memoryBytes,
                 std::min(demand.cacheReads * hardware::segmentBytes, profile.arrayBytes));
    return demand;
}

Occupancy occupancyOf(const Profile& profile, std::optional<std::size_t> registers)
{
    return {static_cast<double>(profile.range.groupCount()),
            static_cast<double>(divUp(profile.range.groupSize(), hardware::warpSize)),
            static_cast<double>(profile.localBytes),
            registers ? static_cast<double>(*registers)
                      : std::clamp(24 + static_cast<double>(profile.privateBytes) / 4,
                                   usualRegisters, mostRegisters)};
}

ModelledCost modelCost(const Demand& demand, const Occupancy& occupancy)
{
    const double fromMemory = std::min(
        1.0, demand.memoryBytes / std::max(demand.cacheReads * hardware::segmentBytes, 1.0));
    const double oneWarp =
        (demand.instructions * instructionDelay + demand.turns * turnDelay +
         demand.barriers * barrierDelay + demand.waits * (cacheDelay + fromMemory * memoryDelay)) /
        (occupancy.groups * occupancy.groupWarps);
    const double waves =
        std::max(1.0, occupancy.groups / (hardware::computeUnits * occupancy.residentGroups()));

    std::array<double, 6> times{};
    std::ranges::copy(throughputTimes(demand, std::min(occupancy.groups, hardware::computeUnits)),
                      times.begin());
    times.back() = waves * oneWarp;
    // The slowest part decides, but the others never quite overlap with it.
    double sum = 0;
    for (const double time : times)
        sum += std::pow(time, 4);
    constexpr std::array bounds{
        "arithmetic", "local memory and cache", "shared cache", "memory", "atomics", "latency"};
    return {std::pow(sum, 0.25),
            bounds.at(static_cast<std::size_t>(std::ranges::max_element(times) - times.begin()))};
}

std::vector<double> heatOf(const Profile& profile)
{
    std::vector<double> heat;
    for (const LineProfile& line : profile.lines) {
        Demand demand{.instructions = line.instructions};
        for (const LineCounts& access : profile.counts.lines)
            if (access.place == line.place)
                demand.add(demandOf(access, profile));
        const std::array times = throughputTimes(demand, hardware::computeUnits);
        heat.push_back(std::reduce(times.begin(), times.end()));
    }
    const double all = std::reduce(heat.begin(), heat.end());
    for (double& share : heat)
        share = all > 0 ? share / all : 0;
    return heat;
}

} // namespace kernelpad
