#pragma once

#include <kernelpad/benchmark/results.h>
#include <kernelpad/protocol/messages.h>

namespace kernelpad {

struct BenchOptions {
    /// Below 1, it shrinks the arrays and the time for each figure. Every kernel still runs and is
    /// checked, but the figures then say little about the device.
    double scale = 1;
    bool peaksOnly = false;  ///< only the vector widths that suit the device, and fewer samples
    bool gpuKernels = false; ///< divide the work as for a GPU, even on a CPU
    std::size_t side = 0;    ///< of the operations' arrays; zero suits the device
    bool tune = false;       ///< tune each operation first
};

/// One test, so that a crash or a hang costs no other.
struct BenchRequest {
    std::string device; ///< a selector
    std::string test;
    BenchOptions options;
};

/// The test so far: sent when it starts, and after each figure.
struct BenchUpdate {
    BenchDevice device;
    BenchResult result;
};

struct BenchReport {
    BenchResult result;
    ErrorKind failure = ErrorKind::Check; ///< if the test failed
    std::vector<std::string> warnings;
};

} // namespace kernelpad
