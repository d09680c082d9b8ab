#pragma once

#include <kernelpad/lessons/grading/grade.h>
#include <kernelpad/lessons/grading/trials.h>
#include <kernelpad/protocol/simulation_messages.h>

namespace kernelpad {

/// The title of a fault that is the lesson's own.
inline constexpr auto lessonAtFault = "The lesson has a fault";

/// The lesson's advice on this kind of fault, if it has any.
std::string adviceOn(const Lesson& lesson, std::string_view kind, const std::string& otherwise);

/// By kernel, the lesson's name for each argument that the answer calls otherwise.
using Renames = std::map<std::string, std::map<std::string, std::string>>;

/// If the answer has renamed a kernel's arguments, binds each as the lesson's argument at the same
/// position is bound. Arguments that were only reordered are still bound by name.
Renames bindByPosition(Notebook& answer, const Lesson& lesson,
                       const std::vector<KernelSignature>& kernels);

/// Builds the notebook that tests an answer in one trial, and turns the report of its run into a
/// Fault. It runs nothing itself.
class Exam {
public:
    /// `lesson` must outlive it.
    Exam(const Lesson& lesson, Notebook answer, Trial trial);

    /// It has three groups of checks, in this order: the lesson's own, one for each input that must
    /// not change, and one for each symptom.
    const Notebook& notebook() const { return notebook_; }

    /// Whether a kernel takes an array that the lesson doesn't give it.
    std::optional<Fault> judgeArguments(const std::vector<KernelSignature>& kernels) const;
    std::optional<Fault> judgeRun(const RunReport& report) const;
    /// The finding that is likeliest to be the cause of the others.
    std::optional<Fault> judgeFindings(const std::vector<Finding>& findings) const;
    /// Whether the results are right, and whether Check got to the end of a small case.
    std::optional<Fault> judgeSimulation(const SimulationReport& report) const;
    /// The first error that isn't just a symptom which doesn't hold; null if there is none.
    const Problem* firstError(const std::vector<Problem>& errors) const;

private:
    std::optional<Fault> judgeErrors(const std::vector<Problem>& errors,
                                     const std::vector<CheckResult>& checks,
                                     const std::vector<Diagnostic>& diagnostics) const;
    Fault wrongResult(const Problem& error, const std::vector<Problem>& errors,
                      const std::vector<CheckResult>& checks) const;
    /// A run reads back no array that a kernel takes as const, so only the counts show such a
    /// write.
    std::optional<Fault> judgeConstWrites(const SimulationReport& report) const;
    /// Adds this case to the fault.
    Fault inThisCase(Fault fault, FailingCase example = {}) const;

    const Lesson& lesson_;
    Trial trial_;
    Notebook notebook_;
    std::size_t firstSymptom_ = 0;
};

} // namespace kernelpad
