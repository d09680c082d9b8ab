#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace kernelpad::benchmark {

inline double secondsOf(const std::function<void()>& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The median of each rival's timings. They take turns, and turns at going first, so that a busy
/// spell of the machine falls on all alike. One round before those is a warm-up.
inline std::vector<double> medians(const std::vector<std::function<double()>>& rivals,
                                   std::size_t rounds)
{
    std::vector<std::vector<double>> samples(rivals.size());
    for (std::size_t round = 0; round <= rounds; ++round) {
        for (std::size_t turn = 0; turn < rivals.size(); ++turn) {
            const std::size_t rival = (round + turn) % rivals.size();
            if (const double seconds = rivals[rival](); round > 0)
                samples[rival].push_back(seconds);
        }
    }
    std::vector<double> middles;
    for (std::vector<double>& times : samples) {
        std::ranges::sort(times);
        middles.push_back(times[times.size() / 2]);
    }
    return middles;
}

} // namespace kernelpad::benchmark
