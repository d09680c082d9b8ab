#pragma once

#include <kernelpad/measure/statistics.h>
#include <kernelpad/protocol/report.h>

// A run's figures in words, the same in the window and on the command line.

namespace kernelpad {

/// "195 KiB, 12.1 GB/s"
std::string describeTransfer(const Transfer& transfer);
/// "50,000 work-items in groups of 64", after the number of launches if there were several.
std::string describeSizes(const StepResult& step);

enum class Work { Bytes, Flops };

/// "12.1 GB/s", with ≈ before it if it is scaled up from a part. Empty if it isn't known.
std::string describeRate(const StepResult& step, Work work);
inline constexpr auto scaledRates = "A rate with ≈ is scaled up from a part of the work.";
/// "33.0 GB/s, 4.10 GFLOP/s", as far as they are known.
std::string describeRates(const StepResult& step);
/// "1 of 1 checks hold"
std::string describeChecks(const RunReport& report, const Notebook& notebook);

/// "± 2 %", or nothing for fewer than three samples.
std::string describeSpread(const Estimate& time);
/// "12.1 µs ± 2 %"
std::string describeEstimate(const Estimate& time);
/// "1.80× faster than the baseline (1.74 to 1.86)", or "no real difference from the baseline (…)".
std::string describeComparison(const Comparison& comparison, std::string_view other);

} // namespace kernelpad
