#include "reduction_fixtures.h"

#include <kernelpad/ops/ops.h>

using namespace kernelpad;
using namespace kernelpad::test;

// Past 2³² elements, or 2³¹ where results are 32-bit counts. Kernels make and judge the arrays, as
// the host would take minutes.
class HugePrimitivesTest : public QObject {
    Q_OBJECT

    const Context context_;
    const Queue queue_{context_};
    const std::size_t past31_ = (std::size_t{3} << 30) + 77;
    const std::size_t past32_ = (std::size_t{1} << 32) + 70'001;

    /// Whether the OpenCL C holds for each index `i` of the array `x`. It may assign to `x[i]`.
    bool holds(const DeviceArray& array, const std::string& expression) const
    {
        const DeviceArray failed(queue_, std::vector{0});
        const Program program(context_,
                              "kernel void each(global " + array.type().openClName() +
                                  "* x, ulong n, global int* failed) {"
                                  "for (ulong i = get_global_id(0); i < n; i += get_global_size(0))"
                                  "if (!(" +
                                  expression + ")) *failed = 1; }");
        Kernel(program, "each").enqueue(queue_, {1 << 20}, array, array.size(), failed);
        return failed.toVector<int>(queue_).front() == 0;
    }

    void run(Operation& operation, const std::string& value, const char* slot = "src") const
    {
        operation.ensureAllBound();
        holds(operation.array(slot), "x[i] = " + value);
        operation.run();
    }

private slots:
    void initTestCase()
    {
        if (!wantsLongTests() || context_.device().info().globalMemSize < 16 * past32_)
            QSKIP("Needs KERNELPAD_LONG_TESTS, and a device with 64 GiB.");
    }

    void scanAndSelect_data() { addFormRows(); }
    void scanAndSelect()
    {
        if (fetchStyle() == KernelStyle::Cpu && context_.device().info().type != DeviceType::Cpu)
            return;
        Scan scan({context_, DType::UInt32, {}, fetchTuning(), fetchStyle()}, queue_, {past32_});
        run(scan, "i % 3 == 0");
        QVERIFY(holds(scan.array("dest"), "x[i] == i / 3 + 1"));
        QVERIFY(!holds(scan.array("dest"), "x[i] == (uint)i / 3 + 1"));

        Select select({context_, DType::UInt8, {"x != 255"}, fetchTuning(), fetchStyle()}, queue_,
                      {past32_});
        run(select, "i == 0 ? 255 : i % 251");
        QCOMPARE(select.array("count").toVector<std::uint64_t>(queue_).front(), past32_ - 1);
        QVERIFY(holds(select.array("dest"), "i == n - 1 || x[i] == (i + 1) % 251"));
    }

    void sort_data() { addFormRows(); }
    void sort()
    {
        if (fetchStyle() == KernelStyle::Cpu && context_.device().info().type != DeviceType::Cpu)
            return;
        // The factor is prime, so these are the numbers below n, shuffled.
        Sort sort({context_, DType::UInt32, {}, fetchTuning(), fetchStyle()}, queue_, {past31_});
        run(sort, "i * 1000000007 % n");
        QVERIFY(holds(sort.array("dest"), "x[i] == i"));
    }

    void histogram()
    {
        Histogram histogram({context_, DType::UInt8, {}, Tuner::stubbed()}, queue_, {past31_});
        run(histogram, "i < 5 ? 1 : i >= n - 9 ? 2 : 0");
        const auto counts = histogram.array("dest").toVector<std::uint32_t>(queue_);
        QCOMPARE((std::vector<std::size_t>(counts.begin(), counts.begin() + 4)),
                 (std::vector<std::size_t>{past31_ - 14, 5, 9, 0}));
    }

    void matmul()
    {
        const std::size_t m = past32_ / 64;
        MatMul product({context_, DType::Float32, {}, Tuner::stubbed()}, queue_, {m, 64}, {64, 64});
        product.ensureAllBound();
        holds(product.array("b"), "x[i] = i / 64 == i % 64 ? 2 : 0");
        run(product, "i % 1009", "a");
        QVERIFY(holds(product.array("dest"), "x[i] == i % 1009 * 2"));
    }
};

KERNELPAD_TEST(HugePrimitivesTest)
#include "huge_primitives_test.moc"
