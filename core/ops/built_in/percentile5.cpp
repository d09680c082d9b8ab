#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/built_in/percentile5.h>
#include <kernelpad/ops/built_in/proof.h>
#include <kernelpad/ops/built_in/support.h>
#include <kernelpad/ops/built_in/tunables.h>
#include <kernelpad/ops/separate_slots.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace kernelpad {
namespace {

using detail::addTunable;

// The kernels have the same three constants.
constexpr std::size_t sortedRowsOnCpu = 16;
constexpr std::size_t mostHeldByItem = 64;
constexpr std::size_t searchWords = 32;

constexpr std::size_t mostSorted = 128;
constexpr std::size_t mostHeld = 16384;

std::size_t binsOf(const Percentile5Template& percentile)
{
    return std::size_t{1} << percentile.compiled().tuned("RANK_BITS");
}

/// Only a row longer than this is cut, so its histogram is under a tenth of its size.
std::size_t partSizeOf(const Percentile5Template& percentile)
{
    return 16 * binsOf(percentile);
}

DType checkedType(const ElementType& type)
{
    if (type != DType::Float32 && type != DType::Complex64)
        throw argumentError("'percentile5' takes float32 or complex64 elements, and was given {}. "
                            "Convert the array first.",
                            type.name());
    return *type.dtype();
}

std::size_t checkedColumns(std::size_t columns)
{
    if (columns > Percentile5Template::columnLimit)
        throw argumentError("'percentile5' ranks at most {} columns, and was asked for {}. Give it "
                            "a narrower range of columns.",
                            formatCount(Percentile5Template::columnLimit), formatCount(columns));
    return columns;
}

/// The longest rows that the sorting kernel and the one that holds rows are built for, or 0.
struct Capacity {
    explicit Capacity(std::size_t columns)
    {
        if (columns <= mostSorted)
            sorted = std::bit_ceil(std::max<std::size_t>(columns, 2));
        else if (columns <= mostHeld)
            held = roundUp(columns, std::bit_ceil(columns) / 8); // similar lengths share a program
    }

    std::size_t sorted = 0;
    std::size_t held = 0;
};

ProgramSource sourceFor(DType type, std::size_t columns, KernelStyle style)
{
    const Capacity capacity(columns);
    return builtInSource("percentile5", style,
                         {{"COMPLEX", isComplex(type) ? "1" : "0"},
                          {"SORT_BITS", std::to_string(std::bit_width(capacity.sorted / 2))},
                          {"HELD", std::to_string(capacity.held)}});
}

/// Whether `value` lies at a sorted position of the row. Counting is quicker than sorting.
bool liesAt(std::span<const float> row, std::size_t position, float value, float slack)
{
    const float low = value * (1 - slack);
    const float high = value * (1 + slack);
    std::uint32_t below = 0;
    std::uint32_t upTo = 0;
    for (const float other : row) {
        below += other < low ? 1 : 0;
        upTo += other <= high ? 1 : 0;
    }
    return below <= position && position < upTo;
}

/// Random rows, and the values that they are ranked by.
struct TestData {
    TestData(const Queue& queue, const HostArray& rows) : src(queue, rows), ranked(rows)
    {
        if (rows.type() == DType::Complex64) {
            ranked = HostArray(DType::Float32, rows.shape(), rows.paddedShape());
            std::ranges::transform(detail::memoryAs<std::complex<float>>(rows),
                                   detail::memoryAs<float>(ranked).begin(),
                                   [](std::complex<float> value) { return std::abs(value); });
        }
    }

    bool hasResults(const std::vector<float>& five) const
    {
        if (five == *verified)
            return true;
        const std::size_t rows = src.shape()[0];
        const std::size_t last = src.shape()[1] - 1;
        const std::array<std::size_t, 5> positions{0, last, last / 4, 3 * last / 4, last / 2};
        const float slack = src.type() == DType::Complex64 ? 1e-6F : 0;
        const float* values = detail::memoryAs<float>(ranked).data();
        for (std::size_t row = 0; row < rows; ++row)
            for (std::size_t i = 0; i < positions.size(); ++i)
                if (!liesAt({values + row * ranked.paddedShape()[1], last + 1}, positions[i],
                            five[i * rows + row], slack))
                    return false;
        *verified = five;
        return true;
    }

