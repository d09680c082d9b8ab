#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/built_in/combination.h>
#include <kernelpad/ops/built_in/proof.h>
#include <kernelpad/ops/built_in/scan.h>
#include <kernelpad/ops/built_in/support.h>
#include <kernelpad/ops/separate_slots.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

detail::Combination combinationOf(const ElementType& type, const ScanOptions& options)
{
    // An inclusive scan only fills its tiles up with the identity, so any value will do.
    const bool needsNone = !options.exclusive && options.identity.empty();
    return {"scan",
            type,
            options.resultType,
            options.combine,
            !needsNone      ? options.identity
            : type.scalar() ? "(Element)(0)"
                            : "(Element){0}",
            options.extraCode};
}

/// A trial of running sums of unsigned integers.
Trial makeTrial(const ScanTemplate& compiled, const Queue& queue, const detail::TestInput& input)
{
    const auto scan = std::make_shared<Scan>(compiled, queue, input.host.shape());
    scan->bind("src", input.device);
    return {scan, {"dest"}, [input](const Operation& done) {
                const HostArray got = done.array("dest").map(done.queue());
                return detail::visitUnsigned(input.host.type().size(), [&]<typename T>(T total) {
                    const T* next = got.values<T>().data();
                    return std::ranges::all_of(input.host.values<T>(), [&](T value) {
                        return *next++ == (total += value);
                    });
                });
            }};
}

TuningRequest requestFor(const Context& context, std::size_t size, KernelStyle style)
{
    TuningRequest request{
        .operation = "scan",
        .arguments = {{"element_size", std::to_string(size)}, {"style", styleName(style)}}};
    detail::addTileTunables(request, context, style, size);
    detail::searchOnUnsigned(
        request, size,
        [style](const Queue& queue, const detail::TestInput& input, const Tuning& tuning) {
            return makeTrial(
                {queue.context(), input.host.type(), {}, detail::onTrial(tuning), style}, queue,
                input);
        });
    return request;
}

std::size_t rowsIn(const Shape& shape)
{
    if (shape.empty())
        throw argumentError("'scan' works along the last axis, and the shape [] has none.");
    return elementCount(Shape(shape.begin(), shape.end() - 1));
}

/// The kernels treat all axes but the last as one list of rows, so the middle axes can't be padded.
Slot slotOfRows(const ElementType& type, const Shape& shape)
{
    std::vector<Dimension> dimensions;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        dimensions.emplace_back(shape[axis], Padding{.exact = axis > 0 && axis + 1 < shape.size()});
    return {type, dimensions};
}

/// Tests a template that adds.
bool scansRightly(const ScanTemplate& sum, bool exclusive, const Queue& queue, const Shape& shape)
{
    const std::vector<std::int64_t> numbers = detail::smallNumbers(sum.type(), shape[0], shape[1]);
    const std::size_t lanes = detail::lanesOf(sum.type());
    std::vector<std::int64_t> sums = numbers;
    for (std::size_t row = 0; row < sums.size(); row += shape[1] * lanes)
        for (std::size_t i = row + lanes; i < row + shape[1] * lanes; ++i)
            sums[i] += sums[i - lanes];
    if (exclusive)
        std::ranges::transform(sums, numbers, sums.begin(), std::minus());
    return detail::gives(std::make_shared<Scan>(sum, queue, shape),
                         {{"src", detail::arrayOfNumbers(sum.type(), shape, numbers)}},
                         {{"dest", detail::arrayOfNumbers(sum.resultType(), shape, sums)}});
}

void proveScan(const ScanTemplate& wanted, const ScanOptions& options, const Tuner& tuner)
{
    const auto proof = [&](const Queue& queue, const ElementType& type, const Tuner& fixed) {
        const ScanTemplate sum(queue.context(), type,
                               {.exclusive = options.exclusive, .resultType = options.resultType},
                               fixed, wanted.style());
        return std::ranges::all_of(
            detail::proofShapes(sum.resultType().size(), wanted.style()),
            [&](const Shape& shape) { return scansRightly(sum, options.exclusive, queue, shape); });
    };
    const std::string variant = fmt::format("{} {} {}", wanted.resultType().name(),
                                            options.exclusive, styleName(wanted.style()));
    detail::proveWithSimpleCode(wanted.compiled(), wanted.type(), tuner, variant, proof);
}

} // namespace

ScanTemplate::ScanTemplate(const Context& context, ElementType type, const ScanOptions& options,
                           const Tuner& tuner, KernelStyle style)
    : BuiltInTemplate(
          context, std::move(type), style,
          [&](const auto& element, KernelStyle chosen) {
              const detail::Combination code = combinationOf(element, options);
              ProgramSource source = code.source(context, "scan_" + styleName(chosen) + ".cl");
              source.defines.push_back({"EXCLUSIVE", options.exclusive ? "1" : "0"});
              return OperationTemplate(
                  context, source, requestFor(context, code.resultType().size(), chosen), tuner);
          }),
      resultType_(combinationOf(this->type(), options).resultType()),
      guessesIdentity_(combinationOf(this->type(), options).guessesIdentity())
{
    detail::requireSameSize(compiled().program(), "scan", this->type());
    proveScan(*this, options, tuner);
}

Scan::Scan(const ScanTemplate& scan, const Queue& queue, const Shape& shape)
    : Operation(scan.compiled(), queue), template_(scan), kernel_(scan.compiled().kernel("scan")),
      rows_(rowsIn(shape)),
      tiles_(scan.compiled(), scan.style(), scan.resultType().size(), rows_, shape.back())
{
    addSlot("src", slotOfRows(scan.type(), shape));
    addSlot("dest", slotOfRows(scan.resultType(), shape));
    addSlot("scratch", Slot(DType::UInt32, Shape{tiles_.scratchWords()}));
}

void Scan::enqueue()
{
    detail::requireSeparateSlots(*this);
    if (template_.guessesIdentity() && !hasRun_)
        detail::requireIdentity(template_.compiled(), queue());
    hasRun_ = true;
    const DeviceArray src = array("src");
    const DeviceArray dest = array("dest");
    if (src.size() == 0)
        return;

    // A GPU's kernels are told how many work-items share a row.
    const std::size_t sharing = template_.style() == KernelStyle::Gpu
                                    ? tiles_.groupSize() / tiles_.rowsEach()
                                    : tiles_.rowsEach();
    const auto launch = [&](Kernel& kernel, const auto&... more) {
        kernel.enqueue(queue(), tiles_.range(), src, array("scratch"), rows_, src.shape().back(),
                       src.paddedShape().back(), sharing, tiles_.perRow(), more...);
    };
    tiles_.prepare(queue(), array("scratch"), launch);
    launch(kernel_, dest, dest.paddedShape().back());
}

std::vector<detail::BenchmarkCase> detail::casesOfScan(const BenchmarkSize& size)
{
    const std::size_t length = size.side * size.side;
    return {{"scan", {length}, 8 * length, [=](const Queue& queue, const Tuner& tuner) {
                 return makeTrial({queue.context(), DType::UInt32, {}, tuner}, queue,
                                  {queue, DType::UInt32, length});
             }}};
}

} // namespace kernelpad
