#include "support/test.h"

#include <kernelpad/ui/plots/color_map.h>
#include <kernelpad/ui/plots/reduction/scale.h>

#include <rapidcheck.h>

using namespace kernelpad::ui;

namespace {

Extent between(double one, double other)
{
    Extent values = Extent::of(one);
    values.merge(Extent::of(other));
    return values;
}

std::string labelsOf(const std::vector<Tick>& ticks)
{
    std::string labels;
    for (const Tick& tick : ticks)
        labels += (labels.empty() ? "" : " ") + tick.label;
    return labels;
}

std::string linearLabels(double low, double high)
{
    const ValueScale scale = ValueScale::linear(between(low, high));
    return labelsOf(scale.ticks(scale.span(between(low, high)), 4));
}

std::string logLabels(double low, double high, double smallest)
{
    const ValueScale scale = ValueScale::logarithmic(between(low, high), smallest);
    return labelsOf(scale.ticks(scale.span(between(low, high)), 8));
}

double anyFinite()
{
    const int exponent = *rc::gen::resize(100, rc::gen::inRange(-1074, 1018));
    return std::ldexp(*rc::gen::resize(100, rc::gen::inRange(-127, 128)), exponent);
}

/// CIE L*
double lightness(QRgb color)
{
    const auto linear = [](int byte) {
        return byte <= 10 ? byte / 255.0 / 12.92 : std::pow((byte / 255.0 + 0.055) / 1.055, 2.4);
    };
    const double y = 0.2126 * linear(qRed(color)) + 0.7152 * linear(qGreen(color)) +
                     0.0722 * linear(qBlue(color));
    return y > 0.008856 ? 116 * std::cbrt(y) - 16 : 903.3 * y;
}

} // namespace

class PlotScaleTest : public QObject {
    Q_OBJECT

private slots:
    void linearLabelsAreRoundAndAsLongAsNeeded()
    {
        QCOMPARE(linearLabels(0, 2), std::string("0 0.5 1.0 1.5 2.0"));
        QCOMPARE(linearLabels(-20'000, 20'000), std::string("-20,000 -10,000 0 10,000 20,000"));
        QCOMPARE(linearLabels(1, 1.00003), std::string("1.00000 1.00001 1.00002 1.00003"));
        QCOMPARE(linearLabels(-1.7e308, 1.7e308), std::string("-1e308 0 1e308"));
        QCOMPARE(linearLabels(0, 3e-300), std::string("0 1e-300 2e-300 3e-300"));
        QCOMPARE(linearLabels(0, 0), std::string("-1.0 -0.5 0 0.5 1.0"));
    }

    void aLogScaleHasRoomForZeroAndNegatives()
    {
        QCOMPARE(logLabels(0.01, 1000, 0.01), std::string("0.01 0.1 1 10 100 1,000"));
        QCOMPARE(logLabels(0, 1000, 1), std::string("0 1 10 100 1,000"));
        QCOMPARE(logLabels(-100, 100, 1), std::string("-100 -10 -1 0 1 10 100"));
        QCOMPARE(logLabels(1, 50, 1), std::string("1 2 5 10 20 50"));
    }

    void anyFiniteValuesKeepTheirOrderAndGetDistinctLabels()
    {
        QVERIFY(rc::check([] {
            const double one = anyFinite();
            const Extent values =
                between(one, *rc::gen::element(anyFinite(), one, std::nextafter(one, 0), 0.0));
            const double smallest = values.min == 0 || values.max == 0
                                        ? values.max - values.min
                                        : std::min(std::abs(values.min), std::abs(values.max));
            for (const ValueScale& scale :
                 {ValueScale::linear(values), ValueScale::logarithmic(values, smallest)}) {
                const Interval span = scale.span(values);
                RC_ASSERT(span.size() > 1e-250 && span.size() < 1e200);
                RC_ASSERT(span.low <= scale.position(values.min));
                RC_ASSERT(scale.position(values.min) <= scale.position(values.max));
                RC_ASSERT(scale.position(values.max) <= span.high);
                const std::vector<Tick> ticks = scale.ticks(span, 6);
                RC_ASSERT(ticks.size() <= 12U);
                RC_ASSERT(std::ranges::adjacent_find(ticks, {}, &Tick::label) == ticks.end());
            }
        }));
    }

    void indicesAreWholeAndShortWhenLarge()
    {
        QCOMPARE(labelsOf(wholeTicks({-0.5, 2.5}, 10)), std::string("0 1 2"));
        QCOMPARE(labelsOf(wholeTicks({-0.5, 1e8}, 2)), std::string("0 100M"));
        QCOMPARE(labelsOf(wholeTicks({70'000'001, 70'000'020}, 2)),
                 std::string("70,000,010 70,000,020"));
    }

    void sequentialColoursGetLighterInEvenSteps()
    {
        for (const ColorMap& colors : {ColorMap::viridis(), ColorMap::grey()}) {
            const double first = lightness(colors.at(0));
            const double last = lightness(colors.at(1));
            QVERIFY(last - first > 70);
            for (int i = 0; i <= 100; ++i)
                QVERIFY(std::abs(lightness(colors.at(i / 100.0)) -
                                 std::lerp(first, last, i / 100.0)) < 2);
        }
    }

    void divergingColoursAreNeutralInTheMiddleAndEvenAboutIt()
    {
        const ColorMap colors = ColorMap::diverging();
        QCOMPARE(qRed(colors.at(0.5)), qBlue(colors.at(0.5)));
        for (int i = 0; i < 50; ++i)
            QVERIFY(std::abs(lightness(colors.at(i / 100.0)) -
                             lightness(colors.at(1 - i / 100.0))) < 4);
    }
};

KERNELPAD_TEST(PlotScaleTest)
#include "plot_scale_test.moc"
