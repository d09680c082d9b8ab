#include "support/worker.h"

#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/runner/examples.h>

using namespace kernelpad;
using namespace kernelpad::test;

class ExamplesTest : public QObject {
    Q_OBJECT

    Worker worker_;

    /// Runs one of the course kernels on what is guessed for it, with files for some arrays.
    std::string runGuessed(const std::string& kernel,
                           const std::map<std::string, std::string>& tables = {})
    {
        Notebook notebook = notebookForSources({projectFile("tests/data/kernels/course.cl")});
        worker_.run({.notebook = notebook});
        const BuildResult build = worker_.outcome.report.build.value();
        addGuessedStep(notebook, *findNamed(build.kernels, kernel), programText(build));
        for (const auto& [name, table] : tables)
            giveFile(*findNamed(notebook.arrays, name), worker_.folder.put(name + ".csv", table));
        return worker_.run({.notebook = notebook});
    }

private slots:
    void eachExampleHoldsAndItsChecksCanFail_data()
    {
        QTest::addColumn<QByteArray>("right");
        QTest::addColumn<QByteArray>("wrong");
        const auto row = [](const char* name, const char* right, const char* wrong) {
            QTest::newRow(name) << QByteArray(right) << QByteArray(wrong);
        };
        row("hello", "2 * a[i]", "3 * a[i]");
        row("blur", "pixel.x + x", "pixel.x - x");
        row("life", "neighbours == 2", "neighbours == 4");
        row("lu", "column] -=", "column] +=");
        row("pi", "k + 0.5f", "k + 1.5f");
        row("search", "distance[cell - 1] == level", "false");
    }

    void eachExampleHoldsAndItsChecksCanFail()
    {
        QFETCH(const QByteArray, right);
        QFETCH(const QByteArray, wrong);
        NotebookFile example = loadExample(QTest::currentDataTag());
        QCOMPARE(formatNotebook(example.notebook), example.text);
        QCOMPARE(worker_.run({.notebook = example.notebook}), "");
        std::string& source = example.notebook.program.source;
        source = QByteArray(source.c_str()).replace(right, wrong).toStdString();
        VERIFY_CONTAINS(worker_.run({.notebook = example.notebook}), "check: Check");
    }

    void aGliderCrossesTheEdgeOfTheBoard()
    {
        Notebook life = loadExample("life").notebook;
        giveFile(life.arrays[0],
                 worker_.folder.put("glider.csv",
                                    "0,0,0,0,0\n0,0,0,0,0\n0,0,0,1,0\n0,0,0,0,1\n0,0,1,1,1\n"));
        findNamed(life.params, "generations")->value = "4";
        QCOMPARE(worker_.run({.notebook = life}), "");
        QCOMPARE(worker_.values("board"), (Values{1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0,
                                                  0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0}));
    }

    void courseKernelsRunCleanlyOnTheGuesses_data()
    {
        QTest::addColumn<QString>("output");
        QTest::addColumn<QString>("equals");
        const auto row = [](const char* kernel, const char* output, const char* equals) {
            QTest::newRow(kernel) << QString(output) << QString(equals);
        };
        row("vector_add", "c", "a + b");
        row("saxpy", "y", "y.before + alpha * x");
        row("matmul_tiled", "C", "sum(A[i0, k] * B[k, i1] for k in range(n))");
        row("reduce", "sums", "sum(values[64 * i + k] for k in range(64))");
        row("count_odd", "total", "sum(values % 2)");
        row("histogram", "bins", "sum(data[k] == i for k in range(n)) if i < 256 else 0");
        row("convolve", "output",
            "sum(weights[3 * v + u] * input[clamp(i0 + v - 1, 0, 255), clamp(i1 + u - 1, 0, 255)] "
            "for v in range(3) for u in range(3))");
        row("nbody", "moved", "position + velocity.after * dt");
        row("mandelbrot", "escape", "100 if i0 == height // 2 and 8 < i1 < 150 else escape");
        row("invert", "negative", "1 - picture");
    }

    void courseKernelsRunCleanlyOnTheGuesses()
    {
        QFETCH(const QString, output);
        QFETCH(const QString, equals);
        QCOMPARE(runGuessed(QTest::currentDataTag()), "");
        Notebook checked = worker_.notebook;
        checked.checks.push_back({.array = output.toStdString(), .equals = equals.toStdString()});
        QCOMPARE(worker_.run({.notebook = checked}), "");
    }

    void guessedShapesFollowMatricesThatAreNotSquare()
    {
        const std::string twoByThree = "1;2;3\n4;5;6\n";
        for (const char* kernel : {"matmul", "transpose", "matvec"})
            QCOMPARE(runGuessed(kernel), "");
        QCOMPARE(runGuessed("matmul", {{"A", twoByThree}, {"B", "1;0;0;1\n0;1;0;1\n0;0;1;1\n"}}),
                 "");
        QCOMPARE(worker_.values("C"), (Values{1, 2, 3, 6, 4, 5, 6, 15}));
        QCOMPARE(runGuessed("transpose", {{"in", twoByThree}}), "");
        QCOMPARE(worker_.values("out"), (Values{1, 4, 2, 5, 3, 6}));
        QCOMPARE(worker_.outcome.report.arrays.at(0).shape, (Shape{3, 2}));
        QCOMPARE(runGuessed("matvec", {{"matrix", twoByThree}, {"x", "1\n10\n100\n"}}), "");
        QCOMPARE(worker_.values("y"), (Values{321, 654}));
        QCOMPARE(runGuessed("reduce", {{"values", twoByThree}}), "");
        QCOMPARE(worker_.values("sums"), Values{21});
    }
};

KERNELPAD_TEST(ExamplesTest)
#include "examples_test.moc"
