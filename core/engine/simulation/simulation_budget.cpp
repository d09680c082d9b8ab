#include <kernelpad/engine/simulation/simulation_budget.h>

#include <algorithm>
#include <utility>

namespace kernelpad {

SimulationBudget::SimulationBudget(std::uint64_t total, std::vector<StepPath> kernels,
                                   bool isForTrace)
    : total_(total), kernels_(std::move(kernels)), isForTrace_(isForTrace)
{
}

void SimulationBudget::enter(const StepPath& path)
{
    const std::size_t topStep = path.front();
    if (std::exchange(topStep_, topStep) == topStep)
        return;
    const auto kernelsFrom = [this](std::size_t first) {
        return static_cast<std::size_t>(std::ranges::count_if(
            kernels_, [first](const StepPath& kernel) { return kernel[0] >= first; }));
    };
    kernelsInStep_ = std::max<std::size_t>(kernelsFrom(topStep) - kernelsFrom(topStep + 1), 1);
    // However much the earlier steps took, a quarter of the total is left for the others.
    const std::uint64_t rest = total_ - std::min(spent_, total_ * 3 / 4);
    share_ = isForTrace_ ? total_ / 2
                         : rest / std::max(kernelsFrom(topStep), kernelsInStep_) * kernelsInStep_;
    shareEnd_ = isForTrace_ ? share_ : spent_ + share_;
}

std::uint64_t SimulationBudget::allowanceFor(const StepPath& kernel) const
{
    return kernel.size() == 1 ? left() : std::max(left() / 2, share_ / 16) / kernelsInStep_;
}

} // namespace kernelpad
