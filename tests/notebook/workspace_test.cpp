#include "examples.h"
#include "support/folder.h"

#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/values/workspace.h>

using namespace kernelpad;
using namespace kernelpad::test;

class WorkspaceTest : public QObject {
    Q_OBJECT

    Folder folder_;
    DeviceInfo device_ = exampleGpu();
    std::vector<Input> known_;
    std::string made_; ///< what the last call had to read or generate

    /// "float32[2] 1 2", with whatever earlier calls have made on offer.
    std::string show(const Notebook& notebook, const std::string& name)
    {
        made_.clear();
        const Workspace workspace(
            notebook, folder_.path(), device_,
            {known_, [this](const std::string& text) { made_ += text + ';'; }});
        const Array array = workspace.array(name, true);
        known_ = workspace.inputs();
        std::string text = formatArrayType(array.dtype(), array.shape());
        for (std::size_t i = 0; i < array.size(); ++i)
            text += " " + formatElement(array, i);
        return text;
    }

    std::string show(const std::string& cells) { return show(notebookOf(cells), "a"); }

    /// The expression's value, or its error after the place of the fault.
    std::string evaluate(const Notebook& notebook, const std::string& expression)
    {
        const Workspace workspace(notebook, folder_.path(), device_);
        try {
            return expr::formatValue(workspace.evaluate(expression, workspace));
        } catch (const Error& error) {
            return describe(problemFrom(error, {}), notebook);
        }
    }

    std::string evaluate(const std::string& cells, const std::string& expression)
    {
        return evaluate(notebookOf(cells), expression);
    }

private slots:
    void initTestCase()
    {
        folder_.put("grid.csv", "1,2,3\n4,5,6\n");
        folder_.put("four.csv", "1\n2\n3\n4\n");
    }

    void init() { known_.clear(); }

    void definitionsComeInAnyOrder()
    {
        QCOMPARE(
            show(R"(params = { n = "m + 1", m = "b.size", top = "max(b) * device.compute_units" }
                         arrays.a = { dtype = "int32", shape = ["n"], init = "top + i" }
                         arrays.b = { values = [1, "1 + 1"] })"),
            "int32[3] 16 17 18");
    }

    void aCycleIsNamed()
    {
        VERIFY_CONTAINS(evaluate("params = { x = 'y', y = 'z', z = 'x' }", "x"), "x → y → z → x");
        VERIFY_CONTAINS(evaluate("params.n = 'a.size'\narrays.a.shape = ['n']", "n"), "n → a → n");
        VERIFY_ERROR(Input, "a → a", show("arrays.a = { shape = [2], init = 'a + 1' }"));
    }

    void aLongChainIsRefusedBeforeTheStackEnds()
    {
        Notebook notebook;
        for (int i = 0; i < 999; ++i)
            notebook.params.push_back({fmt::format("p{}", i), fmt::format("p{} + 1", i + 1)});
        notebook.params.push_back({"p999", "0"});
        QCOMPARE(evaluate(notebook, "p900"), "99");
        VERIFY_CONTAINS(evaluate(notebook, "p0"), "More than 200 definitions");
    }

    void aFaultIsPlacedWhereItLies()
    {
        VERIFY_CONTAINS(evaluate("params.n = 'm'\narrays.a.shape = ['n']", "a.size"),
                        "Parameter n:");
        const std::string half = evaluate("arrays.a.shape = ['5 / 2']", "a.size");
        VERIFY_CONTAINS(half, "Array a, shape:");
        VERIFY_CONTAINS(half, "//");
        VERIFY_CONTAINS(evaluate("arrays.a.file = 'gone.npy'", "a.size"), "Array a, file:");
        VERIFY_CONTAINS(evaluate("params.a = 1\narrays.a.shape = [1]", "a"),
                        "both a parameter and");
        VERIFY_ERROR(Input, "one of 'init'", show("arrays.a = { init = 1, values = [1] }"));
        VERIFY_ERROR(Input, "needs a shape", show("arrays.a.init = 1"));
        VERIFY_ERROR(Input, "is an output", show("arrays.a.shape = [1]"));
        VERIFY_ERROR(Input, "[1] should be a list of 2", show("arrays.a.values = [[1, 2], [3]]"));
    }

    void aShapeCostsNoGeneratingAndTerabytesAreRefused()
    {
        const std::string cells = "arrays.a = { shape = [1e6, 1e6], init = 'random' }";
        QCOMPARE(evaluate(cells, "a.size"), "1000000000000");
        VERIFY_ERROR(Input, "TiB", show(cells));
    }

