#pragma once

#include <kernelpad/notebook/values/workspace.h>
#include <kernelpad/protocol/report.h>
#include <kernelpad/runner/sweep/sweep_result.h>
#include <kernelpad/runner/version.h>

#include <algorithm>
#include <set>

// What a sweep tries. Nothing here runs a kernel, but expressions are evaluated, which can be slow.

namespace kernelpad {

/// 0, 1 or 2 for `local0`, `local1` and `local2`.
std::optional<std::size_t> localDimension(std::string_view name);

/// The faults of a notebook's sweep that show without evaluating anything, so it is quick. Each
/// one's field is an axis's name or "where".
std::vector<Problem> findSweepProblems(const Notebook& notebook);

/// The variant, with a first value for each parameter that only the sweep has.
Notebook standingVariant(const Notebook& notebook, const std::string& variant);

/// A variant as it stands, with what an inspection has found out about it.
struct Contender {
    std::string name;
    Notebook notebook;
    std::vector<KernelSignature> kernels; ///< none if it doesn't build
    std::vector<OverriddenDefine> overridden;
    std::vector<SourcePart> sources; ///< none if they can't be read
    /// Its files are as they were at the inspection, so that all trials see the same text.
    Version standing;
    /// With `notebook`, what its trials start from: `standing` without the #defines of `taken`.
    std::map<std::filesystem::path, std::string> files;
    std::vector<TakenDefine> taken;
    std::vector<PythonFunction> functions;

    /// Takes what the inspection of `standing` has found.
    void learnFrom(const RunReport& report);
    /// With no values, it is as it stands.
    Version versionWith(const std::vector<SweepValue>& values) const;
};

/// All that expressions depend on, other than the notebook.
struct SweepSetting {
    std::filesystem::path folder;
    DeviceInfo device;
    std::vector<Input> inputs;

    Workspace workspace(const Notebook& notebook) const
    {
        return {notebook, folder, device, {.known = inputs}};
    }
};

/// A space of a sweep, with the positions in it that may be tried.
struct PlannedSpace {
    SweepSpace space;
    /// Left out, every position is allowed. It may throw an Error.
    std::function<bool(const Variant&)> allows;
    std::optional<Variant> standing; ///< where the variant is as it stands

    bool variesSize() const
    {
        return std::ranges::any_of(space.axes, &SweepDimension::changesSize);
    }
};

struct SweepPlan {
    std::vector<PlannedSpace> spaces;
    bool ofLocalSizes = false;
    bool variesSize = false;
    std::vector<std::string> warnings;
};

/// The notebook's sweep for each contender or, if it has none, their sensible local sizes. Throws
/// a ProblemError for a faulty sweep. The arguments must outlive the plan.
SweepPlan planSweep(const Notebook& notebook, const std::vector<Contender>& contenders,
                    const SweepSetting& setting);

/// A space for each step whose local size is free, after the contender as it stands. If the local
/// size is made of parameters, they are what is varied, so that all that depends on them follows.
void planLocalSizes(SweepPlan& plan, const Contender& contender, const SweepSetting& setting);

/// Removes the parameters that `standingVariant` has added and that the contender has no use for,
/// so that its kept trials don't depend on them. `notebook` is the whole one.
void dropUnusedAxes(Contender& contender, const Notebook& notebook);

std::vector<SweepValue> valuesAt(const SweepSpace& space, const Variant& position);

/// Equal for notebooks that solve equally large problems, going by the sizes of the inputs, of the
/// largest array, and by the `flops` of the steps.
struct ProblemSize {
    std::vector<std::size_t> inputs;
    std::size_t largest = 0;
    double flops = 0;

    auto operator<=>(const ProblemSize&) const = default;
};

/// Nothing if an array's shape is at fault.
std::optional<ProblemSize> problemSize(const Notebook& notebook, const SweepSetting& setting);

/// Whether some of the axis's values give the notebook another size than others.
bool changesSize(const SweepDimension& axis, const Notebook& notebook, const SweepSetting& setting);

} // namespace kernelpad
