#include "sweep_support.h"

#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/runner/examples.h>
#include <kernelpad/runner/sweep/sweep_plan.h>

using namespace kernelpad;
using namespace kernelpad::test;

class SweepTest : public QObject {
    Q_OBJECT

    Worker worker_;

    SweepResult sweep(SweepRequest request, std::size_t stopAfter = SIZE_MAX)
    {
        return runSweep(worker_.client, std::move(request), stopAfter);
    }

private slots:
    void aWrongACrashingAndAnEndlessVariantAllLose()
    {
        const SweepResult result = sweep(sweepOf(raceNotebook(raceCheck + R"(
            variants.wrong.params = { waste = 0, fault = 1 }
            variants.crashing.params = { waste = 0, fault = 2 }
            variants.endless.params = { waste = 0, fault = 3 }
            variants.broken.program.source = "no C"
            variants.better.params.waste = 100
            sweep.n = [64])")));
        QCOMPARE(outcomes(result),
                 "main, n = 64 ok; wrong, n = 64 wrong; crashing, n = 64 crashed; "
                 "endless, n = 64 timed out; broken, n = 64 won't build; better, n = 64 ok");
        VERIFY_CONTAINS(result.trials[1].problem.message, "b[7]");
        VERIFY_CONTAINS(result.trials[3].problem.message, "a loop that never ends");
        QCOMPARE(winner(result), "better, n = 64");
        QVERIFY(result.trials.back().settled && result.current->settled);
        QCOMPARE(result.current->variant, "");
        VERIFY_CONTAINS(describeGain(result), "as fast as the notebook as it stands");
        QCOMPARE(describeTally(result), "Tried 6: 1 wrong and 3 failed.");
    }

    void withoutChecksAllMustMatchTheNotebookAsItStands()
    {
        const SweepResult result = sweep(sweepOf(raceNotebook("sweep.fault = [2, 0, 1]")));
        QCOMPARE(outcomes(result), "fault = 2 crashed; fault = 0 ok; fault = 1 wrong");
        VERIFY_CONTAINS(result.trials[2].problem.message,
                        "the reference (as it stands). 1 of 64 elements differs: b[7]");
        QCOMPARE(describeGain(result), "That is the notebook as it stands.");
    }

    void aFirstTrialThatDisagreesWithTheNotebookIsWrong()
    {
        const SweepResult result = sweep(sweepOf(raceNotebook("sweep.fault = [1, 0]")));
        QCOMPARE(outcomes(result), "fault = 1 wrong; fault = 0 ok");
    }

    void theNotebookAsItStandsIsComparedEvenIfTheSweepLacksIt()
    {
        const SweepResult result = sweep(sweepOf(raceNotebook("sweep.waste = [40000]")));
        QCOMPARE(outcomes(result), "waste = 40000 ok");
        QCOMPARE(winner(result), "waste = 40000");
        VERIFY_CONTAINS(describeGain(result), "Even that takes");
    }

    void aSweepOverSizesNamesNoWinnerAndMatchesEachSize()
    {
        const SweepResult result =
            sweep(sweepOf(raceNotebook("variants.wrong.params.fault = 1\nsweep.n = [4, 64]")));
        QCOMPARE(outcomes(result),
                 "main, n = 4 ok; main, n = 64 ok; wrong, n = 4 ok; wrong, n = 64 wrong");
        QCOMPARE(winner(result), "none");
        QCOMPARE(result.trials[1].work.bytes, 512.0);
        VERIFY_CONTAINS(describeBest(result), "no winner");
    }

    void stopKeepsWhatIsDone()
    {
        const SweepResult result = sweep(sweepOf(raceNotebook("sweep.fault = [0, 3, 1]")), 1);
        QCOMPARE(result.end, SweepResult::End::Stopped);
        QCOMPARE(outcomes(result), "fault = 0 ok");
        QCOMPARE(describeTally(result), "Tried 1 of 3 before the stop.");
        VERIFY_CONTAINS(describeBest(result), "Best so far: fault = 0");
        QVERIFY(!worker_.client.isBusy());
    }

    void aBudgetEndsTheTrials()
    {
        SweepRequest request = sweepOf(raceNotebook("sweep.waste = [1000, 2000, 3000]"));
        request.budget = 0.001;
        const SweepResult result = sweep(request);
        QCOMPARE(result.end, SweepResult::End::OutOfTime);
        QCOMPARE(outcomes(result), "waste = 2000 ok");
    }

    void localSizesAreTriedOnlyForWhatIsRight()
    {
        SweepRequest request = sweepOf(raceNotebook(raceCheck + "variants.wrong.params.fault = 1"));
        request.run.notebook.steps[0].as<KernelStep>()->local = {"48"};
        request.run.notebook.variants[0].steps = sweepOf(raceNotebook("")).run.notebook.steps;
        request.budget = 600;
        const SweepResult result = sweep(request);
        VERIFY_CONTAINS(outcomes(result), "main won't launch; ");
        VERIFY_CONTAINS(outcomes(result), "main, local = 64 ok");
        QCOMPARE(std::ranges::count(result.trials, "wrong", &SweepTrial::variant), 1);
        QCOMPARE(result.end, SweepResult::End::Complete);
        VERIFY_CONTAINS(describeGain(result), "The notebook as it stands fails.");

        Notebook mended = withVariant(request.run.notebook, "");
        applyValues(mended, result.trials.at(result.best.value()).values);
        QCOMPARE(worker_.run({.notebook = mended}), "");
    }

    void theMatrixExampleSweepsItsTileToAWinner()
    {
        NotebookFile example = loadExample("matmul");
        QCOMPARE(formatNotebook(example.notebook), example.text);
        findNamed(example.notebook.params, "n")->value = "60"; // which most tiles overhang
        const SweepResult result = sweep({{.notebook = example.notebook}});
        QCOMPARE(outcomes(result),
                 "naive ok; tiled, tile = 2 ok; tiled, tile = 4 ok; tiled, tile = 8 ok; "
                 "tiled, tile = 16 ok; tiled, tile = 32 ok; double ok");
        QCOMPARE(result.trials.at(result.best.value()).work.flops, 2.0 * 60 * 60 * 60);
    }

    void theMatrixExampleGrowsWithTheDevice()
    {
        const Notebook notebook = loadExample("matmul").notebook;
        const auto sideOn = [&](std::uint64_t computeUnits) {
            const SweepSetting setting{.device = {.computeUnits = computeUnits}};
            return setting.workspace(notebook).shape("C")->front();
        };
        QCOMPARE(sideOn(2), 256U);
        QCOMPARE(sideOn(132), 2048U);
    }

    void anInconclusiveGainIsNotClaimed()
    {
        SweepResult result{
            .trials = {{.label = "a", .time = {.median = 1}}, {.label = "b", .tied = true}},
            .best = 0,
            .current = SweepTrial{.label = "c", .time = {.median = 1.01}},
            .gain = Comparison{Comparison::Verdict::Same, 1.01}};
        QCOMPARE(describeGain(result), "There is no real difference from the notebook as it stands "
                                       "(1.01 s). The best ties with b.");
    }
};

KERNELPAD_TEST(SweepTest)
#include "sweep_test.moc"
