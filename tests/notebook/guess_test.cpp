#include "examples.h"

#include <kernelpad/notebook/binding/bind_step.h>
#include <kernelpad/notebook/guessing/guess.h>

#include <fmt/format.h>
#include <rapidcheck.h>

using namespace kernelpad;
using namespace kernelpad::test;

class GuessTest : public QObject {
    Q_OBJECT

    Notebook notebook_;

    /// The guesses for a kernel with this body, in one line, and then any error in binding them.
    std::string guess(const KernelSignature& kernel, const std::string& body,
                      const Shape& global = {})
    {
        addGuessedStep(notebook_, kernel, "kernel void k() {" + body + "}", global);
        std::string text;
        for (const Definition& param : notebook_.params)
            text += fmt::format("{}={} ", param.name, param.value);
        for (const ArrayDef& array : notebook_.arrays)
            text += fmt::format("{}[{}]={} ", array.name, fmt::join(*array.shape, ","),
                                array.isOutput() ? "output" : array.init);
        const KernelStep& step = *notebook_.steps.back().as<KernelStep>();
        text += fmt::format("<{}|{}>", fmt::join(step.global, ","), fmt::join(step.local, ","));

        const DeviceInfo device = exampleGpu();
        const Workspace workspace(notebook_, {}, device);
        std::vector<Problem> errors;
        bindStep({notebook_.steps.size() - 1}, {kernel}, StepScope(workspace), errors);
        return errors.empty() ? text : text + " error: " + errors[0].message;
    }

    std::string afresh(std::vector<KernelArgument> args, const std::string& body,
                       const Shape& global = {})
    {
        notebook_ = {};
        return guess({"k", std::move(args)}, body, global);
    }

private slots:
    void init() { notebook_ = {}; }

    void anArraysUseDecidesHowItStarts()
    {
        QCOMPARE(
            afresh({pointer("in"), pointer("out"), pointer("both"), pointer("sum"), value("len")},
                   "int i = get_global_id(0); out[i] = in[2 * i]; both[i] *= 2; *sum += 1;"),
            "len=4096 in[len,2]=random out[len]=output both[len]=random sum[1]=zeros <len|>");
    }

    void eachSideOfAMatrixIsFoundFromItsIndices()
    {
        QCOMPARE(
            afresh({value("M"), value("N"), value("K"), pointer("A"), pointer("B"), pointer("C")},
                   "int r = get_global_id(0), c = get_global_id(1);"
                   "for (int k = 0; k < K; k++) s += A[r * K + k] * B[N * k + c];"
                   "C[c + r * N] = s;"),
            "M=256 N=256 K=256 A[M,K]=random B[K,N]=random C[M,N]=output <M,N|>");
    }

    void aGridMayBeWalkedInOneDimension()
    {
        QCOMPARE(afresh({pointer("a"), value("imageWidth"), value("image_height")},
                        "int i = get_global_id(0); if (i < imageWidth * image_height) a[i] = 0;"),
                 "imageWidth=256 image_height=256 a[image_height,imageWidth]=output "
                 "<imageWidth * image_height|>");
    }

    void aVolumeMayBeWalkedInTwo()
    {
        QCOMPARE(afresh({pointer("a"), value("nx"), value("ny"), value("nz")},
                        "int x = get_global_id(0), y = get_global_id(1);"
                        "for (int z = 0; z < nz; z++) a[(z * ny + y) * nx + x] = 0;"),
                 "nx=64 ny=64 nz=64 a[nz,ny,nx]=output <nx,ny|>");
    }

    void aKernelWithABoundsTestGetsARoundedRange()
    {
        QCOMPARE(afresh({pointer("sums"), localPointer("t"), value("n")},
                        "int i = get_global_id(0); if (i < n) sums[get_group_id(0)] = 0;"),
                 "n=4096 sums[divup(n, 64)]=output <roundup(n, local0)|64>");
    }

