#pragma once

#include <kernelpad/ops/tuner.h>

namespace kernelpad {

/// The speed of one built-in operation on one shape, whose output was checked.
struct OperationTiming {
    std::string operation; ///< "transpose", or "driver-copy" for the driver's own buffer copy
    Shape shape;
    std::size_t bytes = 0;  ///< each input read once, and each output written once
    double seconds = 0;     ///< the median time in its kernels
    double shareOfCopy = 0; ///< its rate over that of the driver's copy, timed in turns with it
    double tuningSeconds = 0;
    OperationParameters parameters = {};
    double scratchShare = 0; ///< the size of its scratch memory over that of its source
    double spread = 0;       ///< of the times, as in an Estimate
    std::size_t flops = 0;   ///< only where arithmetic limits the speed

    double bytesPerSecond() const { return seconds > 0 ? static_cast<double>(bytes) / seconds : 0; }
};

struct OperationBenchmarkOptions {
    /// Each case has about side × side elements. Left at 0, it is 16384 on a GPU and 8192
    /// elsewhere, or less if the memory is short.
    std::size_t side = 0;
    /// The names of the operations to run; left empty, all.
    std::vector<std::string> only = {};
    /// `Tuner::refreshing()` tunes each case first.
    Tuner tuner = {};
    std::size_t repeats = 15;
    /// Called with each result as it comes.
    std::function<void(const OperationTiming&)> progress = {};
    /// Ends the benchmark between two runs with a Cancelled error.
    std::stop_token stop = {};
    /// Whether rows are padded as the slots like it. A notebook's arrays aren't.
    bool padded = true;
};

/// Times the driver's copy and then each built-in operation on the context's first device. Throws a
/// Check error if an output is wrong, a Usage error for a bad option, and a Device error if the
/// side is too large for the device.
std::vector<OperationTiming> benchmarkOperations(const Context& context,
                                                 const OperationBenchmarkOptions& options = {});

} // namespace kernelpad
