// bench-lessons grades: each lesson's solution is graded in at most 3 s.
// bench-lessons class:  100 students take at most 100 times one grade, in the memory of 20.
// bench-lessons speed:  where a starter is right but slow, the solution is faster. This is for a
// GPU.
//
// All are whole calls of kernelpad-cli. Those that grade start with no compiled kernels.

#include <kernelpad/lessons/course.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/file/file.h>

#include <QCoreApplication>
#include <QDir>
#include <QElapsedTimer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <fmt/core.h>
#include <sys/resource.h>

using namespace kernelpad;

namespace {

constexpr std::size_t repeats = 3;
constexpr double longestGrade = 3;
constexpr double mostMemoryGrowth = 1.25;

struct Call {
    double seconds = 0;
    QJsonDocument json;
};

Call call(const QStringList& arguments, int exit = 0)
{
    QProcess process;
    QElapsedTimer clock;
    clock.start();
    process.start(QCoreApplication::applicationDirPath() + "/kernelpad-cli",
                  arguments + QStringList("--json"));
    const bool ended = process.waitForFinished(-1);
    const QByteArray out = process.readAllStandardOutput();
    if (!ended || process.exitCode() != exit)
        throw Error(ErrorKind::Check, out.right(1500).toStdString());
    return {static_cast<double>(clock.nsecsElapsed()) * 1e-9, QJsonDocument::fromJson(out)};
}

Call callCold(const QStringList& arguments, int exit = 0)
{
    const QTemporaryDir cache;
    for (const char* name : {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"})
        qputenv(name, cache.path().toLocal8Bit());
    Call made = call(arguments, exit);
    if (!made.json["warnings"].toArray().isEmpty()) // such as that Check was left out
        throw Error(ErrorKind::Check, made.json["warnings"][0].toString().toStdString());
    return made;
}

double medianGrade(const QStringList& arguments)
{
    std::array<double, repeats> times{};
    for (double& time : times)
        time = callCold(QStringList{"lesson", "grade"} + arguments).seconds;
    std::ranges::sort(times);
    return times[repeats / 2];
}

rusage childrensUsage()
{
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage;
}

/// Of all processes so far, on all cores.
double processorSeconds()
{
    const rusage usage = childrensUsage();
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

/// Of the largest process so far.
double peakBytes()
{
    return static_cast<double>(childrensUsage().ru_maxrss) * 1024;
}

bool timeGrades(const Course& course, const QDir& folder)
{
    const QString file = folder.filePath("solution.kpad");
    double worst = 0;
    fmt::print("{:16} {:>10} {:>10}\n", "lesson", "time", "processor");
    for (const Lesson& lesson : course.lessons) {
        writeNotebook(file.toStdString(), notebookWith(lesson, lesson.solution));
        const double before = processorSeconds();
        const double seconds = medianGrade({file});
        worst = std::max(worst, seconds);
        fmt::print("{:16} {:>10} {:>10}\n", lesson.id, formatDuration(seconds),
                   formatDuration((processorSeconds() - before) / repeats));
    }
    fmt::print("A grade takes at most {}.\n", formatDuration(worst));
    return worst <= longestGrade;
}

bool timeClass(const Course& course, const QDir& folder)
{
    const Lesson& lesson = course.lesson("reduction");
    const auto gradeClass = [&](int students) {
        const QString name = QString::number(students);
        folder.mkdir(name);
        // One in four has made a mistake, and no two have the same code.
        for (int i = 0; i < students; ++i) {
            AnswerText answer = i % 4 == 3
                                    ? lesson.mistakes.at(i / 4 % lesson.mistakes.size()).answer
                                    : lesson.solution;
            answer.source.insert(answer.source.find('{') + 1,
                                 fmt::format("if (count == {}) return;", -1 - i));
            writeNotebook(folder.filePath(QString("%1/%2.kpad").arg(name).arg(i)).toStdString(),
                          notebookWith(lesson, answer));
        }
        const Call graded = callCold(
            {"lesson", "grade", folder.filePath(name), "--gradebook", folder.filePath("book.csv")},
            1);
        const QJsonArray grades = graded.json["grades"].toArray();
        if (std::count_if(grades.begin(), grades.end(), [](const QJsonValue& grade) {
                return grade["passed"].toBool();
            }) != students / 4 * 3)
            throw Error(ErrorKind::Check, "Not three in four have passed.");
        fmt::print("{} students: {}, {} at most\n", students, formatDuration(graded.seconds),
                   formatBytes(static_cast<std::uint64_t>(peakBytes())));
        return std::pair(graded.seconds, peakBytes());
    };
    const double fewBytes = gradeClass(20).second;
    const auto [seconds, bytes] = gradeClass(100);
    const double one = medianGrade({folder.filePath("100/0.kpad"), "--device", "simulator"});
    fmt::print("One grade on the simulator takes {}, and 100 take {} times that.\n",
               formatDuration(one), formatFigure(seconds / one));
    return seconds <= 100 * one && bytes <= mostMemoryGrowth * fewBytes;
}

bool timeSpeedLessons(const Course& course, const QDir& folder)
{
    const std::map<std::string, Case> large{
        {"divergence", {{"groups", "100000"}}},
        {"memory", {{"n", "1000000"}}},
        {"occupancy", {{"groups", "400000"}}},
        {"stencil", {{"width", "4096"}, {"height", "2048"}}},
        {"long-scan", {{"n", "2000000"}}},
        {"compaction", {{"n", "8000000"}}},
        {"sort", {{"levels", "12"}}},
        {"sparse", {{"rows", "200000"}}},
        {"softmax", {{"rows", "8000"}}},
        {"register-tiles", {{"m", "2048"}, {"n", "2048"}, {"k", "1024"}}}};
    const QString file = folder.filePath("timed.kpad");
    bool allAreFaster = true;
    for (const auto& [id, sizes] : large)
        for (const Case& values : {Case(), sizes}) {
            const Lesson& lesson = course.lesson(id);
            const auto time = [&](Notebook notebook) {
                applyCase(notebook, values);
                std::erase_if(notebook.steps, [](const Step& step) { return !step.timed; });
                writeNotebook(file.toStdString(), notebook);
                return call({"run", file, "--no-check", "--budget", "0.2"})
                           .json["timing"]["ms"]
                           .toDouble() /
                       1e3;
            };
            const double starter = time(lesson.notebook);
            const double solution = time(notebookWith(lesson, lesson.solution));
            fmt::print("{:16} {:>10} {:>10} {:>6} times, with {}\n", id, formatDuration(starter),
                       formatDuration(solution), formatFigure(starter / solution),
                       describeCase(values));
            allAreFaster = allAreFaster && solution < starter;
        }
    return allAreFaster;
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const QString part = QCoreApplication::arguments().value(1, "grades");
    try {
        const QTemporaryDir folder;
        const auto measure = part == "class"   ? timeClass
                             : part == "speed" ? timeSpeedLessons
                                               : timeGrades;
        return measure(builtInCourse(), QDir(folder.path())) ? 0 : 1;
    } catch (const Error& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 2;
    }
}
