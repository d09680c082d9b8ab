#include "support/test.h"

#include <kernelpad/model/arrays/convert.h>
#include <kernelpad/model/arrays/summary.h>

using namespace kernelpad;

class SummaryTest : public QObject {
    Q_OBJECT

private slots:
    void everyDTypeGivesTheSameFigures()
    {
        std::vector<int> values(2500, 0);
        std::fill_n(values.begin() + 1000, 1225, 1);
        for (const DType dtype : allDTypes)
            QCOMPARE(summarize(convert(Array::of(values), dtype).array),
                     (ArraySummary{0, 1, 0.49, 35}));
    }

    void valuesThatAreNotFiniteAreCountedApart()
    {
        std::vector<float> values(3'000'003, 2);
        values[5] = values[2'000'000] = static_cast<float>(qQNaN());
        values.back() = static_cast<float>(-qInf());
        values[1'500'000] = -1;
        values[7] = 5;
        QCOMPARE(summarize(Array::of(values)),
                 (ArraySummary{-1, 5, 2, std::sqrt(12'000'018.0), 2, 1}));
        QCOMPARE(summarize(Array::of<double>({qQNaN()})), ArraySummary{.nanCount = 1});
        QCOMPARE(summarize(Array()), ArraySummary{});
    }

    void extremeValuesNeitherOverflowNorVanish()
    {
        for (const double value : {1e200, -1e306, 1e-200, 1e-310}) {
            std::vector<double> values(5000, 0);
            std::fill_n(values.begin() + 1100, 2500, value);
            const ArraySummary summary = summarize(Array::of(values));
            QCOMPARE(summary.mean.value_or(0) / value, 0.5);
            QCOMPARE(summary.norm.value_or(0) / std::abs(value), 50.0);
        }
    }

    void complexValuesCountByMagnitude()
    {
        const auto summary = summarize(
            Array::of<std::complex<double>>({{3e200, -4e200}, {0, 2}, {qInf(), qQNaN()}}));
        QCOMPARE(summary.min, 2.0);
        QCOMPARE(summary.max.value_or(0), 5e200);
        QCOMPARE(summary.nanCount, 1U);
    }
};

KERNELPAD_TEST(SummaryTest)
#include "summary_test.moc"
