// A notebook's Python, through the real command line and the real interpreter.

#include "command.h"

using namespace kernelpad;
using namespace kernelpad::test;

class PythonTest : public QObject {
    Q_OBJECT

    /// A kernel that doubles `a` in place, with these cells and this Python.
    static std::string doubling(const std::string& cells, const std::string& python,
                                const std::string& array = "init = 'i'")
    {
        return "format = 1\nparams = { n = 8, scale = 2.5 }\n"
               "program.source = 'kernel void twice(global float *a) { a[get_global_id(0)] *= 2; "
               "}'\n"
               "arrays.a = { shape = ['n'], " +
               array + " }\n" + cells + "\npython.source = '''\n" + python + "'''\n";
    }

    static Printed runOf(const Command& command, const std::string& notebook,
                         const std::string& flags = {})
    {
        command.folder.put("n.kpad", notebook);
        return command.json("run n.kpad " + flags);
    }

    static std::string checked(const std::string& python, const std::string& more = {})
    {
        return doubling("steps = [{ kernel = 'twice', global = ['n'] }]\n"
                        "checks = [{ array = 'a', python = 'f' " +
                            more + " }]",
                        python);
    }

private slots:
    void inputsStepsAndChecksFollowTheParameters()
    {
        const Command command;
        command.folder.put("lib/more.py", "import numpy as np\nOFFSET = 1\n");
        const std::string notebook = doubling(
            "python.files = ['lib/more.py']\narrays.b = { shape = [2], dtype = 'int32' }\n"
            "steps = [{ repeat = 2, index = 'k', steps = [{ kernel = 'twice', global = ['n'] }, "
            "{ python = 'shift', writes = ['a', 'b'] }] }]\n"
            "checks = [{ array = 'a', python = 'final' }, { value = 'b[0] + b[1]', python = "
            "'count' }]",
            "def ramp(n, /, scale, unused=(1, 2), *more):\n    return np.arange(n) * scale\n"
            "def shift(a, k: 'a, b',\n          n: int = 0):\n    print('pass', k)\n"
            "    a += OFFSET\n    return a, [k, n]\n"
            "final = lambda a_before: 4 * a_before + 3\ndef count(n): return n + 1\n",
            "python = 'ramp'");
        for (const int n : {8, 100}) {
            const Printed run = runOf(command, notebook, "--set n=" + std::to_string(n));
            QCOMPARE(run.verdict(), "0");
            QCOMPARE(run["arrays"]["a"]["max"].toDouble(), 10.0 * (n - 1) + 3);
            QCOMPARE(show(run["output"]), "'pass 0\\npass 1\\n'");
            QCOMPARE(show(run["not_checked"]), "[]");
        }
    }

    void aReferenceCatchesAWrongElementAndPassesRounding()
    {
        const Command command;
        QCOMPARE(runOf(command, checked("def f(a_before): return a_before * 2.000001")).verdict(),
                 "0");
        const std::string off =
            "def f(a_before):\n    r = 2 * a_before\n    r[5] += 0.01\n    return r";
        const Printed wrong = runOf(command, checked(off));
        VERIFY_CONTAINS(wrong.verdict(), "1 check: ");
        QCOMPARE(wrong["checks"][0]["first_mismatch"].toInt(), 5);
        QCOMPARE(runOf(command, checked(off, ", where = 'i != 5'")).verdict(), "0");
        VERIFY_CONTAINS(runOf(command, checked("def f(a): return 2 * a")).verdict(),
                        "write a_before");
    }

    /// PyOpenCL keeps a program's binary in the first run, and would load it in the second.
    void pyOpenClBuildsOnTheSimulatorInEveryRun()
    {
        const Command command;
        const std::string notebook =
            checked("import warnings, pyopencl as cl\n"
                    "def f(a_before):\n"
                    "    warnings.filterwarnings('error', '.*caching failed')\n"
                    "    context = cl.Context(cl.get_platforms()[0].get_devices())\n"
                    "    cl.Program(context, 'kernel void k() {}').build()\n"
                    "    return 2 * a_before\n");
        for (int run = 0; run < 2; ++run)
            QCOMPARE(runOf(command, notebook, "--device simulator").verdict(), "0");
    }

    void aCheckDoesNotHoldThroughASpoiltInput()
    {
        const Printed run = runOf(
            Command(),
            "format = 1\narrays.a = { shape = [8], init = 'random' }\narrays.b = { shape = [8] }\n"
            "program.source = 'kernel void k(global float *a, global float *b) { int i = "
            "get_global_id(0); b[i] = a[i] = 0; }'\nsteps = [{ kernel = 'k', global = [8] }]\n"
            "python.source = 'def f(a): return 2 * a'\nchecks = [{ array = 'b', python = 'f' }]");
        VERIFY_CONTAINS(run.verdict(), "holds only for the changed values");
    }

