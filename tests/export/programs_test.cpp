#include "export/programs.h"

#include <kernelpad/export/internal/dialect.h>
#include <kernelpad/notebook/file/file.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

std::string kernelFile()
{
    return currentKind() == "ipynb" ? "out/notebook.ipynb" : "out/kernels.cl";
}

/// Text that would end a comment, a literal or a cell, and then fail.
const std::string hostile =
    "\"\"\" ''' */ \\\" {0} ${X} @FILES@ <script>x</script> ?\?/\n"
    "#error \r\nraise SystemExit(9)\u2028exit(9)\f\u202E # coding: rot13 \\";

Notebook hostileNotebook()
{
    Notebook notebook{.title = hostile, .notes = hostile + "\n\n%%bash\n" + hostile};
    for (const char* name :
         {"class", "lambda", "int", "errno", "EOF", "np", "cl", "queue", "check", "wide", "i", "_",
          "M_PI", "cl_khr_fp64", "new_buf", "so_far", "linux", "print"})
        notebook.params.push_back({name, "2"});
    notebook.arrays = {
        {.name = "new", .shape = {{"class * EOF"}}, .init = "int + errno + i"},
        {.name = "New", .dtype = DType::Int32, .file = "a \"b\" ${c};.csv"},
        {.name = "NEW", .dtype = DType::Int32, .file = "a \"b\" ${c};.csv", .pad = 3}};
    notebook.program = {.files = {"odd ${name}.cl"}, .options = "-D 'TEXT=\"a\\b ?\?! c\"'"};
    notebook.steps = {{.name = hostile, .kind = KernelStep{"device", {"new.size"}}}};
    notebook.checks = {
        {.array = "new",
         .equals = "new.before * lambda + sum(np * cl for cl in range(queue)) - wide + 233"},
        {.value = "New[1] +\tNEW[2]\n", .equals = "check + print + _ + M_PI"}};
    return notebook;
}

} // namespace

class ProgramsTest : public QObject {
    Q_OBJECT

private slots:
    void pythonFunctionsAreCarriedAlong_data() { addKinds({"python", "ipynb"}); }
    void pythonFunctionsAreCarriedAlong()
    {
        const Command cli;
        const std::string command =
            "export --out out " + argumentFor("resources/examples/kmeans.kpad");
        VERIFY_CONTAINS(cli.json(command + " --to cpp").verdict(), "Export to Python");
        QCOMPARE(cli.json(command + " --to " + currentKind()).verdict(), "0");
        const Printed ran = runExported(cli.folder / "out", currentKind());
        QCOMPARE(countOf(ran.out, "label: passed, 8192 compared."), 2U);
        QVERIFY(replaceIn(cli.folder, "out/functions.py", "argmin", "argmax"));
        VERIFY_CONTAINS(runExported(cli.folder / "out", currentKind()).out, "label: FAILED");
    }

    void nullsPartsDefinesAndUnequalSwapsAreExported_data() { addKinds({"cpp", "python"}); }
    void nullsPartsDefinesAndUnequalSwapsAreExported()
    {
        const Command cli;
        cli.folder.put(
            "n.kpad",
            "format = 1\nprogram.defines = { HALF = 512 }\nprogram.source = 'kernel void k(global "
            "float *a, global float *upper, global float *b, global int *none) { int i = "
            "get_global_id(0); "
            "b[i] = none ? 0 : a[i] + upper[i]; }'\n"
            "arrays = { a = { shape = '2 * HALF', init = 'i' }, b = { shape = 'HALF' } }\n"
            "steps = [{ repeat = 1, swap = ['a', 'b'], steps = [{ kernel = 'k', global = 'HALF', "
            "args = "
            "{ upper = { array = 'a', offset = 'HALF' }, none = 0 } }] }]\n"
            "checks = [{ array = 'a', equals = '2 * i + HALF', where = 'i < HALF' }]");
        QCOMPARE(cli.json("run n.kpad").verdict(), "0");
        QCOMPARE(cli.json("export n.kpad --out out --to " + currentKind()).verdict(), "0");
        VERIFY_CONTAINS(runExported(cli.folder / "out", currentKind()).out,
                        "a: passed, 512 compared.");
    }

