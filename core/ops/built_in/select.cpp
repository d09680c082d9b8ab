#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/built_in/combination.h>
#include <kernelpad/ops/built_in/proof.h>
#include <kernelpad/ops/built_in/select.h>
#include <kernelpad/ops/built_in/support.h>
#include <kernelpad/ops/separate_slots.h>

#include <algorithm>

namespace kernelpad {
namespace {

/// On random unsigned integers, of which the odd ones are kept.
Trial makeTrial(const Queue& queue, const detail::TestInput& input, const Tuner& tuner,
                KernelStyle style = KernelStyle::Automatic)
{
    const SelectTemplate compiled(queue.context(), input.host.type(), {"x & 1"}, tuner, style);
    const auto select = std::make_shared<Select>(compiled, queue, input.host.shape());
    select->bind("src", input.device);
    return {select, {"dest", "count"}, [input](const Operation& done) {
                const HostArray got = done.array("dest").map(done.queue());
                std::uint64_t count = 0;
                bool isSame = true;
                detail::visitUnsigned(input.host.type().size(), [&]<typename T>(T) {
                    const std::span<const T> kept = got.values<T>();
                    for (const T value : input.host.values<T>()) {
                        isSame &= (value % 2 == 0) | (kept[count] == value);
                        count += value % 2;
                    }
                });
                return isSame &&
                       done.array("count").toVector<std::uint64_t>(done.queue()).front() == count;
            }};
}

TuningRequest requestFor(const Context& context, std::size_t size, KernelStyle style)
{
    TuningRequest request{
        .operation = "select",
        .arguments = {{"element_size", std::to_string(size)}, {"style", styleName(style)}}};
    detail::addTileTunables(request, context, style, size);
    detail::searchOnUnsigned(
        request, size,
        [style](const Queue& queue, const detail::TestInput& input, const Tuning& tuning) {
            return makeTrial(queue, input, detail::onTrial(tuning), style);
        });
    return request;
}

ProgramSource sourceFor(const Context& context, const ElementType& type,
                        const SelectOptions& options, KernelStyle style)
{
    ProgramSource source = detail::sourceWithArithmetic("select", context, type);
    source.addText(options.extraCode, "extra_code")
        .addText("#define Element " + type.openClName(), "type")
        .addText("bool select_keeps(Element x) { return (", "before keep")
        .addText(options.keep, "keep")
        .addText("); }", "end of keep");
    source.parts.push_back(builtInSource("select", style).parts.front());
    return source;
}

/// Tests a template that keeps the elements whose first lane is over 2.
bool selectsRightly(const SelectTemplate& compiled, const Queue& queue, std::size_t length)
{
    const ElementType& type = compiled.type();
    const std::size_t lanes = detail::lanesOf(type);
    const std::vector<std::int64_t> numbers = detail::smallNumbers(type, length, 1);
    std::vector<std::int64_t> kept;
    for (std::size_t first = 0; first < numbers.size(); first += lanes)
        for (std::size_t lane = 0; lane < lanes && numbers[first] > 2; ++lane)
            kept.push_back(numbers[first + lane]);
    const std::size_t count = kept.size() / lanes;
    return detail::gives(
        std::make_shared<Select>(compiled, queue, Shape{length}),
        {{"src", detail::arrayOfNumbers(type, {length}, numbers)}},
        {{"dest", detail::arrayOfNumbers(type, {count}, kept)},
         {"count", detail::arrayOfNumbers(DType::UInt64, {1},
                                          std::array{static_cast<std::int64_t>(count)})}});
}

void proveSelect(const SelectTemplate& wanted, const Tuner& tuner)
{
    const auto proof = [&](const Queue& queue, const ElementType& type, const Tuner& fixed) {
        const SelectTemplate simple(queue.context(), type,
                                    {detail::lanesOf(type) == 1 ? "x > 2" : "x.s0 > 2"}, fixed,
                                    wanted.style());
        return std::ranges::all_of(
            detail::proofLengths(type.size(), wanted.style()),
            [&](std::size_t length) { return selectsRightly(simple, queue, length); });
    };
    detail::proveWithSimpleCode(wanted.compiled(), wanted.type(), tuner, styleName(wanted.style()),
                                proof);
}

} // namespace

SelectTemplate::SelectTemplate(const Context& context, ElementType type,
                               const SelectOptions& options, const Tuner& tuner, KernelStyle style)
    : BuiltInTemplate(
          context, std::move(type), style, [&](const auto& element, KernelStyle chosen) {
              return OperationTemplate(context, sourceFor(context, element, options, chosen),
                                       requestFor(context, element.size(), chosen), tuner);
          })
{
    detail::requireSameSize(compiled().program(), "select_kept", this->type());
    proveSelect(*this, tuner);
}

Select::Select(const SelectTemplate& select, const Queue& queue, const Shape& shape)
    : Operation(select.compiled(), queue), kernel_(select.compiled().kernel("select_kept")),
      tiles_(select.compiled(), select.style(), sizeof(std::uint64_t), 1,
             detail::lengthOfLine(name(), shape))
{
    addSlot("src", Slot(select.type(), shape));
    addSlot("dest", Slot(select.type(), shape));
    addSlot("count", Slot(DType::UInt64, Shape{1}));
    addSlot("scratch", Slot(DType::UInt32, Shape{tiles_.scratchWords()}));
}

void Select::enqueue()
{
    detail::requireSeparateSlots(*this);
    const DeviceArray src = array("src");
    const auto launch = [&](Kernel& kernel, const auto&... more) {
        kernel.enqueue(queue(), tiles_.range(), src, array("scratch"), src.size(), more...);
    };
    tiles_.prepare(queue(), array("scratch"), launch);
    launch(kernel_, array("dest"), array("count"));
}

std::vector<detail::BenchmarkCase> detail::casesOfSelect(const BenchmarkSize& size)
{
    const std::size_t length = size.side * size.side;
    return {{"select", {length}, 6 * length, [=](const Queue& queue, const Tuner& tuner) {
                 return makeTrial(queue, {queue, DType::UInt32, length}, tuner);
             }}};
}

} // namespace kernelpad
