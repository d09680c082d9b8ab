#pragma once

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

// Each part of that table is defined beside the operations that it measures.

BenchmarkCase fillCase(std::size_t side);
BenchmarkCase transposeCase(std::size_t side, bool padded = true);
BenchmarkCase hreduceCase(const Shape& shape, bool padded);
BenchmarkCase maskedSumCase(const Shape& shape, bool padded);
BenchmarkCase percentile5Case(const Shape& shape);
BenchmarkCase fftCase(std::size_t side);

} // namespace kernelpad::detail
