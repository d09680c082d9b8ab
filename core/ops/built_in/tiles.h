#pragma once

#include <kernelpad/ops/kernel_style.h>
#include <kernelpad/ops/operation_template.h>

// The host's side of carry_gpu.h and carry_cpu.h, for operations that cut long rows into tiles.

namespace kernelpad::detail {

/// Adds NVIDIA, which is 1 where every device is known to run warp.h and to let work-groups wait
/// for earlier ones. It can be set to 0 there, and to nothing else elsewhere.
void addNvidiaTunable(TuningRequest& request, const Context& context);

/// Adds GROUP, ITEMS and NVIDIA on a GPU, and BLOCK on a CPU, for elements of this size.
void addTileTunables(TuningRequest& request, const Context& context, KernelStyle style,
                     std::size_t elementSize);

/// Sets every word of the array to 0, with the kernel of clear.h.
void clearWords(Kernel& clear, const Queue& queue, const DeviceArray& words);

/// The tiles of one array, and what must happen before the launch that needs their carries.
class Tiles {
public:
    Tiles(const OperationTemplate& compiled, KernelStyle style, std::size_t carrySize,
          std::size_t rows, std::size_t columns);

    std::size_t perRow() const { return perRow_; }
    /// Short rows share a tile.
    std::size_t rowsEach() const { return rowsEach_; }
    /// The work-items of a tile.
    std::size_t groupSize() const { return group_; }
    NdRange range() const { return {.global = count_ * group_, .local = group_}; }
    std::size_t scratchWords() const { return scratchWords_; }

    /// `launchTotals` is given the kernel OPERATION_totals, if that has to run.
    void prepare(const Queue& queue, const DeviceArray& scratch,
                 const std::function<void(Kernel&)>& launchTotals);

private:
    std::size_t group_ = 1;
    std::size_t perRow_ = 1;
    std::size_t rowsEach_ = 1;
    std::size_t count_ = 0;
    std::size_t scratchWords_ = 1;
    std::optional<Kernel> clear_;
    std::optional<Kernel> totals_;
    std::optional<Kernel> carries_;
};

} // namespace kernelpad::detail
