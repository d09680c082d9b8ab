#include <kernelpad/runner/sweep/sweep_order.h>

namespace kernelpad {
namespace {

/// A sweep that was written out by hand is meant to be tried in full.
constexpr std::size_t mostWithoutBudget = 64;
constexpr double sweepBudget = 60;
constexpr double localSizeBudget = 30;
constexpr std::size_t mostCounted = 10'000;

} // namespace

SweepOrder::SweepOrder(SweepPlan plan, double budget, const std::atomic<bool>& cancelled)
    : plan_(std::move(plan)), budget_(budget)
{
    for (const PlannedSpace& planned : plan_.spaces) {
        Lane& lane = lanes_.emplace_back();
        for (const SweepDimension& axis : planned.space.axes)
            lane.sizes.push_back(axis.values.size());
        lane.allows = [&cancelled, allows = planned.allows](const Variant& position) {
            if (cancelled)
                throw Error(ErrorKind::Cancelled, "Stopped.");
            return !allows || allows(position);
        };
        lane.search.emplace(SearchSpace{lane.sizes, lane.allows, planned.standing});
        const std::size_t size = lane.left = lane.search->size();
        for (std::size_t i = 0; size <= mostCounted && i < size; ++i)
            lane.left -= lane.allows(unravelIndex(i, lane.sizes)) ? 0 : 1;
    }
    if (total() == 0)
        throw ProblemError({ErrorKind::Input,
                            "No combination of the values meets this condition on this device.",
                            {.field = "where"}});
    if (budget_ == 0 && plan_.ofLocalSizes)
        budget_ = localSizeBudget;
    else if (budget_ == 0 && total() > mostWithoutBudget)
        budget_ = sweepBudget;
    // A search would be drawn to the smallest problem.
    if (budget_ == 0 || std::ranges::any_of(plan_.spaces, &PlannedSpace::variesSize))
        for (Lane& lane : lanes_)
            lane.search.reset();
}

std::size_t SweepOrder::total() const
{
    std::size_t sum = 0;
    for (const Lane& lane : lanes_)
        sum += lane.tried + lane.left;
    return sum;
}

std::optional<Variant> SweepOrder::Lane::next()
{
    if (search)
        return search->propose();
    while (walked < elementCount(sizes))
        if (Variant position = unravelIndex(walked++, sizes); allows(position))
            return position;
    return std::nullopt;
}

std::optional<SweepTrial> SweepOrder::propose(bool outOfTime)
{
    for (std::size_t skipped = 0; skipped < lanes_.size(); ++skipped) {
        const std::size_t index = (turn_ + skipped) % lanes_.size();
        Lane& lane = lanes_[index];
        const SweepSpace& space = plan_.spaces[index].space;
        if (lane.left == 0 || (outOfTime && begun_.contains(space.variant)))
            continue;
        if (const std::optional<Variant> position = lane.next()) {
            --lane.left;
            ++lane.tried;
            begun_.insert(space.variant);
            turn_ = index + (budget_ > 0 ? 1 : 0);
            return SweepTrial{index, *position, space.variant, valuesAt(space, *position)};
        }
        lane.left = 0;
    }
    return std::nullopt;
}

void SweepOrder::tell(const SweepTrial& trial)
{
    if (std::optional<ParameterSearch>& search = lanes_[trial.space].search)
        search->tell(trial.position, {trial.status, trial.time.median});
}

void SweepOrder::drop(const std::function<bool(const SweepSpace&)>& isPointless)
{
    for (std::size_t i = 0; i < lanes_.size(); ++i)
        if (isPointless(plan_.spaces[i].space))
            lanes_[i].left = 0;
}

} // namespace kernelpad
