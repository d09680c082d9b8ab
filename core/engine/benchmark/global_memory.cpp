#include <kernelpad/engine/benchmark/meter.h>

#include <bit>
#include <numeric>

namespace kernelpad {
namespace {

using std::size_t;
using std::uint32_t;

constexpr size_t depth = 4;

/// Far beyond any cache. Drivers understate those, so the size also grows with the device.
Buffer largeBuffer(const Meter& meter)
{
    const size_t cache =
        numericProperty(meter.device(), "CL_DEVICE_GLOBAL_MEM_CACHE_SIZE").value_or(0);
    const size_t wanted = std::max(std::bit_ceil(8 * cache), meter.device().computeUnits << 24);
    return {meter.queue().context(),
            meter.fitting(std::clamp<size_t>(wanted, 256 << 20, 2U << 30))};
}

size_t suitedWidth(const Meter& meter)
{
    return meter.isCpu() ? 16 : 4;
}

/// The kernels of bench_memory.cl at one width.
class Kernels {
public:
    struct Division {
        size_t groups;
        size_t tiles; ///< for each group
    };

    Kernels(Meter& meter, size_t width)
        : meter_(meter), width_(width),
          program_(meter.build(width, {{"DEPTH", std::to_string(depth)}}))
    {
    }

    Kernel get(std::string_view name) const { return {program_, name}; }
    size_t width() const { return width_; }
    size_t tileBytes() const { return 4 * width_ * depth * meter_.groupSize(); }

    /// A CPU gets a few long runs. A GPU gets many short ones, of `itemBytes` for each work-item.
    Division divide(size_t bytes, size_t itemBytes = 0) const
    {
        const size_t tiles = bytes / tileBytes();
        const size_t each = meter_.isCpu() ? tiles / std::bit_ceil(meter_.busyGroups())
                                           : itemBytes / (4 * width_ * depth);
        const size_t fitted = std::clamp<size_t>(each, 1, tiles);
        return {tiles / fitted, fitted};
    }

    void writeDifferences(const Buffer& data, size_t stride) const
    {
        const auto [groups, tiles] = divide(data.size());
        get("write_differences")
            .launch(meter_.queue(), meter_.rangeOf(groups), data, stride, tiles);
    }

    Event write(Kernel& kernel, const Buffer& data, uint32_t seed) const
    {
        const auto [groups, tiles] = divide(data.size());
        return kernel.launch(meter_.queue(), meter_.rangeOf(groups), data, seed, tiles);
    }

    /// Whether every word is what `write` stores with this seed.
    bool holds(const Buffer& data, uint32_t seed) const
    {
        const auto [groups, tiles] = divide(data.size(), 256);
        const Buffer counts(meter_.queue().context(), groups * 4);
        meter_.queue().zero(counts);
        get("count_right")
            .launch(meter_.queue(), meter_.rangeOf(groups), data, counts, seed, tiles);
        const std::vector<uint32_t> right = meter_.read(counts);
        return std::accumulate(right.begin(), right.end(), size_t{0}) == data.size() / 4;
    }

private:
    Meter& meter_;
    size_t width_;
    Program program_;
};

/// Of the words of write_differences, from `first` up to `end`, at their stride.
uint32_t sumBetween(size_t first, size_t end)
{
    return scramble(static_cast<uint32_t>(end)) - scramble(static_cast<uint32_t>(first));
}

/// A step that visits each of `count` places in a circle once. It is near the golden section, so
/// that any few steps in a row are well spread too: a device may not run all groups at once.
size_t scatteringStep(size_t count)
{
    size_t step = count * 618 / 1000;
    while (std::gcd(step, count) != 1)
        ++step;
    return step;
}

/// Work-groups that go round the first `bytes` of an array of differences, and add up what they
/// read.
class Circuit {
public:
    Circuit(Meter& meter, const Kernels& kernels, Buffer data, size_t bytes, size_t groups)
        : meter_(meter), kernel_(kernels.get("sum_run")), data_(std::move(data)),
          sums_(meter.queue().context(), groups * 4), vectors_(bytes / (4 * kernels.width())),
          tiles_(bytes / kernels.tileBytes()), tileWords_(kernels.tileBytes() / 4), groups_(groups)
    {
    }

    /// Each group starts where the one before it ends, unless they are scattered.
    Event launch(size_t tiles, bool scattered)
    {
        spacing_ = static_cast<uint32_t>(scattered ? (scatteringStep(groups_) << 32) / groups_
                                                   : (tiles << 32) / tiles_);
        return kernel_.launch(meter_.queue(), meter_.rangeOf(groups_), data_, sums_, vectors_,
                              spacing_, tiles);
    }

    void measure(BenchPoint point, size_t tiles, bool scattered)
    {
        meter_.queue().zero(sums_);
        const Meter::Timing timing = meter_.time([&] { return launch(tiles, scattered); });
        uint32_t group = 0;
        for (const uint32_t sum : meter_.read(sums_)) {
            const size_t first = size_t{static_cast<uint32_t>(group++ * spacing_)} * tiles_ >> 32;
            meter_.require(sum == sumUpTo(first + tiles) - sumUpTo(first), point.label);
        }
        meter_.addRate(std::move(point), static_cast<double>(groups_ * tiles * tileWords_ * 4),
                       timing);
    }

private:
    /// Of so many tiles from the start, which may be several laps.
    uint32_t sumUpTo(size_t tiles) const
    {
        const size_t words = tiles_ * tileWords_;
        uint32_t sum = static_cast<uint32_t>(tiles / tiles_) * sumBetween(0, words);
        for (size_t section = 0; section < words; section += words / depth)
            sum += sumBetween(section, section + tiles % tiles_ * tileWords_ / depth);
        return sum;
    }

