#include "simulator.h"

#include <csignal>

using namespace kernelpad;
using namespace kernelpad::test;
using namespace std::chrono_literals;

namespace {

/// A million work-items to a step, of which the budget allows a few thousand.
SimulationRequest large(const std::string& source, const std::string& steps)
{
    SimulationRequest request = requestOf("#define I get_global_id(0)\n" + source, R"(
        params = { n = 1048576 }
        arrays.a = { dtype = "int32", shape = ["n"], init = "zeros" }
        arrays.b = { dtype = "int32", shape = ["n"] }
        arrays.c = { dtype = "int32", shape = ["n"] }
        steps = [)" + steps + "]");
    request.budget = 1'000'000;
    return request;
}

std::string step(const std::string& kernel)
{
    return "{ kernel = '" + kernel + "', global = ['n'], local = [64] },";
}

SimulationRequest endless()
{
    SimulationRequest request = smallKernel("while (k[i] == 0) {}");
    request.budget = UINT64_MAX / 8;
    return request;
}

} // namespace

class CoverageTest : public QObject {
    Q_OBJECT

    Simulator simulator_;

private slots:
    void aLargeLaunchIsCheckedOnTellingGroupsWithTrueIds()
    {
        QCOMPARE(
            simulator_.check(large(
                "__kernel void f(__global int *b) {\n"
                "b[get_group_id(0) * 64 + get_local_id(0) + get_global_size(0) / 1048576] = 1; }",
                step("f"))),
            "bounds: Work-item 1048575 writes b[1048576] on line 3, but b has 1,048,576 "
            "elements.\n");
        const SimulatedStep& checked = simulator_.report.steps.at(0);
        QVERIFY(!checked.whole);
        VERIFY_CONTAINS(describeCoverage(checked), " of 16,384 work-groups of 64, numbers 0–");
        VERIFY_CONTAINS(describeCoverage(checked), ", 8192–8193, 16382–16383");
        VERIFY_CONTAINS(simulator_.gaps(),
                        fmt::format("Only {} of its 16,384 work-groups", checked.groups.size()));
    }

    void whatSkippedGroupsWouldWriteCausesNoFinding_data()
    {
        QTest::addColumn<QByteArray>("use");
        QTest::newRow("read") << QByteArray("c[I] = b[(I + 300000) % 1048576];");
        QTest::newRow("index") << QByteArray("c[b[(I + 300000) % 1048576] - 1] = I;");
        QTest::newRow("branch") << QByteArray(
            "if (b[(I + 300000) % 1048576] == 0) { c[-1] = 0; barrier(CLK_LOCAL_MEM_FENCE); }");
        QTest::newRow("stale input") << QByteArray("c[a[(I + 300000) % 1048576]] = I;");
    }

    void whatSkippedGroupsWouldWriteCausesNoFinding()
    {
        QFETCH(const QByteArray, use);
        QCOMPARE(
            simulator_.check(large(
                "__kernel void f(__global int *a, __global int *b) { a[I] = I; b[I] = I + 1; }\n"
                "__kernel void g(__global int *a, __global int *b, __global int *c) {" +
                    use.toStdString() + "}",
                step("f") + step("g"))),
            "");
        QCOMPARE(simulator_.gaps().find("checked only in part") != std::string::npos,
                 !use.startsWith("c[I]"));
        QCOMPARE(describeVerdict(simulator_.report), "No findings in what was checked");
    }

    void whatIsKnownAfterAPartialLaunchIsStillJudged()
    {
        const std::string said = simulator_.check(large(
            "__kernel void f(__global int *a, __global int *b) { b[I] = a[I] + 7; }\n"
            "__kernel void g(__global int *b, __global int *c) { c[b[I]] = I; }\n"
            "__kernel void h(__global int *a, __global int *b) { b[a[I + 300000 & 1048575]] = I; }",
            step("f") + step("g") + step("h")));
        VERIFY_CONTAINS(said, "writes c[7] on line 3");
        VERIFY_CONTAINS(said, "writes b[0] on line 4");
    }

    void aSizeThatDependsOnSkippedWorkLeavesItsStepOut()
    {
        QCOMPARE(simulator_.check(
                     large("__kernel void f(__global int *a) { atomic_inc(a); }\n"
                           "__kernel void g(__global int *b, int m) { b[m - 1048576] = 0; }",
                           step("f") + "{ kernel = 'g', global = [1], args = { m = 'a[0]' } }")),
                 "");
        VERIFY_CONTAINS(simulator_.gaps(), "Step 2 (g): It was left out");
    }

