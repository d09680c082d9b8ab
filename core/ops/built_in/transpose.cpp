#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/built_in/known_outputs.h>
#include <kernelpad/ops/built_in/proof.h>
#include <kernelpad/ops/built_in/support.h>
#include <kernelpad/ops/built_in/transpose.h>
#include <kernelpad/ops/built_in/tunables.h>
#include <kernelpad/ops/separate_slots.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

namespace kernelpad {
namespace {

using detail::addTunable;

constexpr std::size_t lineBytes = 64;
constexpr std::size_t sectorBytes = 32;

/// The widest type of which an element is a whole number.
std::size_t wordBytes(const ElementType& type)
{
    return std::gcd(type.size(), std::size_t{16});
}

bool usesTiles(const ElementType& type, KernelStyle style)
{
    return style == KernelStyle::Cpu || type.size() <= lineBytes;
}

/// The rows that the GPU's skewed kernel reads beyond a tile, or 0 if it doesn't take this type.
std::size_t skewOf(const ElementType& type)
{
    return type.size() == wordBytes(type) ? sectorBytes / type.size() : 0;
}

ProgramSource sourceFor(const ElementType& type, KernelStyle style)
{
    constexpr std::array wordTypes{"uchar", "ushort", "uint", "ulong", "uint4"};
    const std::size_t word = wordBytes(type);
    std::vector<Define> defines{{"WORD", wordTypes.at(std::bit_width(word) - 1)},
                                {"WORDS", std::to_string(type.size() / word)}};
    if (!usesTiles(type, style))
        return builtInSource("transpose_large.cl", defines);
    if (style == KernelStyle::Cpu) {
        const std::size_t lanes = type.size() != word || word == 16 ? 1 : word == 8 ? 8 : 16;
        defines.push_back({"LANES", std::to_string(lanes)});
        defines.push_back({"STACK", std::to_string(divUp(lineBytes, lanes * type.size()))});
    } else {
        defines.push_back({"SKEW", std::to_string(skewOf(type))});
    }
    return builtInSource("transpose", style, defines);
}

/// A constant size makes each copy one instruction; 0 stands for any size.
template <std::size_t Size>
HostArray transposed(const HostArray& src)
{
    const std::size_t size = Size != 0 ? Size : src.type().size();
    const std::size_t rows = src.shape()[0];
    const std::size_t columns = src.shape()[1];
    HostArray dest(src.type(), {columns, rows});
    const std::byte* from = src.bytes().data();
    std::byte* to = dest.bytes().data();
    constexpr std::size_t strip = 16;
    for (std::size_t top = 0; top < rows; top += strip)
        for (std::size_t x = 0; x < columns; ++x)
            for (std::size_t y = top; y < std::min(top + strip, rows); ++y)
                std::memcpy(to + (x * rows + y) * size, from + (y * columns + x) * size, size);
    return dest;
}

bool haveEqualRows(const HostArray& a, const HostArray& b)
{
    const auto rowOf = [](const HostArray& array, std::size_t row) {
        return array.memory().bytes().data() + row * array.layout().strides()[0];
    };
    for (std::size_t row = 0; row < a.shape()[0]; ++row)
        if (std::memcmp(rowOf(a, row), rowOf(b, row), a.shape()[1] * a.type().size()) != 0)
            return false;
    return true;
}

/// Arrays that trials of one shape share.
class TestData {
public:
    TestData(const Queue& queue, const ElementType& type, const Shape& shape, bool padded = true)
        : queue_(queue),
          src_(queue.context(), type, shape, detail::testPadding(type, shape, padded)),
          dest_(queue.context(), type, {shape[1], shape[0]},
                detail::testPadding(type, {shape[1], shape[0]}, padded)),
          expected_(randomiseSource())
    {
    }

