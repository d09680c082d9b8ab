#include "support/worker.h"

#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/runner/examples.h>
#include <kernelpad/runner/open_operation.h>

using namespace kernelpad;
using namespace kernelpad::test;

class OperationStepsTest : public QObject {
    Q_OBJECT

    Worker worker_;

    std::string run(const std::string& cells) { return worker_.run("", cells); }

    std::string inspectReduction(const std::string& options)
    {
        return worker_.run(
            {.depth = RunRequest::Depth::Inspect,
             .notebook = Worker::notebookOf("", "arrays.src = { shape = [3, 4], init = 1 }\n"
                                                "[[steps]]\nop = 'hreduce'\n" +
                                                    options)});
    }

    /// Adds the variant in which the step is opened, and returns what that variant shows.
    Notebook open(Notebook& notebook, const StepPath& path)
    {
        worker_.run(requestToOpenOperations({.notebook = notebook}));
        return withVariant(notebook,
                           openOperation(notebook, {}, path, worker_.outcome.report).variant);
    }

private slots:
    void eachExampleHoldsAndItsChecksCanFail_data()
    {
        QTest::addColumn<QByteArray>("right");
        QTest::addColumn<QByteArray>("wrong");
        const auto row = [](const char* name, const char* right, const char* wrong) {
            QTest::newRow(name) << QByteArray(right) << QByteArray(wrong);
        };
        row("op-fill", "value = 0", "value = 1");
        row("op-transpose", "x * rows + y", "y * columns + x");
        row("op-hreduce", "[10, 20]", "[10, 19]");
        row("op-masked-sum", "i % 50 != 0", "i % 50 != 1");
        row("op-percentile5", "op = \"percentile5\"",
            "op = \"percentile5\"\noptions.columns = [0, 9]");
        row("op-fft", "0.5 * cos", "0.5 * sin");
        row("op-scan", "combine = \"max", "combine = \"min");
        row("op-select", "x > 1 &&", "x > 0 &&");
        row("op-histogram", "high = 3", "high = 3.01");
        row("op-sort", "op = \"sort\"", "op = \"sort\"\noptions.descending = true");
        row("op-matmul", "a[i1, i0]", "a[i1, i0] + 0.01");
        row("signal", "faint = 0.1", "faint = 0.001");
    }

    void eachExampleHoldsAndItsChecksCanFail()
    {
        QFETCH(const QByteArray, right);
        QFETCH(const QByteArray, wrong);
        const NotebookFile example = loadExample(QTest::currentDataTag());
        QCOMPARE(formatNotebook(example.notebook), example.text);
        QCOMPARE(worker_.run({.notebook = example.notebook}), "");
        const QByteArray spoilt = QByteArray(example.text.c_str()).replace(right, wrong);
        VERIFY_CONTAINS(worker_.run({.notebook = parseNotebook(spoilt.toStdString(), "spoilt")}),
                        "check: Check");
    }

    void anOperationMayHaveSeveralResults()
    {
        QCOMPARE(run(R"toml(arrays.src = { dtype = "int32", values = [3, -1, 4, -1, 5] }
            arrays.marked = { dtype = "int32", shape = [5], init = 9 }
            arrays.order = {}
            steps = [{ op = "select", options.keep = "x > 0" },
                     { op = "select", args = { dest = "marked", count = "two" }, options.keep = "x < 0" },
                     { op = "sort", args.dest = "down", options.descending = true },
                     { op = "scan", args.dest = "before", options.exclusive = true },
                     { op = "histogram", args.dest = "counts", options = { bins = 3, low = -1, high = "2 + 3" } }])toml"),
                 "");
        QCOMPARE(worker_.values("dest"), (Values{3, 4, 5, 0, 0}));
        QCOMPARE(worker_.values("count"), (Values{3}));
        QCOMPARE(worker_.values("marked"), (Values{-1, -1, 9, 9, 9}));
        QCOMPARE(worker_.values("down"), (Values{5, 4, 3, -1, -1}));
        QCOMPARE(worker_.values("order"), (Values{4, 2, 0, 1, 3}));
        QCOMPARE(worker_.values("before"), (Values{0, 3, 2, 6, 5}));
        QCOMPARE(worker_.values("counts"), (Values{2, 0, 3}));
        // Five elements read, three written, and the count.
        QCOMPARE(worker_.outcome.report.steps.front().bytes, 20.0 + 12 + 8);
        QVERIFY(worker_.outcome.report.warnings.empty());
    }

