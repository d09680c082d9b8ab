#include "reduction_fixtures.h"

#include <kernelpad/ops/built_in/percentile5.h>

#include <fmt/core.h>

#include <bit>
#include <numeric>
#include <set>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();
constexpr unsigned kindsOfRow = 8;

/// Each kind of row takes the search along another path.
float drawValue(unsigned kind, std::mt19937& random)
{
    constexpr std::array special{infinity, -infinity, notANumber, -notANumber, 0.0F, -0.0F, 1e-42F};
    const float normal = std::normal_distribution<float>()(random);
    switch (kind % kindsOfRow) {
    case 0:
        return normal;
    case 1:
        return std::round(normal); // ties
    case 2:
        return random() % 4 == 0 ? special.at(random() % special.size()) : normal;
    case 3:
        return random() % 50 == 0 ? normal * 1e30F : 1000 + normal / 100; // a crowd, and outliers
    case 4:
        return std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    case 5:
        return -7;
    case 6:
        return random() % 3 == 0 ? normal : notANumber;
    default:
        return -1 - static_cast<float>(random() % 700) * 0x1p-23F; // neighbouring floats
    }
}

std::array<double, 5> fiveOf(std::vector<double> row)
{
    std::sort(row.begin(), std::partition(row.begin(), row.end(),
                                          [](double value) { return !std::isnan(value); }));
    const std::size_t last = row.size() - 1;
    return {row[0], row[last], row[last / 4], row[3 * last / 4], row[last / 2]};
}

bool agree(float got, double wanted, bool exact)
{
    return got == static_cast<float>(wanted) || (std::isnan(got) && std::isnan(wanted)) ||
           (!exact && std::isfinite(wanted) && std::abs(got - wanted) <= 4e-7 * wanted + 1e-37);
}

} // namespace

class Percentile5Test : public QObject {
    Q_OBJECT

    const Context context_;
    const Queue queue_{context_, {.profiling = true}};
    std::mt19937 random_{1};
    unsigned kind_ = 0;
    std::set<std::string> kernels_; ///< those that this test has run

    std::string firstWrong(const Percentile5Template& compiled, const std::vector<RowCase>& cases)
    {
        const std::size_t parts = isComplex(compiled.type()) ? 2 : 1;
        for (const RowCase& each : cases) {
            const HostArray src(compiled.type(), each.shape());
            auto* floats = reinterpret_cast<float*>(src.bytes().data());
            const std::size_t width = each.columns * parts;
            for (std::size_t row = 0; row < each.rows; ++row, ++kind_)
                std::generate_n(floats + row * width, width,
                                [&] { return drawValue(kind_, random_); });

            Percentile5 percentile(compiled, queue_, each.shape(), each.range);
            kernels_.insert(percentile.parameters().at("kernel"));
            const HostArray got = runGuarded(percentile, {{"src", src}}, each.padding);
            for (std::size_t row = 0; row < each.rows; ++row) {
                std::vector<double> values;
                for (std::size_t column = each.range.first; column < each.end(); ++column) {
                    const float* at = floats + row * width + column * parts;
                    const double first = at[0];
                    values.push_back(parts == 1 ? first
                                                : std::sqrt(first * first + 1.0 * at[1] * at[1]));
                }
                const std::array<double, 5> wanted = fiveOf(values);
                for (std::size_t i = 0; i < wanted.size(); ++i)
                    if (!agree(got.at<float>(i, row), wanted[i], parts == 1))
                        return fmt::format("{} for {} at [{}, {}] of {}", got.at<float>(i, row),
                                           wanted[i], i, row, each.describe());
            }
        }
        return {};
    }

    Percentile5Template compile(DType type, std::size_t columns) const
    {
        return {context_, type, columns, Tuner::stubbed(), fetchStyle()};
    }

    void checkEachKernelOnSmallShapes(KernelStyle style)
    {
        kernels_.clear();
        QCOMPARE(firstWrong({context_, DType::Float32, 19, Tuner::stubbed(), style},
                            {{0, 0}, {0, 5}, {1, 1}, {17, 2}, {67, 19, 3}}),
                 "");
        QCOMPARE(firstWrong({context_, DType::Float32, 301, Tuner::stubbed(), style},
                            {{0, 5}, {1, 1}, {8, 307, 1, {3, 304}}}),
                 "");
        QCOMPARE(firstWrong(compileSmallParts(DType::Float32, style),
                            {{1, 1}, {8, 149, 0, {1}}, {1, 8209, 0, {2}}}),
                 "");
        QCOMPARE(kernels_.size(), style == KernelStyle::Gpu ? 4U : 3U);
    }

