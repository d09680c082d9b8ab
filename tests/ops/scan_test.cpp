#include "reduction_fixtures.h"

#include <kernelpad/ops/built_in/scan.h>

#include <fmt/core.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

/// The function x ↦ factor · x + term. Joining two of them is associative, and not commutative.
struct Affine {
    std::uint32_t factor, term, count;

    bool operator==(const Affine&) const = default;
};

} // namespace

template <>
inline constexpr const char* kernelpad::openClNameOf<Affine> = "Affine";

class ScanTest : public QObject {
    Q_OBJECT

    const Context context_;
    const Queue queue_{context_};

    ScanTemplate compile(const ElementType& type, const ScanOptions& options = {}) const
    {
        return {context_, type, options, fetchTuning(), fetchStyle()};
    }

    /// With `start`, the scan is exclusive.
    template <typename Result, typename T, typename Combine = std::plus<>>
    bool isRight(const ScanTemplate& compiled, const Shape& shape, const std::vector<T>& values,
                 std::size_t padding = 0, Combine combine = {}, std::optional<Result> start = {})
    {
        Scan scan(compiled, queue_, shape);
        const auto got = runGuarded(scan, {{"src", hostArrayOf(shape, values)}}, padding, 4096)
                             .template toVector<Result>();
        std::vector<Result> wanted(values.begin(), values.end());
        for (auto row = wanted.begin(); row != wanted.end(); row += shape.back()) {
            if (start)
                std::exclusive_scan(row, row + shape.back(), row, *start, combine);
            else
                std::inclusive_scan(row, row + shape.back(), row, combine);
        }
        return got == wanted;
    }

    std::string firstWrongSum(const ScanTemplate& compiled, std::optional<std::uint32_t> start,
                              std::vector<RowCase> cases, std::size_t longest)
    {
        for (const std::size_t length : awkwardLengths(longest))
            cases.push_back({1, length});
        for (const RowCase& each : cases)
            if (!isRight(compiled, each.shape(),
                         randomBits<std::uint32_t>(each.rows * each.columns), each.padding,
                         std::plus(), start))
                return each.describe();
        return {};
    }

private slots:
    void sumsEveryShape_data() { addFormRows(); }
    void sumsEveryShape()
    {
        std::vector<RowCase> cases = randomRowCases(20, 300, 700);
        cases.insert(cases.end(), {{0, 5}, {5, 0}, {10'007, 1}, {5, 20'011, 3}, {3, 4097}});
        QCOMPARE(firstWrongSum(compile(DType::UInt32), {}, cases, 3'000'017), "");
        QCOMPARE(firstWrongSum(compile(DType::UInt32, {.exclusive = true}), 0, cases, 3'000'017),
                 "");
        QVERIFY(isRight<std::uint32_t>(compile(DType::UInt32), {3, 5, 67},
                                       randomBits<std::uint32_t>(1005), 2));
    }

