#include "support/worker.h"

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto kernels = R"(
kernel void add(global const int* from, global int* to, int amount)
{
    to[get_global_id(0)] = from[get_global_id(0)] + amount;
}

kernel void poke(global int* a, long at)
{
    a[at + get_global_id(0)] = 1;
}

kernel void poke_bytes(global uchar* a, long at)
{
    a[at] = 1;
}

kernel void accumulate(global float* a)
{
    a[get_global_id(0)] += 1;
}

kernel void print(int line)
{
    printf("line %d of an item that has a great deal to say, at some length\n", line);
})";

constexpr auto arrays = R"(
arrays.a = { dtype = "int32", shape = [4], init = "i" }
arrays.b = { dtype = "int32", shape = [4] }
)";

} // namespace

class RunTest : public QObject {
    Q_OBJECT

    Worker worker_;

    std::string run(const std::string& cells) { return worker_.run(kernels, arrays + cells); }
    const RunReport& report() const { return worker_.outcome.report; }

    std::string poke(const std::string& at, int count = 1)
    {
        return run(
            fmt::format("steps = [{{ kernel = 'poke', global = {}, args.at = {} }}]", count, at));
    }

private slots:
    void init()
    {
        worker_.onNotice = [](const Notice&) {};
    }

    void everyRunStartsFromTheInputsAndAWarmWorkerRepeatsNothingElse()
    {
        const std::string cells = R"(
            steps = [{ kernel = "add", global = 4, args = { from = "a", to = "a", amount = 5 } },
                     { kernel = "add", global = 4, args = { from = "a", to = "b", amount = 1 } }])";
        QCOMPARE(run(cells), "");
        bool generated = false;
        worker_.onNotice = [&](const Notice& notice) {
            const auto* progress = std::get_if<Progress>(&notice);
            generated = generated || (progress && progress->stage == Progress::Stage::Preparing);
        };
        QCOMPARE(worker_.run({.notebook = worker_.notebook, .inputs = report().inputs}), "");
        QCOMPARE(worker_.values("b"), (Values{6, 7, 8, 9}));
        QCOMPARE(report().arrays[0].before->summary.max, 3.0);
        QVERIFY(report().build->reused && !generated);
        QCOMPARE(report().upload.bytes, 16U);
        QVERIFY(report().steps.at(1).seconds > 0);
    }

    void inspectingReportsEveryFaultAndLaunchesNothing()
    {
        const Notebook notebook = Worker::notebookOf(kernels, arrays + std::string(R"(
            params.n = "m"
            steps = [{ kernel = "print", global = 1, args.line = 1 }, { kernel = "poke", global = 1 }]
            checks = [{ array = "c", equals = "b.before" }])"));
        const std::string problems =
            worker_.run({.depth = RunRequest::Depth::Inspect, .notebook = notebook});
        for (const char* place :
             {"Parameter n:", "Step 2 (poke), argument at:", "Check 1, array:", "Check 1, equals:"})
            VERIFY_CONTAINS(problems, place);
        QVERIFY(report().arrays[0].before && !report().ran);
        QCOMPARE(worker_.outcome.output.text, "");
    }

    void emptyArraysAndRangesAreNoFault()
    {
        QCOMPARE(worker_.run(kernels, R"(
            arrays.from = { dtype = "int32", shape = [0, 3], init = "random" }
            arrays.to = { dtype = "int32", shape = [0] }
            steps = [{ kernel = "add", global = "to.size", args.amount = 1 }]
            checks = [{ array = "to", equals = 1 }])"),
                 "");
        QVERIFY(report().ran);
        QCOMPARE(report().steps.at(0).launches, 0U);
    }

    void aLoopCountsSwapsAndStops()
    {
        const std::string loop = R"(
            [[steps]]
            repeat = 6
            index = "k"
            swap = ["a", "b"]
            steps = [{ kernel = "add", global = 4, args = { from = "a", to = "b", amount = "k" } }]
            )";
        QCOMPARE(run(loop), "");
        QCOMPARE(worker_.values("a"), (Values{15, 16, 17, 18}));
        QCOMPARE(report().steps.at(0).launches, 6U);
        QCOMPARE(run(loop + "while = 'a[0] < 3'"), "");
        QCOMPARE(worker_.values("a"), (Values{3, 4, 5, 6}));
        QCOMPARE(report().loops.at(0).passes, 3U);
        VERIFY_CONTAINS(run(loop + "while = 'a[0] < 99'"), "warning: Step 1 (loop), repeat:");
    }

    void anInnerLoopMayDependOnTheCounterAndAStepOnAResult()
    {
        const std::string nested = R"(
            steps = [{ repeat = 4, index = "k", steps = [{ repeat = "k", steps = [
                        { kernel = "add", global = 4, args = { from = "a", to = "a", amount = '6 // k' } }] }] },
                     { kernel = "add", global = "a[1] - 15", args = { from = "a", to = "b", amount = "a[0]" } }])";
        QCOMPARE(run(nested), "");
        QCOMPARE(worker_.values("b"), (Values{36, 37, 38, 39}));
        VERIFY_CONTAINS(run("steps = [{ repeat = 2, index = 'k', steps = [{ repeat = 'k', steps = "
                            "[{ repeat = 1, swap = ['a'] }] }] }]"),
                        "Step 1.1.1 (loop), swap:");
    }

    void aFaultInALaterPassSaysWhich()
    {
        VERIFY_CONTAINS(run("steps = [{ repeat = 9, index = 'k', steps = "
                            "[{ kernel = 'poke', global = '2 - k', args.at = 0 }] }]"),
                        "on pass 4 of the loop");
    }

    void aLiveLoopShowsItsArraysUntilItIsStopped()
    {
        std::vector<int> seen;
        worker_.onNotice = [&](const Notice& notice) {
            if (const auto* snapshot = std::get_if<Snapshot>(&notice))
                seen.push_back(snapshot->arrays.at(0).after->array.values<int>()[0]);
            if (seen.size() == 2)
                worker_.client.stop();
        };
        const Notebook endless = Worker::notebookOf(kernels, arrays + std::string(R"(
            [[steps]]
            repeat = 1e12
            steps = [{ kernel = "add", global = 4, args = { from = "a", to = "a", amount = 1 } }])"));
        QCOMPARE(worker_.run({.notebook = endless, .sendsSnapshots = true}),
                 "cancelled: Step 1.1 (add): Stopped.\n");
        QVERIFY(seen.at(0) > 0 && seen.at(1) > seen.at(0));
    }

    void writesBeforeAndPastABufferAreCounted()
    {
        VERIFY_CONTAINS(poke("0", 6),
                        "overrun: Step 1 (poke): The kernel wrote 2 elements past the "
                        "end of 'a', which has 4, up to index 5. The global size is 6");
        QCOMPARE(worker_.values("a"), (Values{1, 1, 1, 1}));
        VERIFY_CONTAINS(poke("-3"), "1 element before the start of 'a', down to index -3");
        VERIFY_CONTAINS(worker_.run(kernels,
                                    "arrays.a = { dtype = 'uint8', shape = [5], init = 0 }\n"
                                    "steps = [{ kernel = 'poke_bytes', global = 1, args.at = 5 }]"),
                        "up to index 5");
        VERIFY_CONTAINS(run("steps = [{ repeat = 5, index = 'k', steps = "
                            "[{ kernel = 'poke', global = 1, args.at = 'k' }] }]"),
                        "A kernel of this loop wrote 1 element past");
    }

    void copyingPastTheEndOfTwoBuffersIsSeen()
    {
        VERIFY_CONTAINS(run("steps = [{ kernel = 'add', global = 5, args = { from = 'a', to = 'b', "
                            "amount = 0 } }]"),
                        "past the end of 'b'");
    }

    void anOutputThatIsNotWrittenGetsAWarningAndAFix()
    {
        VERIFY_CONTAINS(
            run("steps = [{ kernel = 'poke', global = 1, args = { a = 'b', at = 0 } }]"),
            "warning: Array b: 3 of the 4 elements of the output 'b', from b[1] on");
        VERIFY_CONTAINS(
            worker_.run(kernels,
                        "arrays.a.shape = [2]\nsteps = [{ kernel = 'accumulate', global = 1 }]"),
            "warning: Array a:");
        const Problem warning = report().warnings.at(0);
        Notebook fixed = worker_.notebook;
        applyFix(fixed, warning.place, warning.fixes.at(0));
        QCOMPARE(worker_.run({.notebook = fixed}), "");
        QCOMPARE(worker_.values("a"), (Values{1, 0}));
    }

    void aDoubleThatOnlyEndsLikeThePoisonCountsAsWritten()
    {
        VERIFY_CONTAINS(
            worker_.run(
                "kernel void k(global double* a) { a[0] = as_double(0x3ff00000eefdeadbL); }",
                "arrays.a = { dtype = 'float64', shape = [3] }\n"
                "steps = [{ kernel = 'k', global = 1 }]"),
            "2 of the 3 elements of the output 'a', from a[1] on");
    }

    void aFailedCheckNamesTheFirstAndTheWorstAndTheOthersStillRun()
    {
        VERIFY_CONTAINS(
            run("checks = [{ array = 'a', equals = 'i * i' }, { value = 'sum(a)', equals = 6 }]"),
            "check: Check 1: 2 of 4 elements differ");
        QCOMPARE(report().checks.at(0).outcome.first->index, 2U);
        QCOMPARE(report().checks.at(0).outcome.worst->index, 3U);
        QVERIFY(report().checks.at(1).outcome.passed);
    }

    void aCrashNamesItsStepAndKeepsWhatCameBefore()
    {
        VERIFY_CONTAINS(run("steps = [{ kernel = 'print', global = 1, args.line = 7 },"
                            "{ kernel = 'poke', global = 1, args.at = '2**44' }]"),
                        "crash: Step 2 (poke): The kernel crashed");
        VERIFY_CONTAINS(worker_.outcome.output.text, "line 7 of");
        QCOMPARE(report().arrays.at(0).before->array.values<int>()[3], 3);
        QCOMPARE(report().build->kernels.size(), 5U);
        poke("0");
        QCOMPARE(worker_.values("a"), (Values{1, 1, 2, 3}));
    }

    void aFileOfTheSameSizeAndDateIsReadAgain()
    {
        const std::filesystem::path file = worker_.folder.put("v.csv", "1\n2\n");
        const auto date = std::filesystem::last_write_time(file);
        const std::string cells = "arrays.a = { file = 'v.csv', dtype = 'float32' }\n"
                                  "steps = [{ kernel = 'accumulate', global = 2 }]";
        QCOMPARE(worker_.run(kernels, cells), "");
        const std::vector<Input> known = report().inputs;
        worker_.folder.put("v.csv", "3\n4\n");
        std::filesystem::last_write_time(file, date);
        QCOMPARE(worker_.run({.notebook = worker_.notebook, .inputs = known}), "");
        QCOMPARE(worker_.values("a"), (Values{4, 5}));
    }

    void aScratchFolderThatVanishesIsMadeAgainAndStillGoes()
    {
        const std::string cells = "steps = [{ kernel = 'add', global = 4, args = { from = 'a', "
                                  "to = 'b', amount = 1 } }]";
        QString path;
        {
            Worker worker;
            path = worker.scratch.path();
            QCOMPARE(worker.run(kernels, arrays + cells), "");
            QVERIFY(QDir(path).removeRecursively());
            QCOMPARE(
                worker.run({.notebook = worker.notebook, .inputs = worker.outcome.report.inputs}),
                "");
            QCOMPARE(worker.values("b"), (Values{1, 2, 3, 4}));
        }
        QVERIFY(!QDir(path).exists());
    }

    void aResultThatEqualsThePoisonIsStillAResult()
    {
        // Every value of a byte occurs, so one of them is the poison.
        QCOMPARE(worker_.run(
                     "kernel void k(global uchar* b) { b[get_global_id(0)] = get_global_id(0); }",
                     "arrays.b = { dtype = 'uint8', shape = 256 }\n"
                     "steps = [{ kernel = 'k', global = 256 }]\n"
                     "checks = [{ array = 'b', equals = 'i' }]"),
                 "");
        worker_.notebook.steps[0].as<KernelStep>()->global = {"0"};
        worker_.run({.notebook = worker_.notebook});
        QCOMPARE(report().checks.at(0).outcome.mismatches, 256U);
    }

    void outputIsCappedForEachRun()
    {
        QCOMPARE(worker_.run(kernels, "steps = [{ repeat = 40, index = 'line', steps = "
                                      "[{ kernel = 'print', global = 500, local = 1 }] }]"),
                 "");
        QCOMPARE(worker_.outcome.output.text.size(), maxOutputBytes);
        QCOMPARE(worker_.outcome.output.droppedBytes, 500 * (10 * 63 + 30 * 64) - maxOutputBytes);
        worker_.run(kernels, "steps = [{ kernel = 'print', global = 1, args.line = 3 }]");
        QCOMPARE(worker_.outcome.output.text.size(), 63U);
        QCOMPARE(worker_.outcome.output.droppedBytes, 0U);
    }

    void severalFilesAreJoinedAndAnEditedHeaderRebuilds()
    {
        worker_.folder.put("lib/value.h", "#define VALUE 1\n");
        worker_.folder.put("lib/first.cl",
                           "#include \"value.h\"\nint value(void) { return VALUE + MORE; }");
        worker_.folder.put("second.cl", "kernel void k(global int* b) { b[0] = value(); }");
        RunRequest request{.notebook = Worker::notebookOf("", R"(
            params.n = 5
            program = { files = ["lib/first.cl", "second.cl"], defines.MORE = "2 * n" }
            arrays.b = { dtype = "int32", shape = [1] }
            steps = [{ kernel = "k", global = 1 }])")};
        QCOMPARE(worker_.run(request), "");
        QCOMPARE(worker_.values("b"), Values{11});
        worker_.folder.put("lib/value.h", "#define VALUE 2\n");
        QCOMPARE(worker_.run(request), "");
        QCOMPARE(worker_.values("b"), Values{12});

        request.overlays[worker_.folder / "lib/value.h"] =
            "\nint broken = unsaved;\n#define VALUE 3\n";
        VERIFY_CONTAINS(worker_.run(request), "value.h:2:");
        request.notebook.program.files[1] = "moved.cl";
        VERIFY_CONTAINS(worker_.run(request), "input: Program, files:");
    }

    void aCharacterThatOnlyLooksRightIsNamedAsTheCause()
    {
        VERIFY_CONTAINS(worker_.run("// é\r\nkernel void k(global int* a) { a[0] = \u22121; }", ""),
                        "Line 2 has a typeset minus at column 39");
        QVERIFY(worker_.run("int a = b; // \u2013", "").find("dash") == std::string::npos);
    }

    void aMissingFeatureIsNamedAsTheDevices()
    {
        QVERIFY(worker_.run("int a = half_width;", "").find("precision") == std::string::npos);
        const std::string problems =
            worker_.run("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                        "kernel void k(global half* a) { half b = a[0]; a[1] = b * b; }",
                        "");
        // Some compilers take halves without listing the extension.
        if (report().device->fp16 || report().build->ok)
            QCOMPARE(problems, "");
        else
            VERIFY_CONTAINS(problems, "can't compute in half precision");
    }
};

KERNELPAD_TEST(RunTest)
#include "run_test.moc"
