#include "examples.h"

#include <kernelpad/notebook/binding/bind_operation.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/editing/outdated.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/notebook/guessing/guess_operation.h>

#include <fmt/format.h>

using namespace kernelpad;
using namespace kernelpad::test;

class OperationsTest : public QObject {
    Q_OBJECT

    const DeviceInfo device_ = exampleGpu();
    Notebook notebook_;
    std::optional<OperationLaunch> launch_; ///< of the last step
    std::vector<Problem> errors_;
    std::map<std::string, ArrayType> types_;

    /// Works out every array and binds every step, and returns the errors.
    std::string inspect(const Notebook& notebook)
    {
        const Workspace workspace(notebook, {}, device_);
        errors_.clear();
        types_.clear();
        for (const ArrayDef& array : workspace.arrays())
            attempt(errors_, {}, [&] { types_.emplace(array.name, workspace.layout(array)); });
        for (const StepPath& path : allSteps(notebook))
            launch_ = bindOperation(path, StepScope(workspace), errors_);
        std::string text;
        for (const Problem& error : errors_)
            text += describe(error, notebook) + '\n';
        return text;
    }

    /// One step on a `src` of this type. Returns the errors, or else the type of `dest`.
    std::string bind(const std::string& op, const std::string& dtype, const std::string& shape,
                     const std::string& fields = {}, const std::string& cells = {})
    {
        notebook_ =
            notebookOf(fmt::format("arrays.src = {{ dtype = '{}', shape = {}, init = 1 }}\n{}\n"
                                   "[[steps]]\nop = '{}'\n{}",
                                   dtype, shape, cells, op, fields));
        const std::string errors = inspect(notebook_);
        return errors.empty() ? typeOf("dest") : errors;
    }

    std::string typeOf(const std::string& name) const
    {
        const auto found = types_.find(name);
        return found == types_.end() ? ""
                                     : formatArrayType(found->second.dtype, found->second.shape);
    }

    /// The label of the only error's fix, and the errors that are left after it.
    std::string tryFix()
    {
        if (errors_.size() != 1 || errors_[0].fixes.size() != 1)
            return "no single fix";
        const Problem problem = errors_.front();
        applyFix(notebook_, problem.place, problem.fixes.front());
        return problem.fixes.front().label + inspect(notebook_);
    }

    static constexpr auto mask3 = "arrays.mask = { shape = [3], init = 1 }";

private slots:
    void thePrimitivesShapeTheirResults()
    {
        QCOMPARE(bind("scan", "uint8", "[2, 3, 4]"), "uint64[2, 3, 4]");
        QCOMPARE(bind("scan", "uint8", "[4]", "", "arrays.dest.dtype = 'uint8'"), "uint8[4]");
        QCOMPARE(bind("select", "int16", "[4]"), "int16[4]");
        QCOMPARE(typeOf("count"), "uint64[1]");
        QCOMPARE(bind("histogram", "uint8", "[3, 4]"), "uint32[256]");
        QCOMPARE(bind("histogram", "float32", "[4]", "options = { bins = 7, low = 0, high = 1 }"),
                 "uint32[7]");
        QCOMPARE(bind("matmul", "float32", "[2, 3]", "args.a = 'src'",
                      "arrays.b = { shape = [3, 5], init = 1 }"),
                 "float32[2, 5]");
        QCOMPARE(launch_->flops, 2.0 * 2 * 3 * 5);
        QCOMPARE(bind("matmul", "float32", "[2, 3]",
                      "args.a = 'src'\noptions = { transpose_a = true, transpose_b = '1 > 0' }",
                      "arrays.b = { shape = [5, 2], init = 1 }"),
                 "float32[3, 5]");
    }

    void anOptionalResultIsMadeOnlyIfItIsWanted()
    {
        const auto order = [this](const char* fields, const char* cells) {
            const std::string dest = bind("sort", "float64", "[4]", fields, cells);
            return dest + ' ' + (launch_ ? std::to_string(launch_->arrays.size()) : "");
        };
        QCOMPARE(order("", ""), "float64[4] 2");
        QCOMPARE(order("", "params.order = 3"), "float64[4] 2");
        QCOMPARE(order("", "arrays.order.values = [1]"), "float64[4] 2");
        QCOMPARE(order("", "arrays.order = {}"), "float64[4] 3");
        QCOMPARE(order("", "checks = [{ array = 'order', equals = 'i' }]"), "float64[4] 3");
        QCOMPARE(order("args.order = 'places'", ""), "float64[4] 3");
        QCOMPARE(typeOf("places"), "uint32[4]");
    }

