#include "reduction_fixtures.h"

#include <kernelpad/ops/built_in/histogram.h>

using namespace kernelpad;
using namespace kernelpad::test;

class HistogramTest : public QObject {
    Q_OBJECT

    const Context context_;
    const Queue queue_{context_};

    /// As numpy.linspace makes them. They are floats only for floats.
    template <typename T>
    static auto edgesFor(const HistogramOptions& options)
    {
        std::vector<std::conditional_t<std::is_same_v<T, float>, float, double>> edges;
        const double step = (options.high - options.low) / static_cast<double>(options.bins);
        for (std::size_t i = 0; i < options.bins; ++i)
            edges.emplace_back(static_cast<double>(i) * step + options.low);
        edges.emplace_back(options.high);
        return edges;
    }

    template <typename T>
    bool isRight(const HistogramTemplate& compiled, const std::vector<T>& values, Shape shape = {})
    {
        const auto edges = edgesFor<T>(compiled.options());
        std::vector<std::uint32_t> wanted(compiled.options().bins);
        for (const double value : std::vector<double>(values.begin(), values.end()))
            if (value >= edges.front() && value <= edges.back())
                ++wanted[std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() -
                         1];
        if (shape.empty())
            shape = {values.size()};
        Histogram histogram(compiled, queue_, shape);
        return runGuarded(histogram, {{"src", hostArrayOf(shape, values)}}, 0)
                   .template toVector<std::uint32_t>() == wanted;
    }

    template <typename T>
    bool isRight(const HistogramOptions& options, const std::vector<T>& values)
    {
        return isRight({context_, dtypeOf<T>, options, Tuner::stubbed(), fetchStyle()}, values);
    }

    /// Every edge, its two neighbours, and what belongs in no bin.
    template <typename T>
    bool splitsAtTheEdges(const HistogramOptions& options)
    {
        constexpr T infinity = std::numeric_limits<T>::infinity();
        std::vector<T> values{NAN, infinity, -infinity, -0.0};
        for (const T edge : edgesFor<T>(options))
            if (edge != 0) // its neighbours are denormal, which a device may take for 0
                values.insert(values.end(), {edge, std::nextafter(edge, infinity),
                                             std::nextafter(edge, -infinity)});
        return isRight(options, values);
    }

    void verifyBytes(const HistogramTemplate& compiled, std::size_t longest)
    {
        for (const std::size_t length : awkwardLengths(longest)) {
            QVERIFY2(isRight(compiled, randomBits<std::uint8_t>(length)),
                     QByteArray::number(length));
            QVERIFY2(isRight(compiled, std::vector<std::uint8_t>(length, 255)),
                     QByteArray::number(length));
        }
        QVERIFY(isRight(compiled, randomBits<std::uint8_t>(1005), {3, 5, 67}));
    }

private slots:
    void countsBytes_data() { addStyleRows(); }
    void countsBytes()
    {
        verifyBytes({context_, DType::UInt8, {}, Tuner::stubbed(), fetchStyle()}, 1'000'003);
    }

    void floatsAtAnEdgeGoWhereNumPyPutsThem_data() { addStyleRows(); }
    void floatsAtAnEdgeGoWhereNumPyPutsThem()
    {
        QVERIFY(splitsAtTheEdges<float>({10, 0, 1}));
        QVERIFY(splitsAtTheEdges<float>({1000, -3.3, 7.7}));
        QVERIFY(splitsAtTheEdges<float>({10, -3e38, 3e38}));
        QVERIFY(splitsAtTheEdges<float>({200'000, 0.1, 9})); // too many for local memory
        QVERIFY(splitsAtTheEdges<double>({1000, 1e100, 1.000001e100}));
    }

    void integersMeetAnyRange_data() { addStyleRows(); }
    void integersMeetAnyRange()
    {
        for (const HistogramOptions& options : std::vector<HistogramOptions>{{7, -100.5, 99.5},
                                                                             {7, -1e6, 1e6},
                                                                             {7, 3, 5},
                                                                             {7, 1e6, 2e6},
                                                                             {7, -2e6, -1e6},
                                                                             {7, 0.2, 0.8}}) {
            QVERIFY(isRight(options, randomBits<std::int8_t>(5000)));
            QVERIFY(isRight(options, randomBits<std::uint16_t>(300'000)));
        }
        QVERIFY(isRight({100, -0x1p31, 0x1p31}, randomBits<std::int32_t>(100'000)));
        QVERIFY(isRight({100, -0x1p63, 0x1p63}, randomBits<std::int64_t>(100'000)));
    }

    void refusesWrongTypesAndBins()
    {
        VERIFY_ERROR(Argument, "was given complex64",
                     HistogramTemplate(context_, DType::Complex64));
        VERIFY_ERROR(Argument, "from 1 to", HistogramTemplate(context_, DType::Int32, {0, 0, 1}));
        VERIFY_ERROR(Argument, "low < high", HistogramTemplate(context_, DType::Int32, {4, 1, 1}));
        VERIFY_ERROR(Argument, "finite",
                     HistogramTemplate(context_, DType::Int32, {4, 0, INFINITY}));
        VERIFY_ERROR(Argument, "counts in 32 bits",
                     Histogram({context_, DType::UInt8, {}, Tuner::stubbed()}, queue_,
                               {std::size_t{1} << 32}));
    }

    void theSimulatorFindsNothing()
    {
        runOnSimulator("histogram", [this](const Queue& /*queue*/) {
            for (const KernelStyle style : {KernelStyle::Gpu, KernelStyle::Cpu}) {
                verifyBytes({context_, DType::UInt8, {}, Tuner::stubbed(), style}, 70'000);
                QVERIFY(isRight({context_, DType::Int32, {10, -1e9, 1e9}, Tuner::stubbed(), style},
                                randomBits<std::int32_t>(9000)));
            }
        });
    }
};

KERNELPAD_TEST(HistogramTest)
#include "histogram_test.moc"
