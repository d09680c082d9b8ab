#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/built_in/combination.h>
#include <kernelpad/ops/built_in/matmul.h>
#include <kernelpad/ops/built_in/proof.h>
#include <kernelpad/ops/built_in/support.h>
#include <kernelpad/ops/built_in/tunables.h>
#include <kernelpad/ops/separate_slots.h>

namespace kernelpad {
namespace {

using detail::addRule;
using detail::addTunable;

DType checkedType(const ElementType& type)
{
    if (type != DType::Float32 && type != DType::Float64)
        throw argumentError("'matmul' takes float32 or float64 elements, and was given {}. Convert "
                            "the arrays first.",
                            type.name());
    return type == DType::Float32 ? DType::Float32 : DType::Float64;
}

/// A square matrix, or its transpose, times a vector.
std::vector<double> times(const HostArray& matrix, bool transposed, const std::vector<double>& x)
{
    std::vector<double> result(x.size());
    const auto addUp = [&](const auto* row) {
        for (std::size_t i = 0; i < x.size(); ++i, row += matrix.paddedShape()[1])
            for (std::size_t j = 0; j < x.size(); ++j)
                result[transposed ? j : i] += row[j] * x[transposed ? i : j];
    };
    if (matrix.type() == DType::Float32)
        addUp(detail::memoryAs<float>(matrix).data());
    else
        addUp(detail::memoryAs<double>(matrix).data());
    return result;
}

/// Random square matrices. The host would take long over their product, so it tests that on a
/// random vector x: (a b) x must be a (b x).
struct TestData {
    TestData(const Queue& queue, DType type, const MatMulOptions& options, std::size_t side,
             bool padded = true)
        : a(queue, detail::randomInput(type, {side, side}, 1, padded)),
          b(queue, detail::randomInput(type, {side, side}, 2, padded)),
          x(detail::randomInput(DType::Float64, {side}, 3).toVector<double>()),
          wanted(
              times(a.get(queue), options.transposeA, times(b.get(queue), options.transposeB, x)))
    {
    }

