#include <kernelpad/ops/benchmark_cases.h>

namespace kernelpad::detail {

std::vector<BenchmarkCase> benchmarkCases(std::size_t side)
{
    std::vector<BenchmarkCase> cases;
    cases.push_back(fillCase(side));
    cases.push_back(transposeCase(side));
    cases.push_back(fftCase(side));
    return cases;
}

} // namespace kernelpad::detail