    Meter& meter_;
    Kernel kernel_;
    Buffer data_;
    Buffer sums_;
    size_t vectors_;
    size_t tiles_; ///< in one lap
    size_t tileWords_;
    size_t groups_;
    uint32_t spacing_ = 0;
};

/// Calls `measure` with the kernels and the label of each width. Those of the suited width, which
/// also make and check the data, are built only once.
template <typename Measure>
void forEachWidth(Meter& meter, const Kernels& suited, Measure measure)
{
    const std::vector<size_t> widths =
        meter.options().peaksOnly ? std::vector{suitedWidth(meter)} : std::vector<size_t>{1, 4, 16};
    for (const size_t width : widths) {
        const std::string label = vectorName("uint", width);
        meter.announce(label, widths.size());
        measure(width == suitedWidth(meter) ? suited : Kernels(meter, width), label);
    }
}

} // namespace

void measureRead(Meter& meter)
{
    const Kernels suited(meter, suitedWidth(meter));
    const Buffer data = largeBuffer(meter);
    suited.writeDifferences(data, 1);
    forEachWidth(meter, suited, [&](const Kernels& kernels, const std::string& label) {
        const auto [groups, tiles] = kernels.divide(data.size(), 256);
        Circuit(meter, kernels, data, data.size(), groups).measure({label}, tiles, false);
    });
}

void measureWrite(Meter& meter)
{
    const Kernels suited(meter, suitedWidth(meter));
    const Buffer data = largeBuffer(meter);
    forEachWidth(meter, suited, [&](const Kernels& kernels, const std::string& label) {
        const auto seed = static_cast<uint32_t>(kernels.width());
        Kernel kernel = kernels.get("write_run");
        const Meter::Timing timing = meter.time([&] { return kernels.write(kernel, data, seed); });
        meter.require(suited.holds(data, seed), label);
        meter.addRate({label}, static_cast<double>(data.size()), timing);
    });
}

void measureCopy(Meter& meter)
{
    const Kernels suited(meter, suitedWidth(meter));
    const Buffer from = largeBuffer(meter);
    const Buffer to(meter.queue().context(), from.size());
    Kernel writer = suited.get("write_run");
    forEachWidth(meter, suited, [&](const Kernels& kernels, const std::string& label) {
        const auto seed = static_cast<uint32_t>(100 + kernels.width());
        suited.write(writer, from, seed).wait();
        Kernel kernel = kernels.get("copy_run");
        const Kernels::Division division = kernels.divide(from.size());
        const Meter::Timing timing = meter.time([&] {
            return kernel.launch(meter.queue(), meter.rangeOf(division.groups), from, to,
                                 division.tiles);
        });
        meter.require(suited.holds(to, seed), label);
        meter.addRate({label}, 2 * static_cast<double>(from.size()), timing);
    });
}

void measureWorkingSet(Meter& meter)
{
    const Kernels kernels(meter, suitedWidth(meter));
    const size_t smallest = std::max<size_t>(16 << 10, kernels.tileBytes());
    const Buffer data = largeBuffer(meter);
    kernels.writeDifferences(data, 1);
    // A CPU's groups run one after another, and so must each go on where the last one ended. A
    // GPU's run all at once: scattered, none finds what another has only just brought in.
    const bool scattered = !meter.isCpu();
    const size_t groups = meter.steadyGroups();
    for (size_t bytes = smallest; bytes <= data.size(); bytes *= 2) {
        const std::string label = sizeName(bytes);
        meter.announce(label, std::bit_width(data.size() / smallest));
        Circuit circuit(meter, kernels, data, bytes, groups);
        const size_t tiles =
            meter.calibrate([&](uint32_t count) { return circuit.launch(count, scattered); },
                            1 << 24, scattered ? 0.25 : 1);
        const size_t lap = divUp(bytes / kernels.tileBytes(), groups);
        circuit.measure({label, {}, static_cast<double>(bytes)}, std::max(tiles, lap), scattered);
    }
}

void measureStride(Meter& meter)
{
    constexpr size_t widest = 64;
    const Kernels suited(meter, suitedWidth(meter));
    const Kernels scalar(meter, 1);
    const Buffer data = largeBuffer(meter);
    Kernel kernel = scalar.get("sum_strided");
    for (size_t stride = 1; stride <= widest; stride *= 2) {
        const std::string label = std::to_string(stride);
        meter.announce(label, std::bit_width(widest));
        suited.writeDifferences(data, stride);
        const Kernels::Division division = scalar.divide(data.size() / stride, 128);
        const Buffer sums(meter.queue().context(), division.groups * 4);
        meter.queue().zero(sums);
        const Meter::Timing timing = meter.time([&] {
            return kernel.launch(meter.queue(), meter.rangeOf(division.groups), data, sums, stride,
                                 division.tiles);
        });
        const size_t run = data.size() / 4 / division.groups;
        size_t first = 0;
        for (const uint32_t sum : meter.read(sums)) {
            meter.require(sum == sumBetween(first, first + run), "stride " + label);
            first += run;
        }
        meter.addRate({label, {}, static_cast<double>(stride)},
                      static_cast<double>(data.size()) / static_cast<double>(stride), timing);
    }
}

} // namespace kernelpad
