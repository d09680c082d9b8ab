#pragma once

#include <cstddef>
#include <functional>

namespace kernelpad {

/// Calls `work` with each number below `count`, on all cores. After a failure no more are started,
/// and the error of the lowest number is thrown.
void runInParallel(std::size_t count, const std::function<void(std::size_t)>& work);

/// While it lives, it is told how far the long loops that its thread starts have come, from 0 to 1.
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
