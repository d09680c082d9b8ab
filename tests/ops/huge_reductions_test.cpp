#include "reduction_fixtures.h"

#include <kernelpad/ops/built_in/hreduce.h>
#include <kernelpad/ops/built_in/masked_sum.h>
#include <kernelpad/ops/built_in/percentile5.h>

using namespace kernelpad;
using namespace kernelpad::test;

// Every array is zeros but for a mark in its last element, which an index that wraps never reaches.
// That shows only past 2³² elements, so the tests are skipped where such arrays don't fit.
class HugeReductionsTest : public QObject {
    Q_OBJECT

    const Context context_;
    const Queue queue_{context_};
    const std::size_t size_ = (std::size_t{1} << 32) + 4096;

    static void addShapeRows()
    {
        QTest::addColumn<int>("rows");
        QTest::addColumn<int>("columns");
        QTest::newRow("two rows") << 2 << 0;
        QTest::newRow("4096 columns") << 0 << 4096;
        QTest::newRow("16 columns") << 0 << 16;
    }

    Shape fetchShape() const
    {
        QFETCH(int, rows);
        QFETCH(int, columns);
        const auto given = static_cast<std::size_t>(std::max(rows, columns));
        return rows != 0 ? Shape{given, size_ / given} : Shape{size_ / given, given};
    }

    /// Returns the last two elements of each row of `dest`.
    std::vector<float> runOnMark(Operation& operation) const
    {
        operation.ensureAllBound();
        operation.array("src").zero(queue_);
        operation.array("src").region({-1, Slice{-1}}).set(queue_, std::array{3.0F});
        operation.run();
        const DeviceArray dest = operation.array("dest");
        Region tail(dest.shape().size(), Slice{});
        tail.back() = Slice{-2};
        return dest.region(tail).toVector<float>(queue_);
    }

private slots:
    void initTestCase()
    {
        if (!wantsLongTests() || context_.device().info().maxAllocSize < 5 * size_)
            QSKIP("Needs KERNELPAD_LONG_TESTS, and a device that allows a buffer of 20 GiB.");
    }

    void hreduceReachesTheLastElement_data() { addShapeRows(); }
    void hreduceReachesTheLastElement()
    {
        HReduce sum({context_, DType::Float32, {}, Tuner::stubbed()}, queue_, fetchShape());
        QCOMPARE(runOnMark(sum), (std::vector<float>{0, 3}));
    }

    void maskedSumReachesTheLastElement_data() { addShapeRows(); }
    void maskedSumReachesTheLastElement()
    {
        MaskedSum sum({context_, DType::Float32, {}, Tuner::stubbed()}, queue_, fetchShape());
        sum.ensureBound("mask");
        sum.array("mask").zero(queue_);
        sum.array("mask").region({Slice{-1}}).set(queue_, std::array{2.0F});
        QCOMPARE(runOnMark(sum), (std::vector<float>{0, 6}));
    }

    void percentile5ReachesTheLastElement_data() { addShapeRows(); }
    void percentile5ReachesTheLastElement()
    {
        const Shape shape = fetchShape();
        Percentile5 five({context_, DType::Float32, shape[1], Tuner::stubbed()}, queue_, shape);
        QCOMPARE(runOnMark(five), (std::vector<float>{0, 0, 0, 3, 0, 0, 0, 0, 0, 0}));
    }
};

KERNELPAD_TEST(HugeReductionsTest)
#include "huge_reductions_test.moc"
