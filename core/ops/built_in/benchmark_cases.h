#pragma once

#include <kernelpad/model/basics/operation_list.h>
#include <kernelpad/ops/tuner.h>

namespace kernelpad::detail {

/// One row of the operations' benchmark.
struct BenchmarkCase {
    std::string operation;
    Shape shape;
    /// Each input read once, and each output written once.
    std::size_t bytes = 0;
    /// Builds the operation with this tuner, on random data.
    std::function<Trial(const Queue&, const Tuner&)> makeTrial;
};

/// Every case for arrays of about side × side elements, where the side is at least 64. It is cheap:
/// the work is in `makeTrial`.
std::vector<BenchmarkCase> benchmarkCases(std::size_t side, bool padded = true);

// Each operation's own cases are defined beside it.
#define KERNELPAD_DECLARE(Name)                                                                    \
    std::vector<BenchmarkCase> casesOf##Name(std::size_t side, bool padded);
KERNELPAD_FOR_EACH_OPERATION(KERNELPAD_DECLARE)
#undef KERNELPAD_DECLARE

} // namespace kernelpad::detail
