// The fast paths of aggregates, held to the general path, and the limit on work.

#include "helpers.h"

#include <kernelpad/expr/check.h>
#include <kernelpad/expr/generate.h>
#include <kernelpad/expr/internal/elementwise.h>
#include <kernelpad/expr/internal/loop_plan.h>

#include <fmt/core.h>

#include <numeric>
#include <random>

using namespace kernelpad;
using namespace kernelpad::expr;
using namespace kernelpad::test;

class LoopsTest : public QObject {
    Q_OBJECT

    MapScope scope_;
    std::mt19937 random_;

    template <typename T>
    T oneOf(std::initializer_list<T> choices)
    {
        return std::data(choices)[random_() % choices.size()];
    }

    void set(const char* name, std::string_view init, DType dtype, const Shape& shape)
    {
        scope_.arrays[name] = generate(init, dtype, shape, random_(), scope_);
    }

    void setAtRandom(const char* name, const Shape& shape)
    {
        const auto [dtype, init] = oneOf<std::pair<DType, const char*>>({
            {DType::Float32, "normal"},
            {DType::Float32, "normal"},
            {DType::Float32, "(rand() - 0.5) * 10 ** (rand() * 70 - 40)"},
            {DType::Float32, "nan if i == 77 else inf if i % 401 == 5 else rand() - 0.5"},
            {DType::Float64, "normal"},
            {DType::Float64, "(rand() - 0.5) * 10 ** (rand() * 160)"},
            {DType::Float16, "normal"},
            {DType::Complex64, "normal"},
            {DType::Bool, "random"},
            {DType::Int8, "rand() * 255 - 128"},
            {DType::Int32, "(rand() - 0.5) * 2 ** 25"},
            {DType::Int64, "int((rand() - 0.5) * 2 ** 63) | 1"},
            {DType::UInt64, "2 ** 64 - 1 - i"},
        });
        set(name, init, dtype, shape);
    }

    /// A clause that holds for all elements, and rules out both fast paths, goes in place of the @.
    static Expression spelt(std::string text, bool general)
    {
        return Expression::parse(text.replace(text.find('@'), 1, general ? " if i >= 0" : ""));
    }

    /// The values as text, which shows their types and all their bits, or else the error.
    struct Evaluation {
        std::string values;
        Reals errors;
    };

    Evaluation evaluated(const Expression& expression, const Shape& shape,
                         const std::vector<Frame>& blocks) const
    {
        Evaluation result;
        const auto note = [&](const Column& values) {
            for (const Number& value : toNumbers(values))
                result.values += formatNumber(value) + " ";
        };
        const std::optional<Error> error = errorFrom([&] {
            const Elementwise plain(expression, scope_, shape);
            const Elementwise rounded(expression, scope_, shape,
                                      {.precision = Precision::of(DType::Float32)});
            for (const Frame& block : blocks) {
                note(plain.evaluate(block));
                const Rounded second = rounded.evaluateRounded(block);
                note(second.values);
                result.errors.insert(result.errors.end(), second.errors.begin(),
                                     second.errors.end());
            }
        });
        if (const std::string message = error ? error->what() : ""; error)
            result.values += message.substr(message.find(" for element"));
        return result;
    }

    /// Blocks come in any order, as from threads, and some have gaps, as in a second pass.
    void compareWithGeneralPath(const std::string& text, const Shape& shape)
    {
        std::vector<Frame> blocks;
        const std::size_t length = oneOf({1U, 7U, 100U, 512U});
        for (std::size_t first = 0; first < elementCount(shape); first += length) {
            const Frame block = Frame::ofElements(
                shape, first, std::min(length, elementCount(shape) - first), ~Slots{0});
            const bool hasGaps = random_() % 3 == 0;
            Lanes lanes{0};
            for (std::uint32_t lane = 1; lane < block.size(); ++lane)
                if (!hasGaps || random_() % 4 == 0)
                    lanes.push_back(lane);
            blocks.insert(blocks.begin() + std::ptrdiff_t(random_() % (blocks.size() + 1)),
                          block.select(lanes));
        }
        const Evaluation fast = evaluated(spelt(text, false), shape, blocks);
        const Evaluation general = evaluated(spelt(text, true), shape, blocks);
        QVERIFY2(fast.values == general.values, text.c_str());
        for (std::size_t at = 0; at < fast.errors.size(); ++at)
            QVERIFY2(std::abs(fast.errors[at] - general.errors[at]) <=
                         1e-12 * general.errors[at] + 1e-36,
                     text.c_str());
    }

