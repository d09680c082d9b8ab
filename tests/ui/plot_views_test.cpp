#include "plot_driver.h"
#include "support/test.h"

#include <kernelpad/ui/plots/color_map.h>
#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QComboBox>
#include <QSpinBox>

#include <fmt/core.h>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;

namespace {

Array zerosBut(const Shape& shape, const std::map<std::size_t, double>& odd)
{
    ArrayBuilder builder(DType::Float32, shape);
    std::ranges::fill(builder.values<float>(), 0.0F);
    for (const auto& [index, value] : odd)
        builder.values<float>()[index] = static_cast<float>(value);
    return std::move(builder).finish();
}

Array ramp(const Shape& shape, double slope = 1)
{
    return tabulate(shape, [slope](std::size_t i) { return slope * static_cast<double>(i); });
}

/// Works every view of an array that has elements; false if one of them is never drawn.
bool tourViews(PlotDriver& plots)
{
    for (const View view : allViews) {
        if (!plots.button(viewName(view))->isEnabled())
            continue;
        if (!plots.click(viewName(view)))
            return false;
        for (int pass = 0; pass < 2 && view != View::Table; ++pass) {
            for (const double factor : {1e30, 1e-30}) {
                plots.canvas()->zoomBy(factor);
                plots.mouse(QEvent::MouseMove, plots.pane().rect.center());
                if (!std::isnormal(plots.pane().x.range.size()) ||
                    !std::isnormal(plots.pane().y.range.size()))
                    return false;
            }
            if (plots.button("Log") && !plots.click("Log"))
                return false;
        }
    }
    return true;
}

} // namespace

class PlotViewsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { applyTheme(*qApp, Theme::Light); }

    void aLineShowsOneSpikeAndOneNaNAmongMillions()
    {
        PlotDriver plots;
        QVERIFY(plots.drawResult(
            zerosBut({5'000'000}, {{1'234'567, 9}, {4'000'001, NAN}, {3'000'000, -INFINITY}})));
        const Colors colors = colorsOf(plots.palette());
        QVERIFY(plots.hasColor(plots.pixelOf(1'234'567, 8), colors.series[0], 3, 110));
        QVERIFY(!plots.hasColor(plots.pixelOf(2'234'567, 8), colors.series[0], 3, 110));
        VERIFY_CONTAINS(plots.pointAt(1'234'567, 8), "a[1234567]\n9\n");
        QVERIFY(plots.hasColor(plots.pixelOf(4'000'001, 9.4), colors.warning, 8));
        VERIFY_CONTAINS(plots.pointAt(4'000'001, 9), "a[4000001]\nNaN\n");
        VERIFY_CONTAINS(plots.pointAt(3'000'000, -0.4), "a[3000000]\n-inf\n");
    }

    void aMapShowsOneSpikeWhereverItLies()
    {
        PlotDriver plots;
        for (const Shape& shape : {Shape{1025, 1281}, Shape{9, 100'001}, Shape{70'001, 7}}) {
            for (const std::size_t index :
                 {std::size_t{0}, std::size_t{345'678}, elementCount(shape) - 1}) {
                QVERIFY(plots.drawResult(zerosBut(shape, {{index, 9}})));
                const auto place = unravelIndex(index, shape);
                const QPointF pixel =
                    plots.pixelOf(static_cast<double>(place[1]), static_cast<double>(place[0]));
                QVERIFY2(plots.hasColor(pixel, ColorMap::viridis().at(1), 2, 0),
                         fmt::format("{} of {}", index, formatShape(shape)).c_str());
            }
        }
    }

    void aMapMarksANaNAndReadsItOut()
    {
        PlotDriver plots;
        QVERIFY(plots.drawResult(zerosBut({2000, 2000}, {{700 * 2000 + 1300, NAN}})));
        QVERIFY(plots.hasColor(plots.pixelOf(1300, 700), colorsOf(plots.palette()).warning, 6));
        VERIFY_CONTAINS(plots.pointAt(1300, 700), "a[700, 1300]\nNaN\n");
    }

    void mapsShareTheirColoursAndZoomAndTheDifferenceDiverges()
    {
        PlotDriver plots;
        QVERIFY(plots.draw({plotItem("a", zerosBut({20, 20}, {{210, 4}, {0, 8}}),
                                     zerosBut({20, 20}, {{210, 8}}))}));
        QVERIFY(plots.click("Difference"));
        QVERIFY(plots.hasColor(plots.pixelOf(10, 10, 0), ColorMap::viridis().at(0.5), 0, 0));
        QVERIFY(plots.hasColor(plots.pixelOf(10, 10, 1), ColorMap::viridis().at(1), 0, 0));
        QVERIFY(plots.hasColor(plots.pixelOf(10, 10, 2), ColorMap::diverging().at(0.75), 0, 0));
        QVERIFY(plots.hasColor(plots.pixelOf(5, 5, 2), ColorMap::diverging().at(0.5), 0, 0));
        plots.canvas()->zoomBy(2);
        for (const std::size_t pane : {0, 1, 2})
            QCOMPARE(plots.pane(pane).x.range, (Interval{4.5, 14.5}));
        VERIFY_CONTAINS(plots.pointAt(10, 10, 1),
                        "a[10, 10]\nbefore     4\nafter      8\ndifference 4");
    }

    void threeOrFourChannelsAreAPicture()
    {
        PlotDriver plots;
        const std::array color{200, 100, 50, 0};
        QVERIFY(plots.drawResult(
            tabulate<std::uint8_t>({30, 40, 3}, [&](std::size_t i) { return color.at(i % 3); })));
        QVERIFY(plots.hasColor(plots.pixelOf(20, 15), QColor(200, 100, 50), 0, 0));
        VERIFY_CONTAINS(plots.pointAt(20, 15), "a[15, 20]\n200, 100, 50");
        QVERIFY(plots.drawResult(
            tabulate({30, 40, 4}, [&](std::size_t i) { return color.at(i % 4) / 255.0; })));
        QVERIFY(plots.hasColor(plots.pixelOf(20, 15), QColor(200, 100, 50), 0, 0));
    }

    void aNarrowArrayIsOneLineForEachColumn()
    {
        PlotDriver plots;
        QVERIFY(plots.drawResult(tabulate({50, 3}, [](std::size_t i) { return i % 3; })));
        for (const int column : {0, 1, 2})
            QVERIFY(plots.hasColor(plots.pixelOf(25, column),
                                   colorsOf(plots.palette()).series.at(column), 1));
        VERIFY_CONTAINS(plots.pointAt(25, 2), "a[25, 2]\n2");
    }

    void higherRanksAreSlicedAlongAnyAxes()
    {
        PlotDriver plots;
        QVERIFY(plots.drawResult(ramp({6, 10, 20})));
        plots.shown<QSpinBox>("Position along axis 0")->setValue(4);
        VERIFY_CONTAINS(plots.pointAt(7, 3), "a[4, 3, 7]\n867");
        QTest::keyClick(plots.shown("Axes to show"), Qt::Key_End);
        QTest::keyClick(plots.shown("Slice"), Qt::Key_End);
        VERIFY_CONTAINS(plots.pointAt(7, 3), "a[3, 7, 19]\n759");
    }

    void complexValuesShowTheChosenPart()
    {
        PlotDriver plots;
        QVERIFY(plots.drawResult(Array::of<std::complex<float>>({{3, -4}, {6, -8}})));
        QVERIFY(plots.pane().y.range.high > 4 && plots.pane().y.range.low > 10);
        QTest::keyClick(plots.shown("Part of the complex numbers"), Qt::Key_End);
        QVERIFY(plots.pane().y.range.high < -8 && plots.pane().y.range.low < -3);
        VERIFY_CONTAINS(plots.pointAt(1, -8), "a[1]\n6-8j");
    }

    void aHistogramCountsAgainWhenZoomed()
    {
        PlotDriver plots;
        QVERIFY(plots.drawResult(tabulate<int>({100'000}, [](std::size_t i) { return i % 1000; })));
        QVERIFY(plots.click("Histogram"));
        VERIFY_CONTAINS(plots.pointAt(505, 50), "500 to 519\n2,000 elements");
        plots.canvas()->zoomBy(50);
        VERIFY_CONTAINS(plots.pointAt(505, 50), "505\n100 elements");
    }

    void failedElementsAreMarkedInEveryPlotAndCanBeVisited()
    {
        PlotDriver plots;
        PlotItem item = plotItem("a", {}, ramp({100, 100}));
        markFailures(item, [](std::size_t i) { return i == 7050 || i == 2020; });
        item.worstMismatch = 7050;
        QVERIFY(plots.draw({item}));
        VERIFY_CONTAINS(plots.words(), "Wrong: 2 elements");
        const QColor red = colorsOf(plots.palette()).error;
        QVERIFY(plots.hasColor(plots.pixelOf(50, 70), red, 3));
        for (const char* view : {"Line", "Histogram"}) {
            QVERIFY(plots.click(view));
            const double lane = plots.pane().rect.bottom() - 7;
            QVERIFY(plots.hasColor({plots.pane().pixelX(7050), lane}, red, 9));
            QVERIFY(!plots.hasColor({plots.pane().pixelX(5000), lane}, red, 3));
        }
        QVERIFY(plots.click("Worst"));
        VERIFY_CONTAINS(plots.words(), "a[70, 50]\n7050\n✕ fails a check");
        QVERIFY(plots.click("First"));
        VERIFY_CONTAINS(plots.words(), "a[20, 20]\n2020\n✕ fails a check");
    }

    void theMarksCoverExactlyWhatFailsAtAnyZoom()
    {
        constexpr std::size_t side = 2048;
        constexpr std::size_t square = 128;
        const auto inSquare = [](std::size_t x, std::size_t y) {
            return x / square % 4 != y / square % 4;
        };
        constexpr std::size_t lone = 64 * side + 64;
        PlotItem item = plotItem("a", {}, zerosBut({side, side}, {}));
        markFailures(item,
                     [&](std::size_t i) { return i == lone || inSquare(i % side, i / side); });
        PlotDriver plots;
        QVERIFY(plots.draw({item}));
        const QColor red = colorsOf(plots.palette()).error;
        QVERIFY(plots.hasColor(plots.pixelOf(64, 64), red, 3));
        VERIFY_CONTAINS(plots.pointAt(64, 64), "a[64, 64]\n0\n✕ fails a check");

        for (const double zoom : {1, 4, 3}) {
            plots.canvas()->zoomBy(zoom);
            const QImage picture = plots.canvas()->grab().toImage();
            int seen = 0;
            for (std::size_t y = square + 8; y < side; y += square / 2) {
                for (std::size_t x = 8; x < side; x += square / 2) {
                    const QPoint place =
                        plots.pixelOf(static_cast<double>(x + 24), static_cast<double>(y + 24))
                            .toPoint();
                    if (!plots.pane().rect.adjusted(2, 2, -2, -2).contains(place))
                        continue;
                    const QColor color = picture.pixelColor(place * picture.devicePixelRatio());
                    QCOMPARE(color.red() > color.green() + 30, inSquare(x + 24, y + 24));
                    ++seen;
                }
            }
            QVERIFY(seen > 3);
        }
    }

    void unwrittenElementsAreNoValuesInAnyView()
    {
        const auto isUnwritten = [](std::size_t i) { return i >= 5; };
        PlotItem item = plotItem("a", {}, tabulate<int>({10}, [&](std::size_t i) {
                                     return isUnwritten(i) ? -559'038'737 : static_cast<int>(i);
                                 }));
        item.unwritten = maskOf({10}, isUnwritten);
        item.afterSummary = summarize(*item.after, item.unwritten);
        PlotDriver plots;
        QVERIFY(plots.draw({item}));
        QVERIFY(std::abs(plots.pane().y.range.size()) < 10);
        QCOMPARE(plots.canvas()->legendEntries().back().text, "unwritten");
        VERIFY_CONTAINS(plots.pointAt(7, 4), "a[7]\nunwritten");
        VERIFY_CONTAINS(plots.shown("Summary of the array")->accessibleDescription().toStdString(),
                        "min 0, max 4, mean 2.00, NaN 0, ±∞ 0, unwritten 5");
        QVERIFY(plots.click("Histogram"));
        QVERIFY(plots.pane().x.range.size() < 10);
        QCOMPARE(valueText(item, Role::After, 5), "unwritten");
    }

    void aShortenedValueKeepsItsSize()
    {
        const QFontMetrics metrics(QApplication::font());
        for (const QString text : {"1.4285714285714285e-07", "-123456789012345", "0.00012345678",
                                   "= 6.02214076e+23", "1,234,567.25"}) {
            const auto valueOf = [](QString shown) {
                return shown.remove(QRegularExpression("[≈=, ]")).toDouble();
            };
            for (int width = 0; width < metrics.horizontalAdvance(text) + 2; ++width) {
                const QString shown = shortened(text, metrics, width);
                QVERIFY2(!shown.contains(QRegularExpression("\\d")) ||
                             std::abs(valueOf(shown) / valueOf(text) - 1) < 0.5,
                         qPrintable(shown));
            }
        }
        const QString sentence = "a[3] is 1.25e-07 here";
        QCOMPARE(shortened(sentence, metrics, metrics.horizontalAdvance("a[3] is 1.25e…")),
                 "a[3] is …");
        QCOMPARE(shortened("1.4285714e-07", metrics, metrics.horizontalAdvance("≈1.43e-07")),
                 "≈1.43e-07");
    }

    void wheelDragAndKeysZoomMoveAndReset()
    {
        PlotDriver plots;
        QVERIFY(plots.drawResult(ramp({1000})));
        const Interval whole = plots.pane().x.range;
        const QPointF pointer = plots.pixelOf(800, 500);
        const auto underPointer = [&] {
            return plots.pane().x.range.at(plots.pane().fractionAt(pointer).x());
        };
        QWheelEvent wheel(pointer, pointer, {}, {0, 480}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(plots.canvas(), &wheel);
        const double size = plots.pane().x.range.size();
        QVERIFY(size < 300);
        QVERIFY(std::abs(underPointer() - 800) < 5);

        const double grabbed = underPointer() - size / 4;
        plots.mouse(QEvent::MouseButtonPress, {plots.pane().pixelX(grabbed), pointer.y()},
                    Qt::LeftButton);
        plots.mouse(QEvent::MouseMove, pointer, Qt::LeftButton);
        plots.mouse(QEvent::MouseButtonRelease, pointer, Qt::LeftButton);
        QVERIFY(std::abs(underPointer() - grabbed) < 1);

        QTest::keyClick(plots.canvas(), Qt::Key_Plus);
        QCOMPARE(plots.pane().x.range.size(), size / 2);
        for (int i = 0; i < 50; ++i)
            QTest::keyClick(plots.canvas(), Qt::Key_Left);
        QCOMPARE(plots.pane().x.range.low, whole.low);
        QTest::keyClick(plots.canvas(), Qt::Key_Home);
        QCOMPARE(plots.pane().x.range, whole);
    }

    void aLogAxisLeavesOutNoZeroOrNegative()
    {
        PlotDriver plots;
        QVERIFY(plots.drawResult(Array::of<double>({1000, 1, 0, -10})));
        QVERIFY(plots.click("Log"));
        const std::vector<Tick> ticks = plots.pane().y.ticks;
        double index = 0;
        for (const char* label : {"1,000", "1", "0", "-10"}) {
            const auto tick = std::ranges::find(ticks, label, &Tick::label);
            QVERIFY(tick != ticks.end());
            QVERIFY(plots.hasColor(plots.pixelOf(index++, tick->position),
                                   colorsOf(plots.palette()).series[0], 1));
        }
    }

    void everyDTypeIsDrawnInEveryView()
    {
        PlotDriver plots;
        for (const DType dtype : allDTypes) {
            // Random bytes hold the type's extremes, and for floats NaNs and subnormals too.
            std::mt19937 random(3);
            const auto randomArray = [&] {
                ArrayBuilder builder(dtype, {20, 30});
                std::ranges::generate(builder.bytes(),
                                      [&] { return static_cast<std::byte>(random()); });
                return std::move(builder).finish();
            };
            QVERIFY(plots.draw({plotItem("a", randomArray(), randomArray())}));
            if (!plots.button("Difference")->isChecked())
                QVERIFY(plots.click("Difference"));
            QVERIFY2(tourViews(plots), dtypeName(dtype).data());
        }
    }

    void degenerateValuesAreDrawnInEveryView()
    {
        const double most = std::numeric_limits<double>::max();
        const std::vector<std::pair<double, double>> cases{
            {0, 0},       {7, 7},      {NAN, NAN},     {INFINITY, -INFINITY}, {-most, most},
            {most, most}, {0, 5e-324}, {1, 1 + 3e-16}, {5e-324, most}};
        PlotDriver plots;
        for (const auto& values : cases) {
            QVERIFY(plots.drawResult(tabulate<double>({30, 30}, [&](std::size_t i) {
                return i % 2 == 0 ? values.first : values.second;
            })));
            QVERIFY2(tourViews(plots),
                     fmt::format("{} and {}", values.first, values.second).c_str());
        }
        QVERIFY(plots.drawResult(Array::of<int>({42}, {})));
        QVERIFY(tourViews(plots));
    }

    void plotsFollowTheThemeAndDimWhenOutOfDate()
    {
        PlotDriver plots;
        PlotItem item = plotItem("a", {}, ramp({10}));
        QVERIFY(plots.draw({item}));
        applyTheme(*qApp, Theme::Dark);
        const QColor line = colorsOf(qApp->palette()).series[0];
        QTRY_VERIFY(plots.hasColor({3, 3}, qApp->palette().color(QPalette::Base), 0, 0));
        QVERIFY(plots.hasColor(plots.pixelOf(5, 5), line, 1, 5));

        item.stale = true;
        QVERIFY(plots.draw({item}));
        VERIFY_CONTAINS(plots.words(), "Out of date");
        QVERIFY(!plots.hasColor(plots.pixelOf(5, 5), line, 1, 60));
        QVERIFY(plots.hasColor(plots.pixelOf(5, 5), line, 1, 140));
    }
};

KERNELPAD_TEST(PlotViewsTest)
#include "plot_views_test.moc"
