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
    /// Only where arithmetic limits the speed.
    std::size_t flops = 0;
};

/// The arrays have about side × side elements, where the side is at least 64.
struct BenchmarkSize {
    std::size_t side = 0;
    bool padded = true;
    /// A case that arithmetic limits is smaller on a CPU.
    bool isCpu = false;
};

/// Every case. It is cheap: the work is in `makeTrial`.
std::vector<BenchmarkCase> benchmarkCases(const BenchmarkSize& size);

// Each operation's own cases are defined beside it.
#define KERNELPAD_DECLARE(Name) std::vector<BenchmarkCase> casesOf##Name(const BenchmarkSize& size);
KERNELPAD_FOR_EACH_OPERATION(KERNELPAD_DECLARE)
#undef KERNELPAD_DECLARE

} // namespace kernelpad::detail
