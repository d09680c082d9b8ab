#include "fixtures.h"

#include <kernelpad/compute/device_array.h>

#include <rapidcheck.h>

using namespace kernelpad;
using test::counting;
using Ints = std::vector<int>;

namespace {

/// From `low` to `high`, both included.
int pick(int low, int high)
{
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

/// A padded array, a region of it, and the model: where each of the region's elements lies.
struct Selection {
    Shape shape;
    Shape padded;
    Region region;
    std::vector<std::size_t> places{0};

    void addAxis(int length, const std::vector<int>& positions)
    {
        shape.push_back(length);
        padded.push_back(length + pick(0, 1) * pick(0, 3));
        std::vector<std::size_t> longer;
        for (const std::size_t place : places)
            for (const int position : positions)
                longer.push_back(place * padded.back() + position);
        places = longer;
    }

    void maybeAddIndexedAxis()
    {
        if (pick(0, 3) != 0)
            return;
        const int length = pick(1, 3);
        const int position = pick(0, length - 1);
        region.emplace_back(position - length * pick(0, 1));
        addAxis(length, {position});
    }

    void addSlicedAxis(int count)
    {
        const bool whole = pick(0, 2) == 0;
        const int step = whole ? 1 : pick(1, 3);
        const int start = whole ? 0 : pick(0, 2);
        const int stop = count == 0 ? start : start + (count - 1) * step + pick(1, step);
        const int length = whole ? count : stop + pick(0, 2);
        const auto spelt = [&](int bound, int omitted) -> std::optional<std::ptrdiff_t> {
            if (bound == omitted && pick(0, 1) == 0)
                return std::nullopt;
            return bound < length && pick(0, 1) == 0 ? bound - length : bound;
        };
        region.emplace_back(Slice{spelt(start, 0), spelt(stop, length), step});
        std::vector<int> positions;
        for (int position = start; position < stop; position += step)
            positions.push_back(position);
        addAxis(length, positions);
    }
};

Selection selectionOf(const Shape& wanted)
{
    Selection selection;
    for (const std::size_t count : wanted) {
        selection.maybeAddIndexedAxis();
        if (count == 1 && pick(0, 1) == 0)
            selection.region.emplace_back(newAxis);
        else
            selection.addSlicedAxis(static_cast<int>(count));
    }
    selection.maybeAddIndexedAxis();
    return selection;
}

Shape randomShape()
{
    Shape shape(pick(0, 4));
    for (std::size_t& length : shape)
        length = pick(0, 30) == 0 ? 0 : pick(1, 3);
    return shape;
}

/// An array on each side, whose memory counts up from `first`, padding included.
struct Twins {
    Twins(const Queue& queue, const Shape& shape, const Shape& padded, int first)
        : initial(counting(elementCount(padded), first)), host(DType::Int32, shape, padded),
          device(queue.context(), DType::Int32, shape, padded)
    {
        std::ranges::copy(initial, reinterpret_cast<int*>(host.memory().bytes().data()));
        queue.write(device.buffer(), std::as_bytes(std::span(initial)));
    }

    Ints initial;
    HostArray host;
    DeviceArray device;
};

enum class Route { HostToHost, Set, SetAsync, Get, GetAsync, DeviceToDevice };

/// Copies between the regions, and returns all of the target's memory.
Ints copyBy(Route route, const Queue& queue, const Twins& from, const Region& fromRegion,
            const Twins& to, const Region& toRegion)
{
    const DeviceView source = from.device.region(fromRegion);
    const DeviceView target = to.device.region(toRegion);
    if (route == Route::HostToHost)
        to.host.region(toRegion).set(from.host.region(fromRegion));
    else if (route == Route::Set)
        target.set(queue, from.host.region(fromRegion));
    else if (route == Route::SetAsync)
        target.setAsync(queue, from.host.region(fromRegion));
    else if (route == Route::Get)
        source.get(queue, to.host.region(toRegion));
    else if (route == Route::GetAsync)
        source.getAsync(queue, to.host.region(toRegion)).wait();
    else
        source.copyTo(queue, target);
    const bool onHost =
        route == Route::HostToHost || route == Route::Get || route == Route::GetAsync;
    return onHost ? to.host.withPadding().toVector<int>()
                  : to.device.withPadding().toVector<int>(queue);
}

std::vector<CopyRect> planOf(const ArrayLayout& from, const ArrayLayout& to)
{
    std::vector<CopyRect> boxes;
    from.planCopyTo(to, [&](const CopyRect& box) { boxes.push_back(box); });
    return boxes;
}

} // namespace

class RegionTest : public QObject {
    Q_OBJECT

