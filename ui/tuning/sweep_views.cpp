#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/tuning/sweep_views.h>

#include <algorithm>

namespace kernelpad::ui {
namespace {

using Kind = SweepView::Kind;

constexpr std::size_t mostLines = 8;

/// Adds it if it is new.
std::size_t placeIn(std::vector<std::string>& labels, const std::string& label)
{
    const auto place = static_cast<std::size_t>(std::ranges::find(labels, label) - labels.begin());
    if (place == labels.size())
        labels.push_back(label);
    return place;
}

/// Spaces with the same axis share one plot.
void addLines(std::vector<SweepView>& views, const SweepResult& sweep, std::size_t space,
              const SweepDimension& axis, const std::string& owner)
{
    for (SweepView& view : views) {
        const SweepSpace& last = sweep.spaces[view.spaces.back()];
        if (view.kind == Kind::Lines && view.across == axis.name && view.down.empty() &&
            last.variant != sweep.spaces[space].variant &&
            findNamed(last.axes, axis.name)->step == axis.step) {
            view.spaces.push_back(space);
            view.title = axis.name;
            return;
        }
    }
    views.push_back({Kind::Lines, owner + axis.name, {space}, axis.name});
}

std::string ownerOf(const SweepResult& sweep, const SweepSpace& space)
{
    std::string owner;
    if (sweep.spaces.front().variant != sweep.spaces.back().variant)
        owner = variantTitle(space.variant) + ": ";
    const StepPath& step = space.axes.front().step;
    if (step.empty() || std::ranges::count_if(sweep.spaces, [&](const SweepSpace& other) {
                            return other.variant == space.variant && !other.axes.empty();
                        }) < 2)
        return owner;
    for (std::size_t i = 0; i < step.size(); ++i)
        owner += (i == 0 ? "step " : ".") + std::to_string(step[i] + 1);
    return owner + ": ";
}

} // namespace

std::vector<SweepView> viewsOf(const SweepResult& sweep)
{
    std::vector<SweepView> views;
    for (std::size_t index = 0; index < sweep.spaces.size(); ++index) {
        const std::vector<SweepDimension>& axes = sweep.spaces[index].axes;
        const bool ofSizes = std::ranges::any_of(axes, &SweepDimension::changesSize);
        for (auto across = axes.begin(); across != axes.end(); ++across) {
            const std::string owner = ownerOf(sweep, sweep.spaces[index]);
            if (across->changesSize || axes.size() == 1)
                addLines(views, sweep, index, *across, owner);
            for (auto down = axes.begin(); down != axes.end(); ++down) {
                if (across->changesSize && down != across && down->values.size() <= mostLines)
                    views.push_back({Kind::Lines,
                                     owner + across->name + ", for each " + down->name,
                                     {index},
                                     across->name,
                                     down->name});
                else if (!ofSizes && down > across)
                    views.push_back({Kind::Map,
                                     owner + across->name + " × " + down->name,
                                     {index},
                                     across->name,
                                     down->name});
            }
        }
    }
    return views;
}

SweepGrid gridOf(const SweepResult& sweep, const SweepView& view)
{
    SweepGrid grid;
    const bool isBars = view.kind == Kind::Bars;
    for (std::size_t index = 0; index < sweep.spaces.size(); ++index) {
        const SweepSpace& space = sweep.spaces[index];
        if (!isBars && std::ranges::count(view.spaces, index) == 0)
            continue;
        if (!isBars)
            grid.columns = findNamed(space.axes, view.across)->values;
        if (view.down.empty())
            placeIn(grid.rows, variantTitle(space.variant));
        else
            grid.rows = findNamed(space.axes, view.down)->values;
    }
    if (view.spaces.size() > 1) { // each variant may have local sizes of its own
        for (const std::size_t index : view.spaces)
            for (const std::string& value :
                 findNamed(sweep.spaces[index].axes, view.across)->values)
                placeIn(grid.columns, value);
    }
    const auto number = [](const std::string& text) { return qt(text).toDouble(); };
    std::ranges::stable_sort(grid.columns, {}, number);
    if (!view.down.empty())
        std::ranges::stable_sort(grid.rows, {}, number);

    const bool flops = countsFlops(sweep);
    const auto merit = [&](const SweepTrial& trial) {
        return std::pair(trial.isOk(),
                         sweep.variesSize ? rateOf(trial, flops) : -trial.time.median);
    };
    for (std::size_t index = 0; index < sweep.trials.size(); ++index) {
        const SweepTrial& trial = sweep.trials[index];
        if (!isBars && std::ranges::count(view.spaces, trial.space) == 0)
            continue;
        const std::size_t row =
            placeIn(grid.rows, view.down.empty() ? variantTitle(trial.variant)
                                                 : findNamed(trial.values, view.down)->value);
        const std::size_t column =
            isBars ? 0 : placeIn(grid.columns, findNamed(trial.values, view.across)->value);
        std::size_t& shown = grid.trials.emplace(std::pair(row, column), index).first->second;
        if (sweep.best == index ||
            (sweep.best != shown && merit(trial) > merit(sweep.trials[shown])))
            shown = index;
    }
    return grid;
}

} // namespace kernelpad::ui