    CheckOutcome check(const std::string& equals, bool general = false) const
    {
        return checkArray("got", spelt(equals, general), std::nullopt, {}, scope_);
    }

    void compareVerdicts(const std::string& equals, bool passes) const
    {
        const CheckOutcome fast = check(equals);
        const CheckOutcome general = check(equals, true);
        const Shape& shape = scope_.arrays.at("got").shape();
        QCOMPARE(fast.passed, passes);
        QCOMPARE(describeOutcome(fast, "got", shape), describeOutcome(general, "got", shape));
        if (!passes) {
            QVERIFY(std::ranges::equal(fast.failed->bytes(), general.failed->bytes()));
            const Array want =
                generate(spelt(equals, true).text(), DType::Float32, shape, 0, scope_);
            QVERIFY(std::ranges::equal(fast.expected->bytes(), want.bytes()));
        }
    }

private slots:
    void init()
    {
        scope_ = {};
        random_.seed(18);
    }

    void productsGiveWhatTheGeneralPathGives()
    {
        for (const char* text : {
                 "sum(A[i0, k] * B[k, i1] for k in range(n)@)",
                 "sum(B[k, i1] * A[k, i0] for k in range(n)@)",
                 "sum(A[i0, k] * B[i1, k] for k in range(n)@) % 2 ** 32",
                 "sum(A[i // n * n + k] * B[k * n + i % n] for k in range(n)@)",
                 "0.1 * mean(A[i1, k] * B[k] for k in range(n)@) + 3 * A",
                 "sum(A[i0, k] * B[k, i1] for k in range(i1)@)",
                 "mean(A[i0, k] * B[-k + n - 1, i1] for k in range(n - 1, i0, -1)@)",
                 "sum(A[k * i0] * B[i1, 2 * k - k] for k in range(1, n, 1 + i0 % 2)@)",
                 "sum(A[i0, k] * B[k * k % n, i1] for k in range(n)@)",
                 "sum(A[int(i0 * 0.1 * 10), k] * B[k, i1] for k in range(n)@)",
                 "sum(A[i0, k] * B[k + i0 // 9, i1] for k in range(n)@)",
                 "sum(A[i0, k - i1 // 5] * B[k, i1] for k in range(n)@)",
                 "sum(A[i0, k * 0.5] * B[k, i1] for k in range(n)@)",
                 "sum(A[i0, k] * B[k + 1, i1 + 1] for k in range(n - 1)@) if i1 + 1 < n else 0",
             }) {
            for (int round = 0; round < 25 && !QTest::currentTestFailed(); ++round) {
                const std::size_t n = 17 + random_() % 20;
                scope_.numbers["n"] = n;
                setAtRandom("A", {n, n});
                setAtRandom("B", {n, n});
                if (round % 2 == 0)
                    scope_.arrays["B"] = scope_.arrays["A"];
                compareWithGeneralPath(text, {n, n});
            }
        }
    }

