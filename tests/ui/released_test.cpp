// What released versions stored (see tests/data/released), opened as its user would.

#include "support/test.h"
#include "ui/window_driver.h"

#include <kernelpad/benchmark/history.h>
#include <kernelpad/benchmark/json.h>
#include <kernelpad/io/files.h>
#include <kernelpad/lessons/progress.h>
#include <kernelpad/measure/tuning_cache.h>
#include <kernelpad/runner/baseline.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/window/settings.h>

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QSplitter>
#include <QStandardPaths>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;
namespace fs = std::filesystem;

namespace {

std::string sample(const std::string& name)
{
    return io::readFile(projectFile("tests/data/released/" + name), 1 << 20);
}

fs::path userFile(QStandardPaths::StandardLocation place, const std::string& name)
{
    fs::path file =
        fs::path(QStandardPaths::writableLocation(place).toStdString()) / "kernelpad" / name;
    fs::create_directories(file.parent_path());
    return file;
}

/// The sample notebook in a folder of its own.
struct Work {
    Folder folder;
    fs::path notebook = folder / "sample.kpad";

    Work() { fs::copy(projectFile("tests/data/released/notebook"), folder.path()); }

    /// Puts a sample among the user's data, with its paths leading to this folder.
    void install(const std::string& name, const std::string& place) const
    {
        const QByteArray bytes = QByteArray::fromStdString(sample(name))
                                     .replace("/tmp/kernelpad-sample/work", folder.path().c_str());
        io::writeFile(userFile(QStandardPaths::GenericDataLocation, place), bytes.toStdString());
    }
};

} // namespace

class ReleasedTest : public QObject {
    Q_OBJECT

private slots:
    void theSettingsHold()
    {
        io::writeFile(userFile(QStandardPaths::GenericConfigLocation, "kernelpad.ini"),
                      sample("kernelpad.ini"));
        const Settings settings;
        QCOMPARE(settings.theme(), Theme::Dark);
        QCOMPARE(settings.recentFiles(), QStringList{"/tmp/kernelpad-sample/work/sample.kpad"});
        QVERIFY(QSplitter().restoreState(settings.value("layout/columns").toByteArray()));
    }

    void theNotebookKeepsEveryKeyAndComment()
    {
        const std::string text = sample("notebook/sample.kpad");
        QCOMPARE(formatNotebook(parseNotebook(text, "sample.kpad")), text);
    }

    void theUnsavedWorkComesBack()
    {
        const Work work;
        work.install("recovery.json", "recovery/left.json");
        WindowDriver user;
        QCOMPARE(user.window().document().path(), work.notebook);
        Notebook expected = readNotebook(work.notebook).notebook;
        findNamed(expected.params, "width")->value = "4";
        QVERIFY(user.window().document().whole() == expected);
        QCOMPARE(user.editor().bytes(), sample("notebook/scale.cl") + "// unsaved");
        QVERIFY(user.shown().find("Another program") == std::string::npos);
        QVERIFY(user.run());
        VERIFY_CONTAINS(user.verdict().toStdString(), "2 of 2 checks hold");
    }

    void anUnsavedTextWithAnErrorComesBack()
    {
        const Work work;
        work.install("0.2/recovery.json", "recovery/left.json");
        WindowDriver user;
        QCOMPARE(user.notebook().title, "Hello, OpenCL");
        QVERIFY(user.window().document().text().ends_with("a.before\"\ndtpye = 1"));
    }

    void theBaselineIsStillPinned()
    {
        const Work work;
        const QByteArray key = QCryptographicHash::hash(
            QByteArray(fs::canonical(work.notebook).c_str()), QCryptographicHash::Sha256);
        work.install("baseline.json", "baselines/" + key.toHex().left(32).toStdString() + ".json");
        const std::optional<Baseline> baseline = loadBaseline(work.notebook);
        QVERIFY(baseline);
        QCOMPARE(baseline->date, "2026-12-31T07:29:09");
        QCOMPARE(baseline->version.folder, work.folder.path());
        QCOMPARE(baseline->version.files.at(work.folder / "scale.cl"), sample("notebook/scale.cl"));
        QCOMPARE(formatNotebook(baseline->version.notebook),
                 QJsonDocument::fromJson(sample("baseline.json").c_str())["notebook"]
                     .toString()
                     .toStdString());
    }

    void theProgressKeepsThePassTheHintAndTheWork()
    {
        Work().install("progress.json", "progress/built-in/hello.json");
        const Course course = builtInCourse();
        const Standing standing = CourseProgress(course).of(*course.find("hello"));
        QVERIFY(standing.passed);
        QCOMPARE(standing.hints, 1U);
        QCOMPARE(standing.time, 1798702211901);
        QVERIFY(standing.work);
        VERIFY_CONTAINS(standing.work->program.source, "wave[i] *= wave[i];");
    }

    void theBenchmarksKeepEveryFigure()
    {
        io::writeFile(userFile(QStandardPaths::GenericDataLocation, "benchmarks.sqlite"),
                      sample("benchmarks.sqlite"));
        BenchHistory::Listing history = BenchHistory().list();
        QCOMPARE(history.problem, "");
        QCOMPARE(history.runs.size(), 2U);
        QCOMPARE(history.runs[0].find("operations")->points.size(), 10U);

        const std::vector<BenchRun> exported = parseBenchRuns(sample("benchmark.json"), "sample");
        QCOMPARE(exported.at(0).find("copy")->points.at(0).value, 12.015735042380198);
        QCOMPARE(QJsonDocument::fromJson(benchJsonText(exported).c_str()),
                 QJsonDocument::fromJson(sample("benchmark.json").c_str()));
        QVERIFY(history.runs[1].results == exported[0].results);
    }

    void theTuningCacheStillAnswers()
    {
        io::writeFile(userFile(QStandardPaths::GenericCacheLocation, "tuning-1.sqlite"),
                      sample("tuning-1.sqlite"));
        const std::optional<Tuning> found =
            TuningCache().find({"pthread-skylake-avx512-AMD EPYC",
                                "Portable Computing Language",
                                "3.1+debian",
                                "transpose",
                                3,
                                {{"element_size", "4"}, {"style", "cpu"}},
                                shapeClassOf({4096, 4096})});
        QCOMPARE(formatTuning(found.value_or(Tuning())), "COLUMNS=512, LINES=1, ROWS=256");
    }
};

KERNELPAD_TEST(ReleasedTest)
#include "released_test.moc"
