#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/random.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/built_in/combination.h>
#include <kernelpad/ops/built_in/histogram.h>
#include <kernelpad/ops/built_in/proof.h>
#include <kernelpad/ops/built_in/support.h>
#include <kernelpad/ops/built_in/tiles.h>
#include <kernelpad/ops/built_in/tunables.h>
#include <kernelpad/ops/separate_slots.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kernelpad {
namespace {

using detail::addTunable;

constexpr std::size_t mostBins = std::size_t{1} << 24;

DType checkedType(const ElementType& type, const HistogramOptions& options)
{
    const std::optional<DType> dtype = type.dtype();
    if (!dtype || dtype == DType::Float16 || isComplex(*dtype))
        throw argumentError("'histogram' takes integers, float32 or float64, and was given {}. "
                            "Convert the array first.",
                            type.name());
    if (options.bins == 0 || options.bins > mostBins)
        throw argumentError("'histogram' takes from 1 to {} bins, and was asked for {}.",
                            formatCount(mostBins), formatCount(options.bins));
    if (!(options.low < options.high) || !std::isfinite(options.high - options.low))
        throw argumentError("'histogram' needs finite numbers with low < high, and was given {} "
                            "and {}.",
                            options.low, options.high);
    return *dtype;
}

/// The `edges` of kernels/histogram.h. As in NumPy, those for floats are rounded to the element
/// type.
template <typename T>
std::vector<T> edgesOf(const HistogramOptions& options)
{
    using Limits = std::numeric_limits<T>;
    const auto rounded = [](double edge) {
        return edge >= static_cast<double>(Limits::max())      ? Limits::max()
               : edge <= static_cast<double>(Limits::lowest()) ? Limits::lowest()
                                                               : static_cast<T>(edge);
    };
    const double step = (options.high - options.low) / static_cast<double>(options.bins);
    std::vector<T> edges;
    for (std::size_t bin = 0; bin < options.bins; ++bin) {
        const double edge = static_cast<double>(bin) * step + options.low;
        if (edge > static_cast<double>(Limits::max()))
            break;
        edges.push_back(rounded(Limits::is_integer ? std::ceil(edge) : edge));
    }
    if (edges.empty() || options.high < static_cast<double>(Limits::lowest()))
        return {1, 0}; // nothing lies between these
    edges.push_back(rounded(Limits::is_integer ? std::floor(options.high) : options.high));
    return edges;
}

/// Sets the kernel's arguments that describe the bins.
template <typename T>
void setBins(Kernel& kernel, const Queue& queue, const HistogramOptions& options)
{
    using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
    const std::vector<T> edges = edgesOf<T>(options);
    const double scale = static_cast<double>(options.bins) / (options.high - options.low);
    const double offset = (static_cast<double>(edges.front()) - options.low) * scale;
    const auto limited = [](double value) {
        return static_cast<Real>(std::clamp<double>(value, 0, std::numeric_limits<Real>::max()));
    };
    kernel.setArg(kernel.argIndex("edges"), DeviceArray(queue, edges));
    kernel.setArg(kernel.argIndex("top"), edges.size() - 2);
    kernel.setArg(kernel.argIndex("scale"), limited(scale));
    kernel.setArg(kernel.argIndex("offset"), limited(offset));
}

Trial makeTrial(const HistogramTemplate& compiled, const Queue& queue,
                const detail::TestInput& bytes)
{
    const auto histogram = std::make_shared<Histogram>(compiled, queue, bytes.host.shape());
    histogram->bind("src", bytes.device);
    return {histogram, {"dest"}, [bytes](const Operation& done) {
                std::vector<std::uint32_t> wanted(256);
                for (const std::uint8_t value : bytes.host.values<std::uint8_t>())
                    ++wanted[value];
                return done.array("dest").toVector<std::uint32_t>(done.queue()) == wanted;
            }};
}

/// Tests the template on the bins' edges, on values between them, and on random values.
template <typename T>
bool countsRightly(const HistogramTemplate& compiled, const Queue& queue, std::size_t length)
{
    const std::vector<T> edges = edgesOf<T>(compiled.options());
    const HostArray src = detail::randomInput(compiled.type(), {length}, 1, false);
    std::vector<std::uint32_t> counts(compiled.options().bins);
    std::size_t index = 0;
    for (T& value : detail::memoryAs<T>(src)) {
        const std::size_t edge = splitMix(2, ++index) % edges.size();
        if (index % 4 == 1)
            value = edges[edge];
        else if (index % 2 == 0 && edge > 0)
            value = std::midpoint(edges[edge - 1], edges[edge]);
        if (value >= edges.front() && value <= edges.back())
            ++counts[std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1];
    }
    const HostArray dest(DType::UInt32, {counts.size()});
    dest.set(counts);
    return detail::gives(std::make_shared<Histogram>(compiled, queue, src.shape()), {{"src", src}},
                         {{"dest", dest}});
}

/// Calls `function(T{})` with the type that the kernels see.
template <typename Function>
void visitElement(DType type, Function function)
{
    visitDType(type == DType::Bool ? DType::UInt8 : type, [&]<typename T>(T element) {
        if constexpr (std::is_arithmetic_v<T>)
            function(element);
    });
}

TuningRequest requestFor(const Context& context, KernelStyle style)
{
    TuningRequest request{.operation = "histogram", .arguments = {{"style", styleName(style)}}};
    if (style == KernelStyle::Gpu) {
        addTunable(request, "GROUP", fittingGroupSize(context, 512), {256, 512, 1024},
                   {.most = fittingGroupSize(context, 1024)});
        addTunable(request, "LOADS", 4, {1, 2, 4}, {.most = 16});
    }
    addTunable(request, "WAVES", 8, {2, 4, 8, 16}, {.most = 4096});
    detail::searchOnUnsigned(
        request, 1,
        [style](const Queue& queue, const detail::TestInput& bytes, const Tuning& tuning) {
            return makeTrial({queue.context(), DType::UInt8, {}, detail::onTrial(tuning), style},
                             queue, bytes);
        });
    return request;
}

ProgramSource sourceFor(const Context& context, DType type, std::size_t bins, KernelStyle style)
{
    const bool isGpu = style == KernelStyle::Gpu;
    const std::size_t counters = (itemSize(type) == 1 ? 256 : bins) + (isGpu ? 0 : 16);
    const std::size_t room = detail::localMemoryOf(context) - (isGpu ? 1024 : 0);
    const std::size_t copies =
        std::min<std::size_t>(std::bit_floor(room / 4 / counters), isGpu ? 32 : 8);
    ProgramSource source = detail::sourceWithArithmetic("histogram", context, type);
    source.parts.push_back(builtInSource("histogram", style).parts.front());
    source.defines = {{"Element", std::string(openClName(type))},
                      {"Real", type == DType::Float64 ? "double" : "float"},
                      {"FLOATING", isInteger(type) ? "0" : "1"},
                      {"BINS", std::to_string(bins)},
                      {"COPIES", std::to_string(copies)}};
    return source;
}

} // namespace

