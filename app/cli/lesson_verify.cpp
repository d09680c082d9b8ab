#include "json.h"
#include "lesson_options.h"

#include <kernelpad/lessons/grading/specimens.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_filter.h>

#include <QScopedValueRollback>

namespace kernelpad::cli {
namespace {

/// A serial mutant whose span is within this factor of the solution's is no slower in effect: the
/// solution's launch had only one work-group anyway.
constexpr double sameSpan = 2;

/// Tests one lesson on the answers that follow from its file.
class LessonVerifier {
public:
    LessonVerifier(const Lesson& lesson, Examiner& examiner, Result& result)
        : lesson_(lesson), examiner_(examiner), result_(result)
    {
    }

    /// Returns how many were graded as the lesson says.
    std::size_t gradeSpecimens(bool onlySolution, QJsonArray& answers)
    {
        std::size_t asPromised = 0;
        for (const Specimen& specimen : specimensOf(lesson_)) {
            const bool isSolution = specimen.kind == Specimen::Kind::Solution;
            if (onlySolution && !isSolution)
                continue;
            fmt::print(stderr, "Grading {}: {}\n", lesson_.id, specimen.name);
            const Grade given = grade(specimen);
            const std::string objection = specimen.objectionTo(given);
            answers.append(merged(gradeJson(given), {{"answer", toJson(specimen.name)},
                                                     {"as_promised", objection.empty()}}));
            result_.text += fmt::format("{}, {}: {}\n\n", lesson_.id, specimen.name,
                                        given.fault ? describeFault(*given.fault) : "Passed.");
            asPromised += objection.empty() ? 1 : 0;
            if (isSolution && given.passed())
                solution_ = given.effort;
            if (!objection.empty())
                result_.errors.emplace_back(ErrorKind::Check,
                                            fmt::format("{}, {} (seed {}): {}", lesson_.id,
                                                        specimen.name, given.seed, objection));
        }
        return asPromised;
    }

    /// Mutants run only on the simulator, because many of them go out of bounds.
    void gradeMutants(QJsonArray& mutants, std::map<std::string, std::size_t>& verdicts)
    {
        if (!solution_)
            return;
        const QScopedValueRollback rollback(examiner_.how);
        examiner_.how.device = simulatorId;
        examiner_.how.explains = false;
        const std::vector<Specimen> all = mutantsOf(lesson_);
        fmt::print(stderr, "Grading {}: {}\n", lesson_.id, formatCount(all.size(), "mutant"));
        for (const Specimen& mutant : all) {
            const Grade given = grade(mutant);
            const std::string escape = given.passed() ? howItDiffers(mutant, given) : "";
            std::string verdict = escape.empty() ? "same" : "escaped";
            if (!given.passed())
                verdict = given.fault->kind == ErrorKind::Build ? "no_build" : "failed";
            ++verdicts[verdict];
            mutants.append(QJsonObject{{"lesson", toJson(lesson_.id)},
                                       {"mutant", toJson(mutant.name)},
                                       {"verdict", toJson(verdict)}});
            if (verdict == "same")
                result_.text += fmt::format("{}, {}: Passed, and behaves as the solution does.\n\n",
                                            lesson_.id, mutant.name);
            if (verdict != "escaped")
                continue;
            const std::string message =
                fmt::format("{}, {}: It passes, but {}", lesson_.id, mutant.name, escape);
            // A lesson of the first format was not written with mutants in mind.
            if (lesson_.format < 2)
                result_.warnings.push_back(message);
            else
                result_.errors.emplace_back(ErrorKind::Check, message);
        }
    }

private:
    Grade grade(const Specimen& specimen)
    {
        Grade given = examiner_.grade(lesson_, specimen.notebook);
        if (!given.graded && given.fault->kind == ErrorKind::Device)
            throw deviceError("{}, {}: {}", lesson_.id, specimen.name, describeFault(*given.fault));
        return given;
    }

    /// Tries further cases on a mutant that has passed. Empty if it still behaves like the
    /// solution.
    std::string howItDiffers(const Specimen& mutant, const Grade& given)
    {
        for (const auto& [step, span] : given.effort->spans)
            if (mutant.kind == Specimen::Kind::SerialMutant && lesson_.spanFactor > 0 &&
                span > sameSpan * solution_->spans[step])
                return "it is serial. Give the lesson a 'measured' case with more work-groups.";
        const QScopedValueRollback rollback(examiner_.how.trials);
        if (!neighbours_) {
            neighbours_.emplace();
            for (const Trial& trial : neighbouringTrials(lesson_, given.seed)) {
                examiner_.how.trials = {trial};
                if (examiner_.grade(lesson_, notebookWith(lesson_, lesson_.solution)).passed())
                    neighbours_->push_back(trial);
            }
        }
        if (neighbours_->empty())
            return {};
        examiner_.how.trials = *neighbours_;
        const std::optional<Fault> fault = grade(mutant).fault;
        return fault ? fmt::format("it is wrong with {}. Add that case to the lesson.",
                                   describeCase(fault->values.value_or(Case())))
                     : "";
    }

    const Lesson& lesson_;
    Examiner& examiner_;
    Result& result_;
    std::optional<Effort> solution_;               ///< unset unless it has passed with Check
    std::optional<std::vector<Trial>> neighbours_; ///< further cases that the solution passes
};

} // namespace

void verifyLessons(const LessonOptions& options, Result& result)
{
    const Course course = courseOf(options);
    for (const std::string& id : options.ids)
        course.lesson(id); // refuses an unknown one
    Examiner examiner(options, options.device, result);
    QJsonArray answers;
    QJsonArray mutants;
    std::size_t asPromised = 0;
    std::map<std::string, std::size_t> verdicts;
    for (const Lesson& lesson : course.lessons) {
        if (!options.ids.empty() && std::ranges::count(options.ids, lesson.id) == 0)
            continue;
        LessonVerifier verifier(lesson, examiner, result);
        asPromised += verifier.gradeSpecimens(options.solution, answers);
        if (!options.solution && !options.noMutants)
            verifier.gradeMutants(mutants, verdicts);
    }
    result.json["answers"] = answers;
    result.json["mutants"] = mutants;
    result.text += fmt::format("{} of {} were graded as their lessons say.\n", asPromised,
                               formatCount(static_cast<std::size_t>(answers.size()), "answer"));
    if (!mutants.isEmpty())
        result.text += fmt::format(
            "Of {}, {} failed, {} didn't build, {} behave as their solutions do, and {} escaped.\n",
            formatCount(static_cast<std::size_t>(mutants.size()), "mutant"), verdicts["failed"],
            verdicts["no_build"], verdicts["same"], verdicts["escaped"]);
}

} // namespace kernelpad::cli
