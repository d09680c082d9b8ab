// The tests of what a compute unit does by itself: arithmetic, dot products, local memory and
// atomics.

#include <kernelpad/engine/benchmark/meter.h>
#include <kernelpad/model/arrays/half.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <future>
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
    // The warning is also stored in the result, so that it stays with the figures.
    BenchReport& report = meter.report();
    report.result.reason =
        fmt::format("The benchmark got only {:.1f} of {} cores, so its figures are too low. "
                    "Close other programs, and measure again.",
                    timing.busyCores, cores);
    report.warnings = {report.result.reason};
}

/// What the kernel adds to its sum for a chain that has counted so many steps.
template <typename T>
uint32_t countedBy(size_t start, size_t steps)
{
    if constexpr (std::is_same_v<T, std::uint64_t>)
        return static_cast<uint32_t>(start + 2 * steps);
    else if constexpr (std::is_integral_v<T>)
        return static_cast<T>(start + steps);
    // Adding 1 to a large float leaves it as it is.
    const size_t most = std::is_same_v<T, Half>    ? 1 << 11
                        : std::is_same_v<T, float> ? 1 << 24
                                                   : UINT32_MAX;
    return static_cast<uint32_t>(std::min(start + steps, most));
}

/// The kernel of bench_arithmetic.cl at one width.
struct Chains {
    size_t width;
    size_t lanes; ///< in all chains of a work-item
    size_t steps;
    Program program;
};

Chains buildChains(const Meter& meter, DType type, size_t width)
{
    const size_t chains = chainsFor(meter, width, itemSize(type));
    const size_t steps = meter.isCpu() ? 8 : 512 / (chains * width);
    return {width, chains * width, steps,
            meter.build(width, {{"T", std::string(openClName(type))},
                                {"UPPER_HALF", type == DType::UInt64 ? "1" : "0"},
                                {"CHAINS", std::to_string(chains)},
                                {"STEPS", std::to_string(steps)}})};
}

template <typename T>
void measureWidth(Meter& meter, const Chains& chains)
{
    const std::string label = vectorName(openClName(dtypeOf<T>), chains.width);
    meter.announce(label, 5);
    const size_t lanes = chains.lanes;
    const size_t steps = chains.steps;
    T increment(1);
    if constexpr (std::is_same_v<T, std::uint64_t>)
        increment |= increment << 32;
    Kernel kernel(chains.program, "multiply_add");
    const NdRange range = meter.rangeOf(meter.busyGroups());
    const Buffer sums(meter.queue().context(), range.global[0] * 4);
    const auto launch = [&](uint32_t rounds) {
        return kernel.launch(meter.queue(), range, sums, T(1), increment, rounds);
    };
    const auto check = [&](uint32_t rounds) {
        std::array<uint32_t, 64> expected{};
        for (size_t item = 0; item < expected.size(); ++item)
            for (size_t lane = 0; lane < lanes; ++lane)
                expected[item] += countedBy<T>(item + lane, rounds * steps);
        size_t item = 0;
        meter.require(
            std::ranges::all_of(meter.read(sums),
                                [&](uint32_t sum) { return sum == expected[item++ % 64]; }),
            label);
    };

    // A half soon stops counting, so a short launch is checked as well as the timed one.
    launch(3);
    check(3);
    // With an even number, a uchar could come full circle and look as if it had never counted.
    const uint32_t rounds = meter.calibrate(launch, 1 << 20) | 1;
    meter.queue().zero(sums);
    const Meter::Timing timing = meter.time([&] { return launch(rounds); });
    check(rounds);
    if (std::is_same_v<T, float> && chains.width == 16)
        warnIfHeldBack(meter, timing);
    meter.addRate({label}, 2.0 * static_cast<double>(range.global[0] * lanes * steps * rounds),
                  timing);
}

