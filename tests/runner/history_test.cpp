#include "support/folder.h"
#include "support/test.h"

#include <kernelpad/runner/baseline.h>
#include <kernelpad/runner/examples.h>
#include <kernelpad/runner/history.h>
#include <kernelpad/runner/roofline.h>
#include <kernelpad/runner/wording.h>

using namespace kernelpad;

namespace {

Version hello(const std::string& n = "50000")
{
    Version version{loadExample("hello").notebook};
    version.notebook.params.front().value = n;
    return version;
}

std::string boundOf(StepResult step, bool cold = false, bool usesDouble = false)
{
    const Roofs roofs{.fp32 = 1000e9,
                      .fp64 = 100e9,
                      .bandwidth = 100e9,
                      .bySize = {{1e3, 4000e9}, {4e6, 400e9}, {1e8, 100e9}}};
    step.knowsFlops = step.flops > 0;
    step.launches = std::max<std::size_t>(step.launches, 1);
    return describeBound(placeUnder(roofs, {.steps = {{step, {}, usesDouble}}}, cold).at(0));
}

} // namespace

class HistoryTest : public QObject {
    Q_OBJECT

private slots:
    void aChangeIsNamedAndNotesAreNone()
    {
        Version changed = hello();
        changed.notebook.notes = "Other words";
        changed.notebook.steps[0].name = "renamed";
        changed.notebook.checks.clear();
        QCOMPARE(describeChange(hello(), changed), "");
        changed.notebook.steps[0].as<KernelStep>()->local = {"8", "4"};
        QCOMPARE(describeChange(hello("7"), changed), "n = 50000, local size 8 × 4");
        changed.notebook.steps[0].as<KernelStep>()->global = {"1"};
        changed.files["/a.h"] = "text";
        QCOMPARE(describeChange(hello(), changed), "source, steps");
    }

    void aRunIsComparedWithTheBaselineOrTheLastRightDifferentRun()
    {
        RunHistory history;
        history.add({.version = hello("1")});
        QVERIFY(!history.reference());
        history.add({.version = hello("2"), .isRight = false});
        history.add({.version = hello("3")});
        history.add({.version = hello("3")});
        QCOMPARE(history.reference()->number, 1U);
        history.pin(4);
        QVERIFY(!history.reference());
        history.add({.version = hello("3")});
        QCOMPARE(history.reference()->number, 4U);

        for (std::size_t i = 0; i < 2 * RunHistory::capacity; ++i)
            history.add({.version = hello("9")});
        QCOMPARE(history.runs().size(), RunHistory::capacity);
        QCOMPARE(history.baseline()->version, hello("3"));
    }

    void aVerdictGivesTheRatioItsIntervalUnlessTheResultsDiffer()
    {
        using enum Comparison::Verdict;
        QCOMPARE(describeComparison({Slower, 0.5, 0.4, 0.8}, "it"),
                 "2.00× slower than it (1.25 to 2.50)");
        QCOMPARE(describeComparison({Same, 1, 0.99, 1.01}, "it"),
                 "no real difference from it (0.990 to 1.01× its speed)");
        VERIFY_CONTAINS(describeComparison({Same, 1, 0.6, 1.1}, "it"), "shows in this noise");
        TimingReport timing{{{.total = {std::vector(10, 1.0)}}, {.total = {std::vector(10, 1.8)}}}};
        QCOMPARE(describeVerdict({.timing = timing, .against = 3}),
                 "1.80× faster than run 3 (1.80 to 1.80)");
        timing.difference = "'a' has another shape.";
        QCOMPARE(describeVerdict({.timing = timing, .against = 3}),
                 "no verdict, as the results aren't those of run 3");
        QCOMPARE(describeEstimate({.count = 9, .median = 12.1e-6, .spread = 0.024}),
                 "12.1 µs ± 2 %");
    }

    void aBaselineIsKeptForItsNotebookWithItsSourceBytes()
    {
        const test::Folder folder;
        qputenv("XDG_DATA_HOME", folder.path().c_str());
        const std::filesystem::path notebook = folder.path() / "a.kpad";
        Baseline baseline{hello("12"), "2026-01-02T03:04:05"};
        baseline.version.files["/k.cl"] = "\xff\r\n";
        storeBaseline(notebook, baseline);
        QCOMPARE(loadBaseline(notebook)->version, baseline.version);
        QVERIFY(!loadBaseline(folder.path() / "b.kpad"));

        const std::string stored =
            std::filesystem::directory_iterator(folder.path() / "kernelpad/baselines")->path();
        folder.put(stored, R"({"format": 2})");
        QVERIFY(!loadBaseline(notebook));
        VERIFY_ERROR(Input, "newer Kernelpad", storeBaseline(notebook, std::nullopt));
        folder.put(stored, "{damaged");
        QVERIFY(!loadBaseline(notebook));
        storeBaseline(notebook, baseline);
        storeBaseline(notebook, std::nullopt);
        QVERIFY(!std::filesystem::exists(stored));
    }

    void aStepIsPlacedUnderTheRoofThatBoundsIt()
    {
        QCOMPARE(boundOf({.seconds = 1, .bytes = 41e9, .flops = 41e9}),
                 "memory-bound, 41 % of what this device can do");
        QCOMPARE(boundOf({.seconds = 1, .bytes = 1e9, .flops = 50e9}),
                 "compute-bound, 5.0 % of what this device can do");
        QCOMPARE(boundOf({.seconds = 1, .bytes = 1e9, .flops = 50e9}, false, true),
                 "compute-bound, 50 % of what this device can do");
        const StepResult small{.seconds = 50e-6, .bytes = 4e6, .flops = 1e6};
        QCOMPARE(boundOf(small), "cache-bound, 20 % of what this device can do");
        QCOMPARE(boundOf(small, true), "memory-bound, 80 % of what this device can do");
        VERIFY_CONTAINS(boundOf({.seconds = 25e-6, .bytes = 1e6}), "10 % of this device's cache");
        VERIFY_CONTAINS(boundOf({.seconds = 1e-6, .bytes = 3e6}), "75 % of this device's cache");
        VERIFY_CONTAINS(boundOf({.seconds = 1, .bytes = 41e9}),
                        "41 % of this device's memory bandwidth; give");
        VERIFY_CONTAINS(boundOf({.launches = 100, .seconds = 1e-3, .bytes = 1e6}), "too short");
        VERIFY_CONTAINS(boundOf({.seconds = 1, .bytes = 300e9}), "its bytes probably overstate");
    }
};

KERNELPAD_TEST(HistoryTest)
#include "history_test.moc"
