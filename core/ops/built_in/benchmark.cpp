#include <kernelpad/measure/statistics.h>
#include <kernelpad/model/basics/clock.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ops/built_in/benchmark.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/operation.h>

#include <fmt/core.h>

#include <cstring>

namespace kernelpad {
namespace {

constexpr std::string_view copyName = "driver-copy";
constexpr std::size_t smallestSide = 64;

double scratchShareOf(const Operation& operation)
{
    for (const char* name : {"scratch", "work_area"})
        if (operation.visibleSlots().contains(name))
            return static_cast<double>(operation.slot(name).requiredBytes()) /
                   static_cast<double>(operation.slot("src").requiredBytes());
    return 0;
}

/// The largest array has 8 bytes to an element. With the copy's two, a case holds up to 24.
bool fits(std::size_t side, const DeviceInfo& device)
{
    return side <= device.maxAllocSize / 8 / side && side <= device.globalMemSize / 24 / side;
}

std::size_t chooseSide(std::size_t wanted, const DeviceInfo& device)
{
    if (wanted != 0 && wanted < smallestSide)
        throw usageError("A side of {} is too small to measure. Give {} or more.", wanted,
                         smallestSide);
    std::size_t side = wanted != 0 ? wanted : device.type == DeviceType::Gpu ? 16384 : 8192;
    while (side > smallestSide && !fits(side, device))
        side /= 2;
    if (wanted != 0 && side != wanted)
        throw deviceError("A side of {} is too large for {}, which has {} of memory and allows {} "
                          "in one array. Try {}.",
                          wanted, device.name, formatBytes(device.globalMemSize),
                          formatBytes(device.maxAllocSize), side);
    return side;
}

std::vector<detail::BenchmarkCase> chooseCases(const detail::BenchmarkSize& size,
                                               const std::vector<std::string>& only)
{
    std::vector<detail::BenchmarkCase> cases = detail::benchmarkCases(size);
    std::vector<std::string> names;
    for (const detail::BenchmarkCase& one : cases)
        if (std::ranges::count(names, one.operation) == 0)
            names.push_back(one.operation);
    for (const std::string& name : only)
        if (std::ranges::count(names, name) == 0)
            throw usageError("There is no built-in operation '{}'. The benchmark has {}.", name,
                             joinWords(names));
    std::erase_if(cases, [&](const detail::BenchmarkCase& one) {
        return !only.empty() && std::ranges::count(only, one.operation) == 0;
    });
    return cases;
}

[[noreturn]] void refuseOutput(std::string_view operation, const Shape& shape, const Queue& queue)
{
    throw Error(ErrorKind::Check,
                fmt::format("'{}' gave a wrong result for shape {} on {}, so its time would mean "
                            "nothing. Try another driver, and please report this.",
                            operation, formatShape(shape), queue.device().name()));
}

class Benchmark {
public:
    Benchmark(const Context& context, const OperationBenchmarkOptions& options, std::size_t side)
        : options_(options), queue_(context, {.profiling = true}),
          from_(context, DType::UInt8, {side * side * 4}), to_(context, DType::UInt8, from_.shape())
    {
    }

    OperationTiming timeCopy() const
    {
        const HostArray data(DType::UInt8, from_.shape());
        setRandom(data.bytes(), 1);
        from_.set(queue_, data);
        copySeconds();
        if (const HostArray copied = to_.map(queue_);
            std::memcmp(copied.bytes().data(), data.bytes().data(), data.size()) != 0)
            refuseOutput(copyName, from_.shape(), queue_);

        std::vector<double> samples;
        while (samples.size() < options_.repeats)
            samples.push_back(copySeconds());
        const Estimate seconds = estimate(samples);
        OperationTiming timing{std::string(copyName), from_.shape(), 2 * from_.size(),
                               seconds.median, 1};
        timing.spread = seconds.spread;
        return timing;
    }

    OperationTiming time(const detail::BenchmarkCase& one) const
    {
        checkStop();
        OperationTiming timing{one.operation, one.shape, one.bytes};
        timing.flops = one.flops;
        const Tuner timedTuner([&](const Context& context, const TuningRequest& request) {
            const auto start = Clock::now();
            Tuning chosen = options_.tuner.choose(context, request);
            timing.tuningSeconds += secondsSince(start);
            return chosen;
        });
        const Trial trial = one.makeTrial(queue_, timedTuner);
        if (!trial.passes())
            refuseOutput(one.operation, one.shape, queue_);

        // Each run comes straight after a copy, which also drives its data out of the caches.
        std::vector<double> copies;
        std::vector<double> runs;
        while (runs.size() < options_.repeats) {
            copies.push_back(copySeconds());
            runs.push_back(trial.seconds());
        }
        const Estimate seconds = estimate(runs);
        timing.seconds = seconds.median;
        timing.spread = seconds.spread;
        timing.shareOfCopy = timing.bytesPerSecond() * estimate(copies).median /
                             static_cast<double>(2 * from_.size());
        timing.parameters = trial.operation->parameters();
        timing.scratchShare = scratchShareOf(*trial.operation);
        return timing;
    }

private:
    void checkStop() const
    {
        if (options_.stop.stop_requested())
            throw Error(ErrorKind::Cancelled, "The benchmark was stopped.");
    }

    double copySeconds() const
    {
        checkStop();
        return queue_.time([this] { return queue_.copy(from_.buffer(), to_.buffer()); }).device;
    }

    const OperationBenchmarkOptions& options_;
    Queue queue_;
    DeviceArray from_;
    DeviceArray to_;
};

} // namespace

std::vector<OperationTiming> benchmarkOperations(const Context& context,
                                                 const OperationBenchmarkOptions& options)
{
    if (options.repeats == 0)
        throw usageError("A benchmark needs at least one repeat.");
    const std::size_t side = chooseSide(options.side, context.device().info());
    const std::vector<detail::BenchmarkCase> cases = chooseCases(
        {side, options.padded, context.device().info().type == DeviceType::Cpu}, options.only);

    const Benchmark benchmark(context, options, side);
    std::vector<OperationTiming> results;
    const auto report = [&](OperationTiming timing) {
        results.push_back(std::move(timing));
        if (options.progress)
            options.progress(results.back());
    };
    report(benchmark.timeCopy());
    for (const detail::BenchmarkCase& one : cases)
        report(benchmark.time(one));
    return results;
}

} // namespace kernelpad