    void keepsTheOrderOfAnOperatorThatDoesNotCommute_data() { addFormRows(); }
    void keepsTheOrderOfAnOperatorThatDoesNotCommute()
    {
        ScanOptions options{
            .combine =
                "(Affine){a.factor * b.factor, a.term * b.factor + b.term, a.count + b.count}",
            .extraCode = "typedef struct { uint factor, term, count; } Affine;"};
        const auto join = [](Affine a, Affine b) {
            return Affine{a.factor * b.factor, a.term * b.factor + b.term, a.count + b.count};
        };
        std::vector<Affine> values = randomBits<Affine>(1'000'000);
        for (Affine& value : values)
            value.factor |= 1; // an even one would soon wipe out all that came before
        const ScanTemplate inclusive = compile(elementTypeOf<Affine>(), options);
        QVERIFY(isRight<Affine>(inclusive, {values.size()}, values, 0, join));
        QVERIFY(isRight<Affine>(inclusive, {10'000, 100}, values, 1, join));

        options.exclusive = true;
        options.identity = "(Affine){1, 0, 0}";
        QVERIFY(isRight<Affine>(compile(elementTypeOf<Affine>(), options), {2, 500'000}, values, 0,
                                join, Affine{1, 0, 0}));
    }

    void anInclusiveScanNeedsNoIdentity_data() { addFormRows(); }
    void anInclusiveScanNeedsNoIdentity()
    {
        QVERIFY(isRight<std::int16_t>(compile(DType::Int16, {"a"}), {2, 50'000},
                                      randomBits<std::int16_t>(100'000), 0,
                                      [](std::int16_t a, std::int16_t) { return a; }));
    }

    void findsAnIdentityOrSaysThatThereIsNone_data() { addFormRows(); }
    void findsAnIdentityOrSaysThatThereIsNone()
    {
        QVERIFY(isRight<std::int64_t>(
            compile(DType::Int64, {.combine = "max(a, b)", .exclusive = true}), {30'000},
            randomBits<std::int64_t>(30'000), 0, std::ranges::max, INT64_MIN));
        VERIFY_ERROR(
            Argument, "None of the usual identities",
            Scan(compile(DType::Int32, {.combine = "a", .exclusive = true}), queue_, {9}).run());
    }

    void widensIntegers_data() { addFormRows(); }
    void widensIntegers()
    {
        QVERIFY(isRight<std::int64_t>(compile(DType::Int8, {.resultType = DType::Int64}), {100'003},
                                      randomBits<std::int8_t>(100'003)));
    }

    void sumsComplexNumbers_data() { addFormRows(); }
    void sumsComplexNumbers()
    {
        using Complex = std::complex<float>;
        QVERIFY(isRight<Complex>(compile(DType::Complex64), {30'000},
                                 std::vector(30'000, Complex(1, -2))));
    }

    void floatsStayAccurateAndANanSpoilsOnlyWhatFollows_data() { addFormRows(); }
    void floatsStayAccurateAndANanSpoilsOnlyWhatFollows()
    {
        constexpr std::size_t good = 2'000'000;
        // Equal values all round the same way, so their errors add up.
        std::vector<float> values(good + 50'000, 0.1F);
        values[good] = NAN;
        Scan scan(compile(DType::Float32), queue_, {values.size()});
        const auto got =
            runGuarded(scan, {{"src", hostArrayOf({values.size()}, values)}}, 0).toVector<float>();
        double sum = 0;
        for (std::size_t i = 0; i < values.size(); ++i) {
            sum += values[i];
            QVERIFY(i < good ? std::abs(got[i] - sum) <= 1e-5 * sum : std::isnan(got[i]));
        }
    }

    void refusesWrongShapesTypesAndCode()
    {
        const ScanTemplate sums(context_, DType::Int32, {}, Tuner::stubbed());
        VERIFY_ERROR(Argument, "has none", Scan(sums, queue_, {}));
        const DeviceArray line(context_, DType::Int32, {3});
        VERIFY_ERROR(Argument, "share memory",
                     Scan(sums, queue_, {3}).run({{"src", line}, {"dest", line}}));
        VERIFY_ERROR(Argument, "can't combine int32 elements as int8",
                     ScanTemplate(context_, DType::Int32, {.resultType = DType::Int8}));
        VERIFY_ERROR(Build, "combine", ScanTemplate(context_, DType::Int32, {"a + c"}));
        if (context_.device().info().platform != "NVIDIA CUDA")
            VERIFY_ERROR(
                Argument, "NVIDIA",
                ScanTemplate(context_, DType::Int32, {}, Tuning{{"NVIDIA", 1}}, KernelStyle::Gpu));
    }

    void theSimulatorFindsNothing()
    {
        runOnSimulator("scan", [this](const Queue& /*queue*/) {
            const std::vector<RowCase> cases{{7, 5, 1}, {3, 150, 2}};
            for (const bool exclusive : {false, true}) {
                const ScanOptions options{.exclusive = exclusive};
                const auto start = exclusive ? std::optional(0U) : std::nullopt;
                QCOMPARE(firstWrongSum({context_, DType::UInt32, options,
                                        Tuning{{"GROUP", 8}, {"ITEMS", 4}}, KernelStyle::Gpu},
                                       start, cases, 700),
                         "");
                QCOMPARE(firstWrongSum({context_, DType::UInt32, options, Tuning{{"BLOCK", 300}},
                                        KernelStyle::Cpu},
                                       start, cases, 700),
                         "");
            }
        });
    }
};

KERNELPAD_TEST(ScanTest)
#include "scan_test.moc"