template <typename T>
void measureWidths(Meter& meter)
{
    const size_t native = meter.isCpu() ? nativeVectorBytes(meter) / sizeof(T) : 1;
    meter.announce("building", 5);
    std::vector<std::future<Chains>> builds;
    for (size_t width = 1; width <= 16; width *= 2)
        if (!meter.options().peaksOnly || width == native || width == (meter.isCpu() ? 16 : 4))
            builds.push_back(
                std::async(std::launch::async, buildChains, std::cref(meter), dtypeOf<T>, width));
    // A compiler that is still running would slow a CPU's kernels.
    for (const std::future<Chains>& build : builds)
        build.wait();
    for (std::future<Chains>& build : builds)
        measureWidth<T>(meter, build.get());
}

/// One way of writing a dot product, as bench_dot.cl names it.
struct DotForm {
    const char* label;
    const char* name;
    size_t width = 1;
    const char* options = "";
};

/// The sum of one work-item of bench_dot.cl.
uint32_t sumOfDotChains(size_t item, size_t lanes, uint32_t weights, size_t steps)
{
    std::vector<uint32_t> chains(lanes);
    for (size_t lane = 0; lane < lanes; ++lane)
        chains[lane] = scramble(static_cast<uint32_t>(1 + lane + item * lanes)) >> 2;
    const auto product = [weights](uint32_t x, int shift) {
        return (x >> shift & 255) * (weights >> shift & 255);
    };
    for (size_t step = 0; step < steps; ++step)
        for (uint32_t& x : chains)
            x += product(x, 0) + product(x, 8) + product(x, 16) + product(x, 24);
    return std::accumulate(chains.begin(), chains.end(), uint32_t{0});
}

void measureDotForm(Meter& meter, const DotForm& form)
{
    // With these weights, no sum overflows in 2^20 steps.
    constexpr uint32_t weights = 0x04030201;
    constexpr size_t steps = 16;
    const size_t chains = form.width == 1 ? 8 : 4;
    Kernel kernel(meter.build(form.width,
                              {{"FORM", form.name},
                               {"CHAINS", std::to_string(chains)},
                               {"STEPS", std::to_string(steps)}},
                              form.options),
                  "dot_products");
    const NdRange range = meter.rangeOf(meter.busyGroups());
    const Buffer sums(meter.queue().context(), range.global[0] * 4);
    const auto launch = [&](uint32_t rounds) {
        return kernel.launch(meter.queue(), range, sums, weights, rounds);
    };
    const uint32_t rounds = meter.calibrate(launch, (1 << 20) / steps);
    meter.queue().zero(sums);
    const Meter::Timing timing = meter.time([&] { return launch(rounds); });

    const size_t lanes = chains * form.width;
    std::array<uint32_t, 4> expected{};
    for (size_t item = 0; item < expected.size(); ++item)
        expected[item] = sumOfDotChains(item, lanes, weights, rounds * steps);
    size_t item = 0;
    meter.require(std::ranges::all_of(meter.read(sums),
                                      [&](uint32_t sum) { return sum == expected[item++ % 4]; }),
                  form.label);
    meter.addRate({form.label}, 8.0 * static_cast<double>(range.global[0] * lanes * steps * rounds),
                  timing);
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
    if (type == DType::Float64 && !meter.device().fp64)
        return meter.refuse("The driver offers no double precision (cl_khr_fp64).");
    if (type == DType::Float16 && !meter.device().fp16)
        return meter.refuse("The driver offers no arithmetic in half precision (cl_khr_fp16).");
    visitDType(type, [&]<typename T>(T) {
        if constexpr (std::is_unsigned_v<T> || std::is_floating_point_v<T> ||
                      std::is_same_v<T, Half>)
            measureWidths<T>(meter);
    });
}

void measureDotProducts(Meter& meter)
{
    std::vector<DotForm> forms{{"written out", "WRITTEN_OUT", meter.isCpu() ? 16U : 1U}};
    if (hasExtension(meter.device(), "cl_khr_integer_dot_product"))
        forms.push_back({"dot_acc_sat", "EXTENSION", 1, "-cl-std=CL3.0"});
    if (meter.device().platform == "NVIDIA CUDA" &&
        numericProperty(meter.device(), "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV") >= 7U)
        forms.push_back({"dp4a, in PTX", "PTX"});
    for (const DotForm& form : forms) {
        meter.announce(form.label, forms.size());
        measureDotForm(meter, form);
    }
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
