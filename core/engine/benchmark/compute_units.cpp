// The tests of what a compute unit does by itself: arithmetic, local memory and atomics.

#include <kernelpad/engine/benchmark/meter.h>
#include <kernelpad/model/arrays/half.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <numeric>

namespace kernelpad {
namespace {

using std::size_t;
using std::uint32_t;

size_t nativeVectorBytes(const Meter& meter)
{
    const std::uint64_t floats =
        numericProperty(meter.device(), "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT").value_or(4);
    return 4 * std::clamp<size_t>(floats, 4, 16);
}

/// As many as hide the latency of a multiply-add, and still fit in the registers.
size_t chainsFor(const Meter& meter, size_t width, size_t itemSize)
{
    if (meter.isCpu())
        return std::clamp<size_t>(12 * nativeVectorBytes(meter) / (width * itemSize), 1, 12);
    return std::max<size_t>(8 / width, 1);
}

/// A CPU's driver that has to share the cores gives figures that are steady, and far too low.
void warnIfHeldBack(Meter& meter, const Meter::Timing& timing)
{
    const auto cores = static_cast<double>(meter.device().computeUnits);
    if (!meter.isCpu() || meter.options().scale != 1 || timing.busyCores >= 0.6 * cores)
        return;
    // With the result too, so that it goes wherever the figures go.
    BenchReport& report = meter.report();
    report.result.reason =
        fmt::format("The benchmark got only {:.1f} of {} cores, so its figures are too low. "
                    "Close other programs, and measure again.",
                    timing.busyCores, cores);
    report.warnings = {report.result.reason};
}

template <typename T>
void measureWidth(Meter& meter, std::string_view type, size_t width, uint32_t countsTo)
{
    const std::string label = vectorName(type, width);
    meter.announce(label, 5);
    const size_t chains = chainsFor(meter, width, sizeof(T));
    const size_t lanes = chains * width;
    const size_t steps = meter.isCpu() ? 8 : 512 / lanes;
    Kernel kernel(meter.build(width, {{"T", std::string(type)},
                                      {"CHAINS", std::to_string(chains)},
                                      {"STEPS", std::to_string(steps)}}),
                  "multiply_add");
    const NdRange range = meter.rangeOf(meter.busyGroups());
    const Buffer sums(meter.queue().context(), range.global[0] * 4);
    const auto launch = [&](uint32_t rounds) {
        return kernel.launch(meter.queue(), range, sums, T(1), T(1), rounds);
    };
    const auto check = [&](uint32_t rounds) {
        std::array<uint32_t, 64> expected{};
        for (size_t item = 0; item < expected.size(); ++item)
            for (size_t lane = 0; lane < lanes; ++lane)
                expected[item] +=
                    static_cast<uint32_t>(std::min<size_t>(item + lane + rounds * steps, countsTo));
        size_t item = 0;
        meter.require(
            std::ranges::all_of(meter.read(sums),
                                [&](uint32_t sum) { return sum == expected[item++ % 64]; }),
            label);
    };

    // A half soon stops counting, so a short launch is checked as well as the timed one.
    launch(3);
    check(3);
    const uint32_t rounds = meter.calibrate(launch, 1 << 20);
    meter.queue().zero(sums);
    const Meter::Timing timing = meter.time([&] { return launch(rounds); });
    check(rounds);
    if (std::is_same_v<T, float> && width == 16)
        warnIfHeldBack(meter, timing);
    meter.addRate({label}, 2.0 * static_cast<double>(range.global[0] * lanes * steps * rounds),
                  timing);
}

/// Adding 1 to `countsTo` leaves it as it is.
template <typename T>
void measureWidths(Meter& meter, std::string_view type, uint32_t countsTo)
{
    const size_t native = meter.isCpu() ? nativeVectorBytes(meter) / sizeof(T) : 1;
    for (size_t width = 1; width <= 16; width *= 2)
        if (!meter.options().peaksOnly || width == native || width == (meter.isCpu() ? 16 : 4))
            measureWidth<T>(meter, type, width, countsTo);
}

constexpr size_t localBytes = 16 << 10;

void measureLocalReads(Meter& meter, const std::string& label, size_t width, size_t spacing)
{
    constexpr size_t parts = 4;
    const size_t part = localBytes / parts / (4 * width);
    meter.announce(label, 4);
    Kernel kernel(
        meter.build(width, {{"PARTS", std::to_string(parts)}, {"PART", std::to_string(part)}}),
        "sum_local");
    const NdRange range = meter.rangeOf(meter.steadyGroups());
    const Buffer sums(meter.queue().context(), range.global[0] * 4);
    // In a round, each work-item reads the whole array once.
    const auto launch = [&](uint32_t rounds) {
        return kernel.launch(meter.queue(), range, sums, spacing, rounds * part);
    };
    const uint32_t rounds = meter.calibrate(launch, 1 << 20);
    meter.queue().zero(sums);
    const Meter::Timing timing = meter.time([&] { return launch(rounds); });

    uint32_t expected = 0;
    for (uint32_t word = 0; word < localBytes / 4; ++word)
        expected += scramble(word) * rounds;
    meter.require(std::ranges::count(meter.read(sums), expected) == std::ssize(meter.read(sums)),
                  label);
    meter.addRate({label}, static_cast<double>(range.global[0] * localBytes * rounds), timing);
}

} // namespace

void measureArithmetic(Meter& meter, DType type)
{
    if (type == DType::Float32)
        measureWidths<float>(meter, "float", 1 << 24);
    else if (type == DType::UInt32)
        measureWidths<uint32_t>(meter, "uint", UINT32_MAX);
    else if (type == DType::Float64 && meter.device().fp64)
        measureWidths<double>(meter, "double", UINT32_MAX);
    else if (type == DType::Float16 && meter.device().fp16)
        measureWidths<Half>(meter, "half", 1 << 11);
    else if (type == DType::Float64)
        meter.refuse("The driver offers no double precision (cl_khr_fp64).");
    else
        meter.refuse("The driver offers no arithmetic in half precision (cl_khr_fp16).");
}

void measureLocalMemory(Meter& meter)
{
    if (meter.device().localMemSize < localBytes)
        return meter.refuse(fmt::format("The test needs {} of local memory, and the device has {}.",
                                        formatBytes(localBytes),
                                        formatBytes(meter.device().localMemSize)));
    for (const size_t width : {1, 4, 16})
        measureLocalReads(meter, vectorName("uint", width), width, 1);
    if (!meter.isCpu())
        measureLocalReads(meter, "uint, one bank", 1, 32);
}

void measureAtomics(Meter& meter)
{
    struct Case {
        const char* label;
        const char* kernel;
        size_t spacing;
    };
    // Cores that write to one cache line contend for it, even with a counter each.
    const size_t apart = meter.isCpu() ? 32 : 1;
    const Program program = meter.build(1);
    const NdRange range = meter.rangeOf(meter.steadyGroups());
    const size_t items = range.global[0];
    const Buffer counters(meter.queue().context(), items * apart * 4);
    for (const Case& one :
         {Case{"global, shared", "add_global", 0}, Case{"global, one each", "add_global", apart},
          Case{"local, shared", "add_local", 0}, Case{"local, one each", "add_local", 1}}) {
        meter.announce(one.label, 4);
        Kernel kernel(program, one.kernel);
        const auto launch = [&](uint32_t rounds) {
            meter.queue().zero(counters);
            return kernel.launch(meter.queue(), range, counters, one.spacing, rounds);
        };
        const uint32_t rounds = meter.calibrate(launch, 1 << 20);
        const Meter::Timing timing = meter.time([&] { return launch(rounds); });
        const std::vector<uint32_t> sums = meter.read(counters);
        const auto expected = static_cast<uint32_t>(items * (size_t{rounds} * (rounds + 1) / 2));
        meter.require(std::accumulate(sums.begin(), sums.end(), uint32_t{0}) == expected,
                      one.label);
        meter.addRate({one.label}, static_cast<double>(items * rounds), timing);
    }
}

} // namespace kernelpad
