#pragma once

#include <kernelpad/benchmark/results.h>

#include <optional>

namespace kernelpad {

/// The most that a device was measured to do.
struct Roofs {
    struct Level {
        double bytes = 0;
        double bytesPerSecond = 0;
    };

    double fp32 = 0;           ///< FLOP/s
    double fp64 = 0;           ///< FLOP/s; zero without double precision
    double bandwidth = 0;      ///< B/s beyond the caches: the best of read, write and copy
    std::vector<Level> bySize; ///< reading a working set over and over, from the smallest up
    std::string date;          ///< as BenchRun::date

    /// The roof for data of this size that is warm in the caches: that of the nearest measured size
    /// at or below it, and never less than `bandwidth`.
    double bandwidthAt(double bytes) const;
};

/// The tests that roofs are made of.
std::vector<std::string> roofTestNames();
/// Nothing unless the run finished all of those that its device supports.
std::optional<Roofs> roofsOf(const BenchRun& run);

} // namespace kernelpad
