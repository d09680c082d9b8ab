#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/random.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/built_in/proof.h>
#include <kernelpad/ops/built_in/sort.h>
#include <kernelpad/ops/built_in/support.h>
#include <kernelpad/ops/built_in/tiles.h>
#include <kernelpad/ops/built_in/tunables.h>
#include <kernelpad/ops/separate_slots.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace kernelpad {
namespace {

using detail::addTunable;

/// As in sort_key.h.
constexpr std::size_t digits = 256;

DType checkedType(const ElementType& type)
{
    if (!type.dtype() || type.size() < 4 || isComplex(*type.dtype()))
        throw argumentError("'sort' takes integers and floats of 32 or 64 bits, and was given {}. "
                            "Convert the array first.",
                            type.name());
    return *type.dtype();
}

/// Whether the result is in order and has the input's elements. For those it compares sums of
/// hashes.
template <typename T>
bool isSorted(const Operation& done, std::span<const T> input, const SortOptions& options)
{
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const HostArray dest = done.array("dest").map(done.queue());
    const std::span<const T> got = dest.values<T>();
    std::uint64_t difference = 0;
    for (std::size_t i = 0; i < got.size(); ++i)
        difference +=
            splitMix(1, std::bit_cast<Bits>(got[i])) - splitMix(1, std::bit_cast<Bits>(input[i]));
    if (difference != 0 || !(options.descending ? std::ranges::is_sorted(got, std::greater())
                                                : std::ranges::is_sorted(got)))
        return false;
    if (!options.order)
        return true;
    const auto order = done.array("order").toVector<std::uint32_t>(done.queue());
    for (std::size_t i = 0; i < got.size(); ++i)
        if (order[i] >= input.size() || input[order[i]] != got[i] ||
            (i > 0 && got[i - 1] == got[i] && order[i - 1] >= order[i]))
            return false;
    return true;
}

/// The input has no NaN.
Trial makeTrial(const SortTemplate& compiled, const Queue& queue, const detail::TestInput& input)
{
    const auto sort = std::make_shared<Sort>(compiled, queue, input.host.shape());
    sort->bind("src", input.device);
    Trial trial{
        sort, {"dest"}, [host = input.host, options = compiled.options()](const Operation& done) {
            return visitDType(host.type().dtype().value(), [&]<typename T>(T) {
                if constexpr (std::is_arithmetic_v<T> && sizeof(T) >= 4)
                    return isSorted<T>(done, host.values<T>(), options);
                else
                    return false;
            });
        }};
    if (compiled.options().order)
        trial.outputs.emplace_back("order");
    return trial;
}

/// On random numbers of both signs, of which some are equal.
bool sortsRightly(const SortTemplate& compiled, const Queue& queue, std::size_t length)
{
    const detail::TestInput input(queue, compiled.type(), length);
    const std::size_t size = itemSize(compiled.type());
    std::byte* const bytes = input.host.bytes().data();
    for (std::size_t i = 2; i < length; i += 3) {
        bytes[i * size + size - 1] ^= std::byte{0x80};
        std::memcpy(bytes + (i - 1) * size, bytes + i / 4 * size, i > 2 ? size : 0);
    }
    input.device.set(queue, input.host);
    return makeTrial(compiled, queue, input).passes();
}

void addGpuTunables(TuningRequest& request, const Context& context, std::int64_t size, bool order)
{
    // Each team of 32 work-items has 256 counts of two bytes in local memory. The portable form
    // also has 256 marks for each, in the memory that later holds the tile.
    const auto fits = [size, room = static_cast<std::int64_t>(detail::localMemoryOf(context))](
                          std::int64_t group, std::int64_t items) {
        const std::int64_t teams = (group + 31) / 32;
        return (group < 32 || group % 32 == 0) &&
               std::max(group * items * size, teams * 1024) + teams * 512 + 2048 <= room;
    };
    std::int64_t group = fittingGroupSize(context, size == 4 && !order ? 512 : 256);
    std::int64_t items = 16;
    while (!fits(group, items) && items > 1)
        (group > 256 ? group : items) /= 2;
    addTunable(request, "GROUP", group, {256, 384, 512}, {.most = fittingGroupSize(context, 1024)});
    addTunable(request, "ITEMS", items, {12, 16, 20, 24, 32}, {.most = 48});
    addTunable(request, "AHEAD", 4, {}, {.most = 32});
    detail::addRule(request, [fits](const Tuning& tuning) {
        return fits(tuning.at("GROUP"), tuning.at("ITEMS"));
    });
    detail::addNvidiaTunable(request, context);
}

TuningRequest requestFor(const Context& context, std::size_t size, bool order, KernelStyle style)
{
    TuningRequest request{.operation = "sort",
                          .arguments = {{"element_size", std::to_string(size)},
                                        {"order", order ? "true" : "false"},
                                        {"style", styleName(style)}}};
    if (style == KernelStyle::Gpu) {
        addGpuTunables(request, context, static_cast<std::int64_t>(size), order);
    } else {
        const auto most = static_cast<std::int64_t>(detail::localMemoryOf(context) / digits / 128);
        addTunable(request, "LINES", most >= 2 ? 2 : 1, {1, 2, 4},
                   {.most = std::max<std::int64_t>(most, 1), .powerOfTwo = true});
        addTunable(request, "WAVES", 4, {1, 2, 4, 8}, {.most = 64});
    }
    detail::searchOnUnsigned(
        request, size,
        [=](const Queue& queue, const detail::TestInput& input, const Tuning& tuning) {
            return makeTrial({queue.context(),
                              input.host.type(),
                              {.order = order},
                              detail::onTrial(tuning),
                              style},
                             queue, input);
        });
    return request;
}

ProgramSource sourceFor(DType type, const SortOptions& options, KernelStyle style)
{
    const auto flag = [](bool holds) { return holds ? "1" : "0"; };
    return builtInSource("sort", style,
                         {{"Bits", itemSize(type) == 4 ? "uint" : "ulong"},
                          {"SIGNED", flag(isSignedInteger(type))},
                          {"FLOATING", flag(!isInteger(type))},
                          {"DESCENDING", flag(options.descending)},
                          {"ORDER", flag(options.order)}});
}

} // namespace

