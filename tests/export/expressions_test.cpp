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
            const bool exact = isInteger(array.dtype) || itemSize(array.dtype) < 8 ||
                               findNamed(notebook.arrays, array.name)->init == " random";
            notebook.checks.push_back(
                {.array = array.name, .equals = name, .rtol = exact ? "0" : ""});
        }
        QVERIFY(notebook.checks.size() > 60);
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
        QCOMPARE(countOf(ran.out, ": passed, 12 compared"), worker_.notebook.checks.size());
    }

private:
    Worker worker_;
};

KERNELPAD_TEST(ExpressionsTest)
#include "expressions_test.moc"
