#include <kernelpad/notebook/binding/resolve.h>
#include <kernelpad/notebook/editing/outdated.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/operations/operations.h>

#include <algorithm>

namespace kernelpad {
namespace {

/// Equal in all that a run depends on.
template <typename Cell>
bool same(const Cell* before, Cell now)
{
    if (!before)
        return false;
    now.comments = before->comments;
    if constexpr (std::is_same_v<Cell, Step>) {
        now.name = before->name;
        const auto* was = before->template as<LoopStep>();
        if (auto* loop = now.template as<LoopStep>();
            loop && was && loop->steps.size() == was->steps.size())
            loop->steps = was->steps;
    }
    return now == *before;
}

/// Follows the changes in a notebook to the cells that depend on them.
class Tracer {
public:
    Tracer(const Notebook& ran, Notebook now, const std::vector<KernelSignature>& kernels,
           const OutsideChanges& outside, const std::vector<PythonFunction>& functions)
        : ran_(ran), now_(std::move(now)), kernels_(kernels), functions_(functions),
          arrays_(arrayNames(now_)), changed_(outside.arrays), mayBeOtherDevice_(outside.program),
          pythonChanged_(outside.python || !same(&ran.python, now_.python))
    {
        traceDefinitions();
        programChanged_ = outside.program || !same(&ran.program, now_.program) ||
                          std::ranges::any_of(now_.program.defines, [&](const Definition& define) {
                              return usesChanged(define.value);
                          });
        // The arrays that a removed step wrote are not known any more, so all may differ.
        if (allSteps(ran).size() > allSteps(now_).size())
            changed_.insert(arrays_.begin(), arrays_.end());
        for (std::size_t i = 0; i < now_.steps.size(); ++i)
            traceStep({i}, false);
        for (std::size_t i = 0; i < now_.checks.size(); ++i)
            if (!same(i < ran.checks.size() ? &ran.checks[i] : nullptr, now_.checks[i]) ||
                cellUsesChanged(now_.checks[i]))
                result_.checks.insert(i);
        for (const std::string& array : arrays_)
            if (changed_.contains(array))
                result_.arrays.insert(array);
    }

    Outdated result() && { return std::move(result_); }

private:
    bool usesChanged(const std::string& text) const
    {
        return std::ranges::any_of(
            changed_, [&](const std::string& name) { return !findMentions(text, name).empty(); });
    }

    /// Whether calling this function, if it names one, may now give something else.
    bool callUsesChanged(const std::string& name) const
    {
        const PythonFunction* function = findNamed(functions_, name);
        const auto isChanged = [&](const std::string& one) { return changed_.contains(one); };
        const auto takesChanged = [&](const PythonArgument& argument) {
            return isChanged(checkOperandOf(argument.name, isChanged).name);
        };
        return !name.empty() &&
               (pythonChanged_ ||
                (function ? std::ranges::any_of(function->args, takesChanged) : !changed_.empty()));
    }

    template <typename Cell>
    bool cellUsesChanged(Cell& cell) const
    {
        bool found = false;
        if constexpr (!std::is_same_v<Cell, Step>)
            found = callUsesChanged(cell.python);
        else if (const auto* call = cell.template as<PythonStep>())
            found = callUsesChanged(call->function);
        visitTexts(cell, [&](const std::string& text) { found = found || usesChanged(text); });
        return found;
    }

    void addLengthsFromFile(const ArrayDef& array)
    {
        if (array.file.empty() || !array.shape)
            return;
        for (const std::string& entry : *array.shape)
            if (findNamed(now_.params, entry))
                changed_.insert(entry);
    }

    void traceDefines()
    {
        for (const Definition& define : now_.program.defines) {
            const Definition* before = findNamed(ran_.program.defines, define.name);
            if (defineNamed(now_, define.name) &&
                (!before || *before != define || usesChanged(define.value)))
                changed_.insert(define.name);
        }
    }

    void traceDefinitions()
    {
        for (const Definition& param : ran_.params)
            if (!findNamed(now_.params, param.name))
                changed_.insert(param.name);
        for (const ArrayDef& array : ran_.arrays)
            if (!findNamed(now_.arrays, array.name))
                changed_.insert(array.name);
        for (const std::string& array : arrayNames(ran_))
            if (std::ranges::count(arrays_, array) == 0)
                changed_.insert(array);
        // Other definitions may use the shape that an operation gives its result.
        std::vector<std::pair<std::string, StepPath>> shaped;
        for (const std::string& array : arrays_)
            if (const std::optional<StepPath> path = shaperOf(now_, array))
                shaped.emplace_back(array, *path);
        for (std::size_t known = SIZE_MAX; known != changed_.size();) {
            known = changed_.size();
            for (const Definition& param : now_.params) {
                const Definition* before = findNamed(ran_.params, param.name);
                if (!before || *before != param || usesChanged(param.value))
                    changed_.insert(param.name);
            }
            traceDefines();
            for (ArrayDef& array : now_.arrays) {
                if (!same(findNamed(ran_.arrays, array.name), array) || cellUsesChanged(array))
                    changed_.insert(array.name);
                if (changed_.contains(array.name))
                    addLengthsFromFile(array);
            }
            for (const auto& [array, path] : shaped)
                if (isOutdated(path))
                    changed_.insert(array);
        }
    }

    void addWritten(const Step& step)
    {
        if (const auto* loop = step.as<LoopStep>())
            changed_.insert(loop->swap.begin(), loop->swap.end());
        for (const StepArgument& argument : argumentsOf(now_, step, kernels_))
            if (argument.mayWrite)
                changed_.insert(argument.array);
    }

    bool bindsChangedByName(const Step& step) const
    {
        return std::ranges::any_of(argumentsOf(now_, step, kernels_),
                                   [&](const StepArgument& argument) {
                                       return argument.isByName && changed_.contains(argument.name);
                                   });
    }

    /// Whether the step, or any inside it, is out of date.
    bool isOutdated(StepPath path)
    {
        Step& step = *findStep(now_, path);
        if ((!step.as<PythonStep>() &&
             (step.as<OperationStep>() ? mayBeOtherDevice_ : programChanged_)) ||
            !same(findStep(ran_, path), step) || cellUsesChanged(step) || bindsChangedByName(step))
            return true;
        for (path.push_back(0); findStep(now_, path); ++path.back())
            if (isOutdated(path))
                return true;
        return false;
    }

    /// Each pass of a loop feeds the next, so its steps go out of date together.
    void traceStep(StepPath path, bool inOutdatedLoop)
    {
        if (!inOutdatedLoop && !isOutdated(path))
            return;
        const Step& step = *findStep(now_, path);
        result_.steps.insert(path);
        addWritten(step);
        if (const Step* before = findStep(ran_, path))
            addWritten(*before);
        for (path.push_back(0); findStep(now_, path); ++path.back())
            traceStep(path, true);
    }

    const Notebook& ran_;
    Notebook now_;
    const std::vector<KernelSignature>& kernels_;
    const std::vector<PythonFunction>& functions_;
    std::vector<std::string> arrays_;
    std::set<std::string> changed_; ///< parameters and arrays
    bool mayBeOtherDevice_;
    bool pythonChanged_;
    bool programChanged_ = false;
    Outdated result_;
};

} // namespace

Outdated findOutdated(const Notebook& ran, Notebook now,
                      const std::vector<KernelSignature>& kernels, const OutsideChanges& outside,
                      const std::vector<PythonFunction>& functions)
{
    return Tracer(ran, std::move(now), kernels, outside, functions).result();
}

} // namespace kernelpad