    DeviceArray src;
    HostArray ranked;
    /// Results that have passed already, which spares the later variants the counting.
    std::shared_ptr<std::vector<float>> verified = std::make_shared<std::vector<float>>();
};

Trial makeTrial(const Percentile5Template& compiled, const Queue& queue, const TestData& data)
{
    const auto percentile = std::make_shared<Percentile5>(compiled, queue, data.src.shape());
    percentile->bind("src", data.src);
    return {percentile, {"dest"}, [data](const Operation& done) {
                return data.hasResults(done.array("dest").toVector<float>(done.queue()));
            }};
}

void addGroupSize(TuningRequest& request, const Context& context, std::size_t columns)
{
    const Capacity capacity(columns);
    const auto room = static_cast<std::int64_t>(context.device().info().localMemSize /
                                                (sizeof(float) * (capacity.sorted + 1)));
    const std::int64_t largest = fittingGroupSize(context, std::clamp<std::int64_t>(room, 1, 1024));
    // About 32 keys for each work-item, or as many short rows as leave room for more work-groups.
    const auto wanted = static_cast<std::int64_t>(
        capacity.sorted != 0 ? std::clamp<std::size_t>(2048 / capacity.sorted, 32, 128)
                             : std::clamp<std::size_t>(std::bit_ceil(columns) / 32, 32, 512));
    const std::int64_t group = std::min(wanted, largest);
    addTunable(request, "GROUP", group, {group / 2, group, 2 * group}, {.most = largest});
}

TuningRequest requestFor(const Context& context, DType type, std::size_t columns, KernelStyle style)
{
    // Ranking is bound by arithmetic on a CPU, so its caches needn't be outgrown.
    const std::size_t side = tuningSide(context);
    const std::size_t elements = side * side / (style == KernelStyle::Gpu ? 2 : 16);
    columns = std::clamp<std::size_t>(columns, 1, std::size_t{1} << 22);
    const std::int64_t bits = std::clamp(static_cast<int>(std::bit_width(columns - 1)) - 1, 9, 12);

    TuningRequest request{
        .operation = "percentile5",
        .arguments = {{"type", std::string(dtypeName(type))}, {"style", styleName(style)}},
        .shapeClass = fmt::format("up to {} columns", std::bit_ceil(columns))};
    addTunable(request, "RANK_BITS", bits, {bits == 9 ? 10 : bits - 1, bits},
               {.least = 9, .most = 12});
    addTunable(request, "RANK_FEW", 64, {64, 128}, {.most = 128});
    if (style == KernelStyle::Gpu)
        addGroupSize(request, context, columns);
    else
        addTunable(request, "RUN", 1 << 17, {1 << 15, 1 << 17, 1 << 19}, {.most = 1 << 24});
    request.prepare = [=](const Queue& queue) -> TrialMaker {
        const TestData data(queue,
                            detail::randomInput(type, {divUp(elements, columns), columns}, 1));
        return [=](const Tuning& tuning) {
            return makeTrial({queue.context(), type, columns, detail::onTrial(tuning), style},
                             queue, data);
        };
    };
    return request;
}

detail::RowWindow checkedWindow(const Percentile5Template& percentile, const Shape& shape,
                                const ColumnRange& columns)
{
    const detail::RowWindow window("percentile5", shape, columns);
    if (window.columns == 0 && window.rows > 0)
        throw argumentError("'percentile5' has nothing to rank: the range {} of the shape {} holds "
                            "no column. Give it at least one.",
                            window.describeRange(), formatShape(shape));
    if (window.columns > percentile.maxColumns())
        throw argumentError("This 'percentile5' was compiled for up to {}, and was given {}. Make "
                            "a template for that many.",
                            formatCount(percentile.maxColumns(), "column"),
                            formatCount(window.columns));
    return window;
}

std::string_view kernelFor(const Percentile5Template& percentile, const Queue& queue,
                           const detail::RowWindow& window)
{
    const Capacity capacity(percentile.maxColumns());
    const bool gpu = percentile.style() == KernelStyle::Gpu;
    if (capacity.sorted != 0)
        return "percentile5_sorted";
    if (gpu && capacity.held != 0 &&
        capacity.held <= mostHeldByItem * percentile.compiled().tuned("GROUP"))
        return "percentile5_held";
    const std::size_t units = detail::computeUnitsOf(queue);
    const bool fewRows = window.rows <= (gpu ? 4 * units : divUp(units, 2));
    return fewRows && window.columns > partSizeOf(percentile) ? "count_part" : "percentile5";
}

} // namespace