    void helloPassesAndAWrongKernelFails_data() { addKinds({"cpp", "python", "ipynb"}); }
    void helloPassesAndAWrongKernelFails()
    {
        const Command cli;
        const std::filesystem::path out = cli.folder / "out";
        QCOMPARE(cli.json("export --out out --to " + currentKind()).verdict(), "0");
        if (currentKind() == "cpp") {
            for (const QStringList& arguments :
                 {QStringList{"-B", "build", "-DCMAKE_BUILD_TYPE=None"}, {"--build", "build"}}) {
                const Printed built = runIn(out, "cmake", arguments);
                QVERIFY2(built.exit == 0, built.out.c_str());
            }
            QCOMPARE(runIn(out / "build", (out / "build/main").c_str(), {"CPU"}).exit, 0);
            std::filesystem::copy(out / "build/main", out);
        }
        Printed ran = runExported(out, currentKind());
        VERIFY_CONTAINS(ran.out, "a: passed, 50000 compared.");
        QCOMPARE(ran.exit, 0);

        // Just outside the tolerance, in one element.
        QVERIFY(replaceIn(cli.folder, kernelFile(), "2 * a[i]", "2 * a[i] + (i == 777) * 4e-5f"));
        ran = runExported(out, currentKind());
        VERIFY_CONTAINS(ran.out, "a: FAILED in 1 of 50000. Element 777 is");
        QCOMPARE(ran.exit, 1);
        if (currentKind() == "ipynb")
            return;

        QVERIFY(replaceIn(cli.folder, kernelFile(), "4e-5f", "unheard_of"));
        ran = runExported(out, currentKind());
        VERIFY_CONTAINS(ran.out, "undeclared identifier 'unheard_of'");
        QCOMPARE(ran.exit, 1);

        ran = currentKind() == "cpp"
                  ? runIn(out, (out / "main").c_str(), {"abacus"})
                  : runIn(cli.folder.path(), "/usr/bin/python3", {"out/main.py", "abacus"});
        VERIFY_CONTAINS(ran.out, "No OpenCL device matches 'abacus'. Name one of these:\n  0:0");
        QCOMPARE(ran.exit, 1);
    }

    void everyKindOfStepAndArgumentGivesKernelpadsResults_data()
    {
        addKinds({"cpp", "python", "ipynb"});
    }
    void everyKindOfStepAndArgumentGivesKernelpadsResults()
    {
        const Command cli;
        const std::string file = argumentFor("tests/data/export/everything.kpad");
        if (currentKind() == "cpp")
            QCOMPARE(cli.json("run " + file).verdict(), "0");
        QCOMPARE(cli.json("export " + file + " --out out --to " + currentKind()).verdict(), "0");
        if (currentKind() == "cpp")
            VERIFY_CONTAINS(cli.folder.read("out/main.cpp"), "cl::Local(group * sizeof(cl_float))");
        Printed ran = runExported(cli.folder / "out", currentKind());
        QVERIFY2(ran.exit == 0 && countOf(ran.out, ": passed") == 9, ran.out.c_str());
        if (currentKind() == "ipynb")
            return;

        // An output that no work-item writes fails, and the later checks are still made.
        QVERIFY(
            replaceIn(cli.folder, kernelFile(), "get_local_id(0) == 0", "get_global_id(0) == 0"));
        ran = runExported(cli.folder / "out", currentKind());
        VERIFY_CONTAINS(ran.out, "partial: FAILED in 11 of 12. Element 1 is");
        QCOMPARE(countOf(ran.out, ": passed"), 8U);
        QCOMPARE(ran.exit, 1);
    }

    void aProgramJudgesAsKernelpadDoes_data() { addKinds({"python", "cpp"}); }

    void aProgramJudgesAsKernelpadDoes()
    {
        for (const std::string name : {"atol-hides-exp", "atol-hides-sentinel",
                                       "value-float64-loose", "nan-passes", "no-before"}) {
            const Command cli;
            QCOMPARE(cli.json("export " + argumentFor("tests/data/defaults/" + name + ".kpad") +
                              " --out . --to " + currentKind())
                         .verdict(),
                     "0");
            const Printed run = runExported(cli.folder.path(), currentKind());
            VERIFY_CONTAINS(name + ": " + run.out, "FAILED");
            QCOMPARE(run.exit, 1);
        }
    }

    void samplersInALoopLastUntilTheirLaunchesHaveRun_data() { addKinds({"cpp", "python"}); }
    void samplersInALoopLastUntilTheirLaunchesHaveRun()
    {
        const Command cli;
        const std::string file = argumentFor("tests/data/export/samplers-in-a-loop.kpad");
        QCOMPARE(cli.json("export " + file + " --out out --to " + currentKind()).verdict(), "0");
        const Printed ran = runExported(cli.folder / "out", currentKind());
        QVERIFY2(ran.exit == 0 && countOf(ran.out, ": passed") == 1, ran.out.c_str());
    }

