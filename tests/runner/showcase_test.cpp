#include "support/worker.h"

#include <kernelpad/io/write.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/runner/examples.h>
#include <kernelpad/runner/simulation.h>

#include <set>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

Notebook exampleWith(const std::string& name, const std::map<std::string, std::string>& params)
{
    Notebook notebook = loadExample(name).notebook;
    for (const auto& [param, value] : params)
        findNamed(notebook.params, param)->value = value;
    return notebook;
}

/// Fewer passes and pixels, for the tests that run an example many times or on the simulator.
Notebook smallExample(const std::string& name)
{
    if (name == "heat")
        return exampleWith(name, {{"width", "80"}, {"height", "64"}, {"passes", "300"}});
    if (name == "nbody")
        return exampleWith(name,
                           {{"n", "128"}, {"frames", "2"}, {"width", "40"}, {"height", "32"}});
    if (name == "mandelbrot")
        return exampleWith(name, {{"width", "40"}, {"height", "32"}});
    Notebook notebook = loadExample(name).notebook;
    findNamed(notebook.arrays, "photo")->shape = {"32", "40", "3"};
    return notebook;
}

void replace(Notebook& notebook, const QByteArray& right, const QByteArray& wrong)
{
    std::string& source = notebook.program.source;
    source = QByteArray(source.c_str()).replace(right, wrong).toStdString();
}

} // namespace

/// The examples that make pictures.
class ShowcaseTest : public QObject {
    Q_OBJECT

    Worker worker_;
    SimulatorClient simulator_{worker_.scratch};

    SimulationReport check(const Notebook& notebook)
    {
        SimulationReport report;
        QEventLoop loop;
        const auto onEnd = [&](const SimulationReport& ended) {
            report = ended;
            loop.quit();
        };
        simulator_.start({.run = {.notebook = notebook}, .budget = 1'000'000}, {.onEnd = onEnd});
        loop.exec();
        return report;
    }

private slots:
    void eachHoldsAndOpensOnAPicture_data()
    {
        QTest::addColumn<int>("fewestShades");
        QTest::newRow("mandelbrot") << 250;
        QTest::newRow("filters") << 100;
        QTest::newRow("heat") << 10'000;
        QTest::newRow("nbody") << 200;
    }

    void eachHoldsAndOpensOnAPicture()
    {
        QFETCH(const int, fewestShades);
        const NotebookFile example = loadExample(QTest::currentDataTag());
        QCOMPARE(formatNotebook(example.notebook), example.text);
        for (const QByteArray& line :
             QByteArray(example.notebook.program.source.c_str()).split('\n'))
            QVERIFY2(line.size() <= 59, line);
        QCOMPARE(worker_.run({.notebook = example.notebook}), "");

        // The window plots the first array that the steps change.
        const ArrayResult& first = worker_.outcome.report.arrays.front();
        const Values values = worker_.values(first.name);
        QVERIFY(first.shape.size() >= 2);
        QVERIFY(std::ssize(std::set(values.begin(), values.end())) >= fewestShades);
    }

    void eachCheckCanFail_data()
    {
        QTest::addColumn<QByteArray>("name");
        QTest::addColumn<int>("check");
        QTest::addColumn<QByteArray>("right");
        QTest::addColumn<QByteArray>("wrong");
        const auto row = [](const char* name, int check, const char* right, const char* wrong) {
            QTest::addRow("%s %d", name, check)
                << QByteArray(name) << check << QByteArray(right) << QByteArray(wrong);
        };
        row("mandelbrot", 0, "2 * z.x * z.y", "3 * z.x * z.y");
        row("mandelbrot", 1, "steps = 0", "steps = 1");
        row("filters", 0, "end >= 4", "end >= 5");
        row("filters", 1, "2 * (v[7] - v[1])", "(v[7] - v[1])");
        row("heat", 0, "i - width : i", "i - 1 : i");
        row("heat", 1, "4 * heat[i]", "4.01f * heat[i]");
        row("nbody", 0, "s < tile", "s < tile - 1");
        row("nbody", 1, "velocity[i] += pull[i]", "velocity[i] += pull[i].yx");
    }

    void eachCheckCanFail()
    {
        QFETCH(const QByteArray, name);
        QFETCH(const int, check);
        QFETCH(const QByteArray, right);
        QFETCH(const QByteArray, wrong);
        Notebook notebook = smallExample(name.toStdString());
        notebook.checks = {notebook.checks.at(check)};
        QCOMPARE(worker_.run({.notebook = notebook}), "");
        replace(notebook, right, wrong);
        VERIFY_CONTAINS(worker_.run({.notebook = notebook}), "check: Check");
    }

    void theSimulatorFindsNothing()
    {
        for (const char* name : {"mandelbrot", "filters", "heat", "nbody"}) {
            const SimulationReport report = check(smallExample(name));
            QVERIFY2(report.errors.empty() && report.findings.empty(), name);
            QVERIFY2(report.steps.size() >= 2, name);
        }
    }

    void eachBarrierOfNbodyIsNeededAsItsNotesSay()
    {
        for (const QByteArray comment : {" // all are written", " // all are read"}) {
            Notebook nbody = smallExample("nbody");
            replace(nbody, "barrier(CLK_LOCAL_MEM_FENCE);" + comment, "");
            QVERIFY2(!check(nbody).findings.empty(), comment);
        }
    }

    void heatBlowsUpJustAboveAQuarter()
    {
        Notebook heat = smallExample("heat");
        findNamed(heat.params, "rate")->value = "0.25";
        QCOMPARE(worker_.run({.notebook = heat}), "");
        findNamed(heat.params, "rate")->value = "0.26";
        worker_.run({.notebook = heat});
        QVERIFY(std::ranges::min(worker_.values("heat")) < -1000);
    }

    void theFiltersTakeGreyColourAndTransparentPictures()
    {
        for (const Shape& shape : {Shape{5, 7}, Shape{5, 7, 3}, Shape{5, 7, 4}}) {
            std::vector<std::uint8_t> pixels(elementCount(shape), 255);
            pixels[17] = 0;
            const std::filesystem::path path =
                worker_.folder / fmt::format("{}.png", pixels.size());
            io::writeArrays(path, {{"photo", Array::of(pixels, shape)}});
            Notebook filters = loadExample("filters").notebook;
            giveFile(*findNamed(filters.arrays, "photo"), path);
            QCOMPARE(worker_.run({.notebook = filters}), "");
            QCOMPARE(worker_.values("clean"), Values(pixels.size(), 255));
            QCOMPARE(worker_.values("edges").back(), shape.back() == 4 ? 255 : 0);
        }
    }
};

KERNELPAD_TEST(ShowcaseTest)
#include "showcase_test.moc"