Percentile5Template::Percentile5Template(const Context& context, const ElementType& type,
                                         std::size_t maxColumns, const Tuner& tuner,
                                         KernelStyle style)
    : BuiltInTemplate(context, checkedType(type), style,
                      [&](const auto& element, KernelStyle chosen) {
                          const std::size_t columns = checkedColumns(maxColumns);
                          return OperationTemplate(context, sourceFor(element, columns, chosen),
                                                   requestFor(context, element, columns, chosen),
                                                   tuner);
                      }),
      maxColumns_(maxColumns)
{
    // Many short rows, and one that may be long enough to be cut into parts.
    detail::prove(compiled(), tuner, [&](const Queue& queue) {
        return std::ranges::all_of(
            std::array{Shape{37, 3}, Shape{37, 5003}, Shape{1, 150'001}}, [&](Shape shape) {
                shape[1] = std::min(shape[1], maxColumns);
                return maxColumns == 0 ||
                       makeTrial(*this, queue, {queue, detail::randomInput(this->type(), shape, 1)})
                           .passes();
            });
    });
}

Percentile5::Percentile5(const Percentile5Template& percentile, const Queue& queue,
                         const Shape& shape, const ColumnRange& columns)
    : Operation(percentile.compiled(), queue), template_(percentile),
      window_(checkedWindow(percentile, shape, columns)),
      kernel_(percentile.compiled().kernel(kernelFor(percentile, queue, window_)))
{
    addSlot("src", Slot(percentile.type(), shape));
    addSlot("dest", Slot(DType::Float32, Shape{5, window_.rows}));
    if (kernel_.name() == "count_part") {
        narrow_ = percentile.compiled().kernel("narrow");
        addSlot("scratch",
                Slot(DType::UInt32, Shape{window_.rows * (binsOf(percentile) + searchWords)}));
    }
}

OperationParameters Percentile5::parameters() const
{
    OperationParameters result = Operation::parameters();
    result["columns"] = window_.describeRange();
    result["kernel"] = kernel_.name();
    return result;
}

void Percentile5::enqueue()
{
    if (window_.rows == 0)
        return;
    detail::requireSeparateSlots(*this);
    const DeviceArray src = array("src");
    const DeviceArray dest = array("dest");
    if (narrow_)
        return enqueueInParts(src, dest);

    const auto launch = [&](std::size_t items, auto... more) {
        kernel_.enqueue(queue(), {items}, src, dest, window_.rows, src.paddedShape().back(),
                        window_.first, window_.columns, dest.stride(0), more...);
    };
    if (template_.style() == KernelStyle::Cpu) {
        const std::size_t even = divUp(window_.rows, 4 * detail::computeUnitsOf(queue()));
        const std::size_t rows =
            std::min(even, divUp(template_.compiled().tuned("RUN"), window_.columns));
        const std::size_t rowsPerItem =
            kernel_.name() == "percentile5_sorted" ? roundUp(rows, sortedRowsOnCpu) : rows;
        launch(divUp(window_.rows, rowsPerItem), rowsPerItem);
    } else {
        const std::size_t group = template_.compiled().tuned("GROUP");
        launch(kernel_.name() == "percentile5_sorted" ? roundUp(window_.rows, group)
                                                      : window_.rows * group);
    }
}

void Percentile5::enqueueInParts(const DeviceArray& src, const DeviceArray& dest)
{
    const DeviceArray state = array("scratch");
    const std::size_t group = kernel_.signature().requiredLocalSize.front();
    const std::size_t partSize = partSizeOf(template_);
    // Histograms after the first share their bins among three positions, and so tell two bits less.
    const std::size_t bits = template_.compiled().tuned("RANK_BITS");
    const std::size_t passes = 1 + divUp(32 - bits, bits - 2);

    state.zero(queue());
    for (std::size_t pass = 0; pass < passes; ++pass) {
        kernel_.enqueue(queue(), {{divUp(window_.columns, partSize) * group, window_.rows}}, src,
                        state, src.paddedShape().back(), window_.first, window_.columns, partSize,
                        pass);
        narrow_->enqueue(queue(), {window_.rows * group}, state, dest, window_.columns,
                         dest.stride(0), pass);
    }
}

std::vector<detail::BenchmarkCase> detail::casesOfPercentile5(const BenchmarkSize& size)
{
    const std::size_t side = size.side;
    const Shape shape{side * side / 4096, 4096};
    return {{"percentile5", shape, 4 * elementCount(shape) + 20 * shape[0],
             [shape](const Queue& queue, const Tuner& tuner) {
                 const Percentile5Template percentile(queue.context(), DType::Float32, shape[1],
                                                      tuner);
                 return makeTrial(percentile, queue,
                                  {queue, detail::randomInput(DType::Float32, shape, 1)});
             }}};
}

} // namespace kernelpad
