#include "reduction_fixtures.h"

#include <kernelpad/ops/built_in/matmul.h>

#include <fmt/core.h>

using namespace kernelpad;
using namespace kernelpad::test;

class MatMulTest : public QObject {
    Q_OBJECT

    struct Sizes {
        std::size_t m, n, k, padding = 0;
    };

    const Context context_;
    const Queue queue_{context_};
    std::mt19937 random_{1};

    /// Small whole numbers, whose sums are exact in any order.
    template <typename T>
    std::vector<T> drawValues(std::size_t count)
    {
        std::vector<T> values(count);
        std::ranges::generate(values, [&] { return static_cast<T>(draw(random_, 0, 16)) - 8; });
        return values;
    }

    template <typename T>
    std::string firstWrong(const MatMulTemplate& compiled, const std::vector<Sizes>& cases)
    {
        const bool turnA = compiled.options().transposeA;
        const bool turnB = compiled.options().transposeB;
        for (const auto& [m, n, k, padding] : cases) {
            const std::vector<T> a = drawValues<T>(m * k);
            const std::vector<T> b = drawValues<T>(k * n);
            std::vector<T> wanted(m * n);
            for (std::size_t i = 0; i < m; ++i)
                for (std::size_t l = 0; l < k; ++l)
                    for (std::size_t j = 0; j < n; ++j)
                        wanted[i * n + j] +=
                            a[turnA ? l * m + i : i * k + l] * b[turnB ? j * k + l : l * n + j];

            const Shape aShape = turnA ? Shape{k, m} : Shape{m, k};
            const Shape bShape = turnB ? Shape{n, k} : Shape{k, n};
            MatMul product(compiled, queue_, aShape, bShape);
            if (runGuarded(product, {{"a", hostArrayOf(aShape, a)}, {"b", hostArrayOf(bShape, b)}},
                           padding)
                    .template toVector<T>() != wanted)
                return fmt::format("m {}, n {}, k {}, padding {}", m, n, k, padding);
        }
        return {};
    }

private slots:
    void multipliesEveryShapeEitherWayRound_data() { addStyleRows(); }
    void multipliesEveryShapeEitherWayRound()
    {
        std::vector<Sizes> cases{{0, 3, 4},         {3, 0, 4},        {3, 4, 0},
                                 {1, 1, 1},         {1, 1, 5003},     {257, 1, 31},
                                 {1, 263, 17, 2},   {128, 256, 64},   {131, 137, 521},
                                 {131, 259, 67, 1}, {132, 132, 36, 4}};
        for (int i = 0; i < 10; ++i)
            cases.push_back({draw(random_, 1, 200), draw(random_, 1, 200), draw(random_, 1, 100),
                             draw(random_, 0, 3)});
        const auto compile = [&](DType type, const MatMulOptions& options) {
            return MatMulTemplate(context_, type, options, Tuner::stubbed(), fetchStyle());
        };
        QCOMPARE(firstWrong<float>(compile(DType::Float32, {}), cases), "");
        QCOMPARE(firstWrong<float>(compile(DType::Float32, {true, true, {1, 1}}), cases), "");
        QCOMPARE(firstWrong<double>(compile(DType::Float64, {true, false}), cases), "");
        QCOMPARE(firstWrong<double>(compile(DType::Float64, {false, true}), cases), "");
    }

    void aNanSpoilsOnlyItsRow_data() { addStyleRows(); }
    void aNanSpoilsOnlyItsRow()
    {
        MatMul product({context_, DType::Float32, {}, Tuner::stubbed(), fetchStyle()}, queue_,
                       {2, 3}, {3, 1});
        const auto got = runGuarded(product,
                                    {{"a", hostArrayOf<float>({2, 3}, {1, 2, 3, NAN, 1, 1})},
                                     {"b", hostArrayOf<float>({3, 1}, {1, 10, 100})}},
                                    0)
                             .toVector<float>();
        QCOMPARE(got[0], 321.0F);
        QVERIFY(std::isnan(got[1]));
    }

    void refusesWrongShapesAndTypes()
    {
        VERIFY_ERROR(Argument, "was given int32", MatMulTemplate(context_, DType::Int32));
        const MatMulTemplate product(context_, DType::Float32, {}, Tuner::stubbed());
        VERIFY_ERROR(Argument, "two matrices", MatMul(product, queue_, {2, 3}, {3}));
        VERIFY_ERROR(Argument, "axis 1 of 'a' and axis 0 of 'b'",
                     MatMul(product, queue_, {2, 3}, {2, 3}));
        const DeviceArray square(context_, DType::Float32, {2, 2});
        MatMul(product, queue_, {2, 2}, {2, 2}).run({{"a", square}, {"b", square}});
        VERIFY_ERROR(
            Argument, "share memory",
            MatMul(product, queue_, {2, 2}, {2, 2}).run({{"a", square}, {"dest", square}}));
    }

    void theSimulatorFindsNothing()
    {
        runOnSimulator("matmul", [this](const Queue& /*queue*/) {
            const std::vector<Sizes> cases{{3, 4, 0}, {68, 72, 36}, {67, 69, 35}};
            for (const KernelStyle style : {KernelStyle::Gpu, KernelStyle::Cpu})
                for (const bool turned : {false, true})
                    QCOMPARE(firstWrong<float>({context_,
                                                DType::Float32,
                                                {turned, turned, {1, 1}},
                                                Tuner::stubbed(),
                                                style},
                                               cases),
                             "");
        });
    }
};

KERNELPAD_TEST(MatMulTest)
#include "matmul_test.moc"
