#include <kernelpad/notebook/binding/bind_step.h>
#include <kernelpad/notebook/binding/launch_limits.h>
#include <kernelpad/runner/sweep/sweep_plan.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

/// Larger work-groups exist only on CPUs. In several dimensions they come in too many shapes.
constexpr std::size_t largestSensibleGroup = 1024;
constexpr std::size_t largestSensibleRow = 8192;

/// The local sizes of one step.
class LocalSizes {
public:
    LocalSizes(const Contender& contender, StepPath path, const SweepSetting& setting)
        : contender_(contender), setting_(setting), path_(std::move(path)),
          step_(*findStepAs<KernelStep>(contender.notebook, path_)),
          multiple_(std::max<std::size_t>(
              findNamed(contender.kernels, step_.kernel)->preferredMultiple, 1)),
          largest_(step_.global.size() == 1 ? largestSensibleRow : largestSensibleGroup)
    {
    }

    /// Nothing if there is no choice.
    std::optional<PlannedSpace> plan() const
    {
        PlannedSpace planned{{contender_.name, axes()}};
        std::vector<SweepDimension>& axes = planned.space.axes;
        const std::optional<Shape> now = localSizeWith({});
        Variant standing;
        std::size_t most = 1;
        for (SweepDimension& axis : axes) {
            std::set<std::size_t> lengths = lengthsFor(axis, axes);
            if (const std::size_t length = now && !now->empty() ? lengthOf(axis, *now) : 0) {
                const auto place = lengths.insert(length).first;
                standing.push_back(std::distance(lengths.begin(), place));
            }
            for (const std::size_t length : lengths)
                axis.values.push_back(std::to_string(length));
            if (lengths.empty() || changesSize(axis, contender_.notebook, setting_))
                return std::nullopt;
            for (auto uses = axis.step.empty() ? std::ranges::count(step_.local, axis.name) : 1;
                 uses > 0; --uses)
                most *= *lengths.rbegin();
        }
        if (most == 1)
            return std::nullopt;
        if (!standing.empty())
            planned.standing = standing;

        // A group that fills no warp or vector is worth a try only if there are no larger ones.
        const std::size_t wanted =
            std::max<std::size_t>(multiple_, step_.global.size() > 1 ? 32 : 1);
        planned.allows = [*this, planned, fewest = std::min(wanted, most / 2)](const Variant& at) {
            const std::optional<Shape> local = localSizeWith(valuesAt(planned.space, at));
            return at == planned.standing ||
                   (local && elementCount(*local) >= fewest && elementCount(*local) <= largest_);
        };
        return planned;
    }

private:
    std::vector<SweepDimension> axes() const
    {
        std::vector<SweepDimension> axes;
        for (const std::string& entry : step_.local)
            if (findNamed(contender_.notebook.params, entry) && !findNamed(axes, entry))
                axes.push_back({entry});
        if (axes.empty())
            for (std::size_t i = 0; i < step_.global.size(); ++i)
                axes.push_back({fmt::format("local{}", i), {}, path_});
        return axes;
    }

    std::size_t lengthOf(const SweepDimension& axis, const Shape& local) const
    {
        return local[axis.step.empty()
                         ? std::ranges::find(step_.local, axis.name) - step_.local.begin()
                         : *localDimension(axis.name)];
    }

    /// Powers of two, and in place of one that doesn't divide the global size, the nearest that
    /// does.
    std::set<std::size_t> lengthsFor(const SweepDimension& axis,
                                     const std::vector<SweepDimension>& axes) const
    {
        const auto fits = [&](std::size_t length) {
            std::vector<SweepValue> values;
            for (const SweepDimension& each : axes)
                values.push_back(
                    {each.name, each.name == axis.name ? std::to_string(length) : "1", each.step});
            return localSizeWith(values).has_value();
        };
        std::set<std::size_t> lengths;
        for (std::size_t power = 1;
             power <= std::min<std::size_t>(largest_, setting_.device.maxWorkGroupSize);
             power *= 2) {
            const std::size_t before = lengths.size();
            for (std::size_t off = 0; lengths.size() == before && off <= power / 2; ++off) {
                if (off < power / 4 && fits(power - off))
                    lengths.insert(power - off);
                else if ((off < power / 2 || off == 0) && fits(power + off))
                    lengths.insert(power + off);
            }
        }
        while (step_.global.size() == 1 && lengths.size() > 2 && *lengths.begin() < multiple_)
            lengths.erase(lengths.begin());
        return lengths;
    }

    /// Nothing if the step can't be launched so. Loops are tested at two passes, which shows a
    /// global size that changes from one to the next.
    std::optional<Shape> localSizeWith(const std::vector<SweepValue>& values) const
    {
        Notebook notebook = contender_.notebook;
        applyValues(notebook, values);
        const Workspace workspace = setting_.workspace(notebook);
        StepScope scope(workspace);
        std::vector<Problem> errors;
        for (std::size_t pass = 0; pass < (path_.size() > 1 ? 2 : 1); ++pass) {
            for (StepPath loop = path_; loop.pop_back(), !loop.empty();)
                scope.define(findStepAs<LoopStep>(notebook, loop)->index, pass);
            bindStep(path_, contender_.kernels, scope, errors);
        }
        Shape local;
        const bool known = attempt(errors, {}, [&] {
            for (const std::string& entry : findStepAs<KernelStep>(notebook, path_)->local)
                local.push_back(scope.size(entry, "The local size"));
        });
        return known && errors.empty() ? std::optional(local) : std::nullopt;
    }

    const Contender& contender_;
    const SweepSetting& setting_;
    StepPath path_;
    const KernelStep& step_;
    std::size_t multiple_;
    std::size_t largest_;
};

} // namespace

void planLocalSizes(SweepPlan& plan, const Contender& contender, const SweepSetting& setting)
{
    std::vector<PlannedSpace> spaces;
    for (const StepPath& path : allSteps(contender.notebook)) {
        const Step& step = *findStep(contender.notebook, path);
        const KernelSignature* kernel = findNamed(contender.kernels, kernelOf(step));
        if (!kernel || !step.timed)
            continue;
        if (!kernel->requiredLocalSize.empty()) {
            plan.warnings.push_back(fmt::format(
                "'{}' keeps its reqd_work_group_size of {}. To tune that, make it a define and "
                "sweep its parameter.",
                kernelOf(step), formatRange(kernel->requiredLocalSize)));
        } else if (std::optional<PlannedSpace> planned =
                       LocalSizes(contender, path, setting).plan()) {
            const auto isSame = [&](const PlannedSpace& other) {
                return other.space.axes.front().step.empty() &&
                       namesOf(other.space.axes) == namesOf(planned->space.axes);
            };
            if (std::ranges::none_of(spaces, isSame))
                spaces.push_back(std::move(*planned));
        } else {
            plan.warnings.push_back(fmt::format(
                "No other local size suits '{}'. A global size such as roundup(n, local0), with a "
                "bounds test in the kernel, suits any.",
                stepTitle(step)));
        }
    }
    std::ranges::stable_partition(spaces,
                                  [](const auto& each) { return each.standing.has_value(); });
    if (spaces.empty() || !spaces.front().standing)
        plan.spaces.push_back({{contender.name}, {}, Variant()});
    std::ranges::move(spaces, std::back_inserter(plan.spaces));
}

} // namespace kernelpad
