#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/built_in/masked_sum.h>
#include <kernelpad/ops/built_in/proof.h>
#include <kernelpad/ops/built_in/support.h>
#include <kernelpad/ops/built_in/tunables.h>
#include <kernelpad/ops/separate_slots.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace kernelpad {
namespace {

using detail::addTunable;

/// As in masked_sum_cpu.cl.
constexpr std::int64_t maxStrip = 4096;

DType checkedType(const ElementType& type)
{
    if (type != DType::Complex64 && type != DType::Float32)
        throw argumentError("'masked_sum' takes complex64 or float32 elements, and was given {}. "
                            "Convert the array first.",
                            type.name());
    return *type.dtype();
}

std::size_t floatsIn(const ElementType& type)
{
    return type.size() / sizeof(float);
}

/// Random rows and weights, and their sums in double precision, as floats are laid out in `dest`.
struct TestData {
    TestData(const Queue& queue, const HostArray& rows, const HostArray& weights, bool amplitudes)
        : src(queue, rows), mask(queue, weights)
    {
        const bool magnitudes = amplitudes && rows.type() == DType::Complex64;
        std::vector<double> sums(rows.shape()[1] * (magnitudes ? 1 : floatsIn(rows.type())));
        const float* row = detail::memoryAs<float>(rows).data();
        for (const double weight : weights.values<float>()) {
            for (std::size_t i = 0; i < sums.size(); ++i)
                sums[i] += weight * (magnitudes ? std::hypot(row[2 * i], row[2 * i + 1]) : row[i]);
            row += rows.paddedShape()[1] * floatsIn(rows.type());
        }
        wanted = std::make_shared<std::vector<double>>(std::move(sums));
    }

    DeviceArray src;
    DeviceArray mask;
    std::shared_ptr<const std::vector<double>> wanted;
};

TestData makeTestData(const Queue& queue, DType type, const Shape& shape, bool amplitudes,
                      bool padded = true)
{
    return {queue, detail::randomInput(type, shape, 1, padded),
            detail::randomInput(DType::Float32, {shape[0]}, 2), amplitudes};
}

Trial makeTrial(const MaskedSumTemplate& compiled, const Queue& queue, const TestData& data)
{
    const auto sum = std::make_shared<MaskedSum>(compiled, queue, data.src.shape());
    sum->slot("src").adopt(data.src);
    sum->bind("mask", data.mask);
    return {sum, {"dest"}, [wanted = data.wanted](const Operation& done) {
                const DeviceArray got(done.array("dest").buffer(), DType::Float32,
                                      {wanted->size()});
                return std::ranges::equal(got.toVector<float>(done.queue()), *wanted,
                                          detail::isSameSum);
            }};
}

TuningRequest requestFor(const Context& context, DType type, const MaskedSumOptions& options,
                         KernelStyle style)
{
    const std::size_t side = tuningSide(context);
    const Shape shape = detail::tuningShape(options.tunedFor, side * side / floatsIn(type));
    TuningRequest request{.operation = "masked_sum",
                          .arguments = {{"type", std::string(dtypeName(type))},
                                        {"amplitudes", options.amplitudes ? "true" : "false"},
                                        {"style", styleName(style)}},
                          .shapeClass = shapeClassOf(shape)};
    if (style == KernelStyle::Gpu) {
        addTunable(request, "GROUP", fittingGroupSize(context, 256), {256, 512},
                   {.most = fittingGroupSize(context, 1024), .powerOfTwo = true});
        addTunable(request, "LOADS", 4, {4, 8}, {.most = 32});
        addTunable(request, "LANES", 32, {}, {.most = 1024, .powerOfTwo = true});
        addTunable(request, "WAVES", 32, {8, 32, 64}, {.most = 4096});
    } else {
        addTunable(request, "ROWS", 4, {4, 8}, {.most = 32});
        addTunable(request, "STRIP", maxStrip, {1024, maxStrip}, {.most = maxStrip});
        addTunable(request, "WAVES", 16, {4, 16, 64}, {.most = 4096});
    }
    request.prepare = [=](const Queue& queue) -> TrialMaker {
        const TestData data = makeTestData(queue, type, shape, options.amplitudes);
        return [=](const Tuning& tuning) {
            return makeTrial({queue.context(), type, options, detail::onTrial(tuning), style},
                             queue, data);
        };
    };
    return request;
}

ProgramSource sourceFor(DType type, bool amplitudes, KernelStyle style)
{
    return builtInSource("masked_sum", style,
                         {{"AMPLITUDES", std::to_string(amplitudes ? floatsIn(type) : 0)}});
}

/// The work-items of a group that lie side by side: `usual`, unless the rows are too narrow for so
/// many, or too few for the rest of the group.
std::size_t lanesFor(const OperationTemplate& compiled, std::size_t rows, std::size_t width,
                     std::size_t usual)
{
    const std::size_t group = compiled.tuned("GROUP");
    const std::size_t spare = group * compiled.tuned("LOADS") / std::max<std::size_t>(rows, 1);
    return std::min(
        {group, std::bit_ceil(divUp(width, 4)), std::max(usual, std::bit_floor(spare))});
}

} // namespace

