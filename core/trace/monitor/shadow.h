#pragma once

#include <kernelpad/trace/monitor/simulation.h>

#include <unordered_map>

namespace kernelpad {

/// The taint of each byte of an array. It takes room only for what has been written.
class Shadow {
public:
    explicit Shadow(Taint all = taint::clean) : rest_(all), incomplete_(all == taint::unknown) {}

    void read(std::size_t offset, std::span<Taint> taints) const;
    /// A `settled` byte is one that no other work-group is going to change.
    void write(std::size_t offset, std::span<const Taint> taints, bool settled);

    void beginLaunch() { ++launch_; }
    /// Gives this taint to each byte that this launch hasn't settled, as skipped work may write it.
    void forget(Taint taint);
    /// Whether any byte has ever been unknown.
    bool isIncomplete() const { return incomplete_; }

private:
    static constexpr std::size_t pageBytes = 32;

    struct Page {
        std::array<Taint, pageBytes> taints{};
        std::uint32_t settled = 0; ///< a bit for each byte
        std::uint32_t launch = 0;  ///< the launch in which `settled` was set
    };

    std::unordered_map<std::size_t, Page> pages_;
    Taint rest_;
    bool incomplete_;
    std::uint32_t launch_ = 0;
};

} // namespace kernelpad
