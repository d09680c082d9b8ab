#include <kernelpad/ops/benchmark_cases.h>

namespace kernelpad::detail {

std::vector<BenchmarkCase> benchmarkCases(std::size_t side, bool padded)
{
    std::vector<BenchmarkCase> cases;
    cases.push_back(fillCase(side));
    cases.push_back(transposeCase(side, padded));
    const std::size_t size = side * side;
    const Shape tall{size / 64, 64};
    for (const Shape& shape : {Shape{side, side}, Shape{16, size / 16}, tall})
        cases.push_back(hreduceCase(shape, padded));
    for (const Shape& shape : {Shape{side, side}, tall})
        cases.push_back(maskedSumCase(shape, padded));
    cases.push_back(percentile5Case({size / 4096, 4096}));
    cases.push_back(fftCase(side));
    return cases;
}

} // namespace kernelpad::detail