MaskedSumTemplate::MaskedSumTemplate(const Context& context, const ElementType& type,
                                     const MaskedSumOptions& options, const Tuner& tuner,
                                     KernelStyle style)
    : BuiltInTemplate(context, checkedType(type), style,
                      [&](const auto& element, KernelStyle chosen) {
                          return OperationTemplate(
                              context, sourceFor(element, options.amplitudes, chosen),
                              requestFor(context, element, options, chosen), tuner);
                      }),
      resultType_(options.amplitudes ? DType::Float32 : this->type())
{
    detail::prove(compiled(), tuner, [&](const Queue& queue) {
        const std::array shapes{Shape{3, 4999}, Shape{301, 260}, Shape{9001, 5}};
        return std::ranges::all_of(shapes, [&](const Shape& shape) {
            return makeTrial(*this, queue,
                             makeTestData(queue, this->type(), shape, options.amplitudes, false))
                .passes();
        });
    });
}

MaskedSum::MaskedSum(const MaskedSumTemplate& sum, const Queue& queue, const Shape& shape)
    : Operation(sum.compiled(), queue), sumKernel_(sum.compiled().kernel("masked_sum")),
      partsKernel_(sum.compiled().kernel("add_parts"))
{
    if (shape.size() != 2)
        throw argumentError("'masked_sum' adds up rows, so its source needs two axes, and the "
                            "shape {} has {}. Reshape it to [rows, columns].",
                            formatShape(shape), shape.size());
    const std::size_t rows = shape[0];
    addSlot("src", Slot(sum.type(), shape));
    addSlot("mask", Slot(DType::Float32, Shape{rows}));
    addSlot("dest", Slot(sum.resultType(), Shape{shape[1]}));

    const OperationTemplate& compiled = sum.compiled();
    const std::size_t width = shape[1] * floatsIn(sum.type());
    const std::size_t sums = shape[1] * floatsIn(sum.resultType());
    // A work-group adds `sweep` rows in one round of its loop.
    const auto cutRows = [&](std::size_t strips, std::size_t sweep) {
        const std::size_t groups = detail::computeUnitsOf(queue) * compiled.tuned("WAVES");
        // With 32 rows in a part, the scratch memory is at most a sixteenth of the source.
        partRows_ = detail::partLength(rows, divUp(groups, std::max<std::size_t>(strips, 1)),
                                       roundUp(32, sweep), 1024 * sweep);
        parts_ = std::max<std::size_t>(divUp(rows, partRows_), 1);
    };
    if (sum.style() == KernelStyle::Cpu) {
        const std::size_t strip = compiled.tuned("STRIP");
        sumPass_ = partsPass_ = {divUp(sums, strip), strip};
        cutRows(sumPass_.items, compiled.tuned("ROWS"));
    } else {
        const std::size_t group = compiled.tuned("GROUP");
        const std::size_t lanes = lanesFor(compiled, rows, width, compiled.tuned("LANES"));
        sumPass_ = {divUp(width, 4 * lanes) * group, lanes};
        cutRows(sumPass_.items / group, group / lanes * compiled.tuned("LOADS"));
        // The parts are in the cache, so it matters more that many work-groups share them.
        const std::size_t partLanes = lanesFor(compiled, parts_, sums, 2);
        partsPass_ = {divUp(sums, 4 * partLanes) * group, partLanes};
    }
    if (parts_ > 1)
        addSlot("scratch", Slot(DType::Float32, {parts_, Dimension(sums, {.exact = true})}));
}

void MaskedSum::enqueue()
{
    detail::requireSeparateSlots(*this, {"src", "mask"});
    const DeviceArray src = array("src");
    const DeviceArray summed = array(parts_ > 1 ? "scratch" : "dest");
    const std::size_t floats = floatsIn(src.type());
    sumKernel_.enqueue(queue(), {{sumPass_.items, parts_}}, src, array("mask"), summed,
                       src.shape()[0], src.shape()[1] * floats, src.paddedShape()[1] * floats,
                       partRows_, sumPass_.spread);
    if (parts_ > 1)
        partsKernel_.enqueue(queue(), {partsPass_.items}, summed, array("dest"), parts_,
                             summed.shape()[1], partsPass_.spread);
}

std::vector<detail::BenchmarkCase> detail::casesOfMaskedSum(const BenchmarkSize& size)
{
    const std::size_t side = size.side;
    std::vector<BenchmarkCase> cases;
    for (const Shape& shape : {Shape{side, side}, Shape{side * side / 64, 64}})
        cases.push_back({"masked_sum", shape, 8 * elementCount(shape) + 4 * shape[0] + 8 * shape[1],
                         [=](const Queue& queue, const Tuner& tuner) {
                             const MaskedSumTemplate sum(queue.context(), DType::Complex64,
                                                         {.tunedFor = shape}, tuner);
                             return makeTrial(
                                 sum, queue,
                                 makeTestData(queue, sum.type(), shape, false, size.padded));
                         }});
    return cases;
}

} // namespace kernelpad
