// bench-ops [--side N] [--tune] [--defaults] [OPERATION...]
//
// The built-in operations beside the driver's copy, on the device that KERNELPAD_DEVICE names.
// --tune searches first and lists the variants on stderr; --defaults ignores the tuning cache.

#include <kernelpad/model/units.h>
#include <kernelpad/ops/benchmark.h>

#include <fmt/core.h>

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

} // namespace

int main(int argc, char** argv)
{
    try {
        OperationBenchmarkOptions options{.progress = printTiming};
        for (int i = 1; i < argc; ++i) {
            const std::string word = argv[i];
            if (word == "--side" && i + 1 < argc)
                options.side = std::stoull(argv[++i]);
            else if (word == "--tune")
                options.tuner = Tuner::refreshing({.progress = printVariant});
            else if (word == "--defaults")
                options.tuner = Tuner::stubbed();
            else
                options.only.push_back(word);
        }
        const Context context;
        fmt::print("{}\n{:12} {:17} {:>9} {:>8} {:>8} {:>8}\n", context.device().name(),
                   "operation", "shape", "ms", "GB/s", "of copy", "tuning s");
        benchmarkOperations(context, options);
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
