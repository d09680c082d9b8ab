// bench-lessons [ROUNDS]: grading each lesson's solution, beside a first run of it.
//
// Both are whole calls of kernelpad-cli, in turns, and each starts with an empty cache of compiled
// kernels. It fails if a solution does, if Check was left out, or if a ratio is above ten.

#include <kernelpad/lessons/course.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/runner/simulation.h>

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QProcess>
#include <QTemporaryDir>
#include <fmt/core.h>

using namespace kernelpad;

namespace {

double timeCold(const QStringList& arguments)
{
    const QTemporaryDir cache;
    for (const char* name : {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"})
        qputenv(name, cache.path().toLocal8Bit());
    QProcess process;
    QElapsedTimer clock;
    clock.start();
    process.start(QCoreApplication::applicationDirPath() + "/kernelpad-cli", arguments);
    if (!process.waitForFinished(-1) || process.exitCode() != 0)
        throw Error(ErrorKind::Check, process.readAllStandardError().toStdString());
    return static_cast<double>(clock.nsecsElapsed()) * 1e-9;
}

double median(std::vector<double> times)
{
    std::ranges::sort(times);
    return times[times.size() / 2];
}

double worstRatio(int rounds)
{
    if (const std::string missing = missingForSimulation(); !missing.empty())
        throw Error(ErrorKind::Device, missing);
    const QTemporaryDir folder;
    const QString file = folder.filePath("solution.kpad");
    double worst = 0;
    fmt::print("{:16} {:>10} {:>10} {:>6}\n", "lesson", "first run", "grade", "ratio");
    for (const Lesson& lesson : builtInCourse().lessons) {
        Notebook notebook = lesson.notebook;
        notebook.program.source = lesson.solution;
        writeNotebook(file.toStdString(), notebook);
        std::vector<double> runs;
        std::vector<double> grades;
        for (int round = 0; round < rounds; ++round) {
            runs.push_back(timeCold({"run", file}));
            grades.push_back(timeCold({"lesson", "grade", file}));
        }
        const double ratio = median(grades) / median(runs);
        worst = std::max(worst, ratio);
        fmt::print("{:16} {:>10} {:>10} {:>6}\n", lesson.id, formatDuration(median(runs)),
                   formatDuration(median(grades)), formatFigure(ratio));
    }
    return worst;
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    try {
        const double worst =
            worstRatio(std::max(1, QCoreApplication::arguments().value(1, "3").toInt()));
        fmt::print("Grading takes at most {} times as long as a first run.\n", formatFigure(worst));
        return worst <= 10 ? 0 : 1;
    } catch (const Error& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 2;
    }
}
