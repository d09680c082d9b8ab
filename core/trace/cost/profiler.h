#pragma once

#include <kernelpad/trace/cost/profile.h>
#include <kernelpad/trace/monitor/launch_monitor.h>
#include <kernelpad/trace/monitor/step_listener.h>

#include <unordered_map>

namespace kernelpad {

/// Counts how often work-items run each step, and how often their warps must.
///
/// A warp runs a step once for all of its work-items that get there in the same passes of the loops
/// around it.
class Profiler final : public StepListener {
public:
    Profile finish(const LaunchMonitor::Outcome& outcome, const LaunchRange& range) const;

    void describe(CodeMap code) override;
    Detail beginGroup(std::uint64_t group, std::size_t size) override;
    bool step(std::uint32_t item, std::uint32_t place, std::uint64_t passes) override;
    void move(const Movement& movement) override;
    void passBarrier() override;

private:
    struct Runs {
        std::uint64_t byItems = 0;
        std::uint64_t byWarps = 0;
    };

    /// What one warp has done since the group's last barrier.
    struct Warp {
        std::vector<std::uint64_t> moments; ///< a hash table with open addressing; 0 is empty
        std::size_t count = 0;
    };

    /// The atomics on some neighbouring bytes of global memory.
    struct Block {
        std::uint64_t count = 0;
        std::uint64_t group = 0; ///< the latest to come
        bool isShared = false;
    };

    static bool addMoment(Warp& warp, std::uint64_t moment);
    std::vector<LineProfile> countLines(const LaunchCounts& counts, double scale) const;

    CodeMap code_;
    std::vector<Runs> runs_; ///< by step
    std::vector<Warp> warps_;
    std::vector<Footprint> segments_; ///< by variable; a "byte" for each that the group has read
    std::uint64_t groupSegments_ = 0;
    std::vector<bool> isTouched_;
    std::unordered_map<std::uint64_t, Block> atomics_;
    std::uint64_t group_ = 0;
};

} // namespace kernelpad