    void resultsFeedLaterStepsInANotebookWithNoProgram()
    {
        QCOMPARE(run(R"toml(arrays.src.values = [[1, -2, 3], [40, 50, -60]]
            arrays.mask.values = [2, 0.5]
            steps = [{ op = "transpose" },
                     { op = "hreduce", args = { src = "dest", dest = "sums" } },
                     { op = "hreduce", args = { src = "sums", dest = "top" }, options = { combine = "fmax(a, b)", identity = -inf } },
                     { op = "percentile5", args = { src = "sums", dest = "five" } },
                     { op = "masked_sum", args.dest = "weighted" }])toml"),
                 "");
        QCOMPARE(worker_.values("dest"), (Values{1, 40, -2, 50, 3, -60}));
        QCOMPARE(worker_.values("sums"), (Values{41, 48, -57}));
        QCOMPARE(worker_.values("top"), Values{48});
        QCOMPARE(worker_.values("five"), (Values{-57, 48, -57, 41, 41}));
        QCOMPARE(worker_.values("weighted"), (Values{22, 21, -24}));
        for (const StepResult& step : worker_.outcome.report.steps)
            QVERIFY(step.launches == 1 && step.seconds > 0 && step.bytes > 0);
    }

    void awkwardSizesStayInsideTheirArrays()
    {
        // A kernel's launch has the guards of all earlier steps read.
        QCOMPARE(worker_.run("kernel void last() {}", R"toml(
            arrays.src = { dtype = "complex64", shape = [131, 37], init = "complex(rand(), rand())" }
            arrays.mask = { shape = [131], init = "random" }
            arrays.data = { dtype = "int16", shape = [3, 5, 7] }
            steps = [{ op = "transpose" }, { op = "fill", options.value = -3 },
                     { op = "masked_sum", args.dest = "sums", options.amplitudes = true },
                     { op = "percentile5", args.dest = "five", options.columns = [3, 36] },
                     { kernel = "last", global = 1 }]
            checks = [{ array = "dest", equals = "src[i1, i0]" }, { array = "data", equals = -3 },
                      { array = "sums", equals = "sum(mask[r] * abs(src[r, i]) for r in range(131))" },
                      { array = "five", where = "i0 == 0", equals = "min(abs(src[i1, k]) for k in range(3, 36))" }])toml"),
                 "");
    }

    void aRealTransformOfTwoAxesGoesThereAndBack()
    {
        QCOMPARE(run(R"toml(arrays.src = { shape = [2, 4, 5], init = "random" }
            arrays.back.shape = [2, 4, 5]
            steps = [{ op = "fft", options.dims = 2 },
                     { op = "fft", args = { src = "dest", dest = "back" }, options.dims = 2 }]
            checks = [{ array = "back", equals = "20 * src" },
                      { array = "dest", equals = "sum(src[i0, y, x] * exp(-2j * pi * (i1 * y / 4 + i2 * x / 5)) for y in range(4) for x in range(5))" }])toml"),
                 "");
    }

    void theInverseOptionTurnsAComplexTransformRound()
    {
        QCOMPARE(run(R"toml(arrays.src = { dtype = "complex64", values = [0, 1, 0, 0] }
            steps = [{ op = "fft" }, { op = "fft", args.dest = "back", options.inverse = true }]
            checks = [{ array = "dest", equals = "(-1j) ** i" }, { array = "back", equals = "1j ** i" }])toml"),
                 "");
    }

