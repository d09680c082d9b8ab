#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/built_in/combination.h>
#include <kernelpad/ops/built_in/hreduce.h>
#include <kernelpad/ops/built_in/proof.h>
#include <kernelpad/ops/built_in/support.h>
#include <kernelpad/ops/built_in/tunables.h>
#include <kernelpad/ops/separate_slots.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace kernelpad {
namespace {

using detail::addTunable;

/// The elements in one load of a GPU.
std::size_t packOf(const ElementType& type)
{
    return 16 % type.size() == 0 ? 16 / type.size() : 1;
}

detail::Combination combinationOf(const ElementType& type, const HReduceOptions& options)
{
    return {"hreduce",        type, options.resultType, options.combine, options.identity,
            options.extraCode};
}

ElementType resultTypeOf(const ElementType& type, const HReduceOptions& options)
{
    return combinationOf(type, options).resultType();
}

ProgramSource sourceFor(const Context& context, const ElementType& type,
                        const HReduceOptions& options, std::string_view file)
{
    ProgramSource source = combinationOf(type, options).source(context, file);
    source.defines.push_back({"PACK", std::to_string(packOf(type))});
    if (resultTypeOf(type, options) != type)
        source.parts.push_back(builtInSource("hreduce_parts.cl").parts.front());
    return source;
}

/// Random rows, and what the plain kernel makes of them: the host can't run the user's expression.
struct TestData {
    TestData(const Queue& queue, const ElementType& type, const HReduceOptions& options,
             const Shape& shape, bool padded = true)
        : src(queue, detail::randomInput(type, shape, 1, padded)), wanted(type, {shape[0]})
    {
        constexpr std::size_t run = 256;
        const Context& context = queue.context();
        Kernel plain(Program(context, sourceFor(context, type, options, "hreduce_plain.cl")),
                     "hreduce");
        DeviceArray level = src;
        do {
            const DeviceArray next(context, type, {shape[0], divUp(level.shape()[1], run)});
            plain.enqueue(queue, {next.size()}, level, next, level.stride(0), level.shape()[1],
                          run);
            level = next;
        } while (level.shape()[1] > 1);
        DeviceArray(level.buffer(), type, wanted.shape()).get(queue, wanted);
    }