    DeviceArray a;
    DeviceArray b;
    std::vector<double> x;
    std::vector<double> wanted;
};

Trial makeTrial(const MatMulTemplate& compiled, const Queue& queue, const TestData& data)
{
    const auto product = std::make_shared<MatMul>(compiled, queue, data.a.shape(), data.b.shape());
    product->slot("a").adopt(data.a);
    product->slot("b").adopt(data.b);
    product->slot("dest").adopt(
        DeviceArray(queue.context(), data.a.type(), data.a.shape(), data.a.paddedShape()));
    return {product, {"dest"}, [x = data.x, wanted = data.wanted](const Operation& done) {
                return std::ranges::equal(
                    times(done.array("dest").get(done.queue()), false, x), wanted,
                    [](double got, double right) { return std::abs(got - right) <= 2e-6 * right; });
            }};
}

/// Whether large tiles would leave some of a GPU idle.
bool isSmall(const Context& context, const Shape& dest)
{
    return dest.size() == 2 &&
           divUp(dest[0], 128) * divUp(dest[1], 128) < context.device().info().computeUnits;
}

void addGpuTunables(TuningRequest& request, const Context& context, std::int64_t size, bool isSmall)
{
    const auto fits =
        [size, largest = fittingGroupSize(context, 1024),
         room = static_cast<std::int64_t>(detail::localMemoryOf(context))](const Tuning& tuning) {
            const std::int64_t m = tuning.at("TILE_M");
            const std::int64_t n = tuning.at("TILE_N");
            const std::int64_t k = tuning.at("TILE_K");
            const std::int64_t group = m / tuning.at("ITEM_M") * (n / tuning.at("ITEM_N"));
            return group > 0 && group <= largest && std::min(m, n) * k / 4 >= group &&
                   2 * k * (m + n + 8) * size <= room;
        };
    Tuning chosen;
    for (std::int64_t side = isSmall || size == 8 ? 64 : 128; side >= 8; side /= 2) {
        const std::int64_t item = side == 128 ? 8 : 4;
        chosen = {{"TILE_M", side},
                  {"TILE_N", side},
                  {"TILE_K", side == 128 ? 8 : 16},
                  {"ITEM_M", item},
                  {"ITEM_N", item}};
        if (fits(chosen))
            break;
    }
    const auto add = [&](const char* name, const std::vector<std::int64_t>& tried) {
        addTunable(request, name, chosen.at(name), tried, {4, 256, true});
    };
    add("TILE_M", {64, 128, 256});
    add("TILE_N", {64, 128, 256});
    add("TILE_K", {8, 16});
    add("ITEM_M", {4, 8, 16});
    add("ITEM_N", {4, 8});
    addRule(request, fits);
}

void addCpuTunables(TuningRequest& request, const Context& context, std::int64_t size)
{
    const auto room = static_cast<std::int64_t>(detail::localMemoryOf(context));
    const auto fits = [=](std::int64_t block, std::int64_t depth) {
        return (block * size + 64) * depth <= room;
    };
    // The sums should take 12 registers, each of which is a whole line only with AVX-512.
    const bool isWide =
        numericProperty(context.device().info(), "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT") >= 16U &&
        context.device().name().find("haswell") == std::string::npos;
    std::int64_t depth = 256;
    while (!fits(96, depth) && depth > 1)
        depth /= 2;
    addTunable(request, "ROWS", isWide ? 12 : 6, {4, 6, 12}, {.most = 32});
    addTunable(request, "BLOCK", 96, {48, 96, 192}, {.most = 4096});
    addTunable(request, "DEPTH", depth, {128, 256, 512}, {.most = 4096});
    addRule(request, [fits](const Tuning& tuning) {
        return tuning.at("BLOCK") % tuning.at("ROWS") == 0 &&
               fits(tuning.at("BLOCK"), tuning.at("DEPTH"));
    });
}

TuningRequest requestFor(const Context& context, DType type, const MatMulOptions& options,
                         KernelStyle style)
{
    const bool small = style == KernelStyle::Gpu && isSmall(context, options.tunedFor);
    TuningRequest request{.operation = "matmul",
                          .arguments = {{"type", std::string(dtypeName(type))},
                                        {"transpose_a", options.transposeA ? "true" : "false"},
                                        {"transpose_b", options.transposeB ? "true" : "false"},
                                        {"style", styleName(style)}},
                          .shapeClass = small ? "small" : "large"};
    const auto size = static_cast<std::int64_t>(itemSize(type));
    if (style == KernelStyle::Gpu)
        addGpuTunables(request, context, size, small);
    else
        addCpuTunables(request, context, size);
    request.prepare = [=](const Queue& queue) -> TrialMaker {
        const bool isCpu = queue.device().info().type == DeviceType::Cpu;
        const TestData data(queue, type, options,
                            small || isCpu ? 1024 : tuningSide(queue.context()) / 2);
        return [=](const Tuning& tuning) {
            return makeTrial({queue.context(), type, options, detail::onTrial(tuning), style},
                             queue, data);
        };
    };
    return request;
}

ProgramSource sourceFor(const Context& context, DType type, const MatMulOptions& options,
                        KernelStyle style)
{
    ProgramSource source = detail::sourceWithArithmetic("matmul", context, type);
    source.parts.push_back(builtInSource("matmul", style).parts.front());
    source.defines = {{"Real", std::string(openClName(type))},
                      {"TRANSPOSE_A", options.transposeA ? "1" : "0"},
                      {"TRANSPOSE_B", options.transposeB ? "1" : "0"}};
    if (style == KernelStyle::Cpu)
        source.defines.push_back({"LANES", std::to_string(64 / itemSize(type))});
    return source;
}

} // namespace

MatMulTemplate::MatMulTemplate(const Context& context, const ElementType& type,
                               const MatMulOptions& options, const Tuner& tuner, KernelStyle style)
    : BuiltInTemplate(context, checkedType(type), style,
                      [&](DType element, KernelStyle chosen) {
                          return OperationTemplate(
                              context, sourceFor(context, element, options, chosen),
                              requestFor(context, element, options, chosen), tuner);
                      }),
      options_(options)
{
    // Less than a tile, with rows that aren't aligned; and whole tiles with an edge.
    detail::prove(compiled(), tuner, [&](const Queue& queue) {
        return std::ranges::all_of(std::array<std::size_t, 2>{37, 272}, [&](std::size_t side) {
            return makeTrial(*this, queue, {queue, this->type(), options, side, false}).passes();
        });
    });
}

MatMul::MatMul(const MatMulTemplate& product, const Queue& queue, const Shape& a, const Shape& b)
    : Operation(product.compiled(), queue), kernel_(product.compiled().kernel("matmul"))
{
    if (a.size() != 2 || b.size() != 2)
        throw argumentError("'matmul' takes two matrices, and was given the shapes {} and {}. A "
                            "vector needs a second axis of length 1.",
                            formatShape(a), formatShape(b));
    const std::size_t inA = product.options().transposeA ? 0 : 1;
    const std::size_t inB = product.options().transposeB ? 1 : 0;
    if (a[inA] != b[inB])
        throw argumentError("'matmul' can't multiply the shapes {} and {}: axis {} of 'a' and axis "
                            "{} of 'b' need the same length.",
                            formatShape(a), formatShape(b), inA, inB);
    depth_ = a[inA];
    const std::size_t m = a[1 - inA];
    const std::size_t n = b[1 - inB];
    addSlot("a", Slot(product.type(), a));
    addSlot("b", Slot(product.type(), b));
    addSlot("dest", Slot(product.type(), Shape{m, n}));

    const OperationTemplate& compiled = product.compiled();
    if (product.style() == KernelStyle::Gpu) {
        range_ = {divUp(m, compiled.tuned("TILE_M")) * divUp(n, compiled.tuned("TILE_N")) *
                  kernel_.signature().requiredLocalSize.front()};
    } else {
        // The columns are cut too, until each core has several work-items.
        const std::size_t blocks = divUp(m, compiled.tuned("BLOCK"));
        const std::size_t ranges =
            divUp(8 * detail::computeUnitsOf(queue), std::max<std::size_t>(blocks, 1));
        range_ = {{blocks, std::min(ranges, divUp(n, 128))}};
    }
}

void MatMul::enqueue()
{
    detail::requireSeparateSlots(*this, {"a", "b"});
    const DeviceArray a = array("a");
    const DeviceArray b = array("b");
    const DeviceArray dest = array("dest");
    kernel_.enqueue(queue(), range_, a, b, dest, dest.shape()[0], dest.shape()[1], depth_,
                    a.paddedShape()[1], b.paddedShape()[1], dest.paddedShape()[1]);
}

std::vector<detail::BenchmarkCase> detail::casesOfMatMul(const BenchmarkSize& size)
{
    const std::size_t side = size.side / (size.isCpu ? 8 : 4);
    return {{"matmul",
             {side, side},
             12 * side * side,
             [=](const Queue& queue, const Tuner& tuner) {
                 const MatMulOptions options{.tunedFor = {side, side}};
                 return makeTrial({queue.context(), DType::Float32, options, tuner}, queue,
                                  {queue, DType::Float32, options, side, size.padded});
             },
             2 * side * side * side}};
}

} // namespace kernelpad
