#include <kernelpad/lessons/grading/submission.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/file/file_kind.h>
#include <kernelpad/notebook/guessing/kernel_text.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

namespace fs = std::filesystem;

std::vector<SourcePart> partsOf(const Submission& submission)
{
    const ProgramDef& program = submission.notebook.program;
    ProgramSource source{.overlays = submission.overlays};
    for (const std::string& file : program.files)
        source.addFile(submission.folder / file, file);
    source.addText(program.source, inlineSourceName, submission.folder);
    return assemble(source).sources;
}

bool isPythonName(const fs::path& file)
{
    return toLower(file.extension().string()) == ".py";
}

bool isInside(const fs::path& file, const fs::path& folder)
{
    const fs::path relative = identityOf(file).lexically_relative(identityOf(folder));
    return !relative.empty() && *relative.begin() != "..";
}

/// Whether the file belongs to the course, which a teacher may keep among the submissions.
bool isTeachers(const Lesson& lesson, const fs::path& file)
{
    const auto isIt = [&](const std::string& own) {
        return !own.empty() && identityOf(lesson.folder / own) == identityOf(file);
    };
    return toLower(file.extension().string()) == ".lesson" ||
           std::ranges::any_of(lesson.notebook.arrays, isIt, &ArrayDef::file) ||
           std::ranges::any_of(lesson.notebook.python.files, isIt);
}

void requireOwnFiles(const Lesson& lesson, const Submission& submission)
{
    const std::string given = lesson.solution.source + lesson.notebook.program.source;
    for (const SourcePart& part : partsOf(submission)) {
        if (!part.file.empty() && !isInside(part.file, submission.folder))
            throw inputError("The program uses '{}', which is outside the notebook's "
                             "folder. Keep all of an answer's files in that folder.",
                             part.name);
        if (!part.file.empty() && isTeachers(lesson, part.file))
            throw inputError("The program uses '{}', which belongs to the course.", part.name);
        if (part.file.empty() && part.name != inlineSourceName &&
            given.find(part.name) == std::string::npos)
            throw inputError("This lesson is to be done without <{}>. Remove the #include, "
                             "and write that part yourself.",
                             part.name);
    }
}

void takeSteps(Notebook& answer, const Notebook& given)
{
    if (stepsOfKind<KernelStep>(given).size() + stepsOfKind<LoopStep>(given).size() !=
        allSteps(given).size())
        throw inputError("This lesson is to be done with your own kernels. Remove the steps that "
                         "run a built-in operation or Python.");
    answer.steps = given.steps;
    for (const Definition& param : given.params)
        if (!findNamed(answer.params, param.name))
            answer.params.push_back(param);
}

/// The student's arrays start as outputs or as zeros, since other values could be the results.
void takeArrays(Notebook& answer, const Notebook& given)
{
    std::erase_if(answer.arrays, std::mem_fn(&ArrayDef::isOutput));
    for (const ArrayDef& array : given.arrays)
        if (!findNamed(answer.arrays, array.name))
            answer.arrays.push_back(
                {.name = array.name,
                 .dtype = array.dtype,
                 .shape = array.shape,
                 .init = array.init == "zeros" || array.init == "0" ? "zeros" : ""});
}

bool hasKernelsOf(const Lesson& lesson, const std::string& source)
{
    const std::vector<StepPath> paths = stepsOfKind<KernelStep>(lesson.notebook);
    return !paths.empty() && std::ranges::all_of(paths, [&](const StepPath& path) {
        const Step& step = *findStep(lesson.notebook, path);
        const KernelText own(lesson.notebook.program.source, kernelOf(step));
        return lesson.isComparison(step) ||
               KernelText(source, kernelOf(step)).takes(own.argumentAt(0));
    });
}

bool hasFunctionsOf(const Lesson& lesson, const std::string& python)
{
    return std::ranges::all_of(stepsOfKind<PythonStep>(lesson.notebook), [&](const StepPath& path) {
        const auto& step = std::get<PythonStep>(findStep(lesson.notebook, path)->kind);
        return python.find("def " + step.function + '(') != std::string::npos;
    });
}

} // namespace

Submission submissionOf(const Lesson& lesson, const AnswerText& answer)
{
    return {notebookWith(lesson, answer), lesson.folder};
}

Submission readSubmission(const fs::path& file)
{
    const fs::path folder = fs::absolute(file).parent_path();
    if (kindOfFile(file) == FileKind::Notebook)
        return {withVariant(readNotebook(file).notebook, ""), folder};
    std::string text = readSourceFile(file);
    if (isPythonName(file))
        return {{.python = {.source = std::move(text)}}, folder};
    return {{.program = {.files = {file.filename().string()}}}, folder};
}

std::vector<fs::path> filesUsedBy(const Submission& submission)
{
    std::vector<fs::path> files;
    for (const SourcePart& part : partsOf(submission))
        if (!part.file.empty() && isInside(part.file, submission.folder))
            files.push_back(identityOf(part.file));
    for (const std::string& file : submission.notebook.python.files)
        files.push_back(identityOf(submission.folder / file));
    return files;
}

const Lesson& lessonAnswered(const Course& course, const Submission& submission,
                             const fs::path& file)
{
    if (!submission.notebook.lesson.empty())
        return course.lesson(submission.notebook.lesson);
    if (course.lessons.size() == 1)
        return course.lessons.front();
    const std::string name = toLower(file.filename().string());
    if (const Lesson* named = course.find(name.substr(0, name.find('.'))))
        return *named;
    const bool isPython = isPythonName(file);
    const std::string source =
        isPython ? submission.notebook.python.source : partsOf(submission).front().bytes;
    const auto fits = [&](const Lesson& lesson) {
        return lesson.isHost == isPython &&
               (isPython ? hasFunctionsOf(lesson, source) : hasKernelsOf(lesson, source));
    };
    if (std::ranges::count_if(course.lessons, fits) == 1)
        return *std::ranges::find_if(course.lessons, fits);
    throw usageError("'{}' doesn't say which lesson it answers. Name the lesson, or "
                     "begin with the lesson's own notebook.",
                     file.filename().string());
}

Notebook answerOf(const Lesson& lesson, const Submission& submission)
{
    const Notebook& given = submission.notebook;
    Notebook answer = withVariant(lesson.notebook, "");
    // The run's folder is the student's, so the lesson's files need their full paths.
    for (ArrayDef& array : answer.arrays)
        if (!array.file.empty())
            array.file = (lesson.folder / array.file).string();
    for (std::string& file : answer.python.files)
        file = (lesson.folder / file).string();
    if (lesson.isHost) {
        answer.python.source = given.python.source;
        return answer;
    }
    requireOwnFiles(lesson, submission);
    answer.program.source = given.program.source;
    answer.program.files = given.program.files;
    std::erase_if(answer.steps, [&](const Step& step) { return lesson.isComparison(step); });
    if (lesson.ownSteps)
        takeSteps(answer, given);
    if (lesson.ownArrays)
        takeArrays(answer, given);
    return answer;
}

} // namespace kernelpad