    void aBuiltInOperationRunsIfItIsSmallAndInventsNoFaultIfItIsNot()
    {
        SimulationRequest request = requestOf(
            "__kernel void f(__global int *b, __global int *c) { c[b[get_global_id(0)]] = 1; }",
            R"(params.n = 4
               arrays.a = { dtype = "int32", shape = ["n", "n"], init = "i" }
               arrays.b = { dtype = "int32", shape = ["n", "n"] }
               arrays.c = { dtype = "int32", shape = [15] }
               steps = [{ op = "transpose", args = { src = "a", dest = "b" } },
                        { kernel = "f", global = [16] }])");
        VERIFY_CONTAINS(simulator_.check(request), "Work-item 15 writes c[15]");
        QCOMPARE(simulator_.gaps(), "");
        request.run.notebook.params[0].value = "512";
        request.budget = 1'000'000;
        QCOMPARE(simulator_.check(request), "");
        VERIFY_CONTAINS(simulator_.gaps(), "too large to simulate");
    }

    void aLoopIsCheckedAsFarAsTheBudgetGoes()
    {
        SimulationRequest request =
            requestOf("__kernel void f(__global int *a, __global int *b, int p) "
                      "{ b[get_global_id(0) + p / 20] = a[get_global_id(0)]; }",
                      R"(arrays.a = { dtype = "int32", shape = [8], init = "i" }
               arrays.b = { dtype = "int32", shape = [8] }
               steps = [{ repeat = 20, index = "p", swap = ["a", "b"], steps = [{ kernel = "f", global = [8] }] }])");
        QCOMPARE(simulator_.check(request), "");
        QCOMPARE(simulator_.gaps(), "");
        QCOMPARE(simulator_.report.steps.at(0).launches, 20);

        request.run.notebook.steps[0].as<LoopStep>()->repeat = "1000000000";
        request.budget = 2'000'000;
        VERIFY_CONTAINS(simulator_.check(request), "bounds: Work-item 7 writes b[8]");
        VERIFY_CONTAINS(simulator_.gaps(), fmt::format("Only its first {} passes",
                                                       simulator_.report.steps.at(0).launches));
    }

    void anEndlessKernelIsStoppedAndWhatItDidIsJudged()
    {
        SimulationRequest request = smallKernel(
            "out[i + 1] = 0;\nwhile (k[i] == 0) { t[l] = 0; barrier(CLK_LOCAL_MEM_FENCE); }");
        request.budget = 200'000;
        QCOMPARE(simulator_.check(request),
                 "bounds: Work-item 31 writes out[32] on line 4, but out has 32 elements.\n");
        VERIFY_CONTAINS(simulator_.gaps(), "a loop that never ends");
    }

    void theLastWorkItemOfASlowKernelReachesItsEnd()
    {
        VERIFY_CONTAINS(
            simulator_.check(large("__kernel void f(__global int *b) { int s = 0; for "
                                   "(int j = 0; j < 1000000; ++j) s ^= j; b[I + 1] = s; }",
                                   step("f"))),
            "writes b[1048576]");
        VERIFY_CONTAINS(simulator_.gaps(), "stopped before their end");
    }

    void stopAndTheTimeLimitEndACheckAndTheNextOneWorks()
    {
        simulator_.onProgress = [this](const Progress& progress) {
            if (progress.stage == Progress::Stage::Launching)
                simulator_.checker.stop();
        };
        QCOMPARE(simulator_.check(endless()), "cancelled: Step 1 (f): Stopped.\n");
        simulator_.onProgress = [](const Progress&) {};
        VERIFY_CONTAINS(simulator_.check(endless(), 300ms),
                        "still going on at the time limit of 300 ms");
        QVERIFY(!simulator_.checker.isBusy());
        QCOMPARE(simulator_.check(smallKernel("out[i] = 1;")), "");
    }