HistogramTemplate::HistogramTemplate(const Context& context, const ElementType& type,
                                     const HistogramOptions& options, const Tuner& tuner,
                                     KernelStyle style)
    : BuiltInTemplate(context, checkedType(type, options), style,
                      [&](DType element, KernelStyle chosen) {
                          return OperationTemplate(
                              context, sourceFor(context, element, options.bins, chosen),
                              requestFor(context, chosen), tuner);
                      }),
      options_(options)
{
    detail::prove(compiled(), tuner, [&](const Queue& queue) {
        bool isRight = false;
        visitElement(this->type(), [&]<typename T>(T) {
            isRight = countsRightly<T>(*this, queue, 37) && countsRightly<T>(*this, queue, 150'001);
        });
        return isRight;
    });
}

Histogram::Histogram(const HistogramTemplate& histogram, const Queue& queue, const Shape& shape)
    : Operation(histogram.compiled(), queue), clear_(histogram.compiled().kernel("clear_words")),
      kernel_(histogram.compiled().kernel("histogram"))
{
    const std::size_t size = elementCount(shape);
    if (size > UINT32_MAX)
        throw argumentError("'histogram' counts in 32 bits, so it takes at most {} elements, and "
                            "was given {}. Count parts of the array, and add up the results.",
                            formatCount(UINT32_MAX), formatCount(size));
    std::vector<Dimension> dimensions;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        dimensions.emplace_back(shape[axis], Padding{.exact = axis > 0});
    addSlot("src", Slot(histogram.type(), dimensions));
    addSlot("dest", Slot(DType::UInt32, Shape{histogram.options().bins}));

    // A work-group should count far more elements than it has counters to clear and add up.
    const std::size_t groups = std::min(
        divUp(size, 1 << 16), detail::computeUnitsOf(queue) * histogram.compiled().tuned("WAVES"));
    range_ = {groups * kernel_.signature().requiredLocalSize.front()};
    kernel_.setArg(kernel_.argIndex("size"), size);
    visitElement(histogram.type(),
                 [&]<typename T>(T) { setBins<T>(kernel_, queue, histogram.options()); });
}

void Histogram::enqueue()
{
    detail::requireSeparateSlots(*this);
    detail::clearWords(clear_, queue(), array("dest"));
    kernel_.setArg(kernel_.argIndex("src"), array("src"));
    kernel_.setArg(kernel_.argIndex("dest"), array("dest"));
    kernel_.enqueue(queue(), range_);
}

std::vector<detail::BenchmarkCase> detail::casesOfHistogram(const BenchmarkSize& size)
{
    const std::size_t length = 4 * size.side * size.side;
    return {{"histogram", {length}, length, [=](const Queue& queue, const Tuner& tuner) {
                 return makeTrial({queue.context(), DType::UInt8, {}, tuner}, queue,
                                  {queue, DType::UInt8, length});
             }}};
}

} // namespace kernelpad
