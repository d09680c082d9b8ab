#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/ops/built_in/tiles.h>
#include <kernelpad/ops/built_in/tunables.h>

#include <algorithm>

namespace kernelpad::detail {

void addNvidiaTunable(TuningRequest& request, const Context& context)
{
    const bool holds = std::ranges::all_of(context.devices(), [](const Device& device) {
        return device.info().platform == "NVIDIA CUDA" &&
               numericProperty(device.info(), "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV") >= 7U;
    });
    addTunable(request, "NVIDIA", holds ? 1 : 0, {}, {.least = 0, .most = holds ? 1 : 0});
    addRule(request,
            [](const Tuning& tuning) { return tuning.at("NVIDIA") * 32 <= tuning.at("GROUP"); });
}

void addTileTunables(TuningRequest& request, const Context& context, KernelStyle style,
                     std::size_t elementSize)
{
    const auto room = static_cast<std::int64_t>((localMemoryOf(context) - 4096) / elementSize);
    const auto fitting = [&](std::size_t bytes) {
        return static_cast<std::int64_t>(std::bit_floor(divUp(bytes, elementSize)));
    };
    if (style == KernelStyle::Cpu) {
        const std::int64_t block = std::max<std::int64_t>(std::min(fitting(128 << 10), room), 4);
        addTunable(request, "BLOCK", block, {block / 4, block / 2, 2 * block}, {.most = room});
        return;
    }

    // Beside the tile, a work-item has a spare element and a sum.
    const auto fits = [room](std::int64_t group, std::int64_t items) {
        return items <= group && group * (items + 2) + 2 <= room;
    };
    std::int64_t group = fittingGroupSize(context, 256);
    std::int64_t items = std::min<std::int64_t>(fitting(128), 32);
    while (!fits(group, items) && group > 1)
        (items > 1 ? items : group) /= 2;
    addTunable(request, "GROUP", group, {128, 256, 512},
               {.most = fittingGroupSize(context, 1024), .powerOfTwo = true});
    addTunable(request, "ITEMS", items, {8, 16, 32}, {.most = 32, .powerOfTwo = true});
    addRule(request,
            [fits](const Tuning& tuning) { return fits(tuning.at("GROUP"), tuning.at("ITEMS")); });
    addNvidiaTunable(request, context);
}

void clearWords(Kernel& clear, const Queue& queue, const DeviceArray& words)
{
    const bool isCpu = resolveStyle(KernelStyle::Automatic, queue.context()) == KernelStyle::Cpu;
    clear.enqueue(queue, {isCpu ? 1 : std::bit_ceil(divUp(words.size(), 8))}, words, words.size());
}

Tiles::Tiles(const OperationTemplate& compiled, KernelStyle style, std::size_t carrySize,
             std::size_t rows, std::size_t columns)
{
    const bool isGpu = style == KernelStyle::Gpu;
    columns = std::max<std::size_t>(columns, 1);
    group_ = isGpu ? compiled.tuned("GROUP") : 1;
    const std::size_t each = compiled.tuned(isGpu ? "ITEMS" : "BLOCK");
    perRow_ = divUp(columns, group_ * each);
    rowsEach_ = std::max<std::size_t>(
        isGpu ? group_ / std::bit_ceil(divUp(columns, each)) : each / columns, 1);
    count_ = divUp(rows, rowsEach_) * perRow_;
    if (perRow_ == 1)
        return;

    if (isGpu && compiled.tuned("NVIDIA") == 0) {
        totals_ = compiled.kernel(compiled.name() + "_totals");
        carries_ = compiled.kernel("carry_totals");
        scratchWords_ = divUp(count_ * carrySize, 4);
    } else {
        // The counter of tiles has a cache line to itself. After it each tile posts its total, and
        // half of a post's bits say whether it is ready.
        clear_ = compiled.kernel("clear_words");
        scratchWords_ = 32 + count_ * (isGpu ? 2 * divUp(carrySize, 4) : divUp(carrySize, 2));
    }
}

void Tiles::prepare(const Queue& queue, const DeviceArray& scratch,
                    const std::function<void(Kernel&)>& launchTotals)
{
    if (clear_)
        clearWords(*clear_, queue, scratch);
    if (totals_ && carries_) {
        launchTotals(*totals_);
        carries_->enqueue(queue, {count_ / perRow_ * group_}, scratch, perRow_);
    }
}

} // namespace kernelpad::detail
