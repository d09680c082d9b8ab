#include "reduction_fixtures.h"

#include <kernelpad/ops/built_in/masked_sum.h>

#include <fmt/core.h>

using namespace kernelpad;
using namespace kernelpad::test;

class MaskedSumTest : public QObject {
    Q_OBJECT

    const Context context_;
    const Queue queue_{context_, {.profiling = true}};
    std::mt19937 random_{1};
    const std::vector<RowCase> smallCases_{{0, 0},  {0, 5},   {5, 0},     {1, 1},
                                           {97, 1}, {1, 331}, {7, 93, 3}, {67, 35}};

    /// No value is near zero, so one that is missed or read twice shows.
    HostArray drawArray(DType type, const Shape& shape, float scale = 1)
    {
        std::uniform_real_distribution<float> size(scale, 2 * scale);
        HostArray array(type, shape);
        auto* floats = reinterpret_cast<float*>(array.bytes().data());
        std::generate_n(floats, array.bytes().size() / sizeof(float),
                        [&] { return random_() % 2 == 0 ? size(random_) : -size(random_); });
        return array;
    }

    static std::vector<std::complex<double>> widen(const HostArray& array)
    {
        const auto copy = [](auto values) {
            return std::vector<std::complex<double>>(values.begin(), values.end());
        };
        return array.type() == DType::Float32 ? copy(array.values<float>())
                                              : copy(array.values<std::complex<float>>());
    }

    std::string firstWrong(const MaskedSumTemplate& compiled, bool amplitudes,
                           const std::vector<RowCase>& cases, float scale = 1)
    {
        for (const RowCase& each : cases) {
            const HostArray src = drawArray(compiled.type(), each.shape(), scale);
            const HostArray mask = drawArray(DType::Float32, {each.rows});
            MaskedSum sum(compiled, queue_, each.shape());
            const auto got = widen(runGuarded(sum, {{"src", src}, {"mask", mask}}, each.padding));

            const auto values = widen(src);
            const auto weights = widen(mask);
            for (std::size_t column = 0; column < each.columns; ++column) {
                std::complex<double> wanted;
                for (std::size_t row = 0; row < each.rows; ++row) {
                    const std::complex<double> value = values[row * each.columns + column];
                    wanted += weights[row].real() * (amplitudes ? std::abs(value) : value);
                }
                if (!(std::abs(got[column] - wanted) <=
                      4e-6 * scale * static_cast<double>(each.rows)))
                    return fmt::format("column {} of {}", column, each.describe());
            }
        }
        return {};
    }

    static void addKindRows()
    {
        QTest::addColumn<bool>("gpu");
        QTest::addColumn<bool>("complex");
        QTest::addColumn<bool>("amplitudes");
        for (const bool gpu : {true, false})
            for (const bool complex : {true, false})
                for (const bool amplitudes : {false, true})
                    QTest::addRow("%s %s%s", gpu ? "gpu" : "cpu", complex ? "complex" : "real",
                                  amplitudes ? " amplitudes" : "")
                        << gpu << complex << amplitudes;
    }

    MaskedSumTemplate fetchTemplate() const
    {
        QFETCH(bool, complex);
        QFETCH(bool, amplitudes);
        return {context_,
                complex ? DType::Complex64 : DType::Float32,
                {amplitudes},
                Tuner::stubbed(),
                fetchStyle()};
    }

private slots:
    void sumsSmallShapes_data() { addKindRows(); }
    void sumsSmallShapes()
    {
        QFETCH(bool, amplitudes);
        const MaskedSumTemplate compiled = fetchTemplate();
        QCOMPARE(compiled.resultType(), amplitudes ? DType::Float32 : compiled.type());
        QCOMPARE(firstWrong(compiled, amplitudes, smallCases_), "");
    }

    void sumsWideTallAndRandomShapes_data() { addKindRows(); }
    void sumsWideTallAndRandomShapes()
    {
        QFETCH(bool, amplitudes);
        const MaskedSumTemplate compiled = fetchTemplate();
        QCOMPARE(
            firstWrong(compiled, amplitudes, {{3, 9001, 1}, {1031, 64}, {50'021, 1}, {33, 4100}}),
            "");
        QCOMPARE(firstWrong(compiled, amplitudes, randomRowCases(25, 400, 300)), "");
    }

    void keepsAmplitudesWhoseSquaresDoNotFit_data() { addStyleRows(); }
    void keepsAmplitudesWhoseSquaresDoNotFit()
    {
        const MaskedSumTemplate compiled(context_, DType::Complex64, {.amplitudes = true},
                                         Tuner::stubbed(), fetchStyle());
        for (const float scale : {1e-36F, 1e-22F, 3e-16F, 4e14F, 1e20F, 1e36F})
            QCOMPARE(firstWrong(compiled, true, {{5, 19}}, scale), "");
    }

    void refusesWrongShapesTypesAndArrays()
    {
        VERIFY_ERROR(Argument, "complex64 or float32 elements, and was given float64",
                     MaskedSumTemplate(context_, DType::Float64));
        const MaskedSumTemplate sum(context_, DType::Complex64, {}, Tuner::stubbed());
        VERIFY_ERROR(Argument, "the shape [6] has 1", MaskedSum(sum, queue_, {6}));
        VERIFY_ERROR(Argument, "mask",
                     MaskedSum(sum, queue_, {2, 3})
                         .bind("mask", DeviceArray(context_, DType::Float32, {3})));
        const DeviceArray row(context_, DType::Float32, {3});
        VERIFY_ERROR(Argument, "'mask' and 'dest' share memory",
                     MaskedSum({context_, DType::Float32, {}, Tuner::stubbed()}, queue_, {3, 3})
                         .run({{"mask", row}, {"dest", row}}));
        VERIFY_ERROR(Argument, "STRIP",
                     MaskedSumTemplate(context_, DType::Float32, {}, Tuning{{"STRIP", 5000}},
                                       KernelStyle::Cpu));
    }

    void passesItsOwnCheckWhenTuned()
    {
        std::vector<VariantStatus> statuses;
        const TuningOptions options{
            .progress =
                [&](const TuningProgress& step) { statuses.push_back(step.outcome.status); },
            .maxVariants = 2};
        const MaskedSumTemplate sum(context_, DType::Complex64,
                                    {.amplitudes = true, .tunedFor = {1 << 20, 63}},
                                    Tuner::forced(options));
        QVERIFY(statuses == std::vector(2, VariantStatus::Ok));
    }

    void theSimulatorFindsNothing()
    {
        runOnSimulator("masked_sum", [this](const Queue& /*queue*/) {
            for (const bool amplitudes : {false, true}) {
                const DType type = amplitudes ? DType::Complex64 : DType::Float32;
                const MaskedSumTemplate gpu(context_, type, {amplitudes},
                                            Tuning{{"GROUP", 16}, {"LANES", 4}}, KernelStyle::Gpu);
                const MaskedSumTemplate cpu(context_, type, {amplitudes}, Tuning{{"STRIP", 50}},
                                            KernelStyle::Cpu);
                QCOMPARE(firstWrong(gpu, amplitudes, smallCases_), "");
                QCOMPARE(firstWrong(cpu, amplitudes, smallCases_), "");
            }
        });
    }
};

KERNELPAD_TEST(MaskedSumTest)
#include "masked_sum_test.moc"