    Trial trialOf(const TransposeTemplate& compiled) const
    {
        const auto transpose = std::make_shared<Transpose>(compiled, queue_, src_.shape());
        transpose->slot("src").adopt(src_);
        transpose->slot("dest").adopt(dest_);
        return {transpose, {"dest"}, [expected = expected_](const Operation& done) {
                    return haveEqualRows(done.array("dest").map(done.queue()), expected);
                }};
    }

private:
    /// Returns its transpose.
    HostArray randomiseSource() const
    {
        const HostArray input(src_.type(), src_.shape());
        setRandom(input.bytes(), 1);
        src_.set(queue_, input);
        return input.type().size() == 4 ? transposed<4>(input) : transposed<0>(input);
    }

    Queue queue_;
    DeviceArray src_;
    DeviceArray dest_;
    HostArray expected_;
};

void describeGpuSpace(TuningRequest& request, const Context& context, const ElementType& type)
{
    const std::int64_t largestGroup = fittingGroupSize(context, 1024);
    const std::int64_t group = std::min<std::int64_t>(largestGroup, type.size() == 4 ? 512 : 256);
    addTunable(request, "GROUP", group, {128, 256, 512}, {.most = largestGroup});
    if (!usesTiles(type, KernelStyle::Gpu))
        return;

    std::uint64_t localMemory = UINT64_MAX;
    for (const Device& device : context.devices())
        localMemory = std::min(localMemory, device.info().localMemSize);
    const auto sideWithin = [&](std::uint64_t bytes) {
        std::size_t side = 128;
        while (side > 1 &&
               (side + skewOf(type)) * (side + 1) * type.size() > std::min(bytes, localMemory))
            side /= 2;
        return static_cast<std::int64_t>(side);
    };
    // A tile of 16 to 20 KiB leaves room for several work-groups on a compute unit.
    const std::int64_t side = sideWithin(21 << 10);
    addTunable(request, "SIDE", side, {side / 2, side * 2},
               {.most = sideWithin(localMemory), .powerOfTwo = true});
    addTunable(request, "DOWN", 1, {0, 1}, {.least = 0, .most = 1});
}

void describeCpuSpace(TuningRequest& request)
{
    addTunable(request, "ROWS", 1024, {256, 1024}, {.most = 1 << 15, .powerOfTwo = true});
    addTunable(request, "COLUMNS", 512, {256, 512}, {.most = 1 << 15, .powerOfTwo = true});
    addTunable(request, "LINES", 2, {1, 2, 4}, {.most = 4});
}

TuningRequest requestFor(const Context& context, const ElementType& type, KernelStyle style)
{
    std::size_t side = tuningSide(context);
    for (std::size_t size = 4; size < type.size() && side > 1; size *= 4)
        side /= 2;
    TuningRequest request{
        .operation = "transpose",
        .version = 3,
        .arguments = {{"element_size", std::to_string(type.size())}, {"style", styleName(style)}},
        .shapeClass = shapeClassOf({side, side})};
    if (style == KernelStyle::Gpu)
        describeGpuSpace(request, context, type);
    else
        describeCpuSpace(request);
    request.prepare = [=](const Queue& queue) -> TrialMaker {
        const TestData data(queue, type, {side, side});
        return detail::rememberingOutputs(queue, [=](const Tuning& tuning) {
            return data.trialOf({queue.context(), type, detail::onTrial(tuning), style});
        });
    };
    return request;
}

/// With padding the kernels move whole vectors, and without it they skew their tiles.
bool transposesRightly(const TransposeTemplate& compiled, const Queue& queue)
{
    for (const std::size_t size : detail::proofLengths(compiled.type().size(), compiled.style())) {
        const auto rows = static_cast<std::size_t>(std::sqrt(1.5 * static_cast<double>(size))) | 1;
        const Shape shape{rows, divUp(size, rows) | 1};
        for (const bool padded : {true, false})
            if (!TestData(queue, compiled.type(), shape, padded).trialOf(compiled).passes())
                return false;
    }
    return true;
}

/// A tile keeps its area, and stretches along an array that is too narrow or too low for it.
Shape tileFor(const TransposeTemplate& transpose, const Shape& shape)
{
    if (!usesTiles(transpose.type(), transpose.style()))
        return {};
    const bool square = transpose.style() == KernelStyle::Gpu;
    const std::size_t rows = transpose.compiled().tuned(square ? "SIDE" : "ROWS");
    const std::size_t columns = transpose.compiled().tuned(square ? "SIDE" : "COLUMNS");
    const std::size_t width = shape[1] < columns ? std::bit_ceil(shape[1])
                              : shape[0] < rows  ? rows * columns / std::bit_ceil(shape[0])
                                                 : columns;
    return {rows * columns / width, width};
}

} // namespace

TransposeTemplate::TransposeTemplate(const Context& context, ElementType type, const Tuner& tuner,
                                     KernelStyle style)
    : BuiltInTemplate(context, std::move(type), style,
                      [&](const auto& element, KernelStyle chosen) {
                          return OperationTemplate(context, sourceFor(element, chosen),
                                                   requestFor(context, element, chosen), tuner);
                      })
{
    detail::prove(compiled(), tuner,
                  [&](const Queue& queue) { return transposesRightly(*this, queue); });
}

Transpose::Transpose(const TransposeTemplate& transpose, const Queue& queue, const Shape& shape)
    : Operation(transpose.compiled(), queue), kernel_(transpose.compiled().kernel("transpose"))
{
    if (shape.size() != 2)
        throw argumentError("Transpose takes an array of two axes, and was given the shape {}. "
                            "Reshape it to [rows, columns].",
                            formatShape(shape));
    addSlot("src", Slot(transpose.type(), shape));
    addSlot("dest", Slot(transpose.type(), Shape{shape[1], shape[0]}));
    tile_ = tileFor(transpose, shape);
    // Skewing adds a row of tiles, which only a tall array makes up for.
    if (const std::size_t skew = skewOf(transpose.type());
        transpose.style() == KernelStyle::Gpu && skew != 0 && tile_[0] == tile_[1] &&
        tile_[0] >= skew && shape[0] >= 4 * tile_[0])
        skewed_ = transpose.compiled().kernel("skewed_transpose");
}

void Transpose::enqueue()
{
    const DeviceArray src = array("src");
    const DeviceArray dest = array("dest");
    if (src.size() == 0)
        return;
    detail::requireSeparateSlots(*this);

    const std::size_t rows = src.shape()[0];
    const std::size_t columns = src.shape()[1];
    const std::size_t group = kernel_.signature().requiredLocalSize.front();
    if (tile_.empty()) {
        const std::size_t words = src.size() * (src.type().size() / wordBytes(src.type()));
        kernel_.enqueue(queue(), NdRange::covering(words, group), dest.buffer(), dest.stride(0),
                        src.buffer(), src.stride(0), rows, columns);
        return;
    }
    const std::size_t across = divUp(columns, tile_[1]);
    if (const std::size_t skew = skewOf(src.type());
        skewed_ && (dest.stride(0) % skew != 0 || src.stride(0) % skew != 0)) {
        const std::size_t down = divUp(rows + skew - 1, tile_[0]);
        skewed_->enqueue(queue(), {.global = down * across * group}, dest.buffer(), dest.stride(0),
                         src.buffer(), src.stride(0), rows, columns, down, across);
        return;
    }
    const std::size_t down = divUp(rows, tile_[0]);
    kernel_.enqueue(queue(), {.global = down * across * group}, dest.buffer(), dest.stride(0),
                    src.buffer(), src.stride(0), rows, columns, tile_[0], tile_[1], down, across);
}

std::vector<detail::BenchmarkCase> detail::casesOfTranspose(const BenchmarkSize& size)
{
    const std::size_t side = size.side;
    return {
        {"transpose", {side, side}, 8 * side * side, [=](const Queue& queue, const Tuner& tuner) {
             const TransposeTemplate compiled(queue.context(), DType::Float32, tuner);
             return TestData(queue, DType::Float32, {side, side}, size.padded).trialOf(compiled);
         }}};
}

} // namespace kernelpad
