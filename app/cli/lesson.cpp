#include "json.h"
#include "lesson_options.h"
#include "verb.h"

#include <kernelpad/io/files.h>
#include <kernelpad/lessons/classes/pack.h>
#include <kernelpad/lessons/prose.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/file/file_kind.h>

#include <QFileInfo>
#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

namespace fs = std::filesystem;

void list(const LessonOptions& options, Result& result)
{
    QJsonArray lessons;
    std::string part;
    for (const Lesson& lesson : courseOf(options).lessons) {
        lessons.append(QJsonObject{{"id", toJson(lesson.id)},
                                   {"title", toJson(lesson.notebook.title)},
                                   {"part", toJson(lesson.part)},
                                   {"summary", toJson(lesson.summary)},
                                   {"max_points", lesson.maxPoints()}});
        if (std::exchange(part, lesson.part) != lesson.part)
            result.text += part + '\n';
        result.text += fmt::format("  {:16} {}\n", lesson.id, lesson.notebook.title);
    }
    result.json["lessons"] = lessons;
}

void describeLesson(const Lesson& lesson, const LessonOptions& options, Result& result)
{
    const auto section = [&](const char* key, const std::string& heading, const std::string& text) {
        result.json[key] = toJson(text);
        if (!text.empty())
            result.text += fmt::format("# {}\n\n{}\n\n", heading, trim(text));
    };
    result.json = {{"id", toJson(lesson.id)}, {"title", toJson(lesson.notebook.title)}};
    section("text", lesson.notebook.title, proseAsText(lesson.text));
    section("task", "Your task", proseAsText(lesson.task));
    section("look", "Worth a look, in the window", proseAsText(lesson.look));
    section("alongside", "The same in C++", lesson.alongside);
    std::vector<std::string> hints = listOf(lesson.hints, proseAsText);
    hints.resize(std::min(hints.size(), options.hints));
    result.json["hints"] = toJson(hints);
    for (std::size_t i = 0; i < hints.size(); ++i)
        result.text += fmt::format("Hint {} of {}: {}\n\n", i + 1, lesson.hints.size(), hints[i]);
    if (options.solution && !lesson.hasSolution())
        throw usageError("This is a students' edition, which has no solution.");
    if (options.solution) {
        section("solution", "A solution", lesson.solution.source);
        section("solution_cells", "Its cells", lesson.solution.cells);
    }
}

void show(const LessonOptions& options, Result& result)
{
    describeLesson(courseOf(options).lesson(options.id), options, result);
}

void start(const LessonOptions& options, Result& result)
{
    const Course course = courseOf(options);
    const Lesson& lesson = course.lesson(options.id);
    const fs::path file = options.out.empty() ? lesson.id + ".kpad" : options.out;
    if (kindOfFile(file) != FileKind::Notebook)
        throw usageError("--out takes the name of a notebook, which ends in .kpad.");
    Notebook notebook = lesson.notebook;
    if (!lesson.folder.empty())
        relocate(notebook, lesson.folder, fs::absolute(file).parent_path());
    if (QFileInfo(file.c_str()).size() > 0 &&
        io::readFile(file, maxNotebookBytes) != formatNotebook(notebook))
        throw usageError("'{}' exists, and may hold your work. Give --out another name, or "
                         "remove the file to start again.",
                         file.string());
    writeNotebook(file, notebook);
    describeLesson(lesson, options, result);
    result.json["file"] = toJson(file.string());
    result.text +=
        fmt::format("Edit the source in {0}, and then: kernelpad-cli lesson grade {0}{1}\n",
                    file.string(), options.course.empty() ? "" : " --course " + options.course);
}

void pack(const LessonOptions& options, Result& result)
{
    if (options.out.empty())
        throw usageError("Name the folder for the students' edition with --out.");
    const Course course = courseOf(options);
    requireRoomForEdition(course, options.out);
    Examiner examiner(options, simulatorId, result);
    std::vector<std::string> files;
    for (const Lesson& lesson : course.lessons) {
        const Grade grade =
            examiner.grade(withoutHiddenCases(lesson), notebookWith(lesson, lesson.solution));
        files.push_back(writeEdition(lesson, grade, options.out).string());
    }
    result.json["files"] = toJson(files);
    result.text = fmt::format("{} without solutions and hidden cases: hand out the folder {}.\n",
                              formatCount(files.size(), "lesson"), options.out);
}

LessonOptions& addVerb(Verb& verb, void (*carryOut)(const LessonOptions&, Result&))
{
    LessonOptions& options = verb.does(carryOut);
    verb.text("--course", options.course, "FOLDER",
              "A teacher's lessons, in place of the built-in");
    return options;
}

LessonOptions& addGradingVerb(Verb& verb, void (*carryOut)(const LessonOptions&, Result&))
{
    LessonOptions& options = addVerb(verb, carryOut);
    verb.device(options.device);
    verb.count("--seed", options.seed, "N", "The inputs of an earlier grade, not fresh ones");
    verb.seconds("--timeout", options.timeout, "The time limit of each case; 20 by default");
    return options;
}

} // namespace

void addLesson(Verb& program)
{
    Verb& lesson = program.add("lesson", "Take a course, or grade its answers");
    addVerb(lesson.add("list", "List the lessons"), list);

    Verb& starting = lesson.add("start", "Write a lesson's notebook, and print its text");
    LessonOptions& toStart = addVerb(starting, start);
    starting.argument("ID", toStart.id, "The lesson");
    starting.text("--out", toStart.out, "FILE", "The notebook to write; ID.kpad by default");

    Verb& showing = lesson.add("show", "Print a lesson's text, hints or solution");
    LessonOptions& toShow = addVerb(showing, show);
    showing.argument("ID", toShow.id, "The lesson");
    showing.count("--hints", toShow.hints, "N", "Add the first N hints");
    showing.toggle("--solution", toShow.solution, "Add the solution");

    Verb& grading = lesson.add("grade", "Grade an answer, or a class's folder or zip archive");
    LessonOptions& toGrade = addGradingVerb(grading, gradeAnswers);
    grading.argument("FILE", toGrade.file,
                     "A notebook, a .cl file, or a folder or zip archive of them");
    grading.text("--lesson", toGrade.id, "ID", "The lesson, whatever the file says");
    grading.text("--out", toGrade.out, "FILE", "Write a CSV table with a row for each answer");
    grading.text("--gradebook", toGrade.gradebook, "FILE",
                 "Write a CSV table with a row for each student");
    grading.text("--feedback", toGrade.feedback, "FOLDER", "Write a text file for each student");
    grading.text("--junit", toGrade.junit, "FILE", "Write a JUnit report");
    grading.text("--gradescope", toGrade.gradescope, "FILE", "Write Gradescope's results.json");
    grading.text("--case", toGrade.failingCase, "FILE",
                 "Write the smallest failing case as a notebook");
    grading.toggle("--host-programs", toGrade.hostPrograms,
                   "Run a class's Python programs, with your rights");

    Verb& packing = lesson.add("pack", "Write the students' edition of a course");
    packing.text("--out", addVerb(packing, pack).out, "FOLDER", "The folder to hand out");

    Verb& verifying =
        lesson.add("verify", "Test lessons on their starters, solutions, mistakes and mutants");
    LessonOptions& toVerify = addGradingVerb(verifying, verifyLessons);
    verifying.arguments("ID", toVerify.ids, "The lessons; all by default");
    verifying.toggle("--solutions", toVerify.solution, "Only the solutions");
    verifying.toggle("--no-mutants", toVerify.noMutants, "Leave out the mutants of the solutions");
}

} // namespace kernelpad::cli