    void theLocalSizeFollowsATileOrAGivenRange()
    {
        const std::string tiled = "local float t[T][T + 1]; barrier(0); get_local_id(1);";
        notebook_.program.options = "-D T=12";
        QCOMPARE(guess({"k"}, tiled), "width=264 height=264 <width,height|12,12>");
        notebook_ = notebookOf("params.tile = 4\nprogram.defines.T = 'tile'");
        VERIFY_CONTAINS(guess({"k"}, tiled), "|4,4>");
        QCOMPARE(afresh({}, "barrier(0);", {1000}), "n=1000 <n|8>");
        QCOMPARE(afresh({pointer("a")}, "", {30, 20}),
                 "width=30 height=20 a[height,width]=random <width,height|>");
    }

    void aRequiredSizeIsRespected()
    {
        QCOMPARE(guess({"k", {localPointer("t")}, {1000, 1, 1}}, ""), "n=5000 <n|>");
        QCOMPARE(formatSetting(notebook_.steps[0].args.at(0)), R"({ local = "local0" })");
    }

    void localMemoryHasRoomForBordersAndTables()
    {
        afresh({localPointer("plain"), localPointer("tile"), localPointer("counts")},
               "int x = get_local_id(0); plain[x] = tile[x + RADIUS]; atomic_inc(&counts[v]);");
        QCOMPARE(formatSetting({.kind = Setting::Kind::Table, .items = notebook_.steps[0].args}),
                 R"toml({ plain = { local = "local0" }, tile = { local = "2 * local0" }, )toml"
                 R"toml(counts = { local = "max(local0, 256)" } })toml");
    }

    void scalarsGoByTheirNames()
    {
        const TypeLayout real = numberType(DType::Float32);
        QCOMPARE(afresh({value("n"), value("count"), value("maxIter"), value("num_bins"),
                         value("offset"), value("alpha", real), value("dt", real)},
                        ""),
                 "n=4096 count=n maxIter=100 num_bins=256 offset=0 alpha=2.0 dt=0.01 <n|>");
    }

    void aSecondStepSharesWhatTheNotebookHas()
    {
        notebook_ =
            notebookOf("params = { n = 10, b = 1 }\narrays.a = { shape = ['n'], init = 1 }");
        QCOMPARE(guess({"k", {pointer("a"), pointer("b"), value("n")}}, ""),
                 "n=10 b=1 a[n]=1 b_[n]=random <n|>");
    }

    void guessesAreMarkedInTheFileUntilTheyAreEdited()
    {
        afresh({pointer("a")}, "");
        Notebook reopened = parseNotebook(formatNotebook(notebook_), "a.kpad");
        QVERIFY(isGuess(reopened.arrays[0].comments, ""));
        QVERIFY(isGuess(reopened.steps[0].comments, "global"));
        QVERIFY(isGuess(reopened.paramComments, "n"));
        clearGuess(reopened.paramComments, "n");
        VERIFY_CONTAINS(formatNotebook(reopened), "\nn = 4096\n");
    }

    void whateverTheTextAndNamesTheGuessesBind()
    {
        const std::vector<std::string> names{"n", "width", "height", "depth", "a", "i", "in", "N"};
        std::vector<std::string> words{"[", "]", "(", ")", "*", "+", "<", "=", ";", "%", ",", "&"};
        words.insert(words.end(),
                     {"0", "2", "local", "barrier", "x", "get_global_id(1)", "get_local_id(2)",
                      "get_group_id(0)", "x = get_global_id(0);", "a[x * n + i]"});
        words.insert(words.end(), names.begin(), names.end());
        QVERIFY(rc::check([&] {
            std::vector<KernelArgument> args;
            args.reserve(names.size());
            for (const std::string& name : names)
                args.push_back(*rc::gen::element(
                    value(name), value(name), pointer(name), image2d(name), value("_" + name),
                    localPointer(name), sampler(name), pointer(name, structType())));
            const auto body =
                *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(words));
            const std::string guesses = afresh(args, fmt::format("{}", fmt::join(body, " ")));
            RC_LOG() << guesses;
            RC_ASSERT(guesses.find("error") == std::string::npos);
        }));
    }
};

KERNELPAD_TEST(GuessTest)
#include "guess_test.moc"
