#include "export/programs.h"
#include "support/worker.h"

#include <kernelpad/export/export.h>
#include <kernelpad/io/write.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto names = R"(
    params = { n = 7, minus = -3, half = 0.5, z = "1 - 2j" }
    [arrays]
    flags = { dtype = "bool", shape = [3, 4], init = "random" }
    bytes = { dtype = "uint8", shape = [3, 4], init = "random" }
    shorts = { dtype = "int16", shape = [3, 4], init = "i * 5000 - 30000" }
    huge = { dtype = "uint64", shape = [3, 4], init = "2**64 - 1 - i * 2**60" }
    halves = { dtype = "float16", shape = [3, 4], init = "random" }
    singles = { dtype = "float32", shape = [3, 4], init = "normal" }
    reals = { dtype = "float64", shape = [3, 4], init = "normal" }
    waves = { dtype = "complex64", shape = [3, 4], init = "normal" }
    one = { dtype = "int32", values = [5] }
)";

} // namespace

class ExpressionsTest : public QObject {
    Q_OBJECT

private slots:
    /// Each expression is an array's init, and is checked against a file of Kernelpad's values.
    /// Most are also what a check expects of a few elements of that file.
    void initTestCase()
    {
        Notebook notebook = Worker::notebookOf("", names);
        const std::size_t given = notebook.arrays.size();
        std::ifstream file(projectFile("tests/data/export/expressions.txt"));
        std::string init;
        std::getline(file, init);
        for (std::string dtype; file >> dtype && std::getline(file, init);)
            notebook.arrays.push_back({fmt::format("line{}", notebook.arrays.size() - given + 2),
                                       parseDType(dtype),
                                       {{"3", "4"}},
                                       init});
        QCOMPARE(worker_.run({.depth = RunRequest::Depth::Inspect, .notebook = notebook}), "");

        for (const ArrayResult& array : std::span(worker_.outcome.report.arrays).subspan(given)) {
            const std::string name = "own_" + array.name;
            io::writeArrays(worker_.folder / (name + ".npy"), {{name, array.before->array}});
            notebook.arrays.push_back({.name = name, .file = name + ".npy"});
            const std::string made = findNamed(notebook.arrays, array.name)->init;
            const bool exact =
                isInteger(array.dtype) || itemSize(array.dtype) < 8 || made == " random";
            notebook.checks.push_back(
                {.array = array.name, .equals = name, .rtol = exact ? "0" : ""});
            // An int8 loses digits on the way in, so it doesn't equal its own init.
            if (made.find("rand") == std::string::npos && made != " normal" &&
                array.dtype != DType::Int8) {
                notebook.checks.push_back(
                    {.array = name, .equals = made, .where = "i0 != 1 and i1 % 3 == 0"});
                ++selective_;
            }
        }
        QVERIFY(notebook.checks.size() - selective_ > 60);
        QVERIFY(selective_ > 40);
        QCOMPARE(worker_.run({.depth = RunRequest::Depth::Inspect, .notebook = notebook}), "");
    }

    void programsComputeWhatKernelpadDoes_data() { addKinds({"cpp", "python"}); }
    void programsComputeWhatKernelpadDoes()
    {
        const Folder folder;
        host::saveFiles(folder.path(), host::exportFiles(worker_.notebook, worker_.outcome.report,
                                                         host::parseTarget(currentKind())));
        const Printed ran = runExported(folder.path(), currentKind());
        const QString rest =
            QString::fromStdString(ran.out).remove(QRegularExpression(".*: passed.*\n"));
        QVERIFY2(ran.exit == 0, qPrintable(rest));
        QCOMPARE(countOf(ran.out, ": passed, 12 compared"),
                 worker_.notebook.checks.size() - selective_);
        QCOMPARE(countOf(ran.out, ": passed, 4 compared"), selective_);
    }

    void aCheckWorksOutOnlyWhatItSelects_data() { addKinds({"cpp", "python"}); }
    void aCheckWorksOutOnlyWhatItSelects()
    {
        Notebook notebook = Worker::notebookOf("", R"(
            arrays.a = { dtype = "int32", shape = [2, 5], init = "i" }
            arrays.single = { dtype = "int32", shape = [], init = "3" }
        )");
        notebook.checks = {
            {.array = "a", .equals = "a[i + 7] - 7", .where = "i < 3"},
            {.array = "a", .equals = "sum(a[k + 5] > 0 for k in range(i))", .where = "i < 6"},
            {.array = "a", .equals = "a + (i == 8)", .where = "a > 4"},
            {.array = "a", .equals = "sum(1 for k in range(i))", .where = "a.size > 10"},
            {.array = "single", .equals = "i + 3", .where = "single > 0"}};
        Worker worker;
        QCOMPARE(worker.run({.depth = RunRequest::Depth::Inspect, .notebook = notebook}), "");
        const Folder folder;
        host::saveFiles(folder.path(), host::exportFiles(worker.notebook, worker.outcome.report,
                                                         host::parseTarget(currentKind())));
        const Printed ran = runExported(folder.path(), currentKind());
        QCOMPARE(ran.exit, 1);
        VERIFY_CONTAINS(ran.out, "a: passed, 3 compared.\n"
                                 "a: passed, 6 compared.\n"
                                 "a: FAILED in 1 of 5. Element 8 is 8, expected 9.\n"
                                 "a: FAILED: no element is selected.\n"
                                 "single: passed, 1 compared.\n");
    }

private:
    std::size_t selective_ = 0; ///< checks with a `where`
    Worker worker_;
};

KERNELPAD_TEST(ExpressionsTest)
#include "expressions_test.moc"
