#include <kernelpad/ops/built_in/benchmark_cases.h>

namespace kernelpad::detail {

std::vector<BenchmarkCase> benchmarkCases(const BenchmarkSize& size)
{
    std::vector<BenchmarkCase> cases;
#define KERNELPAD_NAME(Name) casesOf##Name,
    for (const auto casesOf : {KERNELPAD_FOR_EACH_OPERATION(KERNELPAD_NAME)})
        std::ranges::move(casesOf(size), std::back_inserter(cases));
    return cases;
}

} // namespace kernelpad::detail
