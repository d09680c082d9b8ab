#pragma once

#include <kernelpad/runner/sweep/sweep_plan.h>

#include <atomic>
#include <deque>

namespace kernelpad {

/// Decides which point of a plan is tried next. With all the time that it needs it goes through
/// them in order. On a budget the spaces take turns, and each is searched, most promising first.
class SweepOrder {
public:
    /// A `budget` of zero leaves it to the plan's size. Once `cancelled` is set, a call under way
    /// soon throws. Throws a ProblemError if the plan allows nothing.
    SweepOrder(SweepPlan plan, double budget, const std::atomic<bool>& cancelled);

    const SweepPlan& plan() const { return plan_; }
    /// Seconds; zero if there is none.
    double budget() const { return budget_; }
    /// The number of trials. For a large space it is an upper bound.
    std::size_t total() const;

    /// For each space, the positions whose trials are kept. They are proposed before any other, so
    /// that none is left out for lack of time.
    void putFirst(const std::vector<std::set<Variant>>& kept);
    /// Whether the latest proposal was one of those.
    bool proposedKept() const { return proposedKept_; }

    /// The next trial, with only its place and values set. When out of time, it proposes only
    /// variants that have had no trial yet.
    std::optional<SweepTrial> propose(bool outOfTime);
    void tell(const SweepTrial& trial);
    /// Leaves out what is left of the spaces that `isPointless` picks.
    void drop(const std::function<bool(const SweepSpace&)>& isPointless);

private:
    /// How far the trials of one space have come.
    struct Lane {
        Shape sizes;
        std::function<bool(const Variant&)> allows;
        std::optional<ParameterSearch> search;
        std::size_t walked = 0; ///< without a search
        std::size_t left = 0;   ///< at most
        std::size_t tried = 0;
        std::deque<Variant> first; ///< the kept positions that are still to be proposed
        /// All that were put in `first`, with their outcomes. When the search proposes one of them,
        /// it is given that outcome in place of a new trial.
        std::map<Variant, VariantOutcome> early;

        std::optional<Variant> next();
    };

    SweepTrial take(std::size_t index, const Variant& position);

    SweepPlan plan_;
    double budget_;
    std::vector<Lane> lanes_; ///< one for each space
    std::size_t turn_ = 0;
    bool proposedKept_ = false;
    std::set<std::string> begun_; ///< variants
};

} // namespace kernelpad