    DeviceArray src;
    HostArray wanted;
};

template <typename Float>
bool holdSameSums(const HostArray& got, const HostArray& wanted)
{
    return std::ranges::equal(detail::memoryAs<Float>(got), detail::memoryAs<Float>(wanted),
                              detail::isSameSum);
}

Trial makeTrial(const HReduceTemplate& compiled, const Queue& queue, const TestData& data)
{
    const auto reduce = std::make_shared<HReduce>(compiled, queue, data.src.shape());
    reduce->slot("src").adopt(data.src);
    return {reduce, {"dest"}, [wanted = data.wanted](const Operation& done) {
                const HostArray got = done.array("dest").get(done.queue());
                if (got.type().scalar() == DType::Float32)
                    return holdSameSums<float>(got, wanted);
                if (got.type().scalar() == DType::Float64)
                    return holdSameSums<double>(got, wanted);
                return std::ranges::equal(got.bytes(), wanted.bytes());
            }};
}

TuningRequest requestFor(const Context& context, const ElementType& type,
                         const HReduceOptions& options, KernelStyle style)
{
    const std::size_t side = tuningSide(context);
    const Shape shape = detail::tuningShape(options.tunedFor, side * side * 4 / type.size());
    TuningRequest request{
        .operation = "hreduce",
        .arguments = {{"type", std::string(type.name())},
                      {"combine", options.combine},
                      {"identity", options.identity.empty() ? "0" : options.identity},
                      {"extra_code", options.extraCode},
                      {"style", styleName(style)}},
        .shapeClass = shapeClassOf(shape)};
    if (style == KernelStyle::Gpu) {
        // Each work-item keeps an element in local memory.
        const auto room = static_cast<std::int64_t>(context.device().info().localMemSize / 2 /
                                                    resultTypeOf(type, options).size());
        const std::int64_t largest =
            fittingGroupSize(context, std::clamp<std::int64_t>(room, 1, 1024));
        addTunable(request, "GROUP", std::min<std::int64_t>(largest, 256), {256, 512},
                   {.most = largest, .powerOfTwo = true});
        addTunable(request, "LOADS", 4, {2, 4, 8}, {.most = 32});
        addTunable(request, "WAVES", 64, {16, 64}, {.most = 4096});
    } else {
        const auto line = static_cast<std::int64_t>(std::bit_ceil(divUp(64, type.size())));
        addTunable(request, "WIDTH", line, {line, 2 * line, 4 * line},
                   {.most = 256, .powerOfTwo = true});
        addTunable(request, "RUN", 1 << 16, {1 << 14, 1 << 16, 1 << 17, 1 << 18},
                   {.least = 64, .most = 1 << 24});
    }
    if (!type.scalar() || type.scalar() == DType::Float16 || resultTypeOf(type, options) != type)
        request.space.clear();
    else
        request.prepare = [=](const Queue& queue) -> TrialMaker {
            return [=, data = TestData(queue, type, options, shape)](const Tuning& tuning) {
                return makeTrial({queue.context(), type, options, detail::onTrial(tuning), style},
                                 queue, data);
            };
        };
    return request;
}

std::size_t partSizeFor(const HReduceTemplate& reduce, const Queue& queue,
                        const detail::RowWindow& window)
{
    const OperationTemplate& compiled = reduce.compiled();
    if (reduce.style() == KernelStyle::Cpu)
        return detail::partLength(window.columns, 1, 64, compiled.tuned("RUN"));
    const std::size_t sweep = compiled.tuned("GROUP") * packOf(reduce.type());
    const std::size_t groups = detail::computeUnitsOf(queue) * compiled.tuned("WAVES");
    return detail::partLength(window.columns, divUp(groups, std::max<std::size_t>(window.rows, 1)),
                              roundUp(64, sweep * compiled.tuned("LOADS")), 256 * sweep);
}

/// Tests a template that adds.
bool reducesRightly(const HReduceTemplate& sum, const Queue& queue, const Shape& shape)
{
    const std::size_t lanes = detail::lanesOf(sum.type());
    const std::vector<std::int64_t> numbers = detail::smallNumbers(sum.type(), shape[0], shape[1]);
    std::vector<std::int64_t> sums(shape[0] * lanes);
    auto next = numbers.begin();
    for (std::size_t row = 0; row < shape[0]; ++row)
        for (std::size_t column = 0; column < shape[1]; ++column)
            for (std::size_t lane = 0; lane < lanes; ++lane)
                sums[row * lanes + lane] += *next++;
    return detail::gives(std::make_shared<HReduce>(sum, queue, shape),
                         {{"src", detail::arrayOfNumbers(sum.type(), shape, numbers)}},
                         {{"dest", detail::arrayOfNumbers(sum.resultType(), {shape[0]}, sums)}});
}

void proveHReduce(const HReduceTemplate& wanted, const HReduceOptions& options, const Tuner& tuner)
{
    const auto proof = [&](const Queue& queue, const ElementType& type, const Tuner& fixed) {
        const HReduceTemplate sum(queue.context(), type, {.resultType = options.resultType}, fixed,
                                  wanted.style());
        // It has no streaming stores, so a GPU's shapes will do.
        return std::ranges::all_of(
            detail::proofShapes(type.size(), KernelStyle::Gpu),
            [&](const Shape& shape) { return reducesRightly(sum, queue, shape); });
    };
    const std::string variant =
        fmt::format("{} {}", wanted.resultType().name(), styleName(wanted.style()));
    detail::proveWithSimpleCode(wanted.compiled(), wanted.type(), tuner, variant, proof);
}

} // namespace

