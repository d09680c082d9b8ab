// Other people's kernels, as they come.

#include "command.h"

using namespace kernelpad;
using namespace kernelpad::test;

class RealWorkTest : public QObject {
    Q_OBJECT

    static Printed runFile(const std::string& name, const std::string& text,
                           const std::string& flags = {})
    {
        const Command command;
        command.folder.put(name, text);
        return command.json("run " + name + ' ' + flags);
    }

    static std::string notebook(const std::string& kernel, const std::string& cells)
    {
        return "format = 1\nprogram.source = '''" + kernel + "'''\n" + cells;
    }

    static void save(const Command& command, const std::string& statement)
    {
        QProcess python;
        python.setWorkingDirectory(command.folder.path().c_str());
        python.start("/usr/bin/python3", {"-c", ("import numpy as np\n" + statement).c_str()});
        QVERIFY(python.waitForFinished() && python.exitCode() == 0);
    }

private slots:
    void rawStringsOfCppAreLookedThrough()
    {
        const std::string kernel = "kernel void k(global float *y) { y[get_global_id(0)] = ONE; }";
        QCOMPARE(runFile("k.cl",
                         "// \"(\nR\"(\n#define ONE 1\n)\"\n/* two */ R\"CL(" + kernel + ")CL\";")
                     .verdict(),
                 "0");
        const Printed slip = runFile("k.cl", "R\"(\n\n" + kernel + "\n)\"");
        QCOMPARE(slip["diagnostics"][0]["line"].toInt(), 3);
    }

