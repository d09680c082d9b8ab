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

void SweepOrder::putFirst(const std::vector<std::set<Variant>>& kept)
{
    const bool hasAny = std::ranges::any_of(kept, [](const auto& each) { return !each.empty(); });
    for (std::size_t i = 0; i < lanes_.size(); ++i) {
        Lane& lane = lanes_[i];
        const auto add = [&](const Variant& position) {
            if (lane.allows(position) && lane.early.try_emplace(position).second)
                lane.first.push_back(position);
        };
        // A search still starts at the notebook's own values, whose results may be the reference.
        const std::optional<Variant>& standing = plan_.spaces[i].standing;
        if (lane.search && standing && (i == 0 ? hasAny : !kept[i].empty()))
            add(*standing);
        std::ranges::for_each(kept[i], add);
    }
}

std::optional<Variant> SweepOrder::Lane::next()
{
    while (search) {
        std::optional<Variant> position = search->propose();
        if (!position || !early.contains(*position))
            return position;
        search->tell(*position, early.at(*position));
    }
    while (walked < elementCount(sizes))
        if (Variant position = unravelIndex(walked++, sizes);
            allows(position) && !early.contains(position))
            return position;
    return std::nullopt;
}

SweepTrial SweepOrder::take(std::size_t index, const Variant& position)
{
    const SweepSpace& space = plan_.spaces[index].space;
    --lanes_[index].left;
    ++lanes_[index].tried;
    begun_.insert(space.variant);
    proposedKept_ = lanes_[index].early.contains(position);
    return {index, position, space.variant, valuesAt(space, position)};
}

std::optional<SweepTrial> SweepOrder::propose(bool outOfTime)
{
    const auto isOpen = [&](std::size_t index) {
        return lanes_[index].left > 0 &&
               !(outOfTime && begun_.contains(plan_.spaces[index].space.variant));
    };
    for (std::size_t index = 0; index < lanes_.size(); ++index) {
        if (std::deque<Variant>& first = lanes_[index].first; isOpen(index) && !first.empty()) {
            SweepTrial trial = take(index, first.front());
            first.pop_front();
            return trial;
        }
    }
    for (std::size_t skipped = 0; skipped < lanes_.size(); ++skipped) {
        const std::size_t index = (turn_ + skipped) % lanes_.size();
        if (!isOpen(index))
            continue;
        if (const std::optional<Variant> position = lanes_[index].next()) {
            turn_ = index + (budget_ > 0 ? 1 : 0);
            return take(index, *position);
        }
        lanes_[index].left = 0;
    }
    return std::nullopt;
}

void SweepOrder::tell(const SweepTrial& trial)
{
    Lane& lane = lanes_[trial.space];
    const VariantOutcome outcome{trial.status, trial.time.median};
    if (lane.early.contains(trial.position))
        lane.early[trial.position] = outcome;
    else if (lane.search)
        lane.search->tell(trial.position, outcome);
}

void SweepOrder::drop(const std::function<bool(const SweepSpace&)>& isPointless)
{
    for (std::size_t i = 0; i < lanes_.size(); ++i)
        if (isPointless(plan_.spaces[i].space))
            lanes_[i].left = 0;
}

} // namespace kernelpad
