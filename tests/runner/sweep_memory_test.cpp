#include "support/folder.h"
#include "sweep_support.h"

#include <kernelpad/runner/sweep/sweep_memory.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

/// "fault = 0; fault = 1"
std::string reusedLabels(const SweepResult& result)
{
    std::string text;
    for (const SweepTrial& trial : result.trials)
        if (trial.reused)
            text += (text.empty() ? "" : "; ") + trial.label;
    return text;
}

} // namespace

class SweepMemoryTest : public QObject {
    Q_OBJECT

    Worker worker_;
    Folder folder_;

    std::filesystem::path cacheFile() const { return folder_ / "trials.sqlite"; }

    SweepResult sweep(const std::string& rest, SweepRequest request = {},
                      std::size_t stopAfter = SIZE_MAX)
    {
        request.run.notebook = parseNotebook(raceNotebook(rest), "test.kpad");
        request.run.folder = folder_.path();
        request.cache = cacheFile();
        return runSweep(worker_.client, request, stopAfter);
    }

private slots:
    void init() { std::filesystem::remove_all(cacheFile()); }

    void newValuesAreAllThatIsTried()
    {
        QCOMPARE(reusedLabels(sweep(raceCheck + "sweep.waste = [2000, 40000]")), "");
        const SweepResult more = sweep(raceCheck + "sweep.waste = [10, 40000, 2000] # more");
        QCOMPARE(reusedLabels(more), "waste = 40000; waste = 2000");
        QCOMPARE(winner(more), "waste = 10");
        QVERIFY(more.current->settled && more.current->rerun);
        QVERIFY(more.trials[0].isFromEarlier() && more.trials[0].time.median > 0);
        QCOMPARE(more.trials[0].work.bytes, more.trials[2].work.bytes);
        QCOMPARE(reusedLabels(sweep(raceCheck + "sweep = { waste = [10], fault = [0, 1] }")),
                 "waste = 10, fault = 0");
    }

    void eachBudgetGetsFurtherUntilAFreshStart()
    {
        const std::string cells = raceCheck + "sweep.waste = [1000, 2000, 3000]";
        for (std::size_t tried = 1; tried <= 3; ++tried) {
            const SweepResult result = sweep(cells, {.budget = 0.001});
            QCOMPARE(result.trials.size(), tried);
            QCOMPARE(result.reusedCount(), tried - 1);
        }
        QCOMPARE(sweep(cells, {.budget = 0.001, .fresh = true}).reusedCount(), 0U);
        QCOMPARE(sweep(cells, {.budget = 0.001}).reusedCount(), 1U);
    }

    void localSizesWithoutChecksGoOnAgainstTheSameReference()
    {
        QCOMPARE(sweep("", {.budget = 0.001}).trials.size(), 1U);
        QCOMPARE(sweep("", {.budget = 0.001}).trials.size(), 2U);
        const SweepResult third = sweep("", {.budget = 0.001});
        QCOMPARE(third.trials.size(), 3U);
        QCOMPARE(reusedLabels(third), third.trials[1].label);
    }

    void withoutChecksAVerdictHoldsOnlyForItsReference()
    {
        const std::string variants = "variants.a.params.fault = 1\nvariants.b.params.waste = 9";
        const std::string axis = "\nsweep.n = [64]";
        QCOMPARE(outcomes(sweep(variants + axis)),
                 "main, n = 64 ok; a, n = 64 wrong; b, n = 64 ok");
        QCOMPARE(reusedLabels(sweep(variants + axis)), "a, n = 64; b, n = 64");
        QCOMPARE(outcomes(sweep("variants.main.params.fault = 1\n" + variants + axis)),
                 "main, n = 64 ok; a, n = 64 ok; b, n = 64 wrong");
    }

    void aKeptTrialThatIsWrongNowCannotWin()
    {
        const std::string cells = raceCheck + "sweep.fault = [0, 1]";
        const SweepResult first = sweep(cells);
        // As if the wrong one had passed by luck, on a far quicker day.
        Version version{parseNotebook(raceNotebook(cells), "test.kpad"), folder_.path()};
        KeptTrial lucky{first.trials[1]};
        lucky.trial.status = VariantStatus::Ok;
        lucky.trial.samples = {1e-9};
        applyValues(version.notebook, lucky.trial.values);
        SweepMemory(cacheFile())
            .keep(SweepMemory::keyOf(version, lucky.trial.values, *first.device), version, lucky);

        const SweepResult second = sweep(cells);
        QCOMPARE(outcomes(second), "fault = 0 ok; fault = 1 wrong");
        QVERIFY(second.trials[0].rerun && second.trials[1].rerun);
        QCOMPARE(winner(second), "fault = 0");
        QVERIFY(sweep(cells).trials[1].isFromEarlier());
    }

