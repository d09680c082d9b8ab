#include "connection.h"
#include "json.h"
#include "verb.h"

#include <kernelpad/io/files.h>
#include <kernelpad/lessons/grader.h>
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

struct LessonOptions {
    std::string course;
    std::string id;
    std::vector<std::string> ids;
    std::string file;
    std::size_t hints = 0;
    bool solution = false;
    std::string csv;
    std::string device;
    std::size_t seed = 0;
    double timeout = 20;
};

Course courseOf(const LessonOptions& options)
{
    return options.course.empty() ? builtInCourse() : readCourse(options.course);
}

/// A wrong device is refused here, so that it doesn't count against a student.
GradeOptions gradeOptions(const LessonOptions& options, Connection& connection)
{
    if (options.seed > UINT32_MAX)
        throw usageError("--seed takes a number that an earlier grade has reported.");
    const std::string selector =
        options.device.empty() ? selectorFromEnvironment() : options.device;
    try {
        connection.requireDevice();
        selectDevices(allDevices(connection.devices().platforms), selector);
    } catch (const Error& error) {
        throw Error(error.kind(), std::string("The answers could not be graded. ") + error.what());
    }
    return {selector, static_cast<std::uint32_t>(options.seed), connection.limit()};
}

QJsonObject gradeJson(const Grade& grade)
{
    QJsonObject json{{"lesson", toJson(grade.lesson)},
                     {"passed", grade.passed()},
                     {"graded", grade.graded},
                     {"seed", grade.seed != 0 ? toJson(std::uint64_t{grade.seed}) : QJsonValue()},
                     {"not_checked", toJson(grade.unchecked)}};
    if (const std::optional<Fault>& fault = grade.fault) {
        QJsonObject params;
        for (const Definition& value : fault->values.value_or(Case()))
            params[QString::fromStdString(value.name)] = valueJson(value.value);
        json["fault"] = QJsonObject{{"kind", toJson(errorKindName(fault->kind))},
                                    {"title", toJson(fault->title)},
                                    {"message", toJson(fault->message)},
                                    {"advice", toJson(fault->advice)},
                                    {"file", toJson(fault->place.file)},
                                    {"line", fault->place.line},
                                    {"params", params}};
    }
    return json;
}