    void faultsAreNamedWithTheirLines_data()
    {
        QTest::addColumn<QString>("python");
        QTest::addColumn<QString>("says");
        QTest::addColumn<int>("line");
        const auto row = [](const char* python, const char* says, int line) {
            QTest::newRow(says) << python << says << line;
        };
        row("def g():\n    return 1 / 0\ndef f():\n    return g()", "python:2: ZeroDivisionError",
            2);
        row("import numpy\ndef f():\n    return numpy.ones(8).reshape(3)", "ValueError", 3);
        row("x = 1\ndef f():\n    return 1 +", "SyntaxError", 3);
        row("import no_such_module\ndef f(): pass", "ModuleNotFoundError", 1);
        row("def f(): return [[1, 2, 3]] * 2", "the shape (2, 3), and a has the shape (8,)", 1);
        row("\ndef f(): pass", "f() returned nothing", 2);
        row("def f(): return ['x'] * 8", "not numbers", 1);
        row("def f(a): return a, a", "returned 2 arrays", 1);
        row("import sys\ndef f(): sys.exit(3)", "SystemExit: 3", 2);
        row("import os\ndef f(): os._exit(7)", "Python ended with status 7 in f()", 0);
        row("def f(b): return b", "f() takes 'b', and no array", 0);
        row("# def f():\ntext = \"\"\"\ndef f(): pass\n\"\"\"\ndef g(): pass", "no 'def f'", 0);
    }

    void faultsAreNamedWithTheirLines()
    {
        QFETCH(const QString, python);
        QFETCH(const QString, says);
        QFETCH(const int, line);
        const Printed run = runOf(Command(), checked(python.toStdString()));
        VERIFY_CONTAINS(run.verdict(), "1 python: ");
        VERIFY_CONTAINS(run.verdict(), says.toStdString());
        QCOMPARE(run["error"]["line"].toInt(), line);
    }

    void anInputThatDoesNotFitItsDTypeIsRefused()
    {
        const Command command;
        const auto verdictOf = [&](const std::string& dtype, const std::string& values) {
            return runOf(command, "format = 1\narrays.a = { shape = [2], python = 'f', dtype = '" +
                                      dtype + "' }\npython.source = 'def f(): return " + values +
                                      "'\n"
                                      "checks = [{ value = 'a[1] % 1000', equals = 615 }]")
                .verdict();
        };
        QCOMPARE(verdictOf("uint64", "[1, 2**64 - 1]"), "0");
        QCOMPARE(verdictOf("int16", "[1.0, 615.0]"), "0");
        VERIFY_CONTAINS(verdictOf("int16", "[1.5, 615]"), "1.5 for element 0 of a, which int16");
        VERIFY_CONTAINS(verdictOf("uint64", "[-1, 615]"), "which uint64 can't hold");
        VERIFY_CONTAINS(verdictOf("float32", "[1j, 615]"), "complex numbers");
    }

    void withoutPythonOnlyWhatNeedsItFails()
    {
        Command command;
        command.environment.insert("KERNELPAD_PYTHON", "/no/such/python");
        const std::string verdict = runOf(command, checked("def f(a): return a")).verdict();
        VERIFY_CONTAINS(verdict, "'/no/such/python', which can't be started");
        VERIFY_CONTAINS(verdict, "python3-numpy");
        QCOMPARE(command.json("build n.kpad").verdict(), "0");
        QCOMPARE(command.json("export n.kpad --to python --out exported").verdict(), "0");
        QCOMPARE(command.json("run").verdict(), "0");
    }

    void aTimeLimitEndsPythonToo()
    {
        const Command command;
        const Printed run = runOf(command,
                                  checked("import os, time\ndef f():\n"
                                          "    print(os.getpid())\n    time.sleep(600)"),
                                  "--timeout 10");
        VERIFY_CONTAINS(run.verdict(), "1 timeout: ");
        const QString status = "/proc/" + run["output"].toString().trimmed() + "/exe";
        QVERIFY(run["output"].toString().toInt() > 0);
        QTRY_VERIFY(!QFileInfo::exists(status));
    }

    void aSweepCallsAFunctionOnlyForWhatItTakes()
    {
        const Command command;
        command.folder.put("n.kpad",
                           checked("def f(a_before):\n    print(file=open('calls', 'a'))\n"
                                   "    return 2 * a_before") +
                               "sweep.local0 = [1, 2, 4]\n");
        QCOMPARE(command.json("tune n.kpad").verdict(), "0");
        QCOMPARE(command.folder.read("calls"), "\n");
    }
};

KERNELPAD_TEST(PythonTest)
#include "python_test.moc"
