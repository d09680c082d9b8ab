#pragma once

#include <cstddef>
#include <functional>

namespace kernelpad {

/// Calls `work` with each number below `count`, on all cores. After a failure no more are started,
/// and the error of the lowest number is thrown.
void runInParallel(std::size_t count, const std::function<void(std::size_t)>& work);

/// While it exists, `tell` gets the progress, from 0 to 1, of each long loop that this thread
/// starts. A newer watch hides an older one, so one with an empty `tell` silences the loops in its
/// scope.
class ProgressWatch {
public:
    explicit ProgressWatch(std::function<void(double)> tell);
    ~ProgressWatch();
    ProgressWatch(const ProgressWatch&) = delete;
    ProgressWatch& operator=(const ProgressWatch&) = delete;

    /// Tells this thread's latest watch, if it has one. `runInParallel` calls it.
    static void report(std::size_t done, std::size_t all);

private:
    std::function<void(double)> tell_;
    const ProgressWatch* outer_;
};

} // namespace kernelpad
