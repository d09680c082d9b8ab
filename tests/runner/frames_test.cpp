#include "support/test.h"
#include "support/worker.h"

#include <kernelpad/notebook/editing/controls.h>
#include <kernelpad/protocol/ask_messages.h>
#include <kernelpad/runner/examples.h>
#include <kernelpad/runner/reel.h>

#include <random>
#include <set>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto walkSource = R"(
__kernel void walk(__global const int *from, __global int *to, __global const int *by, int gain, int k)
{ int i = get_global_id(0); to[i] = from[i] + gain * by[i] + k; }
__kernel void halve(__global int *from) { from[get_global_id(0)] /= 2; }
)";

/// Its last step spoils what the loop would go on from.
constexpr auto walkCells = R"(
[params]
n = 4
gain = 1
passes = 40
stride = 1
[arrays]
from = { dtype = "int32", shape = "n", init = "i" }
to = { dtype = "int32", shape = "n" }
by = { dtype = "int32", shape = "n", init = "i * stride + stride" }
unused = { shape = 100, init = "random" }
[[steps]]
repeat = "passes"
index = "k"
swap = ["from", "to"]
steps = { kernel = "walk", global = "n" }
[[steps]]
kernel = "halve"
global = "n"
)";

Notebook walkWith(const std::map<std::string, int>& params = {})
{
    Notebook notebook = Worker::notebookOf(walkSource, walkCells);
    for (const auto& [name, value] : params)
        findNamed(notebook.params, name)->value = std::to_string(value);
    return notebook;
}

} // namespace

/// The quick runs of Live and Play, and the questions about their arrays.
class FramesTest : public QObject {
    Q_OBJECT

    Worker worker_;

    const RunReport& report() const { return worker_.outcome.report; }

    std::string frame(const Notebook& notebook, const FrameRequest& wanted = {})
    {
        return worker_.run({.notebook = notebook, .inputs = report().inputs, .frame = wanted});
    }

    Values play(Reel& reel, std::size_t pass, const Reel::Version& current)
    {
        while (!reel.frameAt(pass)) {
            const auto [request, version] = reel.requestFor(pass, current);
            if (!frame(version->notebook, request).empty())
                return {};
            reel.add(version, box(report()));
        }
        worker_.outcome.report = *reel.frameAt(pass);
        return worker_.values("from");
    }

    AskResult ask(const std::string& question)
    {
        AskResult result;
        QEventLoop loop;
        worker_.client.send(box(AskRequest{{question}, report().arrays, report().params}),
                            {.onEnd = [&](const Ending& ending) {
                                result = unbox<AskReport>(ending.answer)->results.front();
                                loop.quit();
                            }});
        loop.exec();
        return result;
    }

    /// "int64[2]: 1 2", a value, or an error.
    std::string answer(const std::string& question)
    {
        const AskResult result = ask(question);
        if (!result.array)
            return result.value + result.error;
        const Array& array = result.array->array;
        std::string text = formatArrayType(array.dtype(), array.shape()) + ':';
        for (std::size_t i = 0; i < std::min<std::size_t>(array.size(), 6); ++i)
            text += ' ' + formatElement(array, i);
        return text;
    }

private slots:
    void aFrameIsWhatARunOfSoManyPassesGives()
    {
        std::optional<LoopState> state;
        for (const int pass : {1, 2, 7, 8}) {
            QCOMPARE(worker_.run({.notebook = walkWith({{"passes", pass}})}), "");
            const Values whole = worker_.values("from");
            if (pass == 7)
                worker_.client.stop(); // a fresh worker goes on as well
            QCOMPARE(frame(walkWith(), {pass, state}), "");
            QCOMPARE(worker_.values("from"), whole);
            QCOMPARE(report().steps.front().launches, pass - (state ? state->pass : 0));
            state = report().loop;
        }
        QCOMPARE(frame(walkWith(), {99, state}), "");
        QVERIFY(report().loop->pass == 40 && report().loop->hasEnded());
        QCOMPARE(frame(walkWith({{"n", 5}}), {20, state}), "");
        QCOMPARE(report().loop->pass, 0U);
    }

