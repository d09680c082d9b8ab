// bench-ops [--side N] [--tune | --defaults] [--unpadded] [--json] [OPERATION...]
//
// The built-in operations beside the driver's copy, on the device that KERNELPAD_DEVICE names.
// --tune searches first and lists the variants on stderr; --defaults ignores the tuning cache.
// --json prints the device's type and name, and then a line of JSON for each case.

#include <kernelpad/model/units.h>
#include <kernelpad/ops/benchmark.h>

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
            else if (word == "--json")
                json = true;
            else
                options.only.push_back(word);
        }
        const Context context;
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
