#include <kernelpad/lessons/lesson.h>
#include <kernelpad/notebook/file/file.h>

#include <fmt/core.h>

namespace kernelpad {

bool Lesson::needs(std::string_view panel) const
{
    return !panels || std::ranges::count(*panels, panel) > 0;
}

bool Lesson::isComparison(const Step& step) const
{
    return std::ranges::count(comparisons, stepTitle(step)) > 0;
}

double Lesson::maxPoints() const
{
    double sum = resultPoints + checkPoints + workPoints;
    for (const Goal& goal : goals)
        sum += goal.points;
    return sum;
}

Notebook notebookWith(const Lesson& lesson, const AnswerText& answer)
{
    Notebook notebook = lesson.notebook;
    (lesson.isHost ? notebook.python.source : notebook.program.source) = answer.source;
    if (answer.cells.empty())
        return notebook;
    Notebook cells = parseNotebook("format = 1\n" + answer.cells, "solution_cells");
    notebook.steps = std::move(cells.steps);
    for (ArrayDef& array : cells.arrays) {
        if (ArrayDef* old = findNamed(notebook.arrays, array.name))
            *old = std::move(array);
        else
            notebook.arrays.push_back(std::move(array));
    }
    return notebook;
}

std::string describeCase(const Case& values)
{
    std::string text;
    for (const Definition& value : values)
        text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", value.name, value.value);
    return text.empty() ? "the lesson's own sizes" : text;
}

void applyCase(Notebook& notebook, const Case& values)
{
    for (const Definition& value : values)
        if (Definition* param = findNamed(notebook.params, value.name))
            param->value = value.value;
}

} // namespace kernelpad