    void aLoopThatSwapsUnequalArraysOrEndsByItselfPlaysAsItRuns()
    {
        Notebook notebook = walkWith();
        findNamed(notebook.arrays, "to")->shape = {"n + 3"};
        findNamed(notebook.arrays, "to")->init = "7";
        notebook.steps.front().as<LoopStep>()->condition = "from[0] < 12";
        QCOMPARE(worker_.run({.notebook = notebook}), "");
        const std::array whole{worker_.values("from"), worker_.values("to")};
        const std::size_t passes = report().loops.front().passes;
        for (std::optional<LoopState> state; !state || !state->hasEnded(); state = report().loop)
            QCOMPARE(frame(notebook, {state ? state->pass + 1 : 0, state}), "");
        QCOMPARE(report().loop->pass, passes);
        QCOMPARE((std::array{worker_.values("from"), worker_.values("to")}), whole);
    }

    void onlyWhatHasChangedIsMadeAndUploaded()
    {
        std::string made;
        worker_.onNotice = [&](const Notice& notice) {
            if (const auto* progress = std::get_if<Progress>(&notice))
                made += progress->stage == Progress::Stage::Preparing ? progress->text + ';' : "";
        };
        const auto forget = qScopeGuard([this] { worker_.onNotice = [](const Notice&) {}; });
        Notebook notebook = Worker::notebookOf(walkSource, walkCells);
        notebook.steps = notebook.steps.front().as<LoopStep>()->steps;
        notebook.params.push_back({"k", "0"});
        const auto after = [&](const char* param, const char* value) {
            made.clear();
            findNamed(notebook.params, param)->value = value;
            const std::string errors = frame(notebook);
            return fmt::format("{}{}{} up, {}", errors, made, report().upload.bytes,
                               worker_.values("to").back());
        };
        QCOMPARE(after("n", "100"), "Generating from;Generating by;800 up, 199");
        QCOMPARE(after("gain", "2"), "0 up, 299");
        QCOMPARE(after("stride", "3"), "Generating by;400 up, 699");
        QCOMPARE(worker_.run({.notebook = notebook, .inputs = report().inputs}), "");
        QCOMPARE(report().upload.bytes, 800U);
    }

    void anyPassComesBackAsItWasPlayed()
    {
        Reel reel(0); // as if the arrays were huge
        std::vector<Values> played;
        for (int pass = 0; pass <= 30; ++pass)
            played.push_back(
                play(reel, pass, box(RunRequest{.notebook = walkWith({{"gain", pass / 4}})})));
        QCOMPARE(std::set(played.begin(), played.end()).size(), 30U); // the first pass adds nothing
        QVERIFY(reel.keptBytes() <= 3 * 4 * 16);

        const Reel::Version other = box(RunRequest{.notebook = walkWith({{"gain", 1000}})});
        std::mt19937 random(1); // NOLINT(cert-msc51-cpp)
        for (int jump = 0; jump < 20; ++jump) {
            const std::size_t pass = random() % played.size();
            QCOMPARE(play(reel, pass, other), played[pass]);
        }
        reel.cutAfter(10);
        QCOMPARE(play(reel, 10, other), played[10]);
        QVERIFY(play(reel, 11, other).front() >= 500);
    }

    void theExamplesHoldAtTheEndsOfTheirSliders()
    {
        for (const char* name : {"mandelbrot", "heat", "life", "nbody", "filters"}) {
            Notebook example = loadExample(name).notebook;
            QVERIFY2(std::ranges::count_if(example.controls, hasSlider) >= 2, name);
            for (const auto& [param, value] :
                 {std::pair("passes", "600"), {"frames", "5"}, {"n", "256"}, {"generations", "20"}})
                if (Definition* found = findNamed(example.params, param))
                    found->value = value;
            for (const ControlDef& control : example.controls)
                for (const std::string& end : {control.min, control.max}) {
                    Notebook notebook = example;
                    // Heat's rate is meant to blow up, and the longest loops take long.
                    if (end.empty() || end == "0.3" || end == "10000")
                        continue;
                    findNamed(notebook.params, control.name)->value = end;
                    const std::string errors = worker_.run({.notebook = notebook});
                    QVERIFY2(errors.empty(),
                             fmt::format("{} = {}: {}", control.name, end, errors).c_str());
                }
        }
    }