    void passingFailuresAreNotFinal()
    {
        const std::string cells = raceCheck + "sweep.fault = [1, 3]";
        QCOMPARE(outcomes(sweep(cells, {.timeout = 600}, 1)), "fault = 1 wrong");
        QCOMPARE(reusedLabels(sweep(cells, {.timeout = 1})), "fault = 1");
        QCOMPARE(reusedLabels(sweep(cells, {.timeout = 1})), "fault = 1; fault = 3");
        const SweepResult longer = sweep(cells, {.timeout = 1.5});
        QCOMPARE(outcomes(longer), "fault = 1 wrong; fault = 3 timed out");
        QCOMPARE(reusedLabels(longer), "fault = 1");

        for (const char* reused : {"", "", "fault = 2"}) {
            const SweepResult result = sweep(raceCheck + "sweep.fault = [2]");
            QCOMPARE(outcomes(result), "fault = 2 crashed");
            QCOMPARE(reusedLabels(result), reused);
        }
    }

    void anEditedHeaderOrArrayFileIsTriedAnew()
    {
        const std::string cells =
            raceCheck + "program.files = ['k.cl']\narrays.c.file = 'c.csv'\nsweep.fault = [0]";
        folder_.put("k.cl", "#include \"h.h\"\n");
        folder_.put("h.h", "");
        folder_.put("c.csv", "1\n2\n");
        QCOMPARE(outcomes(sweep(cells)), "fault = 0 ok");
        QCOMPARE(sweep(cells).reusedCount(), 1U);
        QCOMPARE(sweep(cells, {{.overlays = {{folder_ / "h.h", "\n"}}}}).reusedCount(), 0U);
        folder_.put("c.csv", "1\n3\n");
        QCOMPARE(sweep(cells).reusedCount(), 0U);
        folder_.put("h.h", "#define get_global_id(d) 0\n");
        QCOMPARE(outcomes(sweep(cells)), "fault = 0 wrong");
    }

    void anEditedFileThatPythonReadsIsTriedAnew()
    {
        const std::string cells =
            "python.source = \"def scaled(a): return a * float(open('factor.txt').read())\"\n"
            "checks = [{ array = 'b', python = 'scaled' }]\nsweep.fault = [0]";
        folder_.put("factor.txt", "3");
        QCOMPARE(outcomes(sweep(cells)), "fault = 0 wrong");
        QCOMPARE(sweep(cells).reusedCount(), 1U);
        folder_.put("factor.txt", "2.0");
        QCOMPARE(outcomes(sweep(cells)), "fault = 0 ok");
    }

    void theKeyFollowsAllButTheProse()
    {
        const auto keyFor = [](const std::string& text, const DeviceInfo& device = {}) {
            return SweepMemory::keyOf({parseNotebook(text, "test.kpad")}, {}, device).trial;
        };
        const std::string plain = raceNotebook(raceCheck);
        QCOMPARE(keyFor(plain + "title = 't' # why\nnotes = 'n'\nsweep.n = [1]"), keyFor(plain));
        std::set<std::string> keys{
            keyFor(plain), keyFor(plain, {.name = "other"}), keyFor(plain, {.driverVersion = "2"}),
            keyFor(plain + "program.options = '-w'"), keyFor(plain + "program.defines.A = 1")};
        QCOMPARE(keys.size(), 5U);
        for (const auto& [from, to] : {std::pair("n = 64", "n = 65"),
                                       {"random", "zeros"},
                                       {"2 * a", "3 * a"},
                                       {"int i", "long i"},
                                       {"global = \"n\"", "global = 1"}})
            QVERIFY2(
                keys.insert(keyFor(QString(plain.c_str()).replace(from, to).toStdString())).second,
                from);
    }

    void aCacheThatIsDamagedOrUnwritableStopsNoSweep()
    {
        const std::string cells = raceCheck + "sweep.fault = [0]";
        folder_.put("trials.sqlite", std::string(5000, 'x'));
        QVERIFY(sweep(cells).warnings.empty());
        QCOMPARE(sweep(cells).reusedCount(), 1U);
        std::filesystem::remove(cacheFile());
        std::filesystem::create_directory(cacheFile());
        const SweepResult result = sweep(cells);
        QCOMPARE(winner(result), "fault = 0");
        VERIFY_CONTAINS(result.warnings.at(0), "The trials can't be kept");
    }

    void theOldestRecordsMakeRoom()
    {
        constexpr std::int64_t bound = 256 << 10;
        const TrialCache cache(cacheFile(), bound);
        for (int i = 0; i < 100; ++i)
            cache.store(std::to_string(i), "family", std::string(8000, 'x'));
        QVERIFY(!cache.find("0") && cache.find("99"));
        QVERIFY(cache.list("family").size() > 8);
        QVERIFY(std::filesystem::file_size(cacheFile()) <= bound + (16 << 10));
    }
};

KERNELPAD_TEST(SweepMemoryTest)
#include "sweep_memory_test.moc"
