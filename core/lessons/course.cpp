#include <kernelpad/io/files.h>
#include <kernelpad/lessons/course.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/file/file.h>

#include <QCollator>
#include <QDir>
#include <fmt/core.h>

namespace kernelpad {

const Lesson* Course::find(std::string_view id) const
{
    return findBy(lessons, id, &Lesson::id);
}

const Lesson& Course::lesson(const std::string& id) const
{
    if (const Lesson* found = find(id))
        return *found;
    const std::vector<std::string> ids = listOf(lessons, &Lesson::id);
    throw usageError("The course '{}' has no lesson '{}'.{} Its lessons are {}. A teacher's "
                     "lesson needs the folder of its own course.",
                     title, id, didYouMean(id, ids), joinWords(ids));
}

Course builtInCourse()
{
    Course course{.title = "OpenCL by doing"};
    for (const QFileInfo& entry : QDir(":/lessons").entryInfoList()) {
        const std::string file = entry.filePath().toStdString();
        course.lessons.push_back(
            parseLesson(io::readResource(file), entry.fileName().toStdString()));
        course.lessons.back().file = file;
    }
    return course;
}

Course readCourse(const std::filesystem::path& folder)
{
    const QDir directory(QDir::cleanPath(QDir(folder.c_str()).absolutePath()));
    QStringList names = directory.entryList({"*.lesson"}, QDir::Files);
    if (names.isEmpty() || std::cmp_greater(names.size(), maxLessons))
        throw inputError("A course is a folder with 1 to {} files named *.lesson, and '{}' "
                         "{}.",
                         maxLessons, folder.string(),
                         directory.exists() ? fmt::format("has {}", names.size()) : "is no folder");
    QCollator collator{QLocale(QLocale::English)};
    collator.setNumericMode(true);
    std::ranges::sort(names, collator);

    Course course{directory.dirName().toStdString(), directory.path().toStdString()};
    for (const QString& entry : names) {
        const std::string name = entry.toStdString();
        Lesson lesson = parseLesson(io::readFile(course.folder / name, maxNotebookBytes), name);
        if (const Lesson* other = course.find(lesson.id))
            throw inputError("{} and {} both have the id '{}'. Give each lesson its own.",
                             names[other - course.lessons.data()].toStdString(), name, lesson.id);
        lesson.folder = course.folder;
        lesson.file = course.folder / name;
        course.lessons.push_back(std::move(lesson));
    }
    return course;
}

} // namespace kernelpad
