#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/runner/sweep/sweep_plan.h>
#include <kernelpad/runner/wording.h>

#include <fmt/format.h>

namespace kernelpad {
namespace {

void setLocalSize(Notebook& notebook, const SweepValue& value, std::size_t dimension)
{
    for (const StepPath& path :
         value.step.empty() ? allSteps(notebook) : std::vector<StepPath>{value.step}) {
        auto* step = findStepAs<KernelStep>(notebook, path);
        if (!step || !findStep(notebook, path)->timed || dimension >= step->global.size())
            continue;
        step->local.resize(step->global.size(), "1");
        step->local[dimension] = value.value;
        clearGuess(findStep(notebook, path)->comments, "local");
    }
}

std::string describeComparison(const Comparison& gain, const SweepTrial& current,
                               std::string_view asItIs)
{
    const std::string stands =
        fmt::format("the notebook {} ({})", asItIs, formatDuration(current.time.median));
    switch (gain.verdict) {
    case Comparison::Verdict::Faster:
        return fmt::format("That is {}× as fast as {}; {} to {} with 99 % confidence.",
                           formatFigure(gain.speedUp), stands, formatFigure(gain.low),
                           formatFigure(gain.high));
    case Comparison::Verdict::Slower:
        return fmt::format("Even that takes {}× as long as {}.", formatFigure(1 / gain.speedUp),
                           stands);
    case Comparison::Verdict::Same:
        return fmt::format("There is no real difference from {}.", stands);
    default:
        return fmt::format("The runs are too long to tell it from {} with confidence.", stands);
    }
}

} // namespace

std::size_t SweepResult::reusedCount() const
{
    return static_cast<std::size_t>(std::ranges::count_if(trials, &SweepTrial::reused));
}

void applyValues(Notebook& notebook, const std::vector<SweepValue>& values)
{
    for (const SweepValue& value : values) {
        Definition* param = findNamed(notebook.params, value.name);
        Definition* define = findNamed(notebook.program.defines, value.name);
        if (param) {
            param->value = value.value;
            clearGuess(notebook.paramComments, value.name);
        } else if (const std::optional<std::size_t> dimension = localDimension(value.name)) {
            setLocalSize(notebook, value, *dimension);
        } else if (define && define->value != value.name) {
            define->value = value.value;
        } else {
            notebook.params.push_back({value.name, value.value});
        }
    }
}

std::string labelFor(const Notebook& notebook, const std::string& variant,
                     const std::vector<SweepValue>& values)
{
    const Notebook view = withVariant(notebook, variant);
    const bool hasSeveralSteps = std::ranges::count_if(allSteps(view), [&](const StepPath& path) {
                                     const Step& step = *findStep(view, path);
                                     return step.timed && !kernelOf(step).empty();
                                 }) > 1;
    std::vector<std::string> parts;
    if (!notebook.variants.empty())
        parts.push_back(variantTitle(variant));
    for (const SweepValue& value : values) {
        if (value.step.empty())
            parts.push_back(value.name + " = " + value.value);
        else if (value.name != "local0")
            parts.back() += " × " + value.value;
        else
            parts.push_back((hasSeveralSteps ? stepTitle(*findStep(view, value.step)) + ": " : "") +
                            "local = " + value.value);
    }
    return parts.empty() ? "as it stands" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string_view statusName(VariantStatus status)
{
    return status == VariantStatus::Ok ? "ok" : status == VariantStatus::Wrong ? "wrong" : "failed";
}

std::string_view describeFault(const SweepTrial& trial)
{
    if (trial.isOk())
        return {};
    switch (trial.problem.kind) {
    case ErrorKind::Build:
        return "won't build";
    case ErrorKind::Launch:
        return "won't launch";
    case ErrorKind::Overrun:
        return "overran";
    case ErrorKind::Crash:
        return "crashed";
    case ErrorKind::Timeout:
        return "timed out";
    default:
        return statusName(trial.status);
    }
}

bool countsFlops(const SweepResult& result)
{
    return std::ranges::all_of(
        result.trials, [](const SweepTrial& trial) { return !trial.isOk() || trial.goesByFlops; });
}

double rateOf(const SweepTrial& trial, bool flops)
{
    return trial.time.median > 0 && !trial.work.simulated
               ? (flops ? trial.work.flops : trial.work.bytes) / trial.time.median
               : 0;
}

std::string describeSpread(const SweepTrial& trial)
{
    return describeSpread(trial.time);
}

std::string describeRate(const SweepTrial& trial, bool flops)
{
    StepResult work = trial.work;
    work.seconds = trial.time.median;
    return describeRate(work, flops ? Work::Flops : Work::Bytes);
}

std::string describeBest(const SweepResult& result)
{
    if (result.best) {
        const SweepTrial& best = result.trials[*result.best];
        const bool isFinal =
            result.end == SweepResult::End::Complete || result.end == SweepResult::End::OutOfTime;
        return fmt::format("Best{}: {}, in {}.", isFinal ? "" : " so far", best.label,
                           formatDuration(best.time.median));
    }
    if (std::ranges::any_of(result.trials, &SweepTrial::isOk))
        return result.variesSize ? "The problem's size varies, so there is no winner."
                                 : "The times are simulated, so there is no winner.";
    if (result.trials.empty())
        return result.end == SweepResult::End::NotYet ? "Starting…" : "Nothing was tried.";
    return result.end == SweepResult::End::NotYet ? "None is right so far."
                                                  : "None gave right results.";
}

std::string describeGain(const SweepResult& result, bool hasChanged)
{
    const char* asItIs = hasChanged ? "as it stood" : "as it stands";
    if (!result.best || !result.current)
        return {};
    const SweepTrial& best = result.trials[*result.best];
    const SweepTrial& current = *result.current;
    std::vector<std::string> sentences;
    if (!current.isOk())
        sentences.push_back(
            fmt::format("The notebook {} {}.", asItIs,
                        current.status == VariantStatus::Wrong ? "is wrong" : "fails"));
    else if (result.gain)
        sentences.push_back(describeComparison(*result.gain, current, asItIs));
    else if (best.label == current.label && !(best.values.empty() && best.variant.empty()))
        sentences.push_back(fmt::format("That is the notebook {}.", asItIs));

    std::vector<std::string> ties;
    for (const SweepTrial& trial : result.trials)
        if (trial.tied && trial.label != current.label)
            ties.push_back(trial.label);
    if (!ties.empty())
        sentences.push_back(fmt::format("The best ties with {}.", fmt::join(ties, "; ")));
    return fmt::format("{}", fmt::join(sentences, " "));
}

std::string describeTally(const SweepResult& result)
{
    std::vector<std::string> faults;
    for (const VariantStatus status : {VariantStatus::Wrong, VariantStatus::Failed})
        if (const auto count = std::ranges::count(result.trials, status, &SweepTrial::status))
            faults.push_back(fmt::format("{} {}", formatCount(count), statusName(status)));
    const std::size_t tried = result.trials.size();
    const std::size_t reused = result.reusedCount();
    return fmt::format("Tried {}{}{}{}{}.{}", formatCount(tried),
                       tried < result.total ? " of " + formatCount(result.total) : "",
                       result.end == SweepResult::End::OutOfTime ? " within the budget"
                       : result.end == SweepResult::End::Stopped ? " before the stop"
                                                                 : "",
                       faults.empty() ? "" : ": ", joinWords(faults),
                       reused == 0
                           ? ""
                           : fmt::format(" {} {} reused from an earlier Tune.", formatCount(reused),
                                         reused == 1 ? "was" : "were"));
}

} // namespace kernelpad