    /// With so few bins, a row of more than 8192 columns is cut into parts.
    Percentile5Template compileSmallParts(DType type, KernelStyle style) const
    {
        Tuning small{{"RANK_BITS", 9}};
        if (style == KernelStyle::Gpu)
            small["GROUP"] = 16;
        return {context_, type, 20'000, small, style};
    }

private slots:
    void init() { kernels_.clear(); }

    void ranksSmallShapes_data() { addStyleRows(); }
    void ranksSmallShapes() { checkEachKernelOnSmallShapes(fetchStyle()); }

    void sortsRowsOfEveryShortLength_data() { addStyleRows(); }
    void sortsRowsOfEveryShortLength()
    {
        std::vector<RowCase> cases = randomRowCases(10, 500, 32);
        for (std::size_t columns = 1; columns <= 32; ++columns)
            cases.push_back({37, columns});
        QCOMPARE(firstWrong(compile(DType::Float32, 32), cases), "");
        QVERIFY(kernels_ == std::set<std::string>{"percentile5_sorted"});
    }

    void ranksRowsUpToTheLengthItWasBuiltFor_data() { addStyleRows(); }
    void ranksRowsUpToTheLengthItWasBuiltFor()
    {
        const Percentile5Template compiled = compile(DType::Float32, 4096);
        QCOMPARE(firstWrong(compiled, {{8, 4096}, {8, 4093, 2}, {97, 1}}), "");
        QCOMPARE(firstWrong(compiled, randomRowCases(30, 24, 4096)), "");
        QCOMPARE(kernels_.contains("percentile5_held"), fetchStyle() == KernelStyle::Gpu);
    }

    void ranksLongRowsOfEveryKind_data() { addStyleRows(); }
    void ranksLongRowsOfEveryKind()
    {
        std::vector<RowCase> cases(kindsOfRow, {1, 70'001, 0, {3}});
        cases.push_back({3, 140'009, 2});
        cases.push_back({8, 20'011, 1, {7}});
        QCOMPARE(firstWrong(compile(DType::Float32, 1 << 20), cases), "");
        QVERIFY(kernels_ == (std::set<std::string>{"percentile5", "count_part"}));
    }

    void ranksComplexValuesByMagnitude_data() { addStyleRows(); }
    void ranksComplexValuesByMagnitude()
    {
        QCOMPARE(firstWrong(compile(DType::Complex64, 19), {{1, 1}, {37, 21, 1, {2}}}), "");
        QCOMPARE(firstWrong(compile(DType::Complex64, 301), {{16, 307, 1, {3, 304}}}), "");
        QCOMPARE(
            firstWrong(compileSmallParts(DType::Complex64, fetchStyle()), {{1, 8209}, {1, 9001}}),
            "");
    }

    void takesOneAxisAsARow()
    {
        Percentile5 five({context_, DType::Float32, 19, Tuner::stubbed()}, queue_, {6});
        five.run({{"src", DeviceArray(queue_, std::vector<float>{4, -1, 9, 2, 7, 3})}});
        QCOMPARE(five.array("dest").shape(), (Shape{5, 1}));
        QCOMPARE(five.array("dest").toVector<float>(queue_), (std::vector<float>{-1, 9, 2, 4, 3}));
    }

    void refusesWrongShapesTypesAndRanges()
    {
        VERIFY_ERROR(Argument, "float32 or complex64 elements, and was given int32",
                     Percentile5Template(context_, DType::Int32, 8));
        const Percentile5Template five(context_, DType::Float32, 19, Tuner::stubbed());
        VERIFY_ERROR(Argument, "the shape [2, 3, 4] has 3", Percentile5(five, queue_, {2, 3, 4}));
        VERIFY_ERROR(Argument, "from 1 up to 4", Percentile5(five, queue_, {2, 3}, {1, 4}));
        VERIFY_ERROR(Argument, "holds no column", Percentile5(five, queue_, {2, 3}, {1, 1}));
        VERIFY_ERROR(Argument, "holds no column", Percentile5(five, queue_, {2, 0}));
        VERIFY_ERROR(Argument, "at most 4,294,967,295 columns",
                     Percentile5Template(context_, DType::Float32, std::size_t{1} << 32));
        VERIFY_ERROR(Argument, "up to 19 columns, and was given 20",
                     Percentile5(five, queue_, {2, 20}));
        const DeviceArray square(context_, DType::Float32, {5, 5});
        VERIFY_ERROR(Argument, "'src' and 'dest' share memory",
                     Percentile5(five, queue_, {5, 5}).run({{"src", square}, {"dest", square}}));
        VERIFY_ERROR(Argument, "RANK_BITS",
                     Percentile5Template(context_, DType::Float32, 8, Tuning{{"RANK_BITS", 4}}));
    }

    void passesItsOwnCheckWhenTuned()
    {
        std::vector<VariantStatus> statuses;
        const TuningOptions options{
            .progress =
                [&](const TuningProgress& step) { statuses.push_back(step.outcome.status); },
            .maxVariants = 2};
        const Percentile5Template five(context_, DType::Complex64, 300, Tuner::forced(options));
        QVERIFY(statuses == std::vector(2, VariantStatus::Ok));
    }

    void ranksInAUsersKernel()
    {
        const Program program(context_, R"(
            #include <kernelpad/rank.h>
            kernel void deciles(global const float* values, global float* out)
            {
                local RankScratch scratch;
                const uint item = get_local_id(0);
                uint keys[9];
                for (int i = 0; i < 9; i++)
                    keys[i] = rank_key(values[min(i * 12 + item, 100u)]);
                Ranked r;
                rank_select(&scratch, keys, 9, 101, (uint3)(90, 10, 50), &r);
                const uint found[] = {r.least, r.greatest, r.keys.x, r.keys.y, r.keys.z};
                if (item < 5)
                    out[item] = rank_value(found[item]);
            })");
        QVERIFY(program.diagnostics().empty());
        std::vector<float> values(101);
        std::iota(values.begin(), values.end(), -30.0F);
        std::ranges::shuffle(values, random_);
        const DeviceArray out(context_, DType::Float32, {5});
        Kernel(program, "deciles")
            .launch(queue_, {.global = 12, .local = 12}, DeviceArray(queue_, values), out);
        QCOMPARE(out.toVector<float>(queue_), (std::vector<float>{-30, 70, 60, -20, 20}));
    }

    void theSimulatorFindsNothing()
    {
        runOnSimulator("percentile5", [this](const Queue& /*queue*/) {
            checkEachKernelOnSmallShapes(KernelStyle::Gpu);
            checkEachKernelOnSmallShapes(KernelStyle::Cpu);
        });
    }
};

KERNELPAD_TEST(Percentile5Test)
#include "percentile5_test.moc"
