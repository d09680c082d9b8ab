#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/built_in/fill.h>
#include <kernelpad/ops/built_in/known_outputs.h>
#include <kernelpad/ops/built_in/proof.h>
#include <kernelpad/ops/built_in/tunables.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace kernelpad {
namespace {

using detail::addTunable;

std::size_t vectorBytes(KernelStyle style)
{
    return style == KernelStyle::Gpu ? 16 : 64;
}

std::size_t patternBytes(const ElementType& type, KernelStyle style)
{
    return std::lcm(type.size(), vectorBytes(style));
}

/// A core of Intel's Skylake and Cascade Lake servers streams at two thirds of the rate of its
/// ordinary stores. Streaming wins there only with enough cores to keep the memory busy.
bool streamsSlowly(const Context& context)
{
    const DeviceInfo& device = context.device().info();
    const auto isNamed = [&](const char* core) {
        return device.name.find(core) != std::string::npos;
    };
    return device.computeUnits <= 8 && (isNamed("skylake-avx512") || isNamed("cascadelake"));
}

/// On `data`, or on a new array if that is left out.
Trial makeTrial(const FillTemplate& compiled, const Queue& queue, const Shape& shape,
                const std::optional<DeviceArray>& data = {})
{
    std::vector<std::byte> value(compiled.type().size());
    setRandom(value, 1);
    const auto fill = std::make_shared<Fill>(compiled, queue, shape);
    fill->setValueBytes(value);
    if (data)
        fill->bind("data", *data);
    return {fill, {"data"}, [value](const Operation& done) {
                const HostArray result = done.array("data").withPadding().map(done.queue());
                const std::span<const std::byte> bytes = result.bytes();
                // The first element is the value, and each other equals the one before it.
                return std::memcmp(bytes.data(), value.data(), value.size()) == 0 &&
                       std::memcmp(bytes.data(), bytes.data() + value.size(),
                                   bytes.size() - value.size()) == 0;
            }};
}

TuningRequest requestFor(const Context& context, const ElementType& type, KernelStyle style)
{
    TuningRequest request{
        .operation = "fill",
        .arguments = {{"element_size", std::to_string(type.size())}, {"style", styleName(style)}}};
    if (style == KernelStyle::Gpu) {
        addTunable(request, "GROUP", fittingGroupSize(context, 256), {128, 256, 512},
                   {.most = fittingGroupSize(context, 1024)});
        addTunable(request, "STORES", 2, {1, 2, 4, 8}, {.most = 64});
    } else {
        addTunable(request, "RUN", 4096, {64, 256, 1024, 4096, 16384, 65536}, {.most = 1 << 24});
        addTunable(request, "STREAM", streamsSlowly(context) ? 0 : 1, {0, 1},
                   {.least = 0, .most = 1});
    }
    request.prepare = [type, style](const Queue& queue) -> TrialMaker {
        // Ordinary stores beat streaming ones for as long as a good part stays in the cache.
        const std::size_t side = std::min<std::size_t>(2 * tuningSide(queue.context()), 8192);
        const DeviceArray data(queue.context(), type, {divUp(side * side * 4, type.size())});
        return detail::rememberingOutputs(queue, [=](const Tuning& tuning) {
            return makeTrial({queue.context(), type, detail::onTrial(tuning), style}, queue,
                             data.shape(), data);
        });
    };
    return request;
}

ProgramSource sourceFor(const ElementType& type, KernelStyle style)
{
    const std::size_t period = patternBytes(type, style) / vectorBytes(style);
    return builtInSource("fill", style, {{"PERIOD", std::to_string(period)}});
}

} // namespace

FillTemplate::FillTemplate(const Context& context, ElementType type, const Tuner& tuner,
                           KernelStyle style)
    : BuiltInTemplate(context, std::move(type), style,
                      [&](const auto& element, KernelStyle chosen) {
                          return OperationTemplate(context, sourceFor(element, chosen),
                                                   requestFor(context, element, chosen), tuner);
                      })
{
    detail::prove(compiled(), tuner, [&](const Queue& queue) {
        return std::ranges::all_of(
            detail::proofLengths(this->type().size(), this->style()),
            [&](std::size_t length) { return makeTrial(*this, queue, {length}).passes(); });
    });
}

Fill::Fill(const FillTemplate& fill, const Queue& queue, const Shape& shape)
    : Operation(fill.compiled(), queue), kernel_(fill.compiled().kernel("fill")),
      groupSize_(kernel_.signature().requiredLocalSize.front()),
      bytesPerGroup_(groupSize_ * vectorBytes(fill.style()) *
                     fill.compiled().tuned(fill.style() == KernelStyle::Gpu ? "STORES" : "RUN")),
      pattern_(queue.context(), DType::UInt8, {patternBytes(fill.type(), fill.style())})
{
    addSlot("data", Slot(fill.type(), shape));
    pattern_.zero(queue);
}

void Fill::requireType(const ElementType& type) const
{
    if (const ElementType wanted = slot("data").type(); type != wanted)
        throw argumentError("This fill takes a value of type {}, and was given one of type {}. "
                            "Convert the value first.",
                            wanted.name(), type.name());
}

void Fill::setValueBytes(std::span<const std::byte> value)
{
    if (const ElementType type = slot("data").type(); value.size() != type.size())
        throw argumentError("This fill takes one {} of {} bytes, and was given {} bytes.",
                            type.name(), type.size(), value.size());
    const HostArray pattern(DType::UInt8, pattern_.shape());
    for (std::size_t start = 0; start < pattern.size(); start += value.size())
        std::ranges::copy(value, pattern.bytes().data() + start);
    pattern_.setAsync(queue(), pattern);
}

void Fill::enqueue()
{
    const DeviceArray data = array("data");
    const std::size_t bytes = data.layout().paddedBytes();
    kernel_.enqueue(queue(), {.global = divUp(bytes, bytesPerGroup_) * groupSize_}, data.buffer(),
                    pattern_.buffer(), bytes);
}

std::vector<detail::BenchmarkCase> detail::casesOfFill(const BenchmarkSize& size)
{
    const std::size_t side = size.side;
    return {{"fill", {side, side}, 4 * side * side, [side](const Queue& queue, const Tuner& tuner) {
                 return makeTrial({queue.context(), DType::Float32, tuner}, queue, {side, side});
             }}};
}

} // namespace kernelpad
