#include <kernelpad/lessons/grading/fault_explainer.h>

namespace kernelpad {
namespace {

bool canBeExplained(const Fault& fault)
{
    return fault.example && (fault.kind == ErrorKind::Check || fault.kind == ErrorKind::Finding ||
                             fault.kind == ErrorKind::Overrun);
}

} // namespace

FaultExplainer::FaultExplainer(const Lesson& lesson, Fault fault, Trial failed, Options options,
                               Observer<Fault> observer)
    : lesson_(lesson), fault_(std::move(fault)), failed_(std::move(failed)),
      options_(std::move(options)), observer_(std::move(observer))
{
}

void FaultExplainer::start()
{
    if (!canBeExplained(fault_))
        return observer_.onEnd(fault_);
    if (fault_.kind != ErrorKind::Check || failed_.hasSymptoms || lesson_.symptoms.empty())
        return shrink();
    // The case runs again, this time with a check for each symptom.
    failed_.hasSymptoms = true;
    options_.runAnswer(failed_, [this](const TrialOutcome& outcome) {
        if (outcome.fault && outcome.fault->title == fault_.title)
            fault_ = *outcome.fault;
        shrink();
    });
}

void FaultExplainer::shrink()
{
    if (!options_.shrinks)
        return observer_.onEnd(fault_);
    observer_.onProgress({.text = "Looking for the smallest case that fails"});
    shrinker_.emplace(lesson_, failed_.values);
    failed_.isSmall = failed_.hasLimits = failed_.isMeasured = failed_.hasSymptoms = false;
    if (failed_.way == Trial::Way::OnDevice)
        failed_.way = Trial::Way::Plain;
    trySmaller();
}

void FaultExplainer::trySmaller()
{
    const std::optional<Case> values = shrinker_->next();
    if (!values)
        return smallest_ ? confirmSmallest(*smallest_) : observer_.onEnd(fault_);
    Trial trial = failed_;
    trial.values = *values;
    options_.runAnswer(trial, [this](const TrialOutcome& outcome) {
        const bool isSame = outcome.fault && outcome.fault->title == fault_.title &&
                            outcome.fault->place == fault_.place;
        shrinker_->take(isSame);
        if (isSame)
            smallest_ = outcome.fault;
        trySmaller();
    });
}

/// If the solution fails the smallest case too, the lesson isn't meant for that size. Then the
/// first fault is shown.
void FaultExplainer::confirmSmallest(Fault smallest)
{
    // In a tiny case the symptoms all look alike, so the advice of the larger case is kept.
    smallest.advice = fault_.advice;
    if (!lesson_.hasSolution())
        return observer_.onEnd(smallest);
    Trial trial = failed_;
    trial.values = *smallest.values;
    options_.runSolution(trial, [this, smallest](const TrialOutcome& outcome) {
        observer_.onEnd(outcome.fault ? fault_ : smallest);
    });
}

} // namespace kernelpad
