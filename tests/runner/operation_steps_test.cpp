#include "support/worker.h"

#include <kernelpad/runner/examples.h>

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
                             R"(arrays = { old.values = [[1, 2], [3, 4]], row.values = [1, 2, 4] }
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

    void aResultTooLargeForTheDeviceIsRefusedAtItsStep()
    {
        const std::string errors = run(R"(arrays.src = { shape = ["2 ** 40", 0], init = 1 }
                                          steps = [{ op = "hreduce" }])");
        VERIFY_CONTAINS(errors, "device: Step 1 (hreduce), argument dest: 'dest' takes 4.00 TiB");
    }
};

KERNELPAD_TEST(OperationStepsTest)
#include "operation_steps_test.moc"
