#include "plot_support.h"
#include "support/test.h"

#include <kernelpad/ui/plots/plot_choice.h>

#include <fmt/core.h>
#include <rapidcheck.h>

#include <bit>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::size_t below(std::size_t limit)
{
    return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, limit));
}

/// Whole numbers with a sprinkling of all that is awkward.
Array awkwardValues(const Shape& shape)
{
    std::mt19937 random(below(1000));
    const std::size_t rarity = 5 + below(3000);
    const std::array awkward{std::nan(""), infinity, -infinity, 1.7e308, -1.7e308};
    return tabulate<double>(shape, [&](std::size_t) {
        const std::size_t draw = random() % rarity;
        return draw < awkward.size() ? awkward.at(draw)
                                     : static_cast<double>(random() % 2001) - 1000;
    });
}

Plane planeOf(const Array& array)
{
    const Axes axes = array.shape().size() == 2 ? Axes{0, 1} : Axes{};
    return {.array = array, .slice = sliceOf(array.shape(), axes, {0, 0})};
}

Pyramid pyramidOf(const Plane& plane)
{
    WorkMeter progress;
    return {plane, progress};
}

Blocks someBlocks(std::size_t length)
{
    const std::size_t step = std::size_t{1} << below(std::bit_width(length) + 1);
    const std::size_t first = below(divUp(length, step));
    return {step, first, 1 + below(divUp(length, step) - first)};
}

/// Checks one block against a plain loop over the array's memory.
void checkBlock(const Array& array, const Grid& grid, std::size_t row, std::size_t column)
{
    const Shape& shape = array.shape();
    std::vector<double> finite;
    std::array<bool, 3> others{};
    for (std::size_t r = grid.rows.start(row); r < std::min(grid.rows.start(row + 1), shape[0]);
         ++r) {
        for (std::size_t c = grid.columns.start(column);
             c < std::min(grid.columns.start(column + 1), shape[1]); ++c) {
            const double value = array.values<double>()[r * shape[1] + c];
            if (std::isfinite(value))
                finite.push_back(value);
            else
                others.at(std::isnan(value) ? 0 : 1 + (value < 0)) = true;
        }
    }
    const Extent& block = grid.at(row, column);
    bool same = others == std::array{block.nan, block.plusInfinity, block.minusInfinity} &&
                block.hasFinite() != finite.empty();
    if (same && !finite.empty()) {
        const auto [min, max] = std::ranges::minmax(finite);
        double mean = 0;
        for (const double value : finite)
            mean += value / static_cast<double>(finite.size());
        same = block.min == min && block.max == max &&
               std::abs(block.mean - mean) <= 1e-5 * std::max(-min, max);
    }
    if (!same)
        RC_FAIL(fmt::format("block {}, {} of {} by {} in {}", row, column, grid.rows.step,
                            grid.columns.step, formatShape(shape)));
}

} // namespace

class PlotReductionTest : public QObject {
    Q_OBJECT

private slots:
    void anyBlocksOfAnyPlaneAgreeWithAPlainLoop()
    {
        QVERIFY(rc::check([] {
            const std::size_t rows = 1 + below(std::size_t{1} << below(10));
            const Array array = awkwardValues({rows, 1 + below(8000 / rows)});
            const Grid grid =
                pyramidOf(planeOf(array)).reduce(someBlocks(rows), someBlocks(array.shape()[1]));
            RC_ASSERT(grid.extents.size() == grid.rows.count * grid.columns.count);
            for (std::size_t row = 0; row < grid.rows.count; ++row)
                for (std::size_t column = 0; column < grid.columns.count; ++column)
                    checkBlock(array, grid, row, column);
        }));
    }

    void theElementBehindAnExtremeOrANaNIsFound()
    {
        QVERIFY(rc::check([] {
            const Shape shape{1 + below(70), 2 + below(150)};
            const std::size_t index = below(elementCount(shape));
            const double odd = *rc::gen::element(5.0, -5.0, std::nan(""));
            const Plane plane =
                planeOf(tabulate(shape, [&](std::size_t i) { return i == index ? odd : 0; }));
            const Cell found = pyramidOf(plane).find({128}, {256}, [](const Extent& extent) {
                return extent.nan || extent.max > 0 || extent.min < 0;
            });
            RC_ASSERT(plane.slice.flatIndex(found) == index);
        }));
    }

    void aDipOrPeakStandsForItsBlockOnAnyBackground()
    {
        for (const double background : {-100, 0, 100}) {
            for (const double change : {-1, 1}) {
                const Array array = tabulate(
                    {8, 8}, [&](std::size_t i) { return background + (i == 0 ? change : 0); });
                QCOMPARE(pyramidOf(planeOf(array)).total().outlier(), background + change);
            }
        }
    }

    void blocksCoverTheRangeAndAreNeverNarrowerThanAPixel()
    {
        QVERIFY(rc::check([] {
            const std::size_t length = 1 + below(std::size_t{1} << below(40));
            const std::size_t first = below(length);
            const std::size_t last = first + below(length - first);
            const std::size_t pixels = 1 + below(2000);
            const Blocks blocks =
                Blocks::covering(static_cast<double>(first) - 0.5, static_cast<double>(last) + 0.5,
                                 length, static_cast<double>(pixels));
            RC_ASSERT(blocks.start(0) <= first);
            RC_ASSERT(blocks.start(blocks.count) > last);
            RC_ASSERT(blocks.start(blocks.count - 1) < length);
            RC_ASSERT(blocks.step * pixels > last - first);
            RC_ASSERT(blocks.step / 2 * pixels <= last - first);
        }));
    }

