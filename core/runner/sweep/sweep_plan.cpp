#include <kernelpad/expr/evaluate.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/binding/resolve.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/notebook/values/step_scope.h>
#include <kernelpad/runner/sweep/sweep_defines.h>
#include <kernelpad/runner/sweep/sweep_names.h>
#include <kernelpad/runner/sweep/sweep_plan.h>

#include <fmt/core.h>

#include <utility>

namespace kernelpad {
namespace {

Place sweepField(std::string field)
{
    return {.field = std::move(field)};
}

[[noreturn]] void refuse(const std::string& message)
{
    throw Error(ErrorKind::Input, message);
}

/// With the parameters that only other variants have, which the sweep's expressions may name.
Notebook withAllParams(Notebook view, const Notebook& notebook)
{
    for (const VariantDef& variant : notebook.variants)
        for (const Definition& param : variant.params)
            if (!findNamed(view.params, param.name))
                view.params.push_back(param);
    return view;
}

void checkNames(const std::string& text, const std::vector<std::string>& known)
{
    const expr::Expression expression = expr::Expression::parse(text);
    for (const NameSet* used : {&expression.names().plain, &expression.names().facts})
        for (const std::string& name : *used)
            if (std::ranges::count(known, name) == 0)
                refuse(fmt::format("There is no parameter '{}'.{}", name, didYouMean(name, known)));
}

void checkAxis(const SweepAxis& axis, const Notebook& notebook,
               const std::vector<std::string>& known)
{
    if (findNamed(notebook.arrays, axis.name))
        refuse("That is an array. Sweep a parameter of its shape or its values instead.");
    if (axis.values.empty())
        refuse("Give the values to try, such as 4, 8, 16.");
    for (const std::string& value : axis.values) {
        checkNames(value, known);
        for (const SweepAxis& other : notebook.sweep.axes)
            if (other.name != axis.name && !findMentions(value, other.name).empty())
                refuse(fmt::format("A value can't depend on '{}', which is swept too. Sweep a "
                                   "factor, or leave combinations out with 'where'.",
                                   other.name));
    }
}

/// Every trial would be the same program, and the fastest of them a matter of chance.
void refuseOverriddenAxes(const Contender& contender)
{
    for (const OverriddenDefine& overridden : contender.overridden)
        if (const SweepAxis* axis = axisBehind(contender.notebook, overridden.name))
            throw ProblemError({overridden.problem.kind,
                                "Its values can't reach the kernel. " + overridden.problem.message,
                                sweepField(axis->name)});
}

/// Steps to the next position, last axis first. False after the last one.
bool advance(Variant& position, const std::vector<SweepDimension>& axes)
{
    for (std::size_t axis = axes.size(); axis-- > 0; position[axis] = 0)
        if (++position[axis] < axes[axis].values.size())
            return true;
    return false;
}

/// `where` holds if it does for any values of the axes that the variant has no use for.
std::function<bool(const Variant&)> condition(Notebook view, const SweepSpace& space,
                                              std::vector<SweepDimension> unused,
                                              const SweepSetting& setting)
{
    NameSet mentioned;
    wordCollector(mentioned)(view.sweep.where);
    mentioned = withIngredients(mentioned, view.params);
    std::erase_if(unused, [&](const auto& axis) { return !mentioned.contains(axis.name); });
    view = {.params = view.params, .arrays = view.arrays, .sweep = {.where = view.sweep.where}};
    return [=, &setting, where = expr::Expression::parse(view.sweep.where),
            free = SweepSpace{.axes = unused}](const Variant& position) {
        Notebook point = view;
        Variant rest(free.axes.size());
        do {
            for (const auto& values : {valuesAt(space, position), valuesAt(free, rest)})
                for (const SweepValue& value : values) {
                    Definition* param = findNamed(point.params, value.name);
                    (param ? *param : point.params.emplace_back()) = {value.name, value.value};
                }
            if (atPlace(sweepField("where"), [&] {
                    return expr::isTrue(expr::evaluate(where, setting.workspace(point)));
                }))
                return true;
        } while (advance(rest, free.axes));
        return false;
    };
}

SweepDimension evaluateAxis(const SweepAxis& axis, const Workspace& workspace)
{
    return atPlace(sweepField(axis.name), [&] {
        SweepDimension dimension{axis.name};
        NameSet seen;
        for (const std::string& text : axis.values)
            if (std::string value = expr::formatValue(workspace.evaluate(text, workspace));
                seen.insert(value).second)
                dimension.values.push_back(std::move(value));
        std::vector<Problem> ignored;
        attempt(ignored, {}, [&] { workspace.number(axis.name); });
        if (const std::string array = workspace.fileBehind(axis.name); !array.empty())
            refuse(fmt::format("It follows the file of '{}', so it can't be varied.", array));
        return dimension;
    });
}

std::optional<Variant> standingPosition(const SweepSpace& space, const Workspace& workspace)
{
    Variant position;
    for (const SweepDimension& axis : space.axes) {
        std::vector<Problem> ignored;
        std::string now;
        const Definition* define = findNamed(workspace.notebook().program.defines, axis.name);
        attempt(ignored, {}, [&] {
            const bool isParam = findNamed(workspace.notebook().params, axis.name) || !define;
            now = expr::formatValue(
                workspace.evaluate(isParam ? axis.name : define->value, workspace));
        });
        position.push_back(std::ranges::find(axis.values, now) - axis.values.begin());
        if (position.back() == axis.values.size())
            return std::nullopt;
    }
    return position;
}

/// Whether the notebook gives each define that was taken over the value that the source gave it.
bool agreesWithSource(const Contender& contender, const Workspace& workspace)
{
    return std::ranges::all_of(contender.taken, [&](const TakenDefine& taken) {
        const Definition* define = findNamed(contender.notebook.program.defines, taken.name);
        std::vector<Problem> ignored;
        std::string now;
        attempt(ignored, {},
                [&] { now = expr::formatValue(workspace.evaluate(define->value, workspace)); });
        return !now.empty() && now == taken.value;
    });
}

[[noreturn]] void refuseUnknownAxis(const std::string& name,
                                    const std::vector<Contender>& contenders,
                                    const std::vector<std::string>& params)
{
    for (const Contender& contender : contenders)
        if (const std::string why = whyNotTakenOver(contender, name); !why.empty())
            throw ProblemError({ErrorKind::Input, why, sweepField(name)});
    throw ProblemError({ErrorKind::Input,
                        "The notebook has no such parameter." + didYouMean(name, params),
                        sweepField(name)});
}

/// The axes that no variant uses. They are swept all the same, if they are parameters.
NameSet findIdleAxes(const Notebook& notebook, const std::vector<Contender>& contenders,
                     SweepPlan& plan)
{
    NameSet used;
    for (const Contender& contender : contenders)
        used.merge(namesInUse(contender));
    const auto builds = [](const Contender& contender) { return !contender.kernels.empty(); };
    const std::vector<std::string> params = namesOf(withAllParams(notebook, notebook).params);
    NameSet idle;
    for (const SweepAxis& axis : notebook.sweep.axes) {
        if (used.contains(axis.name) || contenders.size() < variantNames(notebook).size())
            continue;
        idle.insert(axis.name);
        if (!std::ranges::all_of(contenders, builds))
            continue;
        if (std::ranges::count(params, axis.name) == 0)
            refuseUnknownAxis(axis.name, contenders, params);
        plan.warnings.push_back(fmt::format("Nothing uses '{}', so its values make no difference. "
                                            "Use it in a size, an argument or a define.",
                                            axis.name));
    }
    return idle;
}

PlannedSpace planVariant(const Notebook& notebook, const Contender& contender, NameSet used,
                         const SweepSetting& setting)
{
    used.merge(namesInUse(contender));
    const Notebook view = withAllParams(contender.notebook, notebook);
    const Workspace workspace = setting.workspace(view);
    PlannedSpace planned{{contender.name}};
    std::vector<SweepDimension> unused;
    for (const SweepAxis& axis : notebook.sweep.axes)
        (used.contains(axis.name) ? planned.space.axes : unused)
            .push_back(evaluateAxis(axis, workspace));
    for (SweepDimension& axis : planned.space.axes)
        axis.changesSize = changesSize(axis, contender.notebook, setting);
    if (agreesWithSource(contender, workspace))
        planned.standing = standingPosition(planned.space, workspace);
    if (!trim(notebook.sweep.where).empty())
        planned.allows = condition(view, planned.space, unused, setting);
    return planned;
}

} // namespace

void Contender::learnFrom(const RunReport& report)
{
    if (report.build) {
        kernels = report.build->kernels;
        overridden = report.build->overridden;
        sources = report.build->sources;
        functions = report.python.functions;
        standing = versionOf(notebook, standing.folder, report);
    }
    files = standing.files;
}

Version Contender::versionWith(const std::vector<SweepValue>& values) const
{
    if (values.empty())
        return standing;
    Version version{notebook, standing.folder, files};
    applyValues(version.notebook, values);
    return version;
}

std::optional<std::size_t> localDimension(std::string_view name)
{
    if (name == "local0" || name == "local1" || name == "local2")
        return name.back() - '0';
    return std::nullopt;
}

std::vector<Problem> findSweepProblems(const Notebook& notebook)
{
    const Notebook view = withAllParams(notebook, notebook);
    const DeviceInfo anyDevice;
    std::vector<std::string> known = Workspace(view, {}, anyDevice).names();
    known.insert(known.end(), {"pi", "nan", "inf"});
    std::ranges::copy(namesOf(notebook.sweep.axes), std::back_inserter(known));
    std::vector<Problem> problems;
    for (const SweepAxis& axis : notebook.sweep.axes)
        attempt(problems, sweepField(axis.name), [&] { checkAxis(axis, notebook, known); });
    if (!notebook.sweep.axes.empty() && !trim(notebook.sweep.where).empty())
        attempt(problems, sweepField("where"), [&] { checkNames(notebook.sweep.where, known); });
    return problems;
}

Notebook standingVariant(const Notebook& notebook, const std::string& variant)
{
    Notebook view = withVariant(notebook, variant);
    for (const SweepAxis& axis : notebook.sweep.axes) {
        const Definition* define = findNamed(view.program.defines, axis.name);
        if (!findNamed(view.params, axis.name) && !localDimension(axis.name) &&
            (!define || define->value == axis.name) && !axis.values.empty())
            view.params.push_back({axis.name, axis.values.front()});
    }
    return view;
}

SweepPlan planSweep(const Notebook& notebook, const std::vector<Contender>& contenders,
                    const SweepSetting& setting)
{
    SweepPlan plan{.ofLocalSizes = notebook.sweep.axes.empty()};
    const NameSet idle = findIdleAxes(notebook, contenders, plan);
    std::set<ProblemSize> sizes;
    for (const Contender& contender : contenders) {
        refuseOverriddenAxes(contender);
        if (plan.ofLocalSizes)
            planLocalSizes(plan, contender, setting);
        else
            plan.spaces.push_back(planVariant(notebook, contender, idle, setting));
        if (std::optional<ProblemSize> size = problemSize(contender.notebook, setting)) {
            size->flops = 0; // another method may well need fewer
            sizes.insert(*size);
        }
    }
    plan.variesSize =
        sizes.size() > 1 || std::ranges::any_of(plan.spaces, &PlannedSpace::variesSize);
    return plan;
}

void dropUnusedAxes(Contender& contender, const Notebook& notebook)
{
    NameSet used = namesInUse(contender);
    Notebook rest = withVariant(notebook, contender.name);
    const std::vector<Definition> declared = rest.params;
    rest.sweep = {};
    std::string text = formatNotebook(rest);
    wordCollector(used)(text);
    for (Notebook* each : {&contender.notebook, &contender.standing.notebook})
        std::erase_if(each->params, [&](const Definition& param) {
            return !contender.kernels.empty() && !findNamed(declared, param.name) &&
                   !used.contains(param.name);
        });
}

std::vector<SweepValue> valuesAt(const SweepSpace& space, const Variant& position)
{
    std::vector<SweepValue> values;
    for (std::size_t i = 0; i < position.size(); ++i)
        values.push_back(
            {space.axes[i].name, space.axes[i].values[position[i]], space.axes[i].step});
    return values;
}

std::optional<ProblemSize> problemSize(const Notebook& notebook, const SweepSetting& setting)
{
    const Workspace workspace = setting.workspace(notebook);
    ProblemSize size;
    std::vector<Problem> problems;
    for (const ArrayDef& array : notebook.arrays)
        attempt(problems, {}, [&] {
            const std::size_t elements = elementCount(workspace.layout(array).shape);
            size.largest = std::max(size.largest, elements);
            if (!array.isOutput() && array.init != "zeros")
                size.inputs.push_back(elements);
        });
    if (!problems.empty())
        return std::nullopt;
    for (const Step& step : notebook.steps)
        if (!step.flops.empty())
            attempt(problems, {}, [&] {
                size.flops += expr::toDouble(StepScope(workspace).evaluate(step.flops), "flops");
            });
    return size;
}

bool changesSize(const SweepDimension& axis, const Notebook& notebook, const SweepSetting& setting)
{
    std::set<ProblemSize> sizes;
    Notebook point = notebook;
    for (auto value = axis.values.begin(); value != axis.values.end() && sizes.size() < 2;
         ++value) {
        applyValues(point, {{axis.name, *value, axis.step}});
        if (const std::optional<ProblemSize> size = problemSize(point, setting))
            sizes.insert(*size);
    }
    return sizes.size() > 1;
}

} // namespace kernelpad
