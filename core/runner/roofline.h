#pragma once

#include <kernelpad/benchmark/roofs.h>
#include <kernelpad/protocol/timing_messages.h>

namespace kernelpad {

/// Where a step stands under a device's roofs.
struct RooflinePoint {
    enum class Bound {
        Memory,
        Cache, ///< as Memory, for data that stays in a cache between passes
        Compute,
        Launch, ///< too short to come near any roof
    };

    std::string name;
    double intensity = 0; ///< FLOP per byte; zero without flops
    double flopsPerSecond = 0;
    Bound bound = Bound::Memory;
    double share = 0;     ///< of the roof that is over it
    double bandwidth = 0; ///< the roof that its data has, in B/s
    bool usesDouble = false;
    bool knowsFlops = false;
    bool scaled = false; ///< from a part of the work
};

/// The timed steps whose work is known.
std::vector<RooflinePoint> placeUnder(const Roofs& roofs, const SubjectTiming& timing,
                                      bool coldCache);

/// "memory-bound, 41 % of what this device can do"
std::string describeBound(const RooflinePoint& point);

} // namespace kernelpad