    void everySliceOfEveryViewFindsExactlyItsOwnElements()
    {
        QVERIFY(rc::check([] {
            Shape shape(below(5));
            for (std::size_t& length : shape)
                length = 1 + below(5);
            const Array array = tabulate(shape, [](std::size_t i) { return i; });
            const Axes axes = *rc::gen::elementOf(axesFor(allViews.at(below(4)), array));
            const auto through = unravelIndex(below(array.size()), shape);
            const Slice slice = sliceOf(shape, axes, through);
            for (std::size_t index = 0; index < array.size(); ++index) {
                const auto position = unravelIndex(index, shape);
                bool inside = true;
                for (std::size_t axis = 0; axis < shape.size(); ++axis)
                    inside = inside && (axes.spread(axis) || position[axis] == through[axis]);
                const auto cell = slice.cellOf(index);
                RC_ASSERT(cell.has_value() == inside);
                if (cell) {
                    const Plane plane{.array = array, .slice = slice, .channel = cell->channel};
                    RC_ASSERT(plane.at(cell->row, cell->column) == static_cast<double>(index));
                }
            }
        }));
    }

    void aPyramidIsSmallNextToItsData()
    {
        for (const Shape& shape : {Shape{1'000'000}, Shape{1000, 1000}, Shape{200'000, 5}}) {
            const Array array = noise(shape);
            QVERIFY(pyramidOf(planeOf(array)).byteSize() < array.bytes().size() / 4);
        }
    }

    void readingReportsProgressAndCanBeCancelled()
    {
        const Plane plane = planeOf(noise({300, 700}));
        WorkMeter progress;
        const Pyramid whole(plane, progress);
        QCOMPARE(progress.done(), plane.size());
        progress.cancel();
        VERIFY_ERROR(Cancelled, "stopped", Pyramid(plane, progress));
        VERIFY_ERROR(Cancelled, "stopped", histogramOf(plane, {}, progress));
    }

    void complexElementsGiveEachPart()
    {
        Plane plane = planeOf(Array::of<std::complex<float>>({{3, -4}}));
        for (const auto& [part, value] : {std::pair{Part::Magnitude, 5.0},
                                          {Part::Phase, std::atan2(-4, 3)},
                                          {Part::Real, 3.0},
                                          {Part::Imaginary, -4.0}}) {
            plane.part = part;
            QCOMPARE(plane.at(0, 0), value);
        }
    }

    void differencesOfIntegersNeitherWrapNorRound()
    {
        const Array before = Array::of<std::uint64_t>({UINT64_MAX, UINT64_MAX});
        Plane plane = planeOf(Array::of<std::uint64_t>({UINT64_MAX - 1, 0}));
        plane.subtracted = before;
        QCOMPARE(plane.at(0, 0), -1.0);
        QCOMPARE(formatDifference(plane.array, before, 1), std::string("-18446744073709551615"));
        QCOMPARE(formatDifference(Array::of<std::int8_t>({127}), Array::of<std::int8_t>({-128}), 0),
                 std::string("255"));
    }

    void aHistogramCountsEachFiniteElementInItsBin()
    {
        QVERIFY(rc::check([] {
            const Plane plane = planeOf(awkwardValues({1 + below(3000)}));
            const Extent values = pyramidOf(plane).total();
            WorkMeter progress;
            const ValueScale scale =
                below(2) == 0 ? ValueScale::linear(values)
                              : ValueScale::logarithmic(values, smallestMagnitude(plane, progress));
            const Bins bins = Bins::covering(scale, scale.span(values), 40, false);
            const std::vector<std::size_t> counts = histogramOf(plane, bins, progress).counts;
            std::vector<double> sorted;
            for (const double value : plane.array.values<double>())
                if (std::isfinite(value))
                    sorted.push_back(scale.position(value));
            std::ranges::sort(sorted);
            std::size_t seen = 0;
            for (std::size_t bin = 0; bin < counts.size(); seen += counts[bin++]) {
                if (counts[bin] == 0)
                    continue;
                RC_ASSERT(sorted.at(seen) >= bins.edge(bin) - bins.width * 1e-9);
                RC_ASSERT(sorted.at(seen + counts[bin] - 1) <=
                          bins.edge(bin + 1) + bins.width * 1e-9);
            }
            RC_ASSERT(seen == sorted.size());
        }));
    }

    void binsOfWholeNumbersTakeInEquallyMany()
    {
        const Plane plane = planeOf(tabulate<std::uint8_t>({250}, [](std::size_t i) { return i; }));
        WorkMeter progress;
        QCOMPARE(histogramOf(plane, Bins::covering({}, {0, 249}, 60, true), progress).counts,
                 std::vector<std::size_t>(50, 5));
    }
};

KERNELPAD_TEST(PlotReductionTest)
#include "plot_reduction_test.moc"
