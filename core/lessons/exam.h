#pragma once

#include <kernelpad/lessons/grade.h>
#include <kernelpad/protocol/simulation_messages.h>

namespace kernelpad {

/// Builds the notebook that tests a student's program on one case of a lesson, and turns the report
/// of its run into a Fault. It runs nothing itself.
class Exam {
public:
    /// `lesson` must outlive it. The inputs follow from `seed`.
    Exam(const Lesson& lesson, const ProgramDef& program, Case values, std::uint64_t seed);

    /// The lesson's notebook with the student's program. It has three groups of checks, in this
    /// order: the lesson's own, one for each input that must not change, and one for each symptom.
    const Notebook& notebook() const { return notebook_; }

    /// The title of a fault that is the lesson's own.
    static constexpr auto lessonAtFault = "The lesson has a fault";

    std::optional<Fault> judgeRun(const RunReport& report) const;
    /// The finding that is likeliest to be the cause of the others.
    std::optional<Fault> judgeFindings(const SimulationReport& report) const;
    /// Whether Check got to the end with the right results, and the accesses are within the limits.
    std::optional<Fault> judgeSimulation(const SimulationReport& report) const;
    /// The first error that isn't just a symptom which doesn't hold; null if there is none.
    const Problem* firstError(const std::vector<Problem>& errors) const;

private:
    std::optional<Fault> judgeArguments(const std::vector<KernelSignature>& kernels) const;
    std::optional<Fault> judgeErrors(const std::vector<Problem>& errors,
                                     const std::vector<Problem>& warnings) const;
    Fault wrongResult(const Problem& error, const std::vector<Problem>& errors,
                      const std::vector<Problem>& warnings) const;
    std::optional<Fault> judgeLimit(const AccessLimit& limit, const SimulationReport& report) const;
    /// Adds the values of this case to the fault.
    Fault inThisCase(Fault fault) const;
    std::string adviceOn(std::string_view kind, const std::string& otherwise) const;

    const Lesson& lesson_;
    Case values_;
    Notebook notebook_;
    std::size_t firstSymptom_ = 0;
};

} // namespace kernelpad
