#include <kernelpad/ops/benchmark_cases.h>

namespace kernelpad::detail {

std::vector<BenchmarkCase> benchmarkCases(std::size_t side)
{
    std::vector<BenchmarkCase> cases;
    cases.push_back(fillCase(side));
    cases.push_back(transposeCase(side));
    const std::size_t size = side * side;
    const Shape tall{size / 64, 64};
    for (const Shape& shape : {Shape{side, side}, Shape{16, size / 16}, tall})
        cases.push_back(hreduceCase(shape));
    for (const Shape& shape : {Shape{side, side}, tall})
        cases.push_back(maskedSumCase(shape));
    cases.push_back(percentile5Case({size / 4096, 4096}));
    cases.push_back(fftCase(side));
    return cases;
}

} // namespace kernelpad::detail
