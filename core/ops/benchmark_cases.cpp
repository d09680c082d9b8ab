#include <kernelpad/ops/benchmark_cases.h>

namespace kernelpad::detail {

std::vector<BenchmarkCase> benchmarkCases(std::size_t side)
{
    std::vector<BenchmarkCase> cases;
    cases.push_back(fillCase(side));
    cases.push_back(transposeCase(side));
    return cases;
}

} // namespace kernelpad::detail