    void parametersInAShapeFollowTheFile()
    {
        const std::string bare = "params = { n = 9, m = 9 }\narrays.a.file = 'grid.csv'\n";
        QCOMPARE(evaluate(bare + "arrays.a.shape = ['n', 'm']", "10 * n + m"), "23");
        VERIFY_ERROR(Input, "interleave", show(bare + "arrays.a.shape = ['n']"));
        const std::string params = bare + "arrays.a.reshape = true\n";
        QCOMPARE(show(params + "arrays.a.shape = ['n']"), "float64[6] 1 2 3 4 5 6");
        QCOMPARE(show(params + "arrays.a.shape = ['n', 2]"), "float64[3, 2] 1 2 3 4 5 6");
        VERIFY_ERROR(Input, "whole rows of 4", show(params + "arrays.a.shape = ['n', 4]"));
        VERIFY_ERROR(Input, "can't both", show(params + "arrays.a.shape = ['n', 'n']"));
    }

    void filesThatDisagreeAreBothNamed()
    {
        VERIFY_CONTAINS(evaluate(R"(params.n = 1
                                    arrays.a = { file = "grid.csv", shape = ["n"] }
                                    arrays.b = { file = "four.csv", shape = ["n"] })",
                                 "n"),
                        "that of 'a' makes n = 6, and that of 'b' makes it 4");
    }

    void aGivenFileKeepsItsShapeAndTakesTheDeclaredType()
    {
        Notebook notebook = notebookOf(R"(params.n = 100
            arrays.a = { dtype = "int16", shape = ["n"], init = "random", seed = 1 }
            arrays.b = { shape = [7], init = "normal" })");
        giveFile(notebook.arrays[0], "grid.csv");
        giveFile(notebook.arrays[1], "four.csv");
        giveFile(notebook.arrays.emplace_back(ArrayDef{.name = "c"}), "four.csv");
        QCOMPARE(show(notebook, "a"), "int16[2, 3] 1 2 3 4 5 6");
        QCOMPARE(evaluate(notebook, "n"), "6");
        QCOMPARE(show(notebook, "b"), "float32[4] 1 2 3 4");
        QCOMPARE(show(notebook, "c"), "float64[4] 1 2 3 4");
    }

    void padExtendsTheLastAxisWithZeros()
    {
        QCOMPARE(show("arrays.a = { file = 'grid.csv', pad = 4 }"),
                 "float64[2, 4] 1 2 3 0 4 5 6 0");
        QCOMPARE(show("arrays.a = { shape = [2, 1], init = 'i + 1', pad = 2 }"),
                 "float32[2, 2] 1 0 2 0");
        VERIFY_ERROR(Input, "padded to 2", show("arrays.a = { file = 'grid.csv', pad = 2 }"));
    }

    void valuesAreMadeAgainOnlyIfWhatTheyDependOnChanges()
    {
        Notebook notebook = notebookOf(R"(params = { k = 2, other = 1 }
            arrays.a = { shape = [2], init = "k * b" }
            arrays.b = { shape = [2], init = "i + 1" })");
        QCOMPARE(show(notebook, "a"), "float32[2] 2 4");
        notebook.params[1].value = "5";
        QCOMPARE(show(notebook, "a"), "float32[2] 2 4");
        QCOMPARE(made_, "");
        notebook.params[0].value = "3";
        QCOMPARE(show(notebook, "a"), "float32[2] 3 6");
        QCOMPARE(made_, "Generating a;");
        notebook.arrays[1].init = "i";
        QCOMPARE(show(notebook, "a"), "float32[2] 0 3");
        QCOMPARE(made_, "Generating b;Generating a;");
    }

    void aFileIsReadAgainOnlyIfItOrItsOptionsChange()
    {
        folder_.put("live.csv", "x,y\n1,2\n");
        QCOMPARE(show("arrays.a = { file = 'live.csv', key = 'x' }"), "float64[1] 1");
        QCOMPARE(show("arrays.a = { file = 'live.csv', key = 'y' }"), "float64[1] 2");
        QCOMPARE(show("arrays.a = { file = 'live.csv', key = 'y', shape = [] }"), "float64[] 2");
        QCOMPARE(made_, "");
        const auto path = folder_.put("live.csv", "x,y\n1,7\n");
        last_write_time(path, last_write_time(path) + std::chrono::seconds(1));
        QCOMPARE(show("arrays.a = { file = 'live.csv', key = 'y' }"), "float64[1] 7");
    }

    void theSeedComesFromTheNameUnlessItIsGiven()
    {
        const Notebook notebook = notebookOf(R"([arrays]
            a = { shape = [3], init = "random" }
            b = { shape = [3], init = "random" }
            c = { shape = [3], init = "random", seed = 3826002220 })");
        QVERIFY(show(notebook, "a") != show(notebook, "b"));
        QCOMPARE(show(notebook, "a"), show(notebook, "c"));
    }
};

KERNELPAD_TEST(WorkspaceTest)
#include "workspace_test.moc"
