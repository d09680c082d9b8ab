#pragma once

#include <cstddef>
#include <functional>

namespace kernelpad {

/// Calls `work` with each number below `count`, on all cores. After a failure no more are started,
/// and the error of the lowest number is thrown.
void runInParallel(std::size_t count, const std::function<void(std::size_t)>& work);

} // namespace kernelpad