    void aLargeRunIsRightAndTellsOfEachStage()
    {
        std::string stages;
        worker_.onNotice = [&](const Notice& notice) {
            if (const auto* progress = std::get_if<Progress>(&notice);
                progress && progress->fraction < 0)
                stages += progress->text + ';';
        };
        const auto forget = qScopeGuard([this] { worker_.onNotice = [](const Notice&) {}; });
        Notebook hello = loadExample("hello").notebook;
        hello.params.front().value = "9_000_001"; // more than one piece, and no round number
        QCOMPARE(worker_.run({.notebook = hello}), "");
        VERIFY_CONTAINS(stages, "Generating a;Summarising;");
        VERIFY_CONTAINS(
            stages,
            "Uploading a;Running twice;Reading back;Reading back a;Summarising a;Checking;");
        QCOMPARE(report().readBack.bytes, 36'000'004U);
        // The buffer is used again, after its pages have been given back.
        hello.program.source = "__kernel void twice(__global float *a)"
                               "{ int i = get_global_id(0); a[i] *= i == 8999999 ? 3 : 2; }";
        VERIFY_CONTAINS(worker_.run({.notebook = hello, .inputs = report().inputs}), "a[8999999]");
        QCOMPARE(report().arrays.front().failedCount, 1U);
        hello.steps.front().as<KernelStep>()->global = {"a.size + 2"};
        VERIFY_CONTAINS(worker_.run({.notebook = hello, .inputs = report().inputs}),
                        "2 elements past the end");
    }

    void aQuestionGivesAValueOrAnArray()
    {
        QCOMPARE(worker_
                     .run("__kernel void k(__global int *A, __global float *half_) "
                          "{ int i = get_global_id(0); A[i] *= 10; if (i < 1) half_[i] = 1; }",
                          "[params]\nn = 3\n[arrays]\nA = { dtype = 'int32', shape = [2, 'n'], "
                          "init = 'i' }\n"
                          "half_ = { shape = 2 }\nlong_ = { shape = 100000, init = 'i' }\n"
                          "[[steps]]\nkernel = 'k'\nglobal = 6")
                     .substr(0, 7),
                 "warning");
        QCOMPARE(answer("sum(A) / n"), "50.0");
        QCOMPARE(answer("A[1, 2] - A.before[5]"), "45");
        QCOMPARE(answer("A"), "int32[2, 3]: 0 10 20 30 40 50");
        QCOMPARE(answer("A - A.before"), "int64[2, 3]: 0 9 18 27 36 45");
        QCOMPARE(answer("A / max(A)"), "float64[2, 3]: 0 0.2 0.4 0.6 0.8 1");
        QCOMPARE(answer("A[1, i]"), "int64[3]: 30 40 50");
        QCOMPARE(answer("A[i1, i0]"), "int64[3, 2]: 0 30 10 40 20 50");
        QCOMPARE(answer("sum(A[i0, k] for k in range(n))"), "int64[2]: 30 120");
        QCOMPARE(ask("int(long_) if i < 99999 else 0.5").array->array.values<double>().back(), 0.5);
        QCOMPARE(ask("long_ if i < 99999 else 1j").array->array.dtype(), DType::Complex128);
        QCOMPARE(formatElement(*ask("A vs A.before + 1").against, 5), "6");
        VERIFY_CONTAINS(ask("sum(half_)").warning, "half_[1], which no step wrote");
        VERIFY_CONTAINS(answer("half_.before"), "no values from before");
        VERIFY_CONTAINS(answer("a + 1"), "no parameter or array named 'a'");
        VERIFY_CONTAINS(answer("sin(i)"), "Nothing says how many elements");
        VERIFY_CONTAINS(answer("A vs long_"), "A has 6 elements, and long_ has 100,000");
        VERIFY_CONTAINS(answer("A vs n"), "n is one number");
        VERIFY_CONTAINS(answer("A * 1j vs A"), "is complex");
    }
};

KERNELPAD_TEST(FramesTest)
#include "frames_test.moc"