void list(const LessonOptions& options, Result& result)
{
    QJsonArray lessons;
    std::string part;
    for (const Lesson& lesson : courseOf(options).lessons) {
        lessons.append(QJsonObject{{"id", toJson(lesson.id)},
                                   {"title", toJson(lesson.notebook.title)},
                                   {"part", toJson(lesson.part)},
                                   {"summary", toJson(lesson.summary)}});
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
    section("text", lesson.notebook.title, lesson.text);
    section("task", "Your task", lesson.task);
    section("look", "Worth a look, in the window", lesson.look);
    std::vector<std::string> hints = lesson.hints;
    hints.resize(std::min(hints.size(), options.hints));
    result.json["hints"] = toJson(hints);
    for (std::size_t i = 0; i < hints.size(); ++i)
        result.text += fmt::format("Hint {} of {}: {}\n\n", i + 1, lesson.hints.size(), hints[i]);
    if (options.solution)
        section("solution", "A solution", lesson.solution);
}

void show(const LessonOptions& options, Result& result)
{
    describeLesson(courseOf(options).lesson(options.id), options, result);
}

void start(const LessonOptions& options, Result& result)
{
    const Course course = courseOf(options);
    const Lesson& lesson = course.lesson(options.id);
    const fs::path file = options.file.empty() ? lesson.id + ".kpad" : options.file;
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

void reportOne(const Grade& grade, Result& result)
{
    result.json = gradeJson(grade);
    if (grade.seed != 0)
        result.text = fmt::format("{} {} (seed {}).\n",
                                  grade.passed() ? "Passed"
                                  : grade.graded ? "Not yet passed:"
                                                 : "Could not be graded:",
                                  grade.lesson, grade.seed);
    for (const std::string& sentence : grade.held)
        result.text += "  " + sentence + '\n';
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

void warnOfGaps(const Grade& grade, Result& result)
{
    for (const std::string& sentence : grade.unchecked)
        if (std::ranges::count(result.warnings, sentence) == 0)
            result.warnings.push_back(sentence);
}

void grade(const LessonOptions& options, Result& result)
{
    const Course course = courseOf(options);
    if (!options.id.empty())
        course.lesson(options.id);
    if (!options.csv.empty() && !toLower(options.csv).ends_with(".csv"))
        throw usageError("--out takes the name of a table, which ends in .csv.");
    const bool isFolder = QFileInfo(options.file.c_str()).isDir();
    const auto [files, warning] =
        isFolder ? findSubmissions(options.file) : FoundSubmissions{{options.file}};
    if (!warning.empty())
        result.warnings.push_back(warning);
    Connection connection(result, {.device = options.device}, options.timeout);
    const GradeOptions how = gradeOptions(options, connection);
    Grader grader(connection.client());
    std::vector<Grade> grades;
    for (const fs::path& file : files) {
        Grade& latest = grades.emplace_back(await<Grade>([&](const auto& onEnd) {
            grader.startFile(course, options.id, file, how, {.onEnd = onEnd});
        }));
        latest.name = (isFolder ? file.lexically_relative(options.file) : file.filename()).string();
        warnOfGaps(latest, result);
        if (isFolder)
            fmt::print(stderr, "[{}/{}] {}: {}\n", grades.size(), files.size(), latest.name,
                       latest.fault ? headlineOf(*latest.fault) : "Passed");
    }
    if (isFolder) {
        reportMany(grades, result);
        result.text = gradesAsCsv(grades); // still printed if the file can't be written
    } else {
        reportOne(grades.front(), result);
    }
    if (options.csv.empty())
        return;
    try {
        io::writeFile(options.csv, gradesAsCsv(grades));
        if (isFolder)
            result.text.clear();
    } catch (const Error& error) {
        result.errors.insert(result.errors.begin(), error);
    }
}

void verify(const LessonOptions& options, Result& result)
{
    const Course course = courseOf(options);
    for (const std::string& id : options.ids)
        course.lesson(id);
    Connection connection(result, {.device = options.device}, options.timeout);
    const GradeOptions how = gradeOptions(options, connection);
    Grader grader(connection.client());
    QJsonArray answers;
    for (const Lesson& lesson : course.lessons) {
        if (!options.ids.empty() && std::ranges::count(options.ids, lesson.id) == 0)
            continue;
        for (const Specimen& specimen : specimensOf(lesson)) {
            if (options.solution && specimen.kind != Specimen::Kind::Solution)
                continue;
            fmt::print(stderr, "Grading {}: {}\n", lesson.id, specimen.name);
            const auto given = await<Grade>([&](const auto& onEnd) {
                grader.start(lesson, {.source = specimen.source}, how, {.onEnd = onEnd});
            });
            if (!given.graded && given.fault->kind == ErrorKind::Device)
                throw deviceError("{}, {}: {}", lesson.id, specimen.name,
                                  describeFault(*given.fault));
            const std::string objection = specimen.objectionTo(given);
            answers.append(merged(gradeJson(given), {{"answer", toJson(specimen.name)},
                                                     {"as_promised", objection.empty()}}));
            result.text += fmt::format("{}, {}: {}\n\n", lesson.id, specimen.name,
                                       given.fault ? describeFault(*given.fault) : "Passed.");
            if (given.passed())
                warnOfGaps(given, result);
            if (!objection.empty())
                result.errors.emplace_back(ErrorKind::Check,
                                           fmt::format("{}, {} (seed {}): {}", lesson.id,
                                                       specimen.name, given.seed, objection));
        }
    }
    result.json["answers"] = answers;
    result.text += fmt::format("{} of {} were graded as their lessons say.\n",
                               answers.size() - std::ssize(result.errors),
                               formatCount(static_cast<std::size_t>(answers.size()), "answer"));
}

LessonOptions& addVerb(Verb& verb, void (*carryOut)(const LessonOptions&, Result&))
{
    LessonOptions& options = verb.does(carryOut);
    verb.text("--course", options.course, "FOLDER",
              "A teacher's lessons, in place of the built-in");
    if (carryOut == grade || carryOut == verify) {
        verb.device(options.device);
        verb.count("--seed", options.seed, "N", "The inputs of an earlier grade, not fresh ones");
        verb.seconds("--timeout", options.timeout, "The time limit of each case; 20 by default");
    }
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
    starting.text("--out", toStart.file, "FILE", "The notebook to write; ID.kpad by default");

    Verb& showing = lesson.add("show", "Print a lesson's text, hints or solution");
    LessonOptions& toShow = addVerb(showing, show);
    showing.argument("ID", toShow.id, "The lesson");
    showing.count("--hints", toShow.hints, "N", "Add the first N hints");
    showing.toggle("--solution", toShow.solution, "Add the solution");

    Verb& grading = lesson.add("grade", "Grade an answer, or a folder of them to CSV");
    LessonOptions& toGrade = addVerb(grading, grade);
    grading.argument("FILE", toGrade.file, "A notebook, a .cl file, or a folder of them");
    grading.text("--lesson", toGrade.id, "ID", "The lesson, whatever the file says");
    grading.text("--out", toGrade.csv, "FILE", "Write the grades to this CSV file");

    Verb& verifying =
        lesson.add("verify", "Test lessons on their own starters, solutions and mistakes");
    LessonOptions& toVerify = addVerb(verifying, verify);
    verifying.arguments("ID", toVerify.ids, "The lessons; all by default");
    verifying.toggle("--solutions", toVerify.solution, "Only the solutions");
}

} // namespace kernelpad::cli