    void thePrimitivesRefuseWhatDoesNotFit()
    {
        VERIFY_CONTAINS(bind("sort", "int16", "[4]"), "'sort' takes int32, uint32");
        VERIFY_CONTAINS(bind("select", "int32", "[2, 2]"), "with one axis");
        VERIFY_CONTAINS(bind("select", "uint64", "[1]", "args.count = 'dest'",
                             "arrays.dest = { shape = [1], dtype = 'uint64' }"),
                        "another result");
        VERIFY_CONTAINS(bind("histogram", "float32", "[4]"), "needs the options low and high");
        VERIFY_CONTAINS(bind("histogram", "uint8", "[4]", "options.low = 300"), "from 300 to 256");
        VERIFY_CONTAINS(bind("histogram", "uint8", "[4]", "options.high = 'nan'"),
                        "must be a number");
        VERIFY_CONTAINS(bind("histogram", "uint8", "[4]", "options.bins = 0"), "at least one bin");
        const auto product = [this](const std::string& b) {
            return bind("matmul", "float32", "[2, 3]", "args.a = 'src'",
                        "arrays.b = { init = 1, " + b + " }");
        };
        VERIFY_CONTAINS(product("shape = [4, 5]"), "needs b to be float32[3, 5]");
        VERIFY_CONTAINS(product("shape = [3, 5], dtype = 'float64'"),
                        "needs b to be float32[3, 5]");
        VERIFY_CONTAINS(product("shape = [3]"), "two axes, and 'b' has the shape [3]");
    }

    void anUndeclaredResultGetsItsShapeAndType()
    {
        QCOMPARE(bind("transpose", "int16", "[3, 4]"), "int16[4, 3]");
        QCOMPARE(bind("hreduce", "uint8", "[3, 4]"), "uint64[3]");
        QCOMPARE(bind("hreduce", "uint8", "[3, 4]", "options.combine = 'max(a, b)'"), "uint8[3]");
        QCOMPARE(bind("hreduce", "float64", "[4]"), "float64[1]");
        QCOMPARE(bind("masked_sum", "complex64", "[3, 4]", "", mask3), "complex64[4]");
        QCOMPARE(bind("masked_sum", "complex64", "[3, 4]", "options.amplitudes = true", mask3),
                 "float32[4]");
        QCOMPARE(bind("percentile5", "complex64", "[3, 4]"), "float32[5, 3]");
        QCOMPARE(bind("percentile5", "float32", "[4]"), "float32[5, 1]");
        QCOMPARE(bind("fft", "complex64", "[2, 3, 7]", "options.dims = 2"), "complex64[2, 3, 7]");
        QCOMPARE(bind("fft", "float64", "[3, 7]"), "complex128[3, 4]");
    }

    void aDeclaredResultMayLeaveOutAnything()
    {
        QCOMPARE(bind("transpose", "int16", "[3, 4]", "", "arrays.dest = {}"), "int16[4, 3]");
        QCOMPARE(bind("fft", "complex64", "[3, 4]", "", "arrays.dest.dtype = 'float32'"),
                 "float32[3, 6]");
        QCOMPARE(bind("fft", "complex64", "[1]", "", "arrays.dest.dtype = 'float32'"),
                 "float32[1]");
        QCOMPARE(bind("fft", "complex64", "[3, 4]", "", "arrays.dest.shape = [3, 7]"),
                 "float32[3, 7]");
        QCOMPARE(bind("percentile5", "float32", "[4]", "", "arrays.dest.shape = [5]"),
                 "float32[5]");
        QCOMPARE(launch_->types.back().shape, (Shape{5, 1}));
    }

    void laterDefinitionsCanUseAResult()
    {
        const Notebook notebook = notebookOf(R"(params.n = "sums.size"
            arrays = { a = { dtype = "int8", shape = [3, 4], init = 1 }, b.shape = ["n"] }
            steps = [{ op = "transpose", args = { src = "a", dest = "t" } },
                     { op = "hreduce", args = { src = "t", dest = "sums" } }])");
        QCOMPARE(inspect(notebook), "");
        QCOMPARE(typeOf("b"), "float32[4]");
        QCOMPARE(arrayNames(notebook), (std::vector<std::string>{"a", "b", "t", "sums"}));
        QCOMPARE(unusedName(notebook, "sums"), "sums2");
        QCOMPARE(typeOf("t"), "int8[4, 3]");

        Notebook guessed = notebook;
        addGuessedStep(guessed, {"k", {constPointer("sums")}}, "");
        QCOMPARE(guessed.arrays.size(), 2U);
    }

    void resultsThatShapeEachOtherAreACycle()
    {
        VERIFY_CONTAINS(inspect(notebookOf(R"(steps = [{ op = "transpose" },
            { op = "transpose", args = { src = "dest", dest = "src" } }])")),
                        "cycle: dest → src → dest");
    }

