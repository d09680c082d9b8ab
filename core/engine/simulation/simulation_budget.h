#pragma once

#include <kernelpad/notebook/notebook.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace kernelpad {

/// Shares the instructions that a simulation may take among a notebook's top-level steps.
///
/// Each such step gets a part of what is left, in proportion to the kernels in it. For a trace, all
/// steps before the traced launch share half of the budget.
class SimulationBudget {
public:
    /// `kernels` are the notebook's kernel steps.
    SimulationBudget(std::uint64_t total, std::vector<StepPath> kernels, bool isForTrace);

    /// Starts the share of the top-level step that holds `path`, unless it has started already.
    void enter(const StepPath& path);
    void spend(std::uint64_t instructions) { spent_ += instructions; }

    std::uint64_t spent() const { return spent_; }
    /// The whole share of the current top-level step, and what is left of it.
    std::uint64_t share() const { return share_; }
    std::uint64_t left() const { return spent_ < shareEnd_ ? shareEnd_ - spent_ : 0; }
    /// What one launch of a check may take. A launch in a loop leaves some for the later passes.
    std::uint64_t allowanceFor(const StepPath& kernel) const;

private:
    std::uint64_t total_;
    std::vector<StepPath> kernels_;
    bool isForTrace_;
    std::uint64_t spent_ = 0;
    std::optional<std::size_t> topStep_;
    std::size_t kernelsInStep_ = 1;
    std::uint64_t share_ = 0;
    std::uint64_t shareEnd_ = 0; ///< the value of `spent_` at which the share is used up
};

} // namespace kernelpad
