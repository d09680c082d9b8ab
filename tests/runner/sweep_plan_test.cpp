#include "notebook/examples.h"

#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/runner/sweep/sweep_order.h>

#include <fmt/format.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

/// The plan for a notebook whose one kernel, `k`, takes a number `scale` if the notebook has one.
struct Planned {
    Notebook notebook;
    SweepSetting setting{.device = exampleGpu()};
    std::vector<Contender> contenders;
    std::atomic<bool> cancelled = false;
    std::optional<SweepOrder> order;

    explicit Planned(const std::string& cells, KernelSignature kernel = {}, double budget = 0)
        : notebook(notebookOf(cells))
    {
        if (const std::vector<Problem> problems = findSweepProblems(notebook); !problems.empty())
            throw ProblemError(problems.front());
        kernel.name = "k";
        kernel.preferredMultiple = 32;
        if (findNamed(notebook.params, "scale"))
            kernel.args = {{.name = "scale", .type = numberType(DType::Int32)}};
        setting.device.maxWorkItemSizes = {1024, 1024, 64};
        for (const std::string& name : variantNames(notebook))
            contenders.push_back({name, standingVariant(notebook, name), {kernel}});
        order.emplace(planSweep(notebook, contenders, setting), budget, cancelled);
    }

    /// Of all trials, in the order of their spaces.
    std::string labels()
    {
        std::map<std::pair<std::size_t, Variant>, std::string> all;
        while (const std::optional<SweepTrial> trial = order->propose(false))
            all[{trial->space, trial->position}] =
                labelFor(notebook, trial->variant, trial->values);
        std::string text;
        for (const auto& each : all)
            text += (text.empty() ? "" : "; ") + each.second;
        return text;
    }
};

std::string step(const std::string& fields)
{
    return "steps = [{ kernel = 'k', " + fields + " }]\n";
}

} // namespace

class SweepPlanTest : public QObject {
    Q_OBJECT

private slots:
    void anAxisMultipliesOnlyTheVariantsThatUseIt()
    {
        QCOMPARE(Planned(step("global = 64") + R"(
            params = { tile = 64, side = "tile + 1", scale = 1 }
            variants.tiled = { params.pad = 1, program.defines = { SIDE = "side" } }
            sweep = { tile = [16, 32, 64], scale = [1, 2], where = "tile * tile * pad * scale <= device.max_work_group_size" })")
                     .labels(),
                 "main, scale = 1; main, scale = 2; tiled, tile = 16, scale = 1; "
                 "tiled, tile = 16, scale = 2; tiled, tile = 32, scale = 1");
    }

    void anAxisMayBeADefineOrALocalSize()
    {
        Planned planned(step("global = [64, 64]") +
                        "program.defines = { UNROLL = 2 }\n"
                        "sweep = { UNROLL = [4, '2 * 2'], local1 = [8] }");
        const SweepTrial trial = planned.order->propose(false).value();
        QVERIFY(!planned.order->propose(false));
        applyValues(planned.notebook, trial.values);
        QCOMPARE(planned.notebook.program.defines.at(0).value, "4");
        QCOMPARE(planned.notebook.steps[0].as<KernelStep>()->local,
                 (std::vector<std::string>{"1", "8"}));
        QVERIFY(planned.notebook.params.empty());
    }

    void aFaultySweepNamesItsCause()
    {
        const std::string cells = step("global = 'tile'") + "params = { tile = 1, n = 2 }\n";
        VERIFY_ERROR(Input, "Did you mean 'tile'?", Planned(cells + "sweep.tiel = [1]"));
        VERIFY_ERROR(Input, "Give the values", Planned(cells + "sweep.tile = []"));
        VERIFY_ERROR(Input, "swept too", Planned(cells + "sweep = { tile = ['n'], n = [1] }"));
        VERIFY_ERROR(Input, "no parameter 'm'",
                     Planned(cells + "sweep = { tile = [1], where = 'm' }"));
        VERIFY_ERROR(Input, "No combination",
                     Planned(cells + "sweep = { tile = [1], where = 'tile > n' }"));
        VERIFY_ERROR(Input, "zero", Planned(cells + "sweep = { tile = [0], where = '1 // tile' }"));
        const Planned idle(cells + "sweep.n = [1]");
        VERIFY_CONTAINS(idle.order->plan().warnings.at(0), "Nothing uses 'n'");
        std::string huge = cells;
        for (char name = 'a'; name < 'i'; ++name)
            huge += fmt::format(
                "sweep.{0}{0} = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\nvariants.v.params.{0}{0} = 0\n",
                name);
        VERIFY_ERROR(Input, "limit of 10,000,000", Planned(huge));
    }