    void aCrashOfTheSimulatorIsNotBlamedOnTheKernelAndKeepsEarlierFindings()
    {
        SimulationRequest request = smallKernel(
            "out[i + 1] = 0;", "__kernel void g(__global int *k) { while (k[0] == 0) {} }");
        request.run.notebook.steps.push_back({.kind = KernelStep{"g", {"1"}}});
        request.budget = UINT64_MAX / 8;
        simulator_.onProgress = [this](const Progress& progress) {
            if (progress.text == "Checking g")
                kill(static_cast<pid_t>(simulator_.checker.processId()), SIGSEGV);
        };
        const std::string said = simulator_.check(request);
        simulator_.onProgress = [](const Progress&) {};
        VERIFY_CONTAINS(said, "bounds: Work-item 31");
        VERIFY_CONTAINS(
            said, "device: Step 2 (g): Could not check from here on: the simulator ended with");
    }

    void aKernelThatTheSimulatorCannotRunIsNamedAndTheOthersAreChecked()
    {
        SimulationRequest request =
            smallKernel("out[i] = 0;", "__kernel void g() { __builtin_unreachable(); }");
        std::vector<Step>& steps = request.run.notebook.steps;
        steps.insert(steps.begin(), {.kind = KernelStep{"g", {"1"}}});
        QCOMPARE(simulator_.check(request), "");
        VERIFY_CONTAINS(simulator_.gaps(),
                        "Step 1 (g): Could not check: the simulator can't run this kernel.");
        QVERIFY(simulator_.report.steps.at(1).whole);
        steps.pop_back();
        VERIFY_CONTAINS(simulator_.check(request), "device: Step 1 (g): Could not check");
    }

