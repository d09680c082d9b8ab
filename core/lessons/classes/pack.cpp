#include <kernelpad/io/files.h>
#include <kernelpad/lessons/classes/file_names.h>
#include <kernelpad/lessons/classes/pack.h>
#include <kernelpad/lessons/grading/submission.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/source/source.h>
#include <kernelpad/notebook/file/file.h>

#include <QDir>

namespace kernelpad {
namespace {

void copyForStudents(const Lesson& lesson, const std::string& name,
                     const std::filesystem::path& folder)
{
    if (!safeParts(name))
        throw inputError("The lesson '{}' reads '{}', which students would not get. Move that file "
                         "into the course's folder.",
                         lesson.id, name);
    std::error_code failure;
    std::filesystem::create_directories((folder / name).parent_path(), failure);
    std::filesystem::copy_file(lesson.folder / name, folder / name,
                               std::filesystem::copy_options::overwrite_existing, failure);
    if (failure)
        throw inputError("'{}' can't be copied to '{}': {}.", name, folder.string(),
                         failure.message());
}

} // namespace

Lesson withoutHiddenCases(Lesson lesson)
{
    lesson.cases.clear();
    return lesson;
}

void requireRoomForEdition(const Course& course, const std::filesystem::path& folder)
{
    for (const Lesson& lesson : course.lessons)
        if (!lesson.hasSolution())
            throw inputError("'{}' is a students' edition already. Pack the teacher's own course.",
                             course.title);
    if (QDir(folder.c_str()).entryList({"*.lesson"}, QDir::Files).isEmpty())
        return;
    for (const Lesson& lesson : readCourse(folder).lessons)
        if (lesson.hasSolution())
            throw inputError(
                "'{}' holds a lesson with its solution, {}. Give the students' edition "
                "a folder of its own.",
                folder.string(), lesson.file.filename().string());
}

std::filesystem::path writeEdition(const Lesson& lesson, const Grade& solution,
                                   const std::filesystem::path& folder)
{
    if (solution.fault || !solution.effort)
        throw Error(
            solution.graded && solution.fault ? ErrorKind::Check : ErrorKind::Device,
            fmt::format(
                "The lesson '{}' can't be handed out, as its solution doesn't pass. {}", lesson.id,
                solution.fault ? describeFault(*solution.fault) : solution.unchecked.at(0)));
    const std::string text = lesson.folder.empty() ? io::readResource(lesson.file.string())
                                                   : io::readFile(lesson.file, maxNotebookBytes);
    QDir().mkpath(folder.c_str());
    for (const ArrayDef& array : lesson.notebook.arrays)
        if (!array.file.empty())
            copyForStudents(lesson, array.file, folder);
    for (const std::filesystem::path& file : filesUsedBy({lesson.notebook, lesson.folder}))
        copyForStudents(lesson, file.lexically_relative(identityOf(lesson.folder)).string(),
                        folder);
    std::filesystem::path file = folder / lesson.file.filename();
    io::writeFile(file, studentsEdition(text, solution.measured, *solution.effort));
    return file;
}

} // namespace kernelpad