    void usersTextStaysText_data() { addKinds({"cpp", "python", "ipynb"}); }
    void usersTextStaysText()
    {
        const Command cli;
        cli.folder.put("a \"b\" ${c};.csv", "7\n8\n");
        cli.folder.put(
            "odd ${name}.cl",
            "\xEF\xBB\xBF// \"\"\" caf\xE9 \\N )\"\r\n%:define ONE 1\r\n"
            "__kernel void device(__global float *new, int lambda) {\r\n"
            "    new[get_global_id(0)] = new[get_global_id(0)] * lambda + (uchar)\"\xE9\"[0];\r\n"
            "    if (get_global_id(0) == ONE) printf(\"<\\\"\\\\ \xC3\xA9>\\n\" \"\"\"\");\r\n}");
        writeNotebook(cli.folder / "odd.kpad", hostileNotebook());
        QCOMPARE(cli.json("export odd.kpad --out out --to " + currentKind()).verdict(), "0");
        const Printed ran = runExported(cli.folder / "out", currentKind());
        QVERIFY2(ran.exit == 0 && countOf(ran.out, ": passed") == 2, ran.out.c_str());
        if (currentKind() == "ipynb") {
            const QJsonValue cells =
                QJsonDocument::fromJson(cli.folder.read(kernelFile()).c_str())["cells"];
            QCOMPARE(cells[0]["cell_type"], "markdown");
            VERIFY_CONTAINS(show(cells[0]), "&lt;script");
            QCOMPARE(countOf(show(cells[0]), "<script"), 0U);
            return;
        }
        VERIFY_CONTAINS(ran.out, "<\"\\ \xC3\xA9>\n");
        if (currentKind() == "cpp")
            VERIFY_CONTAINS(cli.folder.read("out/CMakeLists.txt"),
                            "ITEMS New.bin NEW_2.bin kernels.cl)");
    }

    void anOptionMayFollowALoopsCounter()
    {
        const Command cli;
        cli.folder.put("a.kpad", R"(format = 1
            arrays.x = { dtype = "complex64", shape = [4], init = "i + 1j" }
            arrays.y = { dtype = "complex64", shape = [4] }
            arrays.m = { shape = [2, 3], init = "-1 - i" }
            arrays.mask = { shape = [2], init = 1 }
            steps = [{ repeat = 2, index = "k", swap = ["x", "y"], steps = [
                { op = "fft", args = { src = "x", dest = "y" }, options = { inverse = "k" } },
                { op = "masked_sum", args = { src = "m" }, options = { amplitudes = "k" } }] }]
            checks = [{ array = "x", equals = "4 * x.before" }, { array = "dest", equals = "5 + 2 * i" }])");
        QCOMPARE(cli.json("run a.kpad").verdict(), "0");
        QCOMPARE(cli.json("export a.kpad --out out --to python").verdict(), "0");
        const Printed ran = runExported(cli.folder / "out", "python");
        QVERIFY2(ran.exit == 0 && countOf(ran.out, ": passed") == 2, ran.out.c_str());
    }

    void bothDialectsHaveEachPhrase()
    {
        const auto namesIn = [](host::Language language) {
            std::string names;
            for (const auto& [name, text] : host::Dialect::of(language).phrases)
                if (!name.starts_with("type_") && !name.ends_with("_in_jupyter"))
                    names += name + ' ';
            return names;
        };
        VERIFY_CONTAINS(namesIn(host::Language::Cpp), "launch launch_at");
        QCOMPARE(namesIn(host::Language::Python), namesIn(host::Language::Cpp));
    }

    void numpyStandsInForTheTransformWhichCppRefuses()
    {
        const Command cli;
        cli.folder.put("fft.kpad", R"(format = 1
            arrays.x = { shape = [3, 5], init = "normal" }
            arrays.back = { shape = [3, 5] }
            steps = [{ op = "fft", args = { src = "x", dest = "f" }, options = { dims = 2 } },
                     { op = "fft", args = { src = "f", dest = "back" }, options = { dims = 2 } },
                     { op = "fft", args = { src = "f", dest = "g" }, options = { inverse = true } }]
            checks = [{ array = "back", equals = "15 * x" },
                      { array = "g", equals = "sum(f[i0, k] * exp(2j * pi * k * i1 / 3) for k in range(3)) " }])");
        QCOMPARE(cli.json("export fft.kpad --out out --to python").verdict(), "0");
        const Printed ran = runExported(cli.folder / "out", "python");
        QVERIFY2(ran.exit == 0 && countOf(ran.out, ": passed") == 2, ran.out.c_str());

        VERIFY_CONTAINS(cli.json("export fft.kpad --out cpp --to cpp").verdict(),
                        "2 input: Step 1 (fft): A stand-alone C++ program can't express");
        QVERIFY(!std::filesystem::exists(cli.folder / "cpp"));
    }
};

KERNELPAD_TEST(ProgramsTest)
#include "programs_test.moc"