    void aKernelReachesNothingOfTheHosts_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* before, const char* body,
                            const char* expected) {
            QTest::newRow(name) << before << body << expected;
        };
        row("assembly", "", "__asm__ volatile(\"nop\");", "It uses inline assembly");
        row("a function of the C library", "int getpid(void);", "k[i] = getpid();",
            "'getpid' is declared, but never defined");
        row("a private function of libclc", "float __clc_log2_tbl(ulong);",
            "out[i] = __clc_log2_tbl(1L << 40);", "It uses the function __clc_log2_tbl");
        row("a built-in function in disguise", "float pick(long) __asm__(\"_Z4modffPf\");",
            "out[i] = pick(8);", "It uses the function modf");
        row("the stack", "", "k[i] = (long)__builtin_frame_address(0);",
            "the compiler's function llvm.frameaddress");
        row("a huge private array", "", "float p[1 << 28]; p[i] = 1; out[i] = p[i];",
            "Each work-item has 1.00 GiB of private memory");
        row("recursion", "int down(int n) { return n ? down(n - 1) : 0; }", "k[i] = down(i);",
            "'down' calls itself");
    }

    void aKernelReachesNothingOfTheHosts()
    {
        QFETCH(const QString, before);
        QFETCH(const QString, body);
        QFETCH(const QString, expected);
        SimulationRequest request = smallKernel(body.toStdString(), before.toStdString());
        request.followsRun = true;
        VERIFY_CONTAINS(simulator_.check(request), expected.toStdString());
        QVERIFY(simulator_.report.findings.empty());
    }

    void callsThatMultiplyAreRefusedQuickly()
    {
        std::string functions = "float f0(float x) { return x + 1; }";
        for (int level = 1; level <= 40; ++level)
            functions +=
                fmt::format("float f{0}(float x) {{ return f{1}(f{1}(x)); }}", level, level - 1);
        VERIFY_CONTAINS(simulator_.check(smallKernel("out[i] = f40(1);", functions)),
                        "more than 1,000,000 instructions");
    }

    void linesThatNoWorkItemRanAreListed()
    {
        simulator_.check(smallKernel(
            "if (k[i] > 0) {\nout[i] = half_of(1);\nreturn;\n} else {\nout[i] = 0;\n}",
            "float unused(void)\n{ return 1; }\nfloat half_of(float x)\n{ return x / 2; }\n"));
        QCOMPARE(describeUnreached(simulator_.report), "No checked work-item ran lines 4, 9–10.");
        simulator_.check(smallKernel("if (i == 31)\nout[i] = 1;"));
        QVERIFY(simulator_.report.unreached.empty());
    }

    void theProgramsVariablesStartAfreshInEachCheck()
    {
        SimulationRequest request =
            smallKernel("if (i == 0) out[runs++ * 32] = 1;", "global int runs;");
        request.run.notebook.program.options = "-cl-std=CL3.0";
        QCOMPARE(simulator_.check(request), "");
        QCOMPARE(simulator_.check(request), "");
        request.run.notebook.steps.push_back(request.run.notebook.steps[0]);
        VERIFY_CONTAINS(simulator_.check(request), "writes out[32]");
    }

    void aSourceThatAsksForAnExtensionGoesTheDevicesWay()
    {
        SimulationRequest request = smallKernel("#ifdef cl_khr_fp16\nout[-1] = 0;\n#endif");
        VERIFY_CONTAINS(simulator_.check(request), "writes out[-1]");
        request.device = DeviceInfo{
            .properties = {{"CL_DEVICE_EXTENSIONS", std::vector<std::string>{"cl_khr_fp64"}}}};
        QCOMPARE(simulator_.check(request), "");
    }

    void aNewRequestTakesThePlaceOfOneUnderWay()
    {
        bool called = false;
        SimulationRequest first =
            large("__kernel void f(__global int *b) { b[I] = 1; }", step("f"));
        first.budget = 1'000'000'000;
        simulator_.checker.start(first, {.onEnd = [&](const SimulationReport&) { called = true; }});
        SimulationRequest second = smallKernel("out[i + 1] = 1;");
        second.run.notebook.program.options = "-cl-std=CL3.0";
        VERIFY_CONTAINS(simulator_.check(second), "bounds: ");
        QVERIFY(!called);
    }

    void laterWorkItemFunctionsAreKnownToAProgramThatAsksForThem()
    {
        SimulationRequest request = requestOf(
            R"(__kernel void f(__global int *b) {
                   __local int t[8];
                   t[get_local_linear_id()] = get_enqueued_local_size(1);
                   work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
                   b[get_global_linear_id()] = t[7 - get_local_linear_id()];
               })",
            R"(arrays.b = { dtype = "int32", shape = [95] }
               steps = [{ kernel = "f", global = [4, 6, 4], local = [2, 2, 2], offset = [1, 2, 3] }])");
        request.run.notebook.program.options = "-cl-std=CL2.0";
        QCOMPARE(simulator_.check(request),
                 "bounds: Work-item (4, 7, 6) writes b[95] on line 5, but b has 95 elements.\n");
        QCOMPARE(simulator_.check(smallKernel("out[get_global_linear_id()] = 1;",
                                              "int get_global_linear_id(void) "
                                              "{ return get_global_id(0); }")),
                 "");
    }

    void whatOnlyTheSimulatorCannotBuildIsNotTheUsersFault()
    {
        VERIFY_CONTAINS(
            simulator_.check(smallKernel("#ifdef __KERNELPAD_SIMULATOR__\n#error no\n#endif")),
            "device: Could not check: ");
        QVERIFY(simulator_.report.diagnostics.empty());
        VERIFY_CONTAINS(simulator_.check(smallKernel("out[i] = slip;")), "build: ");
        QCOMPARE(simulator_.report.diagnostics.at(0).line, 4);
    }

    void theLimitsAreThoseOfTheUsersDevice()
    {
        SimulationRequest request = requestOf(
            "__kernel void f(__global int *a) { __local int t[20000]; a[get_local_id(0)] = 1; }",
            R"(arrays.a = { dtype = "int32", shape = [2048] }
                                            steps = [{ kernel = "f", global = ["local0"], local = ["device.max_work_group_size"] }])");
        request.device = DeviceInfo{.maxWorkGroupSize = 2048, .localMemSize = 100'000};
        QCOMPARE(simulator_.check(request), "");
        QCOMPARE(simulator_.report.steps.at(0).range.local, Shape{2048});
        request.device->maxWorkGroupSize = 12;
        QCOMPARE(simulator_.check(request), "");
        QCOMPARE(simulator_.report.steps.at(0).range.local, Shape{12});
    }

    void theNotebooksChecksAreEvaluatedOnRequest()
    {
        SimulationRequest request = smallKernel("out[i] = 2 * a[i];");
        request.run.notebook.checks = {{.array = "out", .equals = "3 * a"}};
        QCOMPARE(simulator_.check(request), "");
        request.evaluateChecks = true;
        VERIFY_CONTAINS(simulator_.check(request), "check: Check 1");
        request.run.notebook.checks[0].equals = "2 * a";
        QCOMPARE(simulator_.check(request), "");
    }
};

KERNELPAD_TEST(CoverageTest)
#include "coverage_test.moc"
