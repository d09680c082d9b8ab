#include <kernelpad/ops/fill.h>

#include <fmt/core.h>

#include <numeric>

namespace kernelpad {
namespace {

std::size_t vectorBytes(KernelStyle style)
{
    return style == KernelStyle::Gpu ? 16 : 64;
}

std::size_t patternBytes(const ElementType& type, KernelStyle style)
{
    return std::lcm(type.size(), vectorBytes(style));
}

OperationTemplate compile(const Context& context, const ElementType& type, KernelStyle style,
                          const Tuner& tuner)
{
    TuningRequest request{
        .operation = "fill",
        .arguments = {{"element_size", std::to_string(type.size())}, {"style", styleName(style)}}};
    if (style == KernelStyle::Gpu)
        request.defaults = {{"GROUP", fittingGroupSize(context, 256)}, {"STORES", 2}};
    else
        request.defaults = {{"RUN", 4096}, {"STREAM_BYTES", 8 << 20}};
    const std::size_t period = patternBytes(type, style) / vectorBytes(style);
    return {context, builtInSource("fill", style, {{"PERIOD", std::to_string(period)}}), request,
            tuner};
}

} // namespace

FillTemplate::FillTemplate(const Context& context, ElementType type, const Tuner& tuner,
                           KernelStyle style)
    : type_(std::move(type)), style_(resolveStyle(style, context)),
      compiled_(compile(context, type_, style_, tuner))
{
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
        throw Error(ErrorKind::Argument,
                    fmt::format("This fill takes a value of type {}, and was given one of type {}. "
                                "Convert the value first.",
                                wanted.name(), type.name()));
}

void Fill::setValueBytes(std::span<const std::byte> value)
{
    if (const ElementType type = slot("data").type(); value.size() != type.size())
        throw Error(ErrorKind::Argument,
                    fmt::format("This fill takes one {} of {} bytes, and was given {} bytes.",
                                type.name(), type.size(), value.size()));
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

} // namespace kernelpad
