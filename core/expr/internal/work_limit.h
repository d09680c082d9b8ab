#pragma once

#include <kernelpad/expr/internal/frame.h>

#include <atomic>
#include <functional>

namespace kernelpad::expr {

/// The passes of all loops in one evaluation, for all its elements.
inline constexpr std::size_t maxPasses = 100'000'000'000;
/// This many passes of a Product count as one, as they take about as long.
inline constexpr std::size_t productsPerPass = 16;

/// Counts the passes of one evaluation. Any thread may call it.
class WorkBudget {
public:
    /// Call it before making the passes. Throws a Fault if they go over the limit.
    void spend(std::size_t passes);

private:
    std::atomic<std::size_t> spent_ = 0;
};

/// Estimates the passes that a term takes for this many elements, and throws a Fault if they are
/// over the limit. `blockAt` gives the frame of some consecutive elements.
void refuseLongWork(const Term& term, std::size_t elements,
                    const std::function<Frame(std::size_t first, std::size_t count)>& blockAt);

} // namespace kernelpad::expr
