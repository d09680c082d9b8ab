#include "reduction_fixtures.h"

#include <kernelpad/ops/built_in/hreduce.h>
#include <kernelpad/ops/sequence.h>

#include <fmt/core.h>

#include <numeric>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

/// Twelve bytes, which no wide load fits.
struct Extent {
    std::int32_t low, high, count;

    bool operator==(const Extent&) const = default;
};

const HReduceOptions extents{
    .combine = "join(a, b)",
    .identity = "(Extent){INT_MAX, INT_MIN, 0}",
    .extraCode = "typedef struct { int low, high, count; } Extent;\n"
                 "Extent join(Extent a, Extent b) {\n"
                 "    return (Extent){min(a.low, b.low), max(a.high, b.high), a.count + b.count};\n"
                 "}"};

} // namespace

template <>
inline constexpr const char* kernelpad::openClNameOf<Extent> = "Extent";

class HReduceTest : public QObject {
    Q_OBJECT

    const Context context_;
    const Queue queue_{context_, {.profiling = true}};
    std::mt19937 random_{1};

    /// The first case with a row for which `holds(result, elements in range)` is false, if any.
    template <typename T>
    std::string firstWrong(const HReduceTemplate& compiled, const std::vector<RowCase>& cases,
                           const std::function<T()>& draw,
                           const std::function<bool(T, std::span<const T>)>& holds)
    {
        for (const RowCase& each : cases) {
            std::vector<T> src(each.rows * each.columns);
            std::ranges::generate(src, draw);
            HReduce reduce(compiled, queue_, each.shape(), each.range);
            const HostArray dest =
                runGuarded(reduce, {{"src", hostArrayOf(each.shape(), src)}}, each.padding);
            const std::vector<T> got = dest.toVector<T>();
            for (std::size_t row = 0; row < each.rows; ++row)
                if (!holds(got[row], std::span(src).subspan(row * each.columns + each.range.first,
                                                            each.end() - each.range.first)))
                    return fmt::format("row {} of {}", row, each.describe());
        }
        return {};
    }

    /// No value is near zero, so one that is missed or read twice shows.
    std::string firstWrongSum(const HReduceTemplate& compiled, const std::vector<RowCase>& cases)
    {
        std::uniform_real_distribution<float> size(1, 2);
        return firstWrong<float>(
            compiled, cases, [&] { return random_() % 2 == 0 ? size(random_) : -size(random_); },
            [](float got, std::span<const float> row) {
                return std::abs(got - std::accumulate(row.begin(), row.end(), 0.0)) <=
                       2e-6 * static_cast<double>(row.size());
            });
    }

    std::string firstWrongSmallSum(KernelStyle style)
    {
        // These values cut even short rows into parts.
        const Tuning small =
            style == KernelStyle::Gpu ? Tuning{{"GROUP", 8}, {"LOADS", 2}} : Tuning{{"RUN", 64}};
        const HReduceTemplate sum(context_, DType::Float32, {}, small, style);
        return firstWrongSum(sum, {{0, 0},
                                   {0, 5},
                                   {5, 0},
                                   {1, 1},
                                   {97, 1},
                                   {1, 331},
                                   {7, 93, 3},
                                   {3, 9, 0, {4, 4}},
                                   {2, 523, 1, {1, 522}}}) +
               firstWrongSum(sum, randomRowCases(12, 20, 300));
    }

private slots:
    void sumsSmallShapes_data() { addStyleRows(); }
    void sumsSmallShapes() { QCOMPARE(firstWrongSmallSum(fetchStyle()), ""); }

