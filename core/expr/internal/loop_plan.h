#pragma once

#include <kernelpad/expr/internal/product.h>
#include <kernelpad/expr/internal/total.h>
#include <kernelpad/expr/internal/work_limit.h>

#include <map>
#include <mutex>

namespace kernelpad::expr {

/// Totals at which earlier blocks ended, so that a prefix sum needn't start again in each block.
/// Terms are always added in order, so a result doesn't depend on the checkpoint that it starts
/// from. Any thread may call it.
class Checkpoints {
public:
    /// Sets `total` to the furthest one for this key that has at most `count` passes, and returns
    /// their number. Returns 0 if there is none.
    std::size_t resume(Integers key, std::size_t count, Total& total) const;
    void save(Integers key, std::size_t count, const Total& total);

private:
    mutable std::mutex mutex_;
    std::map<std::pair<Integers, std::size_t>, Total> totals_;
};

/// What all blocks of one Aggregate share.
struct LoopPlan {
    LoopPlan(const Term& aggregate, std::shared_ptr<WorkBudget> sharedBudget);

    std::shared_ptr<WorkBudget> budget;
    /// The integers through which outer variables reach the terms, apart from the first range. In
    /// `a[i // n * n + k]` that is `i // n * n`, which is the same along a row.
    std::vector<Term> inputs;
    /// Null unless it is a sum of products.
    std::unique_ptr<Product> product;
    Checkpoints totals;
    Checkpoints roundedTotals;
};

} // namespace kernelpad::expr
