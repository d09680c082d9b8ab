#include <kernelpad/benchmark/catalogue.h>
#include <kernelpad/engine/benchmark/device_benchmark.h>
#include <kernelpad/engine/benchmark/meter.h>
#include <kernelpad/ops/built_in/benchmark.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

void measureOperations(Meter& meter)
{
    // The driver's copy comes first. The side changes the cases' shapes, and not their order.
    const std::vector<detail::BenchmarkCase> cases = detail::benchmarkCases({64});
    const std::vector<BenchPoint>& points = meter.report().result.points;
    const auto announce = [&](std::string_view what, double part, std::string_view detail = {}) {
        meter.announce(what, cases.size() + 1, part, detail);
    };
    const TuningOptions tuning{
        .progress =
            [&](const TuningProgress& tried) {
                announce("tuning " + tried.operation,
                         static_cast<double>(tried.done) / static_cast<double>(tried.total + 1),
                         fmt::format(", variant {} of {}", tried.done, tried.total));
            },
        .saveFailed = [&](const Error& error) { meter.report().warnings = {error.what()}; }};
    const auto take = [&](const OperationTiming& timing) {
        if (timing.seconds <= 0)
            throw Error(ErrorKind::Device, "The driver says that its commands take no time, so the "
                                           "operations can't be timed. Try a newer driver.");
        meter.add({.label = timing.operation,
                   .value = timing.bytesPerSecond() / 1e9,
                   .spread = timing.spread,
                   .seconds = timing.seconds,
                   .shape = timing.shape,
                   .shareOfCopy = timing.shareOfCopy,
                   .gigaflops = static_cast<double>(timing.flops) / timing.seconds / 1e9});
        if (points.size() <= cases.size())
            announce(cases[points.size() - 1].operation, 0);
    };
    announce("the driver's copy", 0);
    benchmarkOperations(meter.queue().context(),
                        {.side = meter.options().side,
                         .tuner = meter.options().tune ? Tuner::refreshing(tuning) : Tuner(),
                         .progress = take});
}

void measure(Meter& meter, std::string_view test)
{
    const std::map<std::string_view, void (*)(Meter&)> tests{
        {"fp32", [](Meter& with) { measureArithmetic(with, DType::Float32); }},
        {"fp64", [](Meter& with) { measureArithmetic(with, DType::Float64); }},
        {"fp16", [](Meter& with) { measureArithmetic(with, DType::Float16); }},
        {"int8", [](Meter& with) { measureArithmetic(with, DType::UInt8); }},
        {"int16", [](Meter& with) { measureArithmetic(with, DType::UInt16); }},
        {"int32", [](Meter& with) { measureArithmetic(with, DType::UInt32); }},
        {"int64", [](Meter& with) { measureArithmetic(with, DType::UInt64); }},
        {"dot", measureDotProducts},
        {"read", measureRead},
        {"write", measureWrite},
        {"copy", measureCopy},
        {"working-set", measureWorkingSet},
        {"stride", measureStride},
        {"local", measureLocalMemory},
        {"image", measureImageReads},
        {"atomics", measureAtomics},
        {"upload", [](Meter& with) { measureTransfers(with, true); }},
        {"download", [](Meter& with) { measureTransfers(with, false); }},
        {"launch", measureLaunch},
        {operationsTest, measureOperations}};
    tests.at(test)(meter);
}

} // namespace

BenchReport benchmarkDevice(const BenchRequest& request, OpenDevice& device, Channel& channel)
{
    device.buffers({}); // a notebook's arrays may fill the device
    Meter meter(request, device.queue(), channel);
    BenchReport& report = meter.report();
    try {
        measure(meter, request.test);
        if (report.result.status == BenchResult::Status::Unfinished)
            report.result.status = BenchResult::Status::Measured;
    } catch (const Error& error) {
        report.result.status = BenchResult::Status::Failed;
        report.result.reason = error.what();
        report.failure = error.kind();
    }
    return report;
}

} // namespace kernelpad
