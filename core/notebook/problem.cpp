#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/notebook/problem.h>

#include <algorithm>

namespace kernelpad {
namespace {

std::string cellName(const Place& place, const Notebook& notebook)
{
    if (place.section == Place::Section::Python)
        return "Python";
    if (place.path.empty())
        return place.section == Place::Section::Program && !place.field.empty() ? "Program" : "";
    const std::size_t index = place.path.front();
    switch (place.section) {
    case Place::Section::Params:
        return "Parameter " + notebook.params.at(index).name;
    case Place::Section::Arrays:
        return "Array " + notebook.arrays.at(index).name;
    case Place::Section::Steps: {
        std::string number;
        for (const std::size_t part : place.path)
            number += (number.empty() ? "" : ".") + std::to_string(part + 1);
        const std::string title = stepTitle(*findStep(notebook, place.path));
        return "Step " + number + (title.empty() ? "" : " (" + title + ")");
    }
    default:
        return "Check " + std::to_string(index + 1);
    }
}

} // namespace

Problem problemFrom(const Error& error, const Place& place)
{
    const auto* placed = dynamic_cast<const ProblemError*>(&error);
    if (!placed)
        return {error.kind(), error.what(), place};
    Problem problem = placed->problem();
    if (problem.place == Place{})
        problem.place = place;
    return problem;
}

void addProblem(std::vector<Problem>& problems, Problem problem)
{
    if (std::ranges::find(problems, problem) == problems.end())
        problems.push_back(std::move(problem));
}

std::string messageOf(const Problem& problem, const Notebook& notebook)
{
    const bool isFault = problem.kind == ErrorKind::Overrun || problem.kind == ErrorKind::Crash ||
                         problem.kind == ErrorKind::Finding || problem.kind == ErrorKind::Timeout;
    const Step* step = isFault && problem.place.section == Place::Section::Steps
                           ? findStep(notebook, problem.place.path)
                           : nullptr;
    if (!step || !restsOnGuesses(*step, notebook))
        return problem.message;
    return problem.message + " The launch's sizes and values were guessed, so the guess may be at "
                             "fault and not the kernel.";
}

std::string describe(const Problem& problem, const Notebook& notebook)
{
    std::string where = cellName(problem.place, notebook);
    if (where.empty())
        return problem.message;
    const std::string& field = problem.place.field;
    if (field.starts_with("args."))
        where += ", argument " + field.substr(5);
    else if (field.starts_with("options."))
        where += ", option " + field.substr(8);
    else if (!field.empty())
        where += ", " + field;
    return where + ": " + messageOf(problem, notebook);
}

void refuseArgument(std::string message, std::vector<Fix> fixes)
{
    throw ProblemError({ErrorKind::Argument, std::move(message), {}, std::move(fixes)});
}

void applyFix(Notebook& notebook, const Place& place, const Fix& fix)
{
    if (fix.array) {
        if (ArrayDef* array = findNamed(notebook.arrays, fix.array->name))
            *array = *fix.array;
        else
            notebook.arrays.push_back(*fix.array);
    }
    if (Step* step = fix.step ? findStep(notebook, place.path) : nullptr)
        *step = *fix.step;
    if (fix.check)
        notebook.checks.at(place.path.at(0)) = *fix.check;
    if (fix.source && fix.source->file.empty())
        notebook.program.source = fix.source->bytes;
}

} // namespace kernelpad