    Queue queue_{Context()};

private slots:
    void regionCopiesMatchAHostModelAndTouchNothingElse()
    {
        QVERIFY(rc::check([&] {
            const Shape shape = randomShape();
            const Selection from = selectionOf(shape);
            const Selection to = selectionOf(shape);
            const Twins source(queue_, from.shape, from.padded, 1'000'000'000);
            for (int route = 0; route <= static_cast<int>(Route::DeviceToDevice); ++route) {
                const Twins target(queue_, to.shape, to.padded, 0);
                Ints expected = target.initial;
                for (std::size_t i = 0; i < to.places.size(); ++i)
                    expected[to.places[i]] = source.initial[from.places[i]];
                RC_ASSERT(copyBy(static_cast<Route>(route), queue_, source, from.region, target,
                                 to.region) == expected);
            }
        }));
    }

    void wholeArraysSurviveAnyChangeOfPadding()
    {
        QVERIFY(rc::check([&] {
            const Shape shape = randomShape();
            const auto padded = [&] {
                Shape lengths = shape;
                for (std::size_t& length : lengths)
                    length += pick(0, 1) * pick(0, 2);
                return lengths;
            };
            const Ints values = counting<int>(elementCount(shape));
            const HostArray sent(queue_.context(), DType::Int32, shape, padded());
            const DeviceArray first(queue_.context(), DType::Int32, shape, padded());
            const DeviceArray second(queue_.context(), DType::Int32, shape, padded());
            const HostArray received(DType::Int32, shape, padded());
            sent.set(values);
            first.setAsync(queue_, sent);
            first.copyTo(queue_, second);
            second.get(queue_, received);
            RC_ASSERT(received.toVector<int>() == values);
        }));
    }

    void overlappingRegionsCopyAsIfThroughATemporary()
    {
        for (const Route route : {Route::HostToHost, Route::DeviceToDevice}) {
            const Twins grid(queue_, {3, 3}, {3, 3}, 0);
            QCOMPARE(
                copyBy(route, queue_, grid, {Slice{0, 2}, Slice{0, 2}}, grid, {Slice{1}, Slice{1}}),
                (Ints{0, 1, 2, 3, 0, 1, 6, 3, 4}));
            QCOMPARE(copyBy(route, queue_, grid, {0}, grid, {Slice{}, -1}),
                     (Ints{0, 1, 0, 3, 0, 1, 6, 3, 2}));
        }
    }

    void aSteppedRegionMayEndAtTheLastByte()
    {
        const DeviceArray four(queue_, Ints{0, 0, 0, 0});
        four.region({Slice{.step = 3}}).set(queue_, Ints{1, 2});
        QCOMPARE(four.region({Slice{.step = 3}}).toVector<int>(queue_), (Ints{1, 2}));
        QCOMPARE(four.toVector<int>(queue_), (Ints{1, 0, 0, 2}));
    }

    void regionsOfRegionsAndUnnamedAxesFollowNumPy()
    {
        const DeviceArray cube(queue_, Array::of(counting<int>(24), {2, 3, 4}));
        const DeviceView part = cube.region({-1, newAxis, Slice{.step = 2}});
        QCOMPARE(part.shape(), (Shape{1, 2, 4}));
        QCOMPARE(part.region({0, 1, Slice{-3, -1}}).toVector<int>(queue_), (Ints{21, 22}));
        QCOMPARE(cube.region({Slice{2, 1}}).shape(), (Shape{0, 3, 4}));
        QCOMPARE(cube.region({0, 0, Slice{1, {}, PTRDIFF_MAX}}).toVector<int>(queue_), Ints{1});
    }

    void aCopyTakesAsFewCommandsAsItCan()
    {
        const ArrayLayout padded(DType::Float32, {5, 6, 7}, {5, 6, 8});
        const ArrayLayout packed(DType::Float32, {5, 6, 7});
        QVERIFY(planOf(padded, padded) == std::vector{CopyRect{.rowBytes = 956}});
        QVERIFY(planOf(padded, packed) == (std::vector{CopyRect{28, 30, 1, {0, 32}, {0, 28}}}));
        QCOMPARE(planOf(ArrayLayout(DType::Float32, {5, 6, 7}, {5, 9, 8}), packed).size(), 1U);

        // 2 doesn't divide a row of 5, so this is no box of slices; the long axis makes the rows.
        const ArrayLayout odd =
            ArrayLayout(DType::Int8, {1000, 5}).region({Slice{}, Slice{.step = 2}});
        QCOMPARE(planOf(odd, ArrayLayout(DType::Int8, {1000, 3})).size(), 3U);
    }

    void badRegionsAreRefused()
    {
        const ArrayLayout layout(DType::Int8, {2, 3});
        VERIFY_ERROR(Argument, "index 2 is out of range for axis 0 of the shape [2, 3]",
                     layout.region({2}));
        VERIFY_ERROR(Argument, "index -4", layout.region({0, -4}));
        VERIFY_ERROR(Argument, "index", layout.region({PTRDIFF_MIN}));
        VERIFY_ERROR(Argument, "slice bound 4", layout.region({0, Slice{0, 4}}));
        VERIFY_ERROR(Argument, "slice bound -3", layout.region({Slice{-3}}));
        VERIFY_ERROR(Argument, "positive, not -1", layout.region({Slice{.step = -1}}));
        VERIFY_ERROR(Argument, "more indices", layout.region({0, 0, 0}));
    }
};

KERNELPAD_TEST(RegionTest)
#include "region_test.moc"