    void aWrongSourceIsOneErrorAtItsArgument()
    {
        QCOMPARE(bind("transpose", "float32", "[8]"),
                 "Step 1 (transpose), argument src: 'transpose' takes an array with two axes, and "
                 "'src' has the shape [8]. Give it a shape such as [rows, columns].\n");
        VERIFY_CONTAINS(bind("hreduce", "float32", "[2, 2, 2]"), "one or two axes");
        VERIFY_CONTAINS(bind("fft", "float32", "[]"), "at least one axis");
        VERIFY_CONTAINS(bind("percentile5", "float64", "[8]"),
                        "takes float32 or complex64, and 'src' holds float64");
        QCOMPARE(tryFix(), "Convert src to float32");
        VERIFY_CONTAINS(bind("fft", "float32", "[8]", "args.src = [1]"), "the name of an array");
        VERIFY_CONTAINS(bind("fft", "float32", "[8]", "args.src = 'scr'"), "Did you mean 'src'?");
    }

    void aWrongResultOrMaskSaysWhatItShouldBe()
    {
        VERIFY_CONTAINS(bind("transpose", "int8", "[3, 4]", "", "arrays.dest.shape = [3, 4]"),
                        "argument dest: 'dest' is float32[3, 4], but with 'src' as int8[3, 4], "
                        "'transpose' needs dest to be int8[4, 3].");
        QCOMPARE(tryFix(), "Let transpose shape dest");
        VERIFY_CONTAINS(bind("fft", "complex64", "[4]", "", "arrays.dest.dtype = 'float64'"),
                        "to be float32[6]");
        QCOMPARE(tryFix(), "Let fft shape dest");
        QCOMPARE(typeOf("dest"), "float32[6]");
        VERIFY_CONTAINS(bind("fft", "complex64", "[8]", "", "arrays.dest.shape = [8]"),
                        "For a complex result, give it the dtype complex64.");
        QCOMPARE(tryFix(), "Let fft shape dest");
        QCOMPARE(typeOf("dest"), "complex64[8]");
        VERIFY_CONTAINS(bind("masked_sum", "float32", "[4, 3]", "", mask3),
                        "needs mask to be float32[4]");
        bind("masked_sum", "float32", "[3, 4]", "",
             "arrays.mask = { dtype = 'bool', shape = [3], init = 1 }");
        QCOMPARE(tryFix(), "Convert mask to float32");
        VERIFY_CONTAINS(bind("masked_sum", "float32", "[3, 4]"), "needs an array for mask");
        QCOMPARE(tryFix(), "Add array mask");
        VERIFY_CONTAINS(bind("fft", "complex64", "[4]", "args.dest = 'src'"), "while it reads it");
        VERIFY_CONTAINS(bind("fft", "complex64", "[4]", "args.dest = '2x'"),
                        "Step 1 (fft), argument dest: '2x' can't be a name");
        VERIFY_CONTAINS(bind("fft", "complex64", "[4]", "", "params.dest = 1"),
                        "both a parameter and an array");
    }

    void anUnknownNameGetsTheNearest()
    {
        VERIFY_CONTAINS(bind("transpos", "int8", "[3, 4]"),
                        "op: There is no built-in operation 'transpos'. Did you mean 'transpose'?");
        QCOMPARE(tryFix(), "Use transpose");
        VERIFY_CONTAINS(bind("fft", "float32", "[4]", "args.dst = 'b'"),
                        "'fft' has no argument 'dst'. Did you mean 'dest'? It has src and dest.");
        VERIFY_CONTAINS(bind("fft", "float32", "[4]", "options.dim = 1"),
                        "option dim: 'fft' has no option 'dim'. Did you mean 'dims'?");
        QCOMPARE(tryFix(), "Remove dim");
    }

    void aWrongOptionIsAnErrorAtThatOption()
    {
        const auto columns = [&](const char* op, const std::string& range) {
            return bind(op, "float32", "[3, 8]", "options.columns = " + range);
        };
        VERIFY_CONTAINS(columns("hreduce", "[2, 9]"), "option columns: 'src' has 8 columns");
        VERIFY_CONTAINS(columns("hreduce", "[5, 4]"), "no range from 5 up to 4");
        VERIFY_CONTAINS(columns("hreduce", "[-1, 4]"), "The first column");
        for (const char* range : {"4", "[1, 2, 3]", "[[1], 2]", "{ a = 1, b = 2 }"})
            VERIFY_CONTAINS(columns("hreduce", range), "two numbers");
        QCOMPARE(columns("hreduce", "[4, 4]"), "float32[3]");
        VERIFY_CONTAINS(columns("percentile5", "[4, 4]"), "at least one column");
        for (const char* dims : {"options.dims = 0", "options.dims = 3"})
            VERIFY_CONTAINS(bind("fft", "float32", "[3, 8]", dims), "option dims: 'fft' can't");
        VERIFY_CONTAINS(bind("fft", "float32", "[8]", "options.inverse = true"), "always forward");
        VERIFY_CONTAINS(bind("fill", "uint8", "[8]", "args.data = 'src'\noptions.value = 256"),
                        "option value: The value for 'src'");
        VERIFY_CONTAINS(bind("fill", "uint8", "[8]", "args.data = 'src'\noptions.value = [1]"),
                        "takes one value");
    }

