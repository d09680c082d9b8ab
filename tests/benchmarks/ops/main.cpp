// bench-ops [--side N] [--tune | --defaults] [--unpadded] [--json] [OPERATION...]
//
// The built-in operations beside the driver's copy, on the device that KERNELPAD_DEVICE names.
// --tune searches first and lists the variants on stderr; --defaults ignores the tuning cache.
// --json prints the device's type and name, and then a line of JSON for each case.
// --shares prints only three ratios of speeds for each case: the defaults over the cached values,
// and side - 1 over the side, padded and not.

#include "../library/timing.h"

#include <kernelpad/model/basics/units.h>
#include <kernelpad/ops/built_in/benchmark.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/operation.h>

#include <fmt/core.h>

#include <utility>

using namespace kernelpad;

namespace {

void printVariant(const TuningProgress& step)
{
    fmt::print(stderr, "  {} {}/{}  {}  {}\n", step.operation, step.done, step.total,
               formatTuning(step.values),
               step.outcome.status == VariantStatus::Ok ? formatDuration(step.outcome.seconds)
                                                        : step.outcome.message);
}

void printTiming(const OperationTiming& timing)
{
    std::string parameters;
    for (const auto& [name, value] : timing.parameters)
        parameters += fmt::format(" {}={}", name, value);
    fmt::print("{:12} {:17} {:9.3f} {:8.1f} {:6.0f} % {:8.1f} {}\n", timing.operation,
               formatShape(timing.shape), timing.seconds * 1e3, timing.bytesPerSecond() / 1e9,
               timing.shareOfCopy * 100, timing.tuningSeconds, parameters);
    std::fflush(stdout);
}

/// The speed of the first over that of the second, for equal bytes. The two take turns, as a CPU's
/// memory can be twice as fast a minute later.
double speedInTurns(const Trial& first, const Trial& second)
{
    if (!first.passes() || !second.passes())
        throw Error(ErrorKind::Check, first.operation->name() + " gave a wrong result.");
    const std::vector<double> seconds =
        benchmark::medians({[&] { return first.seconds(); }, [&] { return second.seconds(); }}, 15);
    return seconds[1] / seconds[0];
}

void printShares(const Context& context, const OperationBenchmarkOptions& options)
{
    const std::size_t side = options.side;
    if (side <= 64)
        throw Error(ErrorKind::Usage, "--shares needs a --side above 64.");
    const Queue queue(context, {.profiling = true});
    const bool isCpu = context.device().info().type == DeviceType::Cpu;
    const std::vector<detail::BenchmarkCase> cases = detail::benchmarkCases({side, true, isCpu});
    for (std::size_t i = 0; i < cases.size(); ++i) {
        if (!options.only.empty() && std::ranges::count(options.only, cases[i].operation) == 0)
            continue;
        const Trial untuned = cases[i].makeTrial(queue, Tuner::stubbed());
        fmt::print("{:.3f}", speedInTurns(untuned, cases[i].makeTrial(queue, Tuner())));
        for (const bool padded : {true, false}) {
            const detail::BenchmarkCase odd = detail::benchmarkCases({side - 1, padded, isCpu})[i];
            fmt::print(" {:.3f}", speedInTurns(odd.makeTrial(queue, Tuner::stubbed()), untuned) *
                                      static_cast<double>(odd.bytes) /
                                      static_cast<double>(cases[i].bytes));
        }
        fmt::print(" {}\n", cases[i].operation);
    }
}

void printJson(const OperationTiming& timing, std::size_t variants)
{
    fmt::print(R"({{"op": "{}", "shape": {}, "gb_per_s": {}, "of_copy": {}, "tuning_s": {}, )"
               R"("variants": {}, "scratch": {}}}{})",
               timing.operation, formatShape(timing.shape), timing.bytesPerSecond() / 1e9,
               timing.shareOfCopy, timing.tuningSeconds, variants, timing.scratchShare, '\n');
}

} // namespace

int main(int argc, char** argv)
{
    try {
        OperationBenchmarkOptions options{.progress = printTiming};
        bool json = false;
        bool shares = false;
        std::size_t variants = 0;
        const auto onVariant = [&](const TuningProgress& step) {
            printVariant(step);
            variants += step.outcome.status == VariantStatus::Ok;
        };
        for (int i = 1; i < argc; ++i) {
            const std::string word = argv[i];
            if (word == "--side" && i + 1 < argc)
                options.side = std::stoull(argv[++i]);
            else if (word == "--tune")
                options.tuner = Tuner::refreshing({.progress = onVariant});
            else if (word == "--defaults")
                options.tuner = Tuner::stubbed();
            else if (word == "--unpadded")
                options.padded = false;
            else if (word == "--shares")
                shares = true;
            else if (word == "--json")
                json = true;
            else
                options.only.push_back(word);
        }
        const Context context;
        if (shares) {
            printShares(context, options);
            return 0;
        }
        if (json) {
            const bool cpu = context.device().info().type == DeviceType::Cpu;
            fmt::print("{} {}\n", cpu ? "cpu" : "gpu", context.device().name());
            options.progress = [&](const OperationTiming& timing) {
                printJson(timing, std::exchange(variants, 0));
            };
        } else {
            fmt::print("{}\n{:12} {:17} {:>9} {:>8} {:>8} {:>8}\n", context.device().name(),
                       "operation", "shape", "ms", "GB/s", "of copy", "tuning s");
        }
        benchmarkOperations(context, options);
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
