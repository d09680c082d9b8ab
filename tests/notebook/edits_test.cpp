#include "examples.h"
#include "support/folder.h"

#include <kernelpad/model/source/source.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/editing/include_folders.h>
#include <kernelpad/notebook/editing/outdated.h>

#include <fmt/format.h>

using namespace kernelpad;
using namespace kernelpad::test;

class EditsTest : public QObject {
    Q_OBJECT

    /// The program's text as it is seen from this folder, with its headers put in.
    static std::string assembled(const ProgramDef& program, const std::filesystem::path& folder)
    {
        ProgramSource source{.options = program.options};
        for (const std::string& file : program.files)
            source.addFile(folder / file);
        return assemble(source.addText(program.source, "source", folder)).text;
    }

    /// Two chains, a → b → c and x → y, with a check at the end of each.
    const Notebook ran_ = notebookOf(R"(
        params = { n = 4, m = "n", gain = 1 }
        steps = [{ kernel = "copy", global = 4, args = { from = "a", to = "b" } },
                 { repeat = 2, steps = [{ kernel = "copy", global = 4, args = { from = "x", to = "y" } },
                                        { kernel = "scale", global = 4, args = { to = "y" } }] },
                 { kernel = "copy", global = 4, args = { from = "b", to = "c" } }]
        checks = [{ array = "c", equals = 1 }, { value = 'sum(y)', equals = 0 }]
        [arrays]
        a = { shape = ["m"], init = 1 }
        b.shape = [4]
        c.shape = [4]
        x.file = "x.npy"
        y.shape = [4])");

