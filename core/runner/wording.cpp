#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/binding/launch_limits.h>
#include <kernelpad/runner/wording.h>

#include <fmt/format.h>

namespace kernelpad {

std::string describeTransfer(const Transfer& transfer)
{
    if (transfer.seconds <= 0)
        return formatBytes(transfer.bytes);
    return formatBytes(transfer.bytes) + ", " +
           formatRate(static_cast<double>(transfer.bytes) / transfer.seconds, "B/s");
}

std::string describeSizes(const StepResult& step)
{
    // Only a built-in operation runs without a global size.
    if (step.global.empty() && step.launches > 0)
        return step.launches == 1 ? "built in" : formatCount(step.launches) + " runs, built in";
    if (step.global.empty())
        return {};
    if (elementCount(step.global) == 0)
        return "no work-items, so no launch";
    return fmt::format("{}{} work-item{}{}",
                       step.launches > 1 ? formatCount(step.launches) + " launches, first of " : "",
                       formatRange(step.global), elementCount(step.global) == 1 ? "" : "s",
                       step.local.empty() ? "" : " in groups of " + formatRange(step.local));
}

std::string describeRate(const StepResult& step, Work work)
{
    const double amount = work == Work::Bytes ? step.bytes : step.flops;
    if (step.seconds <= 0 || amount <= 0 || step.simulated)
        return {};
    return (step.scaled ? "≈ " : "") +
           formatRate(amount / step.seconds, work == Work::Bytes ? "B/s" : "FLOP/s");
}

std::string describeRates(const StepResult& step)
{
    if (step.simulated)
        return "simulated time";
    std::vector rates{describeRate(step, Work::Bytes), describeRate(step, Work::Flops)};
    std::erase(rates, "");
    return fmt::format("{}{}", fmt::join(rates, ", "),
                       step.scaled && !rates.empty() ? " (scaled up from a part)" : "");
}

std::string describeChecks(const RunReport& report, const Notebook& notebook)
{
    const auto held = std::ranges::count_if(
        report.checks, [](const CheckResult& check) { return check.outcome.passed; });
    return fmt::format("{} of {} checks hold", held, notebook.checks.size());
}

std::string describeSpread(const Estimate& time)
{
    const double percent = std::max(100 * time.spread, 0.1);
    return time.count < 3 ? "" : fmt::format("± {:.{}f} %", percent, percent < 1.95 ? 1 : 0);
}

std::string describeEstimate(const Estimate& time)
{
    const std::string spread = describeSpread(time);
    return formatDuration(time.median) + (spread.empty() ? "" : ' ' + spread);
}

std::string describeComparison(const Comparison& comparison, std::string_view other)
{
    using enum Comparison::Verdict;
    if (comparison.verdict == TooFewSamples)
        return fmt::format("too few samples to compare with {}", other);
    // A wide interval shows no difference, but rules none out either.
    const bool isNoisy = comparison.high > 1.1 * comparison.low;
    if (comparison.verdict == Same)
        return fmt::format("no real difference from {}{} ({} to {}× its speed)", other,
                           isNoisy ? " shows in this noise" : "", formatFigure(comparison.low),
                           formatFigure(comparison.high));
    const bool faster = comparison.verdict == Faster;
    return fmt::format("{}× {} than {} ({} to {})",
                       formatFigure(faster ? comparison.speedUp : 1 / comparison.speedUp),
                       faster ? "faster" : "slower", other,
                       formatFigure(faster ? comparison.low : 1 / comparison.high),
                       formatFigure(faster ? comparison.high : 1 / comparison.low));
}

} // namespace kernelpad
