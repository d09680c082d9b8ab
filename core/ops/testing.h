#pragma once

#include <kernelpad/compute/queue.h>
#include <kernelpad/ops/tuner.h>

// For the tests of your own kernels and operations, in any test framework.

namespace kernelpad {

/// What one run of a test gets: a fresh context and a profiling queue on one device.
struct TestDevice {
    Context context;
    Queue queue;
    Tuner tuner; ///< to hand to templates
};

struct TestDeviceOptions {
    DeviceFilter filter = {};
    /// `Tuner::forced()` puts the search itself to the test.
    Tuner tuner = Tuner::stubbed();
};

/// Runs `test` on each usable device that passes the filter, narrowed by KERNELPAD_DEVICE, and
/// returns how many there were. Throws a Device error if there is none, so that no test passes
/// unrun. If runs throw a std::exception, the others still go ahead, and one Check error then names
/// each such device with its message.
std::size_t forEachDevice(const std::function<void(const TestDevice&)>& test,
                          const TestDeviceOptions& options = {});

} // namespace kernelpad
