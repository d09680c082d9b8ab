#pragma once

#include <kernelpad/lessons/grading/trial_runner.h>
#include <kernelpad/runner/observer.h>

namespace kernelpad {

/// Makes an answer's fault easier to understand, with further trials. It looks for one of the
/// lesson's symptoms in a wrong result, and then for the smallest case that has the same fault.
class FaultExplainer {
public:
    /// Starts one trial, and calls back with its outcome.
    using StartTrial = std::function<void(const Trial&, TrialRunner::Then)>;

    struct Options {
        StartTrial runAnswer;
        StartTrial runSolution;
        bool shrinks = true; ///< whether to look for the smallest case, which needs the simulator
    };

    /// `fault` is that of the trial `failed`. `lesson` must outlive the explainer, and the
    /// explainer its trials.
    FaultExplainer(const Lesson& lesson, Fault fault, Trial failed, Options options,
                   Observer<Fault> observer);

    /// The observer ends with the fault to show. That may happen before this returns.
    void start();

private:
    void shrink();
    void trySmaller();
    void confirmSmallest(Fault smallest);

    const Lesson& lesson_;
    Fault fault_;
    Trial failed_;
    Options options_;
    Observer<Fault> observer_;
    std::optional<Shrinker> shrinker_;
    std::optional<Fault> smallest_;
};

} // namespace kernelpad
