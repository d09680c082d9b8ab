#include "support/test.h"

#include <kernelpad/ops/built_in/benchmark.h>

using namespace kernelpad;

class BenchmarkTest : public QObject {
    Q_OBJECT

    Context context_;

private slots:
    void eachCaseIsReportedAfterTheCopy()
    {
        std::vector<std::string> reported;
        const std::vector<OperationTiming> results = benchmarkOperations(
            context_,
            {.side = 101,
             .only = {"transpose", "fft", "fill"},
             .repeats = 1,
             .progress = [&](const OperationTiming& one) { reported.push_back(one.operation); }});
        QVERIFY(reported == (std::vector<std::string>{"driver-copy", "fill", "transpose", "fft"}));
        QCOMPARE(results.size(), 4U);
        QCOMPARE(results[0].bytes, 8 * 101 * 101U);
        QCOMPARE(results[1].bytes, 4 * 101 * 101U);
        QCOMPARE(results[2].bytes, 8 * 101 * 101U);
        QCOMPARE(formatShape(results[3].shape), "[4, 1024]");
        for (const OperationTiming& one : results)
            QVERIFY(one.bytesPerSecond() > 0 && one.shareOfCopy > 0);
    }

    void unpaddedCasesAreCheckedAndScratchIsCounted()
    {
        const auto results = benchmarkOperations(
            context_,
            {.side = 301, .only = {"transpose", "masked_sum"}, .repeats = 3, .padded = false});
        QCOMPARE(results.size(), 4U);
        QCOMPARE(results[1].scratchShare, 0.0);
        QVERIFY(results[3].scratchShare > 0 && results[3].scratchShare < 0.1);
        QVERIFY(std::ranges::any_of(results, [](const auto& one) { return one.spread > 0; }));
    }

    void itUsesTheTunerThatItIsGiven()
    {
        const auto results = benchmarkOperations(
            context_,
            {.side = 64, .only = {"fft"}, .tuner = Tuning{{"THREADS", 32}}, .repeats = 1});
        QCOMPARE(results.back().parameters.at("THREADS"), "32");
    }

    void stoppingEndsIt()
    {
        std::stop_source stop;
        VERIFY_ERROR(
            Cancelled, "stopped",
            benchmarkOperations(context_,
                                {.side = 64,
                                 .progress = [&](const OperationTiming&) { stop.request_stop(); },
                                 .stop = stop.get_token()}));
    }

    void thePrimitivesPassTheirOwnChecksWhenTuned()
    {
        std::map<std::string, int> passed;
        const auto count = [&](const TuningProgress& step) {
            passed[step.operation] += step.outcome.status == VariantStatus::Ok ? 1 : 0;
        };
        const std::vector<std::string> names{"scan", "select", "histogram", "sort", "matmul"};
        benchmarkOperations(context_,
                            {.side = 64,
                             .only = names,
                             .tuner = Tuner::forced({.progress = count, .maxVariants = 2}),
                             .repeats = 1});
        for (const std::string& name : names)
            QCOMPARE(passed[name], 2);
    }

    void badOptionsAreRefused()
    {
        VERIFY_ERROR(Usage, "64 or more", benchmarkOperations(context_, {.side = 63}));
        VERIFY_ERROR(Device, "too large", benchmarkOperations(context_, {.side = SIZE_MAX}));
        VERIFY_ERROR(Usage, "no built-in operation 'shuffle'. The benchmark has fill",
                     benchmarkOperations(context_, {.only = {"shuffle"}}));
        VERIFY_ERROR(Usage, "one repeat", benchmarkOperations(context_, {.repeats = 0}));
    }
};

KERNELPAD_TEST(BenchmarkTest)
#include "benchmark_test.moc"