SortTemplate::SortTemplate(const Context& context, const ElementType& type,
                           const SortOptions& options, const Tuner& tuner, KernelStyle style)
    : BuiltInTemplate(context, checkedType(type), style,
                      [&](DType element, KernelStyle chosen) {
                          return OperationTemplate(
                              context, sourceFor(element, options, chosen),
                              requestFor(context, itemSize(element), options.order, chosen), tuner);
                      }),
      options_(options)
{
    detail::prove(compiled(), tuner, [&](const Queue& queue) {
        return std::ranges::all_of(
            detail::proofLengths(type.size(), this->style()),
            [&](std::size_t length) { return sortsRightly(*this, queue, length); });
    });
}

Sort::Sort(const SortTemplate& sort, const Queue& queue, const Shape& shape)
    : Operation(sort.compiled(), queue), template_(sort), size_(detail::lengthOfLine(name(), shape))
{
    if (size_ > mostElements)
        throw argumentError("'sort' takes at most {} elements, and was given {}.",
                            formatCount(mostElements), formatCount(size_));
    const OperationTemplate& compiled = sort.compiled();
    for (const KernelSignature& kernel : compiled.program().signatures())
        kernels_.emplace(kernel.name, compiled.kernel(kernel.name));

    const bool isGpu = sort.style() == KernelStyle::Gpu;
    if (isGpu) {
        group_ = compiled.tuned("GROUP");
        tiles_ = divUp(size_, group_ * compiled.tuned("ITEMS"));
    } else {
        tiles_ = std::min(divUp(size_, 1 << 14),
                          detail::computeUnitsOf(queue) * compiled.tuned("WAVES"));
    }

    addSlot("src", Slot(sort.type(), shape));
    addSlot("dest", Slot(sort.type(), shape));
    addSlot("spare", Slot(sort.type(), shape));
    addSlot("scratch", Slot(DType::UInt32,
                            Shape{(tiles_ + (isGpu ? itemSize(sort.type()) + 1 : 0)) * digits}));
    if (sort.options().order) {
        addSlot("order", Slot(DType::UInt32, shape));
        addSlot("spare_order", Slot(DType::UInt32, shape));
    }
}

void Sort::preparePass(const Buffer& src, std::size_t pass)
{
    const DeviceArray scratch = array("scratch");
    if (template_.style() == KernelStyle::Cpu)
        return kernels_.at("count_part").enqueue(queue(), {tiles_}, src, scratch, size_, pass);

    if (pass == 0) {
        const std::size_t groups = std::min(tiles_, 16 * detail::computeUnitsOf(queue()));
        detail::clearWords(kernels_.at("clear_words"), queue(), scratch);
        kernels_.at("count_digits").enqueue(queue(), {groups * group_}, src, scratch, size_);
    }
    if (template_.compiled().tuned("NVIDIA") == 0) {
        kernels_.at("count_tiles").enqueue(queue(), {tiles_ * group_}, src, scratch, size_, pass);
        kernels_.at("add_up_tiles").enqueue(queue(), {digits * group_}, scratch, tiles_, pass);
    } else if (pass > 0) {
        kernels_.at("clear_tiles").enqueue(queue(), {(tiles_ + 1) * digits / 4}, scratch);
    }
}

void Sort::enqueue()
{
    detail::requireSeparateSlots(*this);
    // The passes go back and forth. There is an even number, so the last writes `dest`.
    for (std::size_t pass = 0; size_ > 0 && pass < itemSize(template_.type()); ++pass) {
        const bool isOdd = pass % 2 == 1;
        const Buffer from = slot(pass == 0 ? "src" : isOdd ? "spare" : "dest").buffer();
        preparePass(from, pass);
        const auto launch = [&](const auto&... orders) {
            kernels_.at("sort_pass")
                .enqueue(queue(), {tiles_ * group_}, from, slot(isOdd ? "dest" : "spare").buffer(),
                         array("scratch"), size_, pass, orders...);
        };
        if (template_.options().order)
            launch(array(isOdd ? "spare_order" : "order"), array(isOdd ? "order" : "spare_order"));
        else
            launch();
    }
}

std::vector<detail::BenchmarkCase> detail::casesOfSort(const BenchmarkSize& size)
{
    const std::size_t length = size.side * size.side;
    return {{"sort", {length}, 8 * length, [=](const Queue& queue, const Tuner& tuner) {
                 return makeTrial({queue.context(), DType::UInt32, {}, tuner}, queue,
                                  {queue, DType::UInt32, length});
             }}};
}

} // namespace kernelpad