    void integersHaveNoInfiniteIdentity()
    {
        for (const char* identity : {"options.identity = -inf", "options.identity = 'INFINITY'"}) {
            VERIFY_CONTAINS(bind("hreduce", "int32", "[3, 4]", identity),
                            "option identity: It doesn't fit 'src': int32 has no INFINITY.");
            QCOMPARE(bind("hreduce", "float32", "[3, 4]", identity), "float32[3]");
        }
        QCOMPARE(bind("hreduce", "int32", "[3, 4]", "options.identity = 'INT_MIN'"), "int64[3]");
    }

    void ratesCountWhatIsReadAndWritten()
    {
        const auto costs = [&] { return fmt::format("{} {}", launch_->bytes, launch_->flops); };
        bind("transpose", "int16", "[3, 4]");
        QCOMPARE(costs(), "48 0");
        bind("hreduce", "float32", "[3, 100]", "options.columns = [10, 20]");
        QCOMPARE(costs(), "132 30");
        bind("fft", "complex64", "[3, 8]");
        QCOMPARE(costs(), "384 360");
        bind("fft", "complex64", "[3, 5]", "", "arrays.dest.dtype = 'float32'");
        QCOMPARE(costs(), "216 180");
        bind("fft", "complex64", "[3, 8]", "bytes = 'src.size'\nflops = 7");
        QCOMPARE(costs(), "24 7");
    }

    void anAddedStepBindsInAnyNotebook()
    {
        for (const char* cells :
             {"", "params = { src = 1, data = 2, mask = 3 }", "arrays.src.shape = [4, 4]",
              "arrays.a = { dtype = 'int8', shape = [7], init = 1 }",
              "arrays.a = { dtype = 'complex64', shape = [3, 7], init = 1 }"}) {
            Notebook chain = notebookOf(cells);
            for (const OperationInfo& operation : builtInOperations()) {
                inspect(chain);
                addOperationStep(chain, operation, types_);
                QCOMPARE(inspect(chain), "");
            }
        }
        Notebook notebook = notebookOf("arrays.a = { shape = [3, 7], init = 1 }");
        inspect(notebook);
        addOperationStep(notebook,
                         *std::ranges::find(builtInOperations(), "transpose", &OperationInfo::name),
                         types_);
        VERIFY_CONTAINS(formatNotebook(notebook), R"({ src = "a", dest = "a_transpose" })");
    }

    void anEditOutdatesTheOperationsThatDependOnIt()
    {
        const Notebook ran = notebookOf(R"(params.level = 1
            arrays = { src = { shape = [3, 4], init = 1 }, data.shape = [2], like.shape = ["sums.size"] }
            steps = [{ op = "transpose" }, { op = "fill", options.value = "level" },
                     { op = "hreduce", args = { src = "dest", dest = "sums" } }]
            checks = [{ array = "sums", equals = 3 }])");
        const auto outdatedBy = [&](const std::function<void(Notebook&)>& edit) {
            Notebook now = ran;
            edit(now);
            const Outdated outdated = findOutdated(ran, now, {});
            std::string steps;
            for (const StepPath& path : outdated.steps)
                steps += std::to_string(path.front());
            return fmt::format("{}|{}|{}", fmt::join(outdated.arrays, " "), steps,
                               outdated.checks.size());
        };
        QCOMPARE(outdatedBy([](Notebook& now) { now.program.source = "int unused;"; }), "||0");
        QCOMPARE(outdatedBy([](Notebook& now) { now.params[0].value = "2"; }), "data|1|0");
        QCOMPARE(outdatedBy([](Notebook& now) { now.arrays[0].init = "2"; }),
                 "dest like src sums|02|1");
        QCOMPARE(outdatedBy([](Notebook& now) {
                     now.steps[2].as<OperationStep>()->options = {{.key = "combine"}};
                 }),
                 "like sums|2|1");
    }
};

KERNELPAD_TEST(OperationsTest)
#include "operations_test.moc"