    void onlyTheProblemsOwnSizeRulesOutAWinner()
    {
        const std::string cells = step("global = 'n', flops = 'n * passes'") + R"(
            params = { n = 4096, group = 64, passes = 1 }
            arrays.values = { shape = "n", init = "random" }
            arrays.partial = { shape = "n / group" }
        )";
        QVERIFY(Planned(cells + "sweep.n = [1024, 2048]").order->plan().variesSize);
        QVERIFY(Planned(cells + "sweep.passes = [1, 2]").order->plan().variesSize);
        QVERIFY(Planned(cells + "variants.small.params.n = 64").order->plan().variesSize);
        QVERIFY(!Planned(cells + "sweep.group = [32, 64]").order->plan().variesSize);
    }

    void localSizesSuitTheGlobalSizeAndTheLimits()
    {
        QCOMPARE(Planned(step("global = 4096"), {.maxWorkGroupSize = 256}).labels(),
                 "as it stands; local = 32; local = 64; local = 128; local = 256");
        QCOMPARE(Planned(step("global = 50000, local = 16")).labels(),
                 "local = 16; local = 50; local = 125; local = 250; local = 500; "
                 "local = 1000");
        QCOMPARE(Planned(step("global = 'roundup(1009, local0)', local = 100"),
                         {.maxWorkGroupSize = 128})
                     .labels(),
                 "local = 32; local = 64; local = 100; local = 128");
        QCOMPARE(Planned(step("global = [16, 4]")).labels(),
                 "as it stands; local = 8 × 4; local = 16 × 2; local = 16 × 4");
        const std::string cube = Planned(step("global = [256, 256, 256]")).labels();
        VERIFY_CONTAINS(cube, "local = 4 × 4 × 64;");
        QVERIFY(cube.find("× 1 × 128") == std::string::npos &&
                cube.find("16 × 16 × 8") == std::string::npos);
    }

    void aLocalSizeOfParametersIsVariedThroughThem()
    {
        QCOMPARE(Planned("params.tile = 8\n" + step("global = [64, 64], local = ['tile', 'tile']"))
                     .labels(),
                 "tile = 8; tile = 16; tile = 32");
    }

    void eachTimedStepHasLocalSizesOfItsOwn()
    {
        QCOMPARE(Planned("steps = [{ kernel = 'k', global = 32 }, { kernel = 'k', name = 'last', "
                         "global = 64 }, "
                         "{ kernel = 'k', global = 128, timed = false }]")
                     .labels(),
                 "as it stands; k: local = 16; k: local = 32; last: local = 32; last: local = 64");
    }

    void aLocalSizeWithoutAChoiceIsExplained()
    {
        Planned required(step("global = 4096"), {.requiredLocalSize = {64, 1, 1}});
        QCOMPARE(required.labels(), "as it stands");
        VERIFY_CONTAINS(required.order->plan().warnings.at(0),
                        "reqd_work_group_size of 64 × 1 × 1");
        Planned shrinking("[[steps]]\nrepeat = 9\nindex = 'p'\n" + step("global = '4096 - p'"));
        QCOMPARE(shrinking.labels(), "as it stands");
        VERIFY_CONTAINS(shrinking.order->plan().warnings.at(0), "roundup(n, local0)");
    }

    void aLargeSpaceGetsABudgetAndIsSearched()
    {
        std::vector<int> values(40);
        std::iota(values.begin(), values.end(), 1);
        Planned planned(step("global = ['x', 'y']") +
                        fmt::format("sweep = {{ x = [{0}], y = [{0}] }}", fmt::join(values, ", ")));
        QVERIFY(planned.order->budget() > 0);
        int tries = 1;
        for (;; ++tries) {
            SweepTrial trial = planned.order->propose(false).value();
            trial.time.median = std::hypot(static_cast<double>(trial.position[0]) - 33,
                                           static_cast<double>(trial.position[1]) - 21);
            if (trial.time.median == 0)
                break;
            planned.order->tell(trial);
        }
        QVERIFY2(tries < 100, qPrintable(QString::number(tries))); // in order it is the 1,342nd
    }

    void everyVariantIsTriedEvenOutOfTime()
    {
        Planned planned(step("global = 'x'") + "variants.b.params.y = 1\nsweep.x = [1, 2, 3]", {},
                        1);
        QCOMPARE(planned.order->propose(true).value().variant, "");
        QCOMPARE(planned.order->propose(true).value().variant, "b");
        QVERIFY(!planned.order->propose(true));
    }
};

KERNELPAD_TEST(SweepPlanTest)
#include "sweep_plan_test.moc"