    void longProductsGiveWhatTheGeneralPathGives()
    {
        set("A", "normal", DType::Float32, {9, 10'000});
        set("v", "normal", DType::Float32, {10'000});
        compareWithGeneralPath("sum(A[i, k] * v[k] for k in range(v.size)@)", {9});
    }

    void usualProductsTakeTheFastPath()
    {
        const Shape shape{32, 32};
        for (const DType dtype : {DType::Float16, DType::Float32, DType::Float64, DType::Int32}) {
            set("A", "random", dtype, shape);
            for (const char* text : {"sum(A[i0, k] * A.before[k, i1] for k in range(32))",
                                     "sum(A[i0, k] * A[i1, k] for k in range(32))",
                                     "sum(A[i // 32 * 32 + k] * A[k * 32 + i % 32] for k in "
                                     "range(A.shape1))",
                                     "sum(A[k] * A[i1, k] for k in range(32))"}) {
                const Term term =
                    bindTerm(Expression::parse(text).root(), scope_, {.elements = &shape});
                const Passes passes(term, Frame::ofElements(shape, 0, 512, term.uses));
                QVERIFY2(passes.suitsProduct(), text);
                QVERIFY2(term.plan->product->sum(term, passes, nullptr, [](const Total&) {}), text);
            }
        }
    }

    void prefixesGiveWhatTheGeneralPathGives()
    {
        for (const char* text : {
                 "sum(A[k] for k in range(i + 1)@)",
                 "sum(A[k] for k in range(i)@) & 0xFFFFFFFF",
                 "mean(A[i0, k] for k in range(i1)@)",
                 "sum(A[i // n * n + k] for k in range(i % n + 1)@)",
                 "sum(A[k] * A[k] for k in range(i // 50 * 50, i + 1)@)",
                 "max(A[k] for k in range(i + 1)@)",
                 "min(A[i0, k] for k in range(i1)@)",
                 "prod(1 + A[i0, k] / 100 for k in range(i1)@)",
                 "any(A[k] == A[90] for k in range(i)@)",
                 "floor(sum(0.1 * (k % 3) for k in range(i)@))",
                 "sum(A[k] if k % 3 else i0 for k in range(0, i, 2) if k % 5 != i0@)",
                 "sum(A[k] * (i0 / 2) + j for k in range(i1) for j in range(i0)@)",
                 "sum(A[k] for k in range(A.size - 1, i * 7 % A.size, -1)@)",
                 "sum(A[k] + rand() for k in range(i1)@)",
                 "sum(A[k + 3] for k in range(i + 1)@)",
                 "sum(A[k + 1 // i0] for k in range(i0 * i1)@)",
                 "max(sum(abs(A[i0, k]) for k in range(j)@) for j in range(i1 + 1))",
             }) {
            for (int round = 0; round < 12 && !QTest::currentTestFailed(); ++round) {
                const std::size_t n = 40 + random_() % 50;
                scope_.numbers["n"] = n;
                setAtRandom("A", {4, n});
                compareWithGeneralPath(text, {4, n});
            }
        }
    }

    void aProductInFloat32PassesAndWrongOnesFail()
    {
        constexpr std::size_t n = 96;
        set("A", "normal", DType::Float32, {n, n});
        set("B", "normal", DType::Float32, {n, n});
        const std::vector a = elementsOf<float>(scope_.arrays["A"]);
        const std::vector b = elementsOf<float>(scope_.arrays["B"]);
        const char* const equals = "sum(A[i0, k] * B[k, i1] for k in range(96)@)";
        for (const std::size_t terms : {n, n - 1}) {
            std::vector<float> c(n * n);
            for (std::size_t i = 0; i < c.size(); ++i)
                for (std::size_t k = 0; k < terms; ++k)
                    c[i] += a[i / n * n + k] * b[k * n + i % n];
            scope_.arrays["got"] = Array::of(c).reshaped({n, n});
            compareVerdicts(equals, terms == n);
            if (terms == n) {
                c[5000] += 0.001F;
                scope_.arrays["got"] = Array::of(c).reshaped({n, n});
                compareVerdicts(equals, false);
                QCOMPARE(check(equals).mismatches, 1U);
            }
        }
    }

    void aScanInFloat32PassesAndWrongOnesFail()
    {
        set("a", "normal", DType::Float32, {2000});
        std::vector sums = elementsOf<float>(scope_.arrays["a"]);
        std::partial_sum(sums.begin(), sums.end(), sums.begin());
        scope_.arrays["got"] = Array::of(sums);
        compareVerdicts("sum(a[k] for k in range(i + 1)@)", true);
        compareVerdicts("sum(a[k] for k in range(i)@)", false);
        sums[1500] += 0.01F;
        scope_.arrays["got"] = Array::of(sums);
        compareVerdicts("sum(a[k] for k in range(i + 1)@)", false);
    }

    /// It has more blocks than there are checkpoints, and would be far over the limit if each
    /// element started again.
    void aScanOfMillionsIsWithinTheLimit()
    {
        set("got", "i * (i + 1) // 2 + (i == 4_999_000)", DType::Int64, {5'000'000});
        const CheckOutcome outcome = check("sum(k for k in range(i + 1)@)");
        QCOMPARE(outcome.mismatches, 1U);
        QCOMPARE(outcome.first->index, 4'999'000U);
    }

    void unwrittenElementsAreNoticed()
    {
        set("A", "random", DType::Float32, {40, 40});
        for (const char* text :
             {"sum(A[i0, k] * A[k, i1] for k in range(40)@)", "sum(A[k] for k in range(i + 1)@)"}) {
            scope_.unwrittenElements.clear();
            set("got", spelt(text, true).text(), DType::Float32, {40, 40});
            QVERIFY(check(text).passed);
            scope_.unwrittenElements["A"] = generate("i == 847", DType::Bool, {40, 40}, 0, scope_);
            const CheckOutcome outcome = check(text);
            QVERIFY(!outcome.passed);
            QCOMPARE(outcome.unwrittenRead, "A[21, 7]");
        }
    }

    void tooMuchWorkIsRefusedBeforeItStarts()
    {
        for (const char* text : {"sum(sum(j ^ k for k in range(10**6)) for j in range(10**6))",
                                 "sum(1 for j in range(10**9) for k in range(10**9))",
                                 "sum(1 for j in range(10**6) if j % 2 for k in range(j))",
                                 "sum(1 for j in range(9999) for k in range(9999) for m in "
                                 "range(9999))"})
            VERIFY_ERROR(Input, "Its loops take about", valueOf(text));

        set("got", "zeros", DType::Float32, {1'000'000});
        const char* const pairs = "sum(got[k] < got for k in range(got.size)@)";
        VERIFY_ERROR(Input, "about 1e+12 passes in all, and the limit is 100,000,000,000",
                     check(pairs));
        VERIFY_ERROR(Input, "python = \"NAME\" in place of equals or init",
                     set("b", spelt(pairs, false).text(), DType::Float32, {1'000'000}));
        VERIFY_ERROR(Input, "take about", check("sum(got[k] for k in range(i, got.size)@)"));
        VERIFY_ERROR(Input, "take about",
                     checkArray("got", Expression::parse("0"), spelt(pairs, false), {}, scope_));
    }

    void workThatCantBeEstimatedIsCounted()
    {
        set("got", "zeros", DType::Float32, {100'000});
        VERIFY_ERROR(Input, "too many passes",
                     check("sum(i ^ k for k in range(10**9 + sum(i for j in range(2)))@)"));
    }

    void workThatIsSkippedOrSharedDoesNotCount()
    {
        set("got", "zeros", DType::Float32, {1000, 1000});
        QVERIFY(check("sum(got[k] * i for k in range(got.size)@) if i < 2 else 0").passed);
        QVERIFY(check("sum(got[k] * (i0 // 500) for k in range(got.size)@)").passed);
        QVERIFY(checkArray("got", Expression::parse("sum(got[k] * i for k in range(got.size))"),
                           Expression::parse("i % 500_000 == 0"), {}, scope_)
                    .passed);
    }

    void largeProductsAreWithinTheLimit()
    {
        const auto refusal = [&](std::size_t n) {
            set("v", "zeros", DType::Float32, {2 * n});
            const auto product =
                Expression::parse("sum(v[i0 + k] * v[k + i1] for k in range(v.size // 2))");
            return errorFrom([&] {
                Elementwise(product, scope_, Shape{n, n}).requireAffordable();
            });
        };
        QVERIFY(!refusal(11'000));
        QVERIFY(refusal(12'000));
    }
};

KERNELPAD_TEST(LoopsTest)
#include "loops_test.moc"
