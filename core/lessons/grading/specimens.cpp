#include <kernelpad/lessons/grading/specimens.h>

#include <fmt/core.h>

namespace kernelpad {

std::string Specimen::objectionTo(const Grade& grade) const
{
    const std::string told = grade.fault ? describeFault(*grade.fault) : "";
    if (kind == Kind::Solution)
        return grade.passed() ? "" : "It should pass, but is told: " + told;
    if (grade.passed())
        return "It should fail, but passes.";
    using enum ErrorKind;
    const ErrorKind cause = grade.fault->kind;
    if (kind == Kind::Starter &&
        (cause == Build || (mustRun && (cause == Argument || cause == Input || cause == Launch))))
        return "It should build and run, but is told: " + told;
    if (told.find(says) == std::string::npos)
        return fmt::format("It should be told \"{}\", but is told: {}", says, told);
    return {};
}

std::vector<Specimen> specimensOf(const Lesson& lesson)
{
    std::vector<Specimen> all{
        {Specimen::Kind::Starter, "the starter", lesson.notebook, "", !lesson.ownSteps}};
    if (lesson.hasSolution())
        all.push_back(
            {Specimen::Kind::Solution, "the solution", notebookWith(lesson, lesson.solution)});
    for (const Mistake& mistake : lesson.mistakes)
        all.push_back({Specimen::Kind::Mistake, mistake.name, notebookWith(lesson, mistake.answer),
                       mistake.says});
    return all;
}

} // namespace kernelpad
