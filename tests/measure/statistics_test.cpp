#include "support/test.h"

#include <kernelpad/measure/distribution.h>
#include <kernelpad/measure/sampling.h>
#include <kernelpad/measure/statistics.h>

#include <numeric>
#include <random>

using namespace kernelpad;
using Verdict = Comparison::Verdict;
using Times = std::vector<double>;

namespace {

/// Skewed times about `median`, of which one in twenty is wildly long.
Times invent(std::mt19937& random, std::size_t count, double median, double noise)
{
    Times times;
    for (std::size_t i = 0; i < count; ++i)
        times.push_back(median * std::lognormal_distribution(0.0, noise)(random) *
                        (random() % 20 == 0 ? 30 : 1));
    return times;
}

Times counting(std::size_t count)
{
    Times times(count);
    std::iota(times.rbegin(), times.rend(), 1.0);
    return times;
}

/// How many samples the rule takes, when each costs `cost` of the budget, and why it stops.
std::pair<std::size_t, Sampling> takeSamples(const SamplingRule& rule, const Times& times,
                                             double cost)
{
    std::vector<Times> series(1);
    for (const double time : times) {
        series[0].push_back(time);
        if (const Sampling verdict =
                decide(rule, series, cost * static_cast<double>(series[0].size()));
            verdict != Sampling::GoOn)
            return {series[0].size(), verdict};
    }
    return {times.size(), Sampling::GoOn};
}

} // namespace

class StatisticsTest : public QObject {
    Q_OBJECT

    std::mt19937 random_;

private slots:
    void init() { random_.seed(1); }

    void theIntervalIsThatOfTheBinomialTables()
    {
        const Estimate hundred = estimate(counting(100));
        QCOMPARE((Times{hundred.min, hundred.low, hundred.median, hundred.high, hundred.max}),
                 (Times{1, 40, 50.5, 61, 100}));
        QCOMPARE(hundred.spread, (75.25 - 25.75) / 2 / 50.5);
        QCOMPARE(estimate(counting(10)).low, 2.0);
        QCOMPARE(estimate(counting(3)).high, 3.0);
        QCOMPARE(estimate(counting(2000)).low, 956.0);
        QCOMPARE(estimate(Times{7}).median, 7.0);
        QCOMPARE(estimate({}).count, 0U);
        QCOMPARE(estimate(Times{0, 0, 0}).spread, 0.0);
    }

    void theIntervalHoldsTheMedianAsOftenAsItClaims()
    {
        int held = 0;
        for (int trial = 0; trial < 1000; ++trial) {
            Times times(31);
            std::ranges::generate(
                times, [&] { return std::exponential_distribution(std::log(2.0))(random_); });
            held += estimate(times).low <= 1 && estimate(times).high >= 1;
        }
        QVERIFY2(held >= 950 && held < 990, qPrintable(QString::number(held)));
    }

    void noiseIsSeldomADifferenceAndATenthAlmostAlways()
    {
        int falseAlarms = 0;
        int caught = 0;
        for (int trial = 0; trial < 200; ++trial) {
            const Times baseline = invent(random_, 60, 1, 0.05);
            falseAlarms +=
                compareInTurns(baseline, invent(random_, 60, 1, 0.05)).verdict != Verdict::Same;
            caught +=
                compareInTurns(baseline, invent(random_, 60, 1.1, 0.05)).verdict == Verdict::Slower;
        }
        QVERIFY(falseAlarms <= 2);
        QVERIFY(caught >= 196);
    }

    void noiseThatBothMeetCancels()
    {
        const Times machine = invent(random_, 20, 1, 1.0);
        Times half = machine;
        for (double& time : half)
            time /= 2;
        const Comparison comparison = compareInTurns(machine, half);
        QCOMPARE(comparison.verdict, Verdict::Faster);
        QCOMPARE((Times{comparison.low, comparison.speedUp, comparison.high}), (Times{2, 2, 2}));
    }

    void aTinyOrUncertainDifferenceIsNone()
    {
        QCOMPARE(compareInTurns(Times(500, 1), Times(500, 1.015)).verdict, Verdict::Same);
        QCOMPARE(compareInTurns(Times(500, 1), Times(500, 1.025)).verdict, Verdict::Slower);
        QCOMPARE(compareInTurns(Times(7, 1), Times(7, 9)).verdict, Verdict::TooFewSamples);
        QCOMPARE(compareInTurns(Times(8, 1), Times(8, 9)).verdict, Verdict::Slower);
        QCOMPARE(compareInTurns(Times(20, 0), Times(20, 1)).verdict, Verdict::TooFewSamples);
    }

    void samplingEndsWhenSteadyOrOutOfTime()
    {
        using Taken = std::pair<std::size_t, Sampling>;
        QCOMPARE(takeSamples({}, Times(999, 1), 1e-4), Taken(20, Sampling::Stable));
        const Taken noisy = takeSamples({}, invent(random_, 3000, 1, 0.05), 1e-4);
        QVERIFY(noisy.first > 60 && noisy.second == Sampling::Stable);
        QCOMPARE(takeSamples({}, invent(random_, 3000, 1, 0.5), 1.0 / 128),
                 Taken(128, Sampling::Exhausted));
        QCOMPARE(takeSamples({.most = 50}, invent(random_, 99, 1, 0.5), 0),
                 Taken(50, Sampling::Exhausted));
        QCOMPARE(takeSamples({}, Times(99, 1), 60), Taken(3, Sampling::Exhausted));
    }

    void aTimeThatIsStillFallingIsNotSteady()
    {
        Times times(1000);
        for (std::size_t i = 0; i < times.size(); ++i)
            times[i] = 1 - 0.05 * static_cast<double>(i) / 1000;
        QVERIFY(estimate(times).high - estimate(times).low < 0.005);
        QCOMPARE(decide({}, std::vector(1, times), 0), Sampling::GoOn);
    }

    void everySeriesHasToBeSteady()
    {
        QCOMPARE(decide({}, std::vector{Times(40, 1), Times(40, 2)}, 0), Sampling::Stable);
        QCOMPARE(decide({}, std::vector{Times(40, 1), counting(40)}, 0), Sampling::GoOn);
    }

    void timesThatADriverCannotHaveTakenAreNoticed()
    {
        QVERIFY(arePlausible(Times(9, 2e-6), Times(9, 60e-6)));
        QVERIFY(arePlausible(Times(9, 1.01), Times(9, 1)));
        QVERIFY(!arePlausible(Times(9, 0), Times(9, 60e-6)));
        QVERIFY(!arePlausible(Times{1e-5, -1, 1e-5}, Times(3, 60e-6)));
        QVERIFY(!arePlausible(Times(9, 1e-3), Times(9, 60e-6)));
        QVERIFY(!arePlausible(Times(9, 1e-4), Times(9, 0.1)));
    }

    void stragglersDoNotSqueezeTheDistribution()
    {
        Times times = counting(100);
        times.push_back(1e9);
        const SampleRange range = usualRange(times);
        QVERIFY(range.low == 1 && range.high > 100 && range.high < 400);
        QCOMPARE(distributionOf(times, {0.5, 100.5}, 4).counts,
                 (std::vector<std::size_t>{25, 25, 25, 26}));
        QVERIFY(usualRange(Times(5, 1)).high > usualRange(Times(5, 1)).low);
        QCOMPARE(distributionOf(Times(5, 0), usualRange(Times(5, 0)), 2).counts[0], 5U);
    }
};

KERNELPAD_TEST(StatisticsTest)
#include "statistics_test.moc"