HReduceTemplate::HReduceTemplate(const Context& context, ElementType type,
                                 const HReduceOptions& options, const Tuner& tuner,
                                 KernelStyle style)
    : BuiltInTemplate(context, std::move(type), style,
                      [&](const auto& element, KernelStyle chosen) {
                          return OperationTemplate(
                              context,
                              sourceFor(context, element, options,
                                        fmt::format("hreduce_{}.cl", styleName(chosen))),
                              requestFor(context, element, options, chosen), tuner);
                      }),
      resultType_(resultTypeOf(this->type(), options)),
      guessesIdentity_(combinationOf(this->type(), options).guessesIdentity())
{
    detail::requireSameSize(compiled().program(), "hreduce", this->type());
    proveHReduce(*this, options, tuner);
}

HReduce::HReduce(const HReduceTemplate& reduce, const Queue& queue, const Shape& shape,
                 const ColumnRange& columns)
    : Operation(reduce.compiled(), queue), template_(reduce),
      kernel_(reduce.compiled().kernel("hreduce")), window_(name(), shape, columns),
      partSize_(partSizeFor(reduce, queue, window_))
{
    addSlot("src", Slot(reduce.type(), shape));
    if (reduce.resultType() != reduce.type())
        partsKernel_ = reduce.compiled().kernel("hreduce_parts");
    addSlot("dest", Slot(reduce.resultType(), Shape{window_.rows}));
    if (window_.columns > partSize_)
        addSlot("scratch", Slot(reduce.resultType(),
                                {window_.rows,
                                 Dimension(divUp(window_.columns, partSize_), {.exact = true})}));
}

OperationParameters HReduce::parameters() const
{
    OperationParameters result = Operation::parameters();
    result["columns"] = window_.describeRange();
    return result;
}

void HReduce::enqueue()
{
    detail::requireSeparateSlots(*this);
    if (template_.guessesIdentity() && !hasRun_)
        detail::requireIdentity(template_.compiled(), queue());
    hasRun_ = true;
    const bool inParts = window_.columns > partSize_;
    const DeviceArray reduced = array(inParts ? "scratch" : "dest");
    reduce(array("src"), reduced, window_.first, window_.columns, partSize_);
    if (inParts && partsKernel_)
        partsKernel_->enqueue(queue(), {window_.rows}, reduced, array("dest"), reduced.shape()[1]);
    else if (inParts)
        reduce(reduced, array("dest"), 0, reduced.shape()[1], reduced.shape()[1]);
}

void HReduce::reduce(const DeviceArray& src, const DeviceArray& dest, std::size_t first,
                     std::size_t columns, std::size_t partSize)
{
    const OperationTemplate& compiled = template_.compiled();
    const std::size_t parts = std::max<std::size_t>(divUp(columns, partSize), 1);
    const std::size_t run = std::clamp<std::size_t>(columns, 1, partSize);
    const auto launch = [&](std::size_t items, std::size_t sharing) {
        kernel_.enqueue(queue(), {{items, parts}}, src, dest, window_.rows,
                        src.paddedShape().back(), first, columns, partSize, sharing);
    };
    if (template_.style() == KernelStyle::Cpu) {
        const std::size_t rowsPerItem = divUp(compiled.tuned("RUN"), run);
        launch(divUp(window_.rows, rowsPerItem), rowsPerItem);
    } else {
        const std::size_t group = compiled.tuned("GROUP");
        const std::size_t rounds = divUp(run, packOf(template_.type())) / compiled.tuned("LOADS");
        const std::size_t lanes = std::clamp<std::size_t>(std::bit_floor(rounds), 1, group);
        launch(roundUp(window_.rows * lanes, group), lanes);
    }
}

std::vector<detail::BenchmarkCase> detail::casesOfHReduce(const BenchmarkSize& size)
{
    const std::size_t side = size.side;
    std::vector<BenchmarkCase> cases;
    for (const Shape& shape :
         {Shape{side, side}, Shape{16, side * side / 16}, Shape{side * side / 64, 64}})
        cases.push_back(
            {"hreduce", shape, 4 * (elementCount(shape) + shape[0]),
             [=](const Queue& queue, const Tuner& tuner) {
                 const HReduceTemplate sum(queue.context(), DType::Float32, {.tunedFor = shape},
                                           tuner);
                 return makeTrial(sum, queue, {queue, DType::Float32, {}, shape, size.padded});
             }});
    return cases;
}

} // namespace kernelpad
