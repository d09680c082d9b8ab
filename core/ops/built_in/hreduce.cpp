#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/source/identity.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/built_in/hreduce.h>
#include <kernelpad/ops/built_in/reduction_support.h>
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

void requireSupport(const Context& context, const ElementType& type)
{
    for (const Device& device : context.devices())
        if ((type.scalar() == DType::Float16 && !device.info().fp16) ||
            (type.scalar() == DType::Float64 && !device.info().fp64))
            throw deviceError("'hreduce' can't combine {} elements, because {} has no {} "
                              "arithmetic. Convert them to float32, or use another device.",
                              type.name(), device.name(), dtypeName(*type.scalar()));
}

ElementType resultTypeOf(const ElementType& type, const HReduceOptions& options)
{
    if (!options.resultType || options.resultType == type.dtype())
        return type;
    if (!type.dtype() || !isInteger(*type.dtype()) || !isInteger(*options.resultType) ||
        itemSize(*options.resultType) <= type.size())
        throw argumentError("'hreduce' can't combine {} elements as {}. The result's type is "
                            "theirs or, for integers, a wider integer.",
                            type.name(), dtypeName(*options.resultType));
    return *options.resultType;
}

FoundIdentity identityFor(const ElementType& type, const HReduceOptions& options)
{
    if (!options.identity.empty())
        return {{}, options.identity};
    if (type.scalar())
        return findIdentity(options.combine, "hreduce_combine",
                            type.dtype().value_or(*type.scalar()), !type.dtype());
    if (options.combine == HReduceOptions().combine)
        return {{}, "0"};
    throw argumentError("'hreduce' needs an identity for a type of your own.");
}

/// On a queue of its own, so that it is no part of the operation's time or of its launches.
void requireIdentity(const OperationTemplate& compiled, const Queue& queue)
{
    const Queue aside(queue.context(), queue.device());
    const DeviceArray fits(queue.context(), DType::Int32, {1});
    compiled.kernel("hreduce_has_identity").launch(aside, {.global = 1}, fits);
    if (fits.toVector<std::int32_t>(aside).front() == 0)
        throw argumentError(
            "None of the usual identities suits the 'combine' of 'hreduce'. Set 'identity' to the "
            "value that changes nothing when it is combined with another.");
}

/// The user's texts are parts of their own, so that the compiler's messages point into them.
ProgramSource sourceFor(const Context& context, const ElementType& type,
                        const HReduceOptions& options, std::string_view file)
{
    requireSupport(context, type);
    if (type.scalar())
        if (const std::string fault = faultOfIdentity(options.identity, *type.scalar());
            !fault.empty())
            throw Error(ErrorKind::Argument, "The identity of 'hreduce' doesn't fit: " + fault);
    const ElementType result = resultTypeOf(type, options);
    const FoundIdentity identity = identityFor(result, options);
    ProgramSource source{.defines = {{"PACK", std::to_string(packOf(type))}}};
    if (type.scalar() == DType::Float16 || type.scalar() == DType::Float64)
        source.addText(fmt::format("#pragma OPENCL EXTENSION cl_khr_fp{} : enable",
                                   8 * itemSize(*type.scalar())),
                       "extension");
    source.addText(options.extraCode, "extra_code")
        .addText(fmt::format("#define Element {}\n#define SourceElement {}", result.openClName(),
                             type.openClName()),
                 "type")
        .addText("Element hreduce_combine(Element a, Element b) { return (", "before combine")
        .addText(options.combine, "combine")
        .addText("); }", "end of combine")
        .addText(identity.helpers + "Element hreduce_identity(void) { return (", "before identity")
        .addText(identity.expression, "identity")
        .addText("); }", "end of identity");
    if (!identity.fits.empty())
        source.addText("__kernel void hreduce_has_identity(__global int *fits) { *fits = " +
                           identity.fits + "; }",
                       "identity test");
    source.parts.push_back(builtInSource(file).parts.front());
    if (result != type)
        source.parts.push_back(builtInSource("hreduce_parts.cl").parts.front());
    return source;
}

/// A kernel would read past its arrays if the two sides disagreed.
void requireSameSize(const Program& program, const ElementType& type)
{
    const std::size_t size = program.signature("hreduce").args.front().type.size;
    if (size != 0 && size != type.size())
        throw argumentError("The type {} has {} bytes in the kernel, and {} in the arrays. Give "
                            "its definition the same fields and alignment on both sides.",
                            type.name(), size, type.size());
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
                return makeTrial({queue.context(), type, options, tuning, style}, queue, data);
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
      guessesIdentity_(!identityFor(resultType_, options).fits.empty())
{
    requireSameSize(compiled().program(), this->type());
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
        requireIdentity(template_.compiled(), queue());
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

std::vector<detail::BenchmarkCase> detail::casesOfHReduce(std::size_t side, bool padded)
{
    std::vector<BenchmarkCase> cases;
    for (const Shape& shape :
         {Shape{side, side}, Shape{16, side * side / 16}, Shape{side * side / 64, 64}})
        cases.push_back(
            {"hreduce", shape, 4 * (elementCount(shape) + shape[0]),
             [=](const Queue& queue, const Tuner& tuner) {
                 const HReduceTemplate sum(queue.context(), DType::Float32, {.tunedFor = shape},
                                           tuner);
                 return makeTrial(sum, queue, {queue, DType::Float32, {}, shape, padded});
             }});
    return cases;
}

} // namespace kernelpad