    /// The arrays, steps and checks that the edit makes out of date.
    std::string outdatedBy(const std::function<void(Notebook&)>& edit,
                           const OutsideChanges& outside = {}) const
    {
        Notebook now = ran_;
        edit(now);
        const Outdated outdated = findOutdated(ran_, now,
                                               {{"copy", {constPointer("from"), pointer("to")}},
                                                {"scale", {pointer("to"), value("gain")}}},
                                               outside);
        std::vector<std::string> steps;
        for (const StepPath& path : outdated.steps)
            steps.push_back(fmt::format("{}", fmt::join(path, ".")));
        return fmt::format("{}|{}|{}", fmt::join(outdated.arrays, " "), fmt::join(steps, " "),
                           fmt::join(outdated.checks, " "));
    }

private slots:
    void aRenameIsFollowedEverywhereAndNowhereElse()
    {
        const std::string cells = R"toml(
            params.n = "@.size + normals + a.linear"
            arrays.@ = { shape = [4], init = "normal", seed = 1 }
            arrays.b = { shape = ["@.shape0"], init = "2*@[i]" }
            program.defines.N = "len(@)"
            checks = [{ array = "@", equals = "@.before", where = "@>0" }]
            sweep = { n = [1, "@.size"], where = "n < @.size" }
            [variants.v]
            params.n = "@.size"
            program.defines.N = "@.size"
            steps = [{ op = "hreduce", args.src = "@", options.columns = [0, "@.size"], options.combine = "normal + linear" }]
            [[steps]]
            repeat = "@.size"
            swap = ["@", "b"]
            [[steps.steps]]
            kernel = "k"
            args = { photo.array = "@", s.filter = "linear" })toml";
        const auto with = [&](const char* name) {
            return notebookOf(QByteArray(cells.c_str()).replace("@", name).toStdString());
        };
        for (const char* name : {"normal", "linear"}) {
            Notebook notebook = with(name);
            rename(notebook, name, "data", {});
            QCOMPARE(formatNotebook(notebook), formatNotebook(with("data")));
        }
    }

    void aRenameKeepsWhatWasBoundByName()
    {
        const Notebook original = notebookOf("params.n = 1  # even\n[[steps]]\nkernel = 'k'");
        Notebook notebook = original;
        rename(notebook, "n", "count", {{"k", {"n"}}});
        VERIFY_CONTAINS(formatNotebook(notebook), "count = 1  # even");
        VERIFY_CONTAINS(formatNotebook(notebook), R"(args = { n = "count" })");
        rename(notebook, "count", "n", {{"k", {"n"}}});
        QVERIFY(notebook == original);
    }

    void aRenameReachesSweptParametersAndAnOperationsOwnNames()
    {
        Notebook notebook = notebookOf(R"(params.n = 1
            variants.v.params.n = 2
            variants.v.program.source = "kernel void k(int n, int m) {}"
            variants.v.steps = [{ kernel = "k" }]
            sweep.n = [3]  # swept
            steps = [{ op = "transpose" }])");
        rename(notebook, "n", "count", {});
        rename(notebook, "src", "a", {});
        const std::string text = formatNotebook(notebook);
        VERIFY_CONTAINS(text, "count = 2");
        VERIFY_CONTAINS(text, R"(args = { n = "count" })");
        VERIFY_CONTAINS(text, "count = [3]  # swept");
        VERIFY_CONTAINS(text, R"(args = { src = "a" })");
    }

    void aRenameNeverChangesAResult()
    {
        const Notebook original = notebookOf(R"x(
            params.n = 4
            arrays.a = { shape = ["n"], init = "random" }
            arrays.b = { shape = ["n"], init = "a" }
            checks = [{ value = "sum(n * k for k in range(3))", equals = 12 }])x");
        Notebook edited = original;
        for (const char* word : {"normal", "random", "zeros", "i", "pi"})
            VERIFY_ERROR(Input, word, rename(edited, "a", word, {}));
        VERIFY_ERROR(Input, "'k'", rename(edited, "n", "k", {}));
        QVERIFY(edited == original);
        rename(edited, "a", "noise", {});
        QCOMPARE(edited.arrays[0].seed.value_or(0), 0xE40C292C); // the FNV-1a hash of "a"
    }

    void anyFileNameGivesAUsableName()
    {
        const Notebook notebook = notebookOf("params.a = 1\narrays.a2.shape = []");
        QCOMPARE(unusedName(notebook, "a"), "a3");
        QCOMPARE(unusedName(notebook, "2024 run (final)"), "run_final_");
        QCOMPARE(unusedName(notebook, "港"), "data");
        QCOMPARE(unusedName(notebook, "i"), "i_");
        QCOMPARE(unusedName(notebook, "in"), "in_");
    }

    void aMovedNotebookFindsTheSameFiles()
    {
        Notebook notebook = notebookOf(R"(program.files = ["k.cl"]
            variants.v.program.files = ["v.cl"]
            arrays = { a.file = "data/a.npy", b.file = "/srv/b.npy", c.shape = [1] })");
        relocate(notebook, "/work/old", "/work/new/deep");
        QCOMPARE(notebook.program.files.at(0), "../../old/k.cl");
        QCOMPARE(notebook.arrays[0].file, "../../old/data/a.npy");
        QCOMPARE(notebook.arrays[1].file, "/srv/b.npy");
        QVERIFY(notebook.arrays[2].isOutput());
        replaceFile(notebook, "/srv/b.npy", "b.npy");
        QCOMPARE(notebook.arrays[1].file, "b.npy");
        replaceFile(notebook, "../../old/v.cl", "w.cl");
        QCOMPARE(notebook.variants[0].program->files.at(0), "w.cl");
    }

    void aMovedNotebookFindsTheSameHeaders()
    {
        const Folder folder;
        folder.put("old/beside.h", "int beside;");
        folder.put("old/my lib/searched.h", "int searched;");
        folder.put("new/deep/other", "");
        Notebook notebook{.program = {.source = "#include \"beside.h\"\n#include <searched.h>\n",
                                      .options = "-I 'my lib'"}};
        for (const auto& [from, to] :
             {std::pair("old", "new/deep"), std::pair("new/deep", "new")}) {
            relocate(notebook, folder / from, folder / to);
            VERIFY_CONTAINS(assembled(notebook.program, folder / to), "int beside;");
            VERIFY_CONTAINS(assembled(notebook.program, folder / to), "int searched;");
        }
    }

    void onlyRelativeIncludeFoldersAreRebased()
    {
        QCOMPARE(rebaseIncludeFolders("-Ia -D 'X= -Iy' -I /usr -I . -I", "/p", "/p/q"),
                 R"(-I"../a" -D 'X= -Iy' -I /usr -I ".." -I)");
    }

    void anAddedFileGoesOnTheSearchPathOrFirst()
    {
        const Folder folder;
        folder.put("src/k.cl", "#include \"sub/util.h\"\n");
        folder.put("lib/sub/util.h", "int util;");
        folder.put("common.cl", "int common;");
        ProgramDef program{.files = {"src/k.cl"}};
        addSourceFile(program, "lib/sub/util.h", {{.message = "'sub/util.h' file not found"}});
        VERIFY_CONTAINS(assembled(program, folder.path()), "int util;");
        addSourceFile(program, "common.cl", {});
        QCOMPARE(program.files, (std::vector<std::string>{"common.cl", "src/k.cl"}));
        VERIFY_CONTAINS(assembled(program, folder.path()), "int util;");
    }

    void aListIsSplitOutsideBrackets()
    {
        QCOMPARE(splitList("[a[0, 1], min(b, c), ]"),
                 (std::vector<std::string>{"a[0, 1]", "min(b, c)"}));
        QCOMPARE(splitList("(3, min(b, c))"), (std::vector<std::string>{"3", "min(b, c)"}));
        QCOMPARE(splitList("(3,)"), std::vector<std::string>{"3"});
        for (const char* one : {"(a + b)", "(a + b) * min(c, d)", "(min(a, b))"})
            QCOMPARE(splitList(one), std::vector<std::string>{one});
    }

    void wordsAndCommentsOutdateNothing()
    {
        QCOMPARE(outdatedBy([](Notebook& now) {
                     now.title = now.notes = now.steps[0].name = "New";
                     now.arrays[0].comments[""].beside = now.program.comments[""].beside = "# new";
                 }),
                 "||");
    }

    void anEditOutdatesWhatDependsOnIt()
    {
        QCOMPARE(outdatedBy([](Notebook& now) { now.params[0].value = "2"; }), "a b c|0 2|0");
        QCOMPARE(outdatedBy([](Notebook& now) { now.steps[2].as<KernelStep>()->local = {"2"}; }),
                 "c|2|0");
        QCOMPARE(outdatedBy([](Notebook& now) { now.checks[1].atol = "1"; }), "||1");
        QCOMPARE(outdatedBy([](Notebook& now) { now.params[2].value = "2"; }), "y|1 1.0 1.1|1");
        VERIFY_CONTAINS(outdatedBy([](Notebook& now) { now.steps.pop_back(); }), "a b c x y|");
    }

    void aChangedFileOutdatesWhatDependsOnIt()
    {
        QCOMPARE(outdatedBy([](Notebook&) {}, {.arrays = {"x"}}), "x y|1 1.0 1.1|1");
        QCOMPARE(outdatedBy([](Notebook&) {}, {.program = true}), "b c y|0 1 1.0 1.1 2|0 1");
    }

    void aChangedFileOutdatesOnlyTheLengthsThatFollowIt()
    {
        const Notebook ran = notebookOf(R"(params.n = 1
            arrays = { x = { file = "x.npy", shape = ["n", 3] }, y.shape = ["n"], z.shape = [3] })");
        QCOMPARE(findOutdated(ran, ran, {}, {.arrays = {"x"}}).arrays,
                 (std::set<std::string>{"x", "y"}));
    }
};

KERNELPAD_TEST(EditsTest)
#include "edits_test.moc"
