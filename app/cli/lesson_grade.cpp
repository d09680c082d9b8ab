#include "json.h"
#include "lesson_options.h"

#include <kernelpad/io/files.h>
#include <kernelpad/lessons/classes/reports.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/file/file.h>

#include <QFileInfo>

namespace kernelpad::cli {
namespace {

void reportOne(const Grade& grade, Result& result)
{
    result.json = gradeJson(grade);
    if (grade.seed != 0)
        result.text = fmt::format("{} {} (seed {}).\n",
                                  grade.passed() ? "Passed"
                                  : grade.graded ? "Not yet passed:"
                                                 : "Could not be graded:",
                                  grade.lesson, grade.seed);
    if (grade.graded && grade.seed != 0)
        for (const Criterion& criterion : grade.criteria)
            result.text += "  " + describeCriterion(criterion) + '\n';
    if (grade.fault)
        result.errors.emplace_back(grade.graded ? grade.fault->kind : ErrorKind::Device,
                                   describeFault(*grade.fault));
}

void reportMany(const std::vector<Grade>& grades, Result& result)
{
    result.json["grades"] = listJson(grades, [](const Grade& grade) {
        return merged(gradeJson(grade), {{"submission", toJson(grade.name)}});
    });
    const auto graded = static_cast<std::size_t>(std::ranges::count_if(grades, &Grade::graded));
    if (graded < grades.size())
        result.errors.emplace_back(
            ErrorKind::Device,
            fmt::format("{} could not be graded. {}",
                        formatCount(grades.size() - graded, "submission"),
                        std::ranges::find(grades, false, &Grade::graded)->fault->message));
    if (const auto passed = std::ranges::count_if(grades, &Grade::passed);
        std::cmp_less(passed, graded))
        result.errors.emplace_back(
            ErrorKind::Check,
            fmt::format("{} of {} passed.", passed, formatCount(graded, "submission")));
}

/// Checks the names of the output files before any grading, so that none can overwrite an answer.
void requireNames(const LessonOptions& options, bool isClass)
{
    for (const auto& [flag, name, ending] : {std::tuple("--out", options.out, ".csv"),
                                             {"--gradebook", options.gradebook, ".csv"},
                                             {"--junit", options.junit, ".xml"},
                                             {"--gradescope", options.gradescope, ".json"},
                                             {"--case", options.failingCase, ".kpad"}})
        if (!name.empty() && !toLower(name).ends_with(ending))
            throw usageError("{} takes the name of a file that ends in {}.", flag, ending);
    if (!options.out.empty() && options.out == options.gradebook)
        throw usageError("--out and --gradebook are two tables. Give each a name of its own.");
    if (!options.failingCase.empty() && isClass)
        throw usageError("--case is for one answer, and not for a class.");
    if (!options.failingCase.empty() && QFileInfo::exists(options.failingCase.c_str()))
        throw usageError("'{}' exists. Give --case another name.", options.failingCase);
}

void writeFailingCase(const LessonOptions& options, const Grade& grade, Result& result)
{
    if (!grade.fault || !grade.fault->example)
        return result.warn("There is no failing case, so {} was not written.", options.failingCase);
    Notebook notebook = grade.fault->example->notebook;
    relocate(notebook, std::filesystem::absolute(options.file).parent_path(),
             std::filesystem::absolute(options.failingCase).parent_path());
    writeNotebook(options.failingCase, notebook);
    result.json["case"] = toJson(options.failingCase);
    result.text +=
        fmt::format("The failing case is in {}, for run, check and debug.\n", options.failingCase);
}

/// Writes each report that was asked for, even if another can't be written.
void writeReports(const LessonOptions& options, const Gradebook& book,
                  const std::vector<Grade>& grades, Result& result)
{
    const auto write = [&](const std::string& name, const std::function<void()>& action) {
        if (name.empty())
            return false;
        try {
            action();
            return true;
        } catch (const Error& error) {
            result.errors.insert(result.errors.begin(), error);
            return false;
        }
    };
    const auto writeText = [&](const std::string& name, std::string (*make)(const Gradebook&)) {
        return write(name, [&] { io::writeFile(name, make(book)); });
    };
    const bool hasTable =
        write(options.out, [&] { io::writeFile(options.out, gradesAsCsv(grades)); });
    const bool hasBook = writeText(options.gradebook, gradebookAsCsv);
    writeText(options.junit, gradebookAsJUnit);
    writeText(options.gradescope, gradebookForGradescope);
    write(options.feedback, [&] { writeFeedback(book, options.feedback); });
    if (result.json.contains("grades") && !hasTable && !hasBook)
        result.text = gradesAsCsv(grades);
}

/// Gradescope grades one student at a time, whose folder may hold anything.
void joinStudents(Roster& roster, const std::string& name)
{
    Student one{name};
    for (const Student& student : roster.students)
        one.remarks.insert(one.remarks.end(), student.remarks.begin(), student.remarks.end());
    roster.students = {one};
    for (HandedIn& answer : roster.answers)
        answer.student = 0;
}

} // namespace

void gradeAnswers(const LessonOptions& options, Result& result)
{
    const Course course = courseOf(options);
    if (!options.id.empty())
        course.lesson(options.id); // refuses an unknown one
    const QFileInfo source(options.file.c_str());
    const bool isClass = source.isDir() || isZipName(options.file);
    requireNames(options, isClass);
    Roster roster = isClass ? readRoster(options.file, course, {course.folder, options.feedback})
                            : Roster{{{source.completeBaseName().toStdString()}},
                                     {{source.fileName().toStdString(), options.file}}};
    if (source.isDir() && !options.gradescope.empty() && options.gradebook.empty())
        joinStudents(roster, "submission");
    if (!roster.warning.empty())
        result.warnings.push_back(roster.warning);

    Examiner examiner(options, isClass && options.device.empty() ? simulatorId : options.device,
                      result);
    examiner.how.runsHostPrograms = !isClass || options.hostPrograms;
    if (examiner.how.seed == 0)
        examiner.how.seed = freshSeed(); // the same inputs for all
    std::vector<Grade> grades;
    for (const HandedIn& answer : roster.answers) {
        Grade& latest = grades.emplace_back(examiner.gradeFile(course, options.id, answer.file));
        latest.name = answer.name;
        if (!isClass)
            continue;
        if (latest.fault)
            latest.fault->example = nullptr;
        fmt::print(stderr, "[{}/{}] {}: {}\n", grades.size(), roster.answers.size(), latest.name,
                   latest.fault ? headlineOf(*latest.fault) : "Passed");
    }
    const Gradebook book =
        gradebookOf(course, isClass || !options.id.empty() ? options.id : grades.front().lesson,
                    roster, grades);
    if (isClass) {
        reportMany(grades, result);
        result.json["students"] = listJson(book.rows, [&](const Marks& marks) {
            return QJsonObject{{"student", toJson(marks.student.name)},
                               {"points", book.totalOf(marks)},
                               {"submissions", toJson(listOf(marks.grades, &Grade::name))}};
        });
        if (grades.empty())
            result.errors.emplace_back(ErrorKind::Input,
                                       "Nobody has handed in a *.kpad or *.cl file.");
    } else {
        reportOne(grades.front(), result);
    }
    writeReports(options, book, grades, result);
    if (!options.failingCase.empty())
        writeFailingCase(options, grades.front(), result);
}

} // namespace kernelpad::cli