    void aFailedBuildNamesItsCause_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("says");
        const auto row = [](const char* file, const char* text, const char* says) {
            QTest::newRow(says) << file << text << says;
        };
        row("main.py", "import pyopencl as cl\nSOURCE = 1\n",
            "capture --out captured -- python3 main.py");
        row("main.c", "#include <CL/cl.h>\nint main() { clCreateProgramWithSource(0); }",
            "host program");
        row("k.cu", "__global__ void k(float *x) { x[threadIdx.y] = 1; __syncthreads(); }",
            "threadIdx.y → get_local_id(1)");
        row("k.cl", "kernel void k(global float *x) { x[blockIdx.x] = 1; }", "This is CUDA");
        row("k.cl", "kernel void k(global float *s) { atomic_add(s, 1.0f); }", "none for floats");
        row("k.cl", "kernel void k(global float *x) { x[0] = sub_group_shuffle_up(x[1], 1); }",
            "(cl_khr_subgroup_shuffle_relative), which sub_group_shuffle_up needs");
    }

    void aFailedBuildNamesItsCause()
    {
        QFETCH(const QString, file);
        QFETCH(const QString, text);
        QFETCH(const QString, says);
        const Printed run = runFile(file.toStdString(), text.toStdString());
        VERIFY_CONTAINS(run.verdict(), "1 build: ");
        const QJsonObject last = objectsIn(run["diagnostics"]).back();
        QCOMPARE(last["severity"], "note");
        VERIFY_CONTAINS(last["message"].toString().toStdString(), says.toStdString());
    }

    void aNewerFunctionAsksForTheOption()
    {
        const Command command;
        command.folder.put("k.cl",
                           "kernel void k(global int *x) { x[get_global_linear_id()] = 1; }");
        VERIFY_CONTAINS(command.text("run k.cl --device simulator").err,
                        "Add the option -cl-std=CL3.0");
    }

    void anOrdinarySlipGetsNoSuchAdvice()
    {
        const Printed run = runFile("k.cl", "#ifdef CUDA\n#define ID threadIdx.x\n#endif\n"
                                            "kernel void k(global float *x) { x[0] = sqrtf(y); }");
        VERIFY_CONTAINS(run.verdict(), "1 build: ");
        QVERIFY(run.verdict().find("OpenCL") == std::string::npos);
    }

    void theAdvisedAtomicAddsFloats()
    {
        const std::string kernel = "kernel void k(global float *s) { atomic_add(s, 0.5f); }";
        const QString advice = runFile("k.cl", kernel)["error"]["message"].toString();
        const std::string function =
            advice.section("between:", 1).section("It is faster", 0, 0).toStdString();
        QCOMPARE(
            runFile(
                "n.kpad",
                notebook(function + "kernel void k(global float *s) { add_float(s, 0.5f); }",
                         "arrays.s = { values = [0] }\nsteps = [{ kernel = 'k', global = 512 }]\n"
                         "checks = [{ array = 's', equals = 256 }]"))
                .verdict(),
            "0");
    }

    void recordsAreHeldAgainstTheStruct()
    {
        const Command command;
        save(command, "f = [('kind', 'u1'), ('gain', 'f4'), ('taps', 'i4', 2)]\n"
                      "def save(name, f, align): np.save(name, np.array([(1, .5, (0, i)) for i in "
                      "range(8)], np.dtype(f, align=align)))\n"
                      "save('right', f, True); save('packed', f, False)\n"
                      "save('integer', [f[0], ('gain', 'i4'), f[2]], True)\n"
                      "np.save('plain', np.arange(32, dtype='u4').reshape(8, 4))");
        command.folder.put("k.cl",
                           "typedef struct { uchar kind; float gain; int taps[2]; } P;\n"
                           "kernel void k(global const P *p, global float *out) { int i = "
                           "get_global_id(0); out[i] = p[i].kind + p[i].gain * p[i].taps[1]; }");
        const Printed right = command.json("run k.cl --load p=right.npy");
        QCOMPARE(right.verdict(), "0");
        QCOMPARE(show(right["arrays"]["out"]["shape"]) + show(right["arrays"]["out"]["max"]),
                 "[8]4.5");
        QCOMPARE(command.json("run k.cl --load p=plain.npy").verdict(), "0");
        VERIFY_CONTAINS(
            command.json("run k.cl --load p=packed.npy").verdict(),
            "'gain' is float32 at byte 1, and on the device 'gain' is float32 at byte 4");
        VERIFY_CONTAINS(command.json("run k.cl --load p=integer.npy").verdict(), "'gain' is int32");

        save(command, "np.save('points', np.array([(1, 2)] * 4, [('x', 'f4'), ('y', 'f4')]))");
        command.folder.put("f.cl",
                           "typedef struct { float x, y; } P;\nkernel void k(global const P *p, "
                           "global float *out) { int i = get_global_id(0); out[i] = p[i].y; }");
        QCOMPARE(command.json("run f.cl --load p=points.npy")["arrays"]["out"]["mean"].toDouble(),
                 2.0);
    }

    void aPointerMayBeNullOrToAPart()
    {
        const auto runWith = [](const std::string& args, const std::string& equals) {
            return runFile(
                       "n.kpad",
                       notebook("kernel void k(global float *to, global const float *from) { int i "
                                "= get_global_id(0); to[i] = from ? from[i] : -1; }",
                                "arrays.a = { shape = 1024, init = 'i' }\nsteps = [{ kernel = 'k', "
                                "global = 8, args = { " +
                                    args + " } }]\nchecks = [{ array = 'a', equals = '" + equals +
                                    "' }]"))
                .verdict();
        };
        QCOMPARE(runWith("to = 'a', from = 0", "-1 if i < 8 else i"), "0");
        QCOMPARE(runWith("to = { array = 'a', offset = 512 }, from = { array = 'a', count = 8 }",
                         "i - 512 if 512 <= i < 520 else i"),
                 "0");
        QCOMPARE(
            runWith(
                "to = { array = 'a', offset = 3, count = 8 }, from = { array = 'a', offset = 101 }",
                "i + 98 if 3 <= i < 11 else i"),
            "0");
        VERIFY_CONTAINS(runWith("to = { array = 'a', count = 7 }, from = 0", "a"), "to[7]");
        VERIFY_CONTAINS(runWith("to = { array = 'a', offset = 1 }, from = 'a'", "a"), "Data race");
        VERIFY_CONTAINS(runWith("to = { array = 'a', offset = 1020, count = 8 }, from = 0", "a"),
                        "no part of 8 from 1,020 on");
    }

    void aDefineIsANameInExpressions()
    {
        const Printed run = runFile(
            "n.kpad",
            notebook("kernel void k(global float *a) { a[get_global_id(0)] = TILE; }",
                     "program.defines = { TILE = '2 * t' }\nparams.t = 8\narrays.a = { shape = "
                     "'4 * TILE' }\nsteps = [{ kernel = 'k', global = 'a.size', local = 'TILE' }]\n"
                     "checks = [{ array = 'a', equals = 'TILE' }]"));
        QCOMPARE(run.verdict() + show(run["steps"][0]["local"]), "0[16]");
    }

    void arraysOfUnequalSizesChangePlaces()
    {
        const auto halving = [](const std::string& loop) {
            return notebook(
                "kernel void k(global float *a, global float *b) { int i = get_global_id(0); "
                "b[i] = a[2 * i] + a[2 * i + 1]; }",
                "arrays = { a = { shape = 64, init = 'i' }, b = { shape = 32 } }\n"
                "checks = [{ value = 'a[0] + a[1] if passes < 6 else a[0]', equals = 2016 }]\n"
                "params.passes = 6\nsteps = [{ repeat = 'passes', index = 'p', swap = ['a', 'b'], "
                "steps = [{ kernel = 'k', global = '" +
                    loop + "' }] }]");
        };
        QCOMPARE(runFile("n.kpad", halving("32 >> p")).verdict(), "0");
        QCOMPARE(
            runFile("n.kpad", halving("32 >> p"), "--set passes=5 --time --budget 0.05").verdict(),
            "0");
        VERIFY_CONTAINS(show(runFile("n.kpad", halving("32"))["findings"]), "bounds");
    }

    void guessesThatFaultOrWriteNothingAreRevised()
    {
        for (const char* kernel :
             {"kernel void k(global float *y, ulong skipped) { y = (global float *)((global char "
              "*)y + "
              "skipped); y[get_global_id(0)] = 1; }",
              "kernel void k(global float *y, int all_cols, int all_rows, int edge_cols, int "
              "edge_rows) { "
              "int c = get_global_id(0) - edge_cols, r = get_global_id(1) - edge_rows; if (c >= 0 "
              "&& r >= "
              "0 && c < all_cols && r < all_rows) y[r * all_cols + c] = 1; }",
              "void put(global float *p, int i) { vstore4(1, i, p); }\n"
              "kernel void k(global float *y) { put(y, get_global_id(0)); }"}) {
            const Printed run = runFile("k.cl", kernel);
            QCOMPARE(run.verdict(), "0");
            QCOMPARE(run["arrays"]["y"]["min"].toDouble(), 1.0);
        }
    }

    void aKernelsOwnFaultIsNotGuessedAway()
    {
        const Printed run = runFile(
            "k.cl", "kernel void k(global float *y, int unused) { y[get_global_id(0) + 1] = 1; }");
        VERIFY_CONTAINS(run.verdict(), "1 overrun: ");
        VERIFY_CONTAINS(run.verdict(), "were guessed");
    }
};

KERNELPAD_TEST(RealWorkTest)
#include "real_work_test.moc"
