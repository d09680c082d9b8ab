#include <kernelpad/benchmark/roofs.h>

#include <algorithm>

namespace kernelpad {

double Roofs::bandwidthAt(double bytes) const
{
    double rate = bySize.empty() ? 0 : bySize.front().bytesPerSecond;
    for (const Level& level : bySize)
        if (level.bytes <= bytes)
            rate = level.bytesPerSecond;
    return std::max(rate, bandwidth);
}

std::vector<std::string> roofTestNames()
{
    return {"fp32", "fp64", "read", "write", "copy", "working-set"};
}

std::optional<Roofs> roofsOf(const BenchRun& run)
{
    for (const std::string& test : roofTestNames()) {
        const BenchResult* result = run.find(test);
        const bool mayLack =
            test == "fp64" && result && result->status == BenchResult::Status::Unsupported;
        if (!headlineOf(run, test) && !mayLack)
            return std::nullopt;
    }
    const auto peak = [&](std::string_view test) {
        const BenchPoint* point = headlineOf(run, test);
        return point ? point->value * 1e9 : 0;
    };
    Roofs roofs{.fp32 = peak("fp32"),
                .fp64 = peak("fp64"),
                .bandwidth = std::max({peak("read"), peak("write"), peak("copy")}),
                .date = run.date};
    for (const BenchPoint& point : run.find("working-set")->points)
        roofs.bySize.push_back({point.x, point.value * 1e9});
    return roofs;
}

} // namespace kernelpad
