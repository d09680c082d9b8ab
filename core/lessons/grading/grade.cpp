#include <kernelpad/lessons/grading/grade.h>

#include <fmt/format.h>

namespace kernelpad {

double Grade::points() const
{
    double sum = 0;
    for (const Criterion& criterion : criteria)
        sum += criterion.isMet ? criterion.maxPoints : 0;
    return sum;
}

double Grade::maxPoints() const
{
    double sum = 0;
    for (const Criterion& criterion : criteria)
        sum += criterion.maxPoints;
    return sum;
}

std::vector<Criterion> criteriaOf(const Lesson& lesson)
{
    std::vector<Criterion> all{{"Right results", lesson.resultPoints},
                               {"Check finds no fault", lesson.checkPoints},
                               {"No needless work", lesson.workPoints}};
    for (const Goal& goal : lesson.goals)
        all.push_back({goal.title, goal.points});
    return all;
}

std::string resultOf(const Grade& grade)
{
    return grade.passed() ? "passed" : grade.graded ? "failed" : "ungraded";
}

std::string headlineOf(const Fault& fault)
{
    return fault.title + (fault.values ? " with " + describeCase(*fault.values) : "");
}

std::string describeFault(const Fault& fault)
{
    return headlineOf(fault) + ".\n" + fault.message + (fault.advice.empty() ? "" : "\n") +
           fault.advice;
}

std::string describeCriterion(const Criterion& criterion)
{
    return fmt::format("{} {} ({:g} of {:g}){}{}", criterion.isMet ? "✓" : "✗", criterion.title,
                       criterion.isMet ? criterion.maxPoints : 0, criterion.maxPoints,
                       criterion.remark.empty() ? "" : ": ", criterion.remark);
}

} // namespace kernelpad
