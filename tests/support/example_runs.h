#pragma once

#include <kernelpad/benchmark/results.h>

namespace kernelpad::test {

/// An invented benchmark run with bars, curves, a failure and an operation. Its rates are `speed`
/// times those written here.
inline BenchRun exampleRun(const std::string& device = "Card", double speed = 1,
                           const std::string& date = "2026-01-02T03:04:05Z")
{
    using enum BenchResult::Status;
    const auto bar = [&](const char* label, double value) {
        return BenchPoint{.label = label, .value = value * speed, .spread = 0.01, .seconds = 0.5};
    };
    const auto at = [&](std::size_t bytes, double value, const char* series = "") {
        return BenchPoint{sizeName(bytes), series, static_cast<double>(bytes), value * speed};
    };
    BenchPoint transpose = bar("transpose", 90);
    transpose.shape = {64, 32};
    transpose.shareOfCopy = 0.75;
    return {
        .device = {device, "Platform", "1.0", 8},
        .date = date,
        .seconds = 2.5,
        .results = {
            {"fp32", Measured, "", {bar("float", 500), bar("float4", 1000), bar("float8", 800)}},
            {"fp64", Unsupported, "No doubles."},
            {"read", Measured, "", {bar("uint", 100)}},
            {"write", Measured, "", {bar("uint", 110)}},
            {"copy", Measured, "", {bar("uint", 105)}},
            {"working-set", Measured, "", {at(1 << 14, 900), at(1 << 20, 400), at(1 << 28, 95)}},
            {"upload", Measured, "", {at(4096, 5, "ordinary"), at(4096, 4, "pinned")}},
            {"atomics", Failed, "It crashed.", {bar("global, shared", 1)}},
            {"operations", Measured, "", {transpose}}}};
}

} // namespace kernelpad::test