    void sumsWideTallAndRandomShapes_data() { addStyleRows(); }
    void sumsWideTallAndRandomShapes()
    {
        const HReduceTemplate sum(context_, DType::Float32, {}, Tuner::stubbed(), fetchStyle());
        QCOMPARE(firstWrongSum(sum, {{1, 200'003}, {3, 70'001, 2, {5}}, {4099, 64}, {50'021, 1}}),
                 "");
        QCOMPARE(firstWrongSum(sum, randomRowCases(40, 100, 9000)), "");
    }

    void reducesBytesByAnyExpression_data() { addStyleRows(); }
    void reducesBytesByAnyExpression()
    {
        const HReduceTemplate parity(context_, DType::UInt8, {.combine = "a ^ b // parity"},
                                     Tuner::stubbed(), fetchStyle());
        auto cases = randomRowCases(20, 30, 3000);
        cases.push_back({2, 70'001, 0, {3}});
        QCOMPARE(firstWrong<std::uint8_t>(
                     parity, cases, [&] { return static_cast<std::uint8_t>(random_()); },
                     [](std::uint8_t got, std::span<const std::uint8_t> row) {
                         return got == std::accumulate(row.begin(), row.end(), 0, std::bit_xor());
                     }),
                 "");
    }

    void startsFromTheIdentity_data() { addStyleRows(); }
    void startsFromTheIdentity()
    {
        const HReduceTemplate greatest(context_, DType::Float64,
                                       {.combine = "fmax(a, b)", .identity = "-INFINITY"},
                                       Tuner::stubbed(), fetchStyle());
        auto cases = randomRowCases(20, 30, 3000);
        cases.push_back({3, 0});
        QCOMPARE(firstWrong<double>(
                     greatest, cases, [&] { return -1.1 - static_cast<double>(random_()); },
                     [](double got, std::span<const double> row) {
                         return got == (row.empty() ? -HUGE_VAL : std::ranges::max(row));
                     }),
                 "");
    }

    void reducesATypeOfTheUsers_data() { addStyleRows(); }
    void reducesATypeOfTheUsers()
    {
        // With no search for such a type, even a forced tuner gives the defaults.
        const HReduceTemplate compiled(context_, elementTypeOf<Extent>(), extents, Tuner::forced(),
                                       fetchStyle());
        const auto draw = [&] {
            const auto value = static_cast<std::int32_t>(random_());
            return Extent{value, value, 1};
        };
        QCOMPARE(firstWrong<Extent>(
                     compiled, {{1, 1}, {13, 7, 2}, {3, 2503, 0, {2}}}, draw,
                     [](Extent got, std::span<const Extent> row) {
                         const auto [low, high] = std::ranges::minmax(row, {}, &Extent::low);
                         return got == Extent{low.low, high.high, static_cast<int>(row.size())};
                     }),
                 "");
    }

    void takesOneAxisAsARow()
    {
        using Complex = std::complex<float>;
        HReduce sum({context_, DType::Complex64, {}, Tuner::stubbed()}, queue_, {3}, {1});
        sum.run({{"src", DeviceArray(queue_, std::vector<Complex>{{1, 2}, {3, 4}, {5, -6}})}});
        QVERIFY(sum.array("dest").toVector<Complex>(queue_) == std::vector{Complex(8, -2)});
        QCOMPARE(sum.parameters().at("columns"), "[1, 3]");
    }

    void refusesWrongShapesRangesAndArrays()
    {
        const HReduceTemplate sum(context_, DType::Float32, {}, Tuner::stubbed());
        VERIFY_ERROR(Argument, "the shape [2, 3, 4] has 3", HReduce(sum, queue_, {2, 3, 4}));
        VERIFY_ERROR(Argument, "one or two axes", HReduce(sum, queue_, {}));
        VERIFY_ERROR(Argument, "from 1 up to 4 of an array with 3 columns",
                     HReduce(sum, queue_, {2, 3}, {1, 4}));
        VERIFY_ERROR(Argument, "from 2 up to 1", HReduce(sum, queue_, {2, 3}, {2, 1}));
        VERIFY_ERROR(Argument, "from 4 up to 3", HReduce(sum, queue_, {2, 3}, {4}));
        VERIFY_ERROR(
            Argument, "int32",
            HReduce(sum, queue_, {2, 3}).bind("src", DeviceArray(context_, DType::Int32, {2, 3})));
        VERIFY_ERROR(
            Argument, "GROUP",
            HReduceTemplate(context_, DType::Float32, {}, Tuning{{"GROUP", 48}}, KernelStyle::Gpu));
        VERIFY_ERROR(Argument, "12 bytes in the kernel, and 8 in the arrays",
                     HReduceTemplate(context_, {"Extent", 8}, extents));
        if (!context_.device().info().fp16)
            VERIFY_ERROR(Device, "no float16", HReduceTemplate(context_, DType::Float16));
    }

    void refusesScratchThatIsItsOwnSource()
    {
        const HReduceTemplate sum(context_, DType::Float32, {}, Tuning{{"RUN", 64}},
                                  KernelStyle::Cpu);
        Sequence aliased(queue_, {{"sum", std::make_shared<HReduce>(sum, queue_, Shape{2, 300})}},
                         {.aliases = {{"both", {"sum:src", "sum:scratch"}}}});
        VERIFY_ERROR(Argument, "'src' and 'scratch' share memory", aliased.run());
    }

    void pointsIntoTheTextThatDoesNotCompile()
    {
        const auto compile = [&](const HReduceOptions& options) {
            return HReduceTemplate(context_, DType::Float32, options);
        };
        VERIFY_ERROR(Build, "combine:1:5", compile({.combine = "a + c"}));
        VERIFY_ERROR(Build, "combine:1", compile({.combine = "a +"}));
        VERIFY_ERROR(Build, "identity:1:1", compile({.identity = "nought"}));
        VERIFY_ERROR(Build, "extra_code:2:1", compile({.extraCode = "\nflaot f(void);"}));
        VERIFY_ERROR(Argument, "int32 has no INFINITY",
                     HReduceTemplate(context_, DType::Int32, {.identity = "-INFINITY"}));
    }

    void tunesOnlyAmongRightAnswers()
    {
        std::vector<VariantStatus> statuses;
        const TuningOptions options{
            .progress =
                [&](const TuningProgress& step) { statuses.push_back(step.outcome.status); },
            .maxVariants = 2};
        const HReduceTemplate sum(context_, DType::Float32, {.tunedFor = {16, 1 << 20}},
                                  Tuner::forced(options));
        QVERIFY(statuses == std::vector(2, VariantStatus::Ok));
        // A difference depends on the order, which the reference doesn't share.
        VERIFY_ERROR(Check, "hreduce",
                     HReduceTemplate(context_, DType::Float32, {.combine = "a - b"},
                                     Tuner::forced({.maxVariants = 1})));
    }

    void reducesAWorkGroupInAUsersKernel()
    {
        const Program program(context_, R"(
            #include <kernelpad/reduce.h>
            #define ADD(a, b) ((a) + (b))
            DEFINE_GROUP_REDUCE(group_sum, int, ADD)
            DEFINE_GROUP_REDUCE(group_max, int, max)
            kernel void both(global int* out)
            {
                local int scratch[21];
                const int i = get_global_id(1) * 7 + get_global_id(0);
                const int sum = group_sum(i, scratch);
                out[i] = 1000 * sum + group_max(i, scratch);
            })");
        QVERIFY(program.diagnostics().empty());
        const DeviceArray out(context_, DType::Int32, {42});
        Kernel(program, "both").launch(queue_, {.global = {7, 6}, .local = {7, 3}}, out);
        std::vector<int> wanted(21, 210'020);
        wanted.resize(42, 651'041);
        QCOMPARE(out.toVector<int>(queue_), wanted);
    }

    void theSimulatorFindsNothing()
    {
        runOnSimulator("hreduce", [this](const Queue& /*queue*/) {
            QCOMPARE(firstWrongSmallSum(KernelStyle::Gpu), "");
            QCOMPARE(firstWrongSmallSum(KernelStyle::Cpu), "");
            reducesAWorkGroupInAUsersKernel();
        });
    }
};

KERNELPAD_TEST(HReduceTest)
#include "hreduce_test.moc"