    void aReductionFindsItsIdentityOrAsksForIt()
    {
        const auto reduce = [this](const char* dtype, const char* values, const char* combine) {
            return worker_.run("",
                               fmt::format("arrays.src = {{ dtype = '{}', values = {} }}\n"
                                           "steps = [{{ op = 'hreduce', options.combine = '{}' }}]",
                                           dtype, values, combine));
        };
        for (const auto& [dtype, values, combine, result] :
             {std::tuple("float32", "[-3, -4, -5]", "fmax(a, b)", -3.0),
              std::tuple("int16", "[3, 4, 5]", "a < b ? a : b", 3.0),
              std::tuple("uint8", "[7, 14, 15]", "a & b", 6.0),
              std::tuple("uint8", "[200, 100, 3]", "a * b", 60'000.0),
              std::tuple("int8", "[-100, -100, -100]", "a + b", -300.0)}) {
            QCOMPARE(reduce(dtype, values, combine), "");
            QCOMPARE(worker_.values("dest"), Values{result});
        }
        VERIFY_CONTAINS(reduce("int32", "[1, 2]", "a + b + 7"), "Set 'identity'");
    }

    void emptyArraysAndRangesAreNoFault()
    {
        QCOMPARE(run(R"(arrays.src = { shape = [0, 3], init = 1 }
            arrays.mask = { shape = [0], init = 1 }
            arrays.data.shape = []
            steps = [{ op = "transpose" }, { op = "fill", options.value = 2 },
                     { op = "hreduce", args = { src = "dest", dest = "sums" }, options.identity = 7 },
                     { op = "masked_sum", args.dest = "weighted" },
                     { op = "percentile5", args.dest = "five" }, { op = "fft", args.dest = "f" }])"),
                 "");
        QCOMPARE(worker_.values("data"), Values{2});
        QCOMPARE(worker_.values("sums"), (Values{7, 7, 7}));
        QCOMPARE(worker_.values("weighted"), (Values{0, 0, 0}));
    }

    void optionsAndArraysFollowALoop()
    {
        QCOMPARE(worker_.run(R"(kernel void keep(global float* log, global float* sum,
                                                 global float* data, int k)
                                { log[k] = sum[0] + data[0]; })",
                             R"(arrays.old.values = [[1, 2], [3, 4]]
            arrays.row.values = [1, 2, 4]
            arrays.log.shape = [3]
            arrays.data.shape = [1]
            [[steps]]
            repeat = 3
            index = "k"
            swap = ["old", "new"]
            steps = [{ op = "transpose", args = { src = "old", dest = "new" } },
                     { op = "hreduce", args = { src = "row", dest = "sum" }, options.columns = [0, "k + 1"] },
                     { op = "fill", options.value = "100 * new[0, 1]" },
                     { kernel = "keep", global = 1 }])"),
                 "");
        QCOMPARE(worker_.values("log"), (Values{301, 203, 307}));
        QCOMPARE(worker_.values("old"), (Values{1, 3, 2, 4}));
        QCOMPARE(worker_.outcome.report.steps.at(0).launches, 3U);
    }

    void aFaultOnALaterPassNamesThePass()
    {
        VERIFY_CONTAINS(run(R"(arrays.src.values = [1, 2]
            steps = [{ repeat = 4, index = "k", steps = [{ op = "hreduce", options.columns = [0, "k"] }] }])"),
                        "left out. This was on pass 4");
    }

    void codeThatDoesNotCompileIsFoundWithoutARun()
    {
        VERIFY_CONTAINS(inspectReduction("options.combine = 'a + c'"),
                        "build: Step 1 (hreduce), option combine: This OpenCL C doesn't compile at "
                        "column 5: use of undeclared identifier 'c'.");
        VERIFY_CONTAINS(inspectReduction("options.combine = 'max(a, '"), "option combine: This");
        VERIFY_CONTAINS(inspectReduction("options.identity = '1 +'"), "option identity: This");
        VERIFY_CONTAINS(inspectReduction("options.extra_code = \"\\nint f() { return x; }\""),
                        "option extra_code: This OpenCL C doesn't compile at line 2, column 18");
        VERIFY_CONTAINS(inspectReduction("options.extra_code = 'int f() {'"), "option extra_code");
        QCOMPARE(inspectReduction(""), "");
    }

    void anOpenedOperationRunsAsKernelsAndLeavesTheOriginal_data()
    {
        QTest::addColumn<StepPath>("path");
        QTest::newRow("op-fill") << StepPath{0, 0};
        QTest::newRow("op-transpose") << StepPath{1};
        QTest::newRow("op-hreduce") << StepPath{2};
        QTest::newRow("op-masked-sum") << StepPath{0};
        for (const char* name :
             {"op-percentile5", "op-scan", "op-select", "op-histogram", "op-sort", "op-matmul"})
            QTest::newRow(name) << StepPath{0};
    }

    void anOpenedOperationRunsAsKernelsAndLeavesTheOriginal()
    {
        QFETCH(const StepPath, path);
        const Notebook original = loadExample(QTest::currentDataTag()).notebook;
        Notebook notebook = original;
        const Notebook opened = open(notebook, path);
        VERIFY_CONTAINS(opened.program.source,
                        "// The built-in " + operationOf(*findStep(original, path))->name);
        QVERIFY(!findStepAs<OperationStep>(opened, path));
        QCOMPARE(worker_.run({.notebook = opened}), "");
        QVERIFY(parseNotebook(formatNotebook(notebook), "saved") == notebook);

        QVERIFY(notebook.program == original.program && notebook.steps == original.steps);
        notebook.params.front().value = "33";
        QCOMPARE(worker_.run({.notebook = withVariant(notebook, {})}), "");
        QCOMPARE(worker_.run({.notebook = withVariant(notebook, notebook.variants.at(0).name)}),
                 "");
    }

    void anOpenedOperationKeepsClearOfTheUsersNames()
    {
        Notebook notebook =
            Worker::notebookOf("kernel void transpose(global float* src) { src[0] = rows; }",
                               R"(arrays.src.values = [[1, 2], [3, 4]]
            program.defines = { rows = 9 }
            steps = [{ kernel = "transpose", global = 1 }, { op = "transpose" }])");
        QCOMPARE(worker_.run({.notebook = open(notebook, {1})}), "");
        QCOMPARE(kernelOf(worker_.notebook.steps.at(1)), "built_in_transpose");
        QCOMPARE(worker_.values("dest"), (Values{9, 3, 2, 4}));
    }

    void anOpenedOperationOfManyLaunchesWorksInALoop()
    {
        Notebook notebook = Worker::notebookOf("", R"toml(
            arrays.src = { shape = [200_001], init = "7 * i % src.size" }
            steps = [{ repeat = 2, steps = [{ op = "percentile5" }] }])toml");
        QCOMPARE(worker_.run({.notebook = open(notebook, {0, 0})}), "");
        QVERIFY(worker_.outcome.report.steps.size() > 2);
        QCOMPARE(worker_.values("dest"), (Values{0, 200'000, 50'000, 150'000, 100'000}));
    }

    void anOpenedFftBuildsAndStaysAnOperation()
    {
        Notebook notebook = loadExample("op-fft").notebook;
        QCOMPARE(worker_.run({.notebook = open(notebook, {0})}), "");
        QCOMPARE(worker_.outcome.report.build->kernels.size(), 1U);
        QVERIFY(worker_.notebook.steps == notebook.steps);
    }

    void whatCannotBeOpenedSaysWhy()
    {
        Notebook notebook = Worker::notebookOf("", "steps = [{ op = 'transpose' }]");
        VERIFY_ERROR(Argument, "needs an array for src", open(notebook, {0}));
        notebook.arrays = {{.name = "src", .shape = {{"0", "2"}}, .init = "1"}};
        VERIFY_ERROR(Argument, "launches no kernel", open(notebook, {0}));
        QVERIFY(notebook.variants.empty());
    }

    void aResultTooLargeForTheDeviceIsRefusedAtItsStep()
    {
        const std::string errors = run(R"(arrays.src = { shape = ["2 ** 40", 0], init = 1 }
                                          steps = [{ op = "hreduce" }])");
        VERIFY_CONTAINS(errors, "device: Step 1 (hreduce), argument dest: 'dest' takes 4.00 TiB");
    }
};

KERNELPAD_TEST(OperationStepsTest)
#include "operation_steps_test.moc"
