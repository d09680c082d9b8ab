#include "helpers.h"

#include <kernelpad/expr/check.h>
#include <kernelpad/expr/generate.h>

#include <fmt/core.h>

#include <numeric>

using namespace kernelpad;
using namespace kernelpad::expr;
using namespace kernelpad::test;

class CheckTest : public QObject {
    Q_OBJECT

    MapScope scope_;

    void setResult(std::string_view init, DType dtype, const Shape& shape)
    {
        scope_.arrays["a"] = generate(init, dtype, shape, 1, scope_);
    }

    CheckOutcome check(const char* equals, const Tolerance& tolerance = {},
                       const char* where = nullptr) const
    {
        return checkArray("a", Expression::parse(equals),
                          where ? std::optional(Expression::parse(where)) : std::nullopt, tolerance,
                          scope_);
    }

    using Indices = std::vector<std::size_t>;

    static Indices failedIn(const CheckOutcome& outcome)
    {
        Indices indices;
        for (std::size_t i = 0; outcome.failed && i < outcome.failed->size(); ++i)
            if (outcome.failed->values<Bool8>()[i])
                indices.push_back(i);
        return indices;
    }

    CheckOutcome checkOne(const char* value, const char* equals) const
    {
        return checkValue(Expression::parse(value), Expression::parse(equals), {}, scope_);
    }

    std::string describe(const CheckOutcome& outcome) const
    {
        return describeOutcome(outcome, "a", scope_.arrays.at("a").shape());
    }

private slots:
    void init() { scope_ = {}; }

    void aCorrectlyRoundedResultHasNoError()
    {
        const Array before = generate("random", DType::Float32, {50'000}, 1, scope_);
        scope_.arraysBefore["a"] = before;
        for (const float factor : {2.0F, 3.0F}) {
            std::vector<float> after = elementsOf<float>(before);
            for (float& value : after)
                value *= factor;
            scope_.arrays["a"] = Array::of(after);
            const CheckOutcome outcome = check(factor == 2 ? "2 * a.before" : "3 * a.before");
            QVERIFY(outcome.passed && outcome.errorNorm == 0 && !outcome.first);
            QCOMPARE(describe(outcome), "All 50,000 elements of a match exactly.");
        }
    }

    void oneWrongElementIsNamed()
    {
        setResult("-1 if i == 777 else 0.53", DType::Float32, {1000});
        const CheckOutcome outcome = check("0.53");
        QVERIFY(!outcome.passed);
        QCOMPARE(failedIn(outcome), Indices{777});
        QCOMPARE(static_cast<float>(outcome.errorNorm), 1.53F);
        QCOMPARE(describe(outcome), "1 of 1,000 elements differs: a[777] is -1, expected 0.53.");
    }

    void aFailedCheckHasTheExpectedValues()
    {
        setResult("2 * i", DType::UInt8, {4});
        QVERIFY(!check("2 * i").expected);
        const Array expected =
            checkArray("a", Expression::parse("i + 7"), Expression::parse("i % 2"), {}, scope_)
                .expected.value();
        QVERIFY(std::ranges::equal(expected.values<std::uint8_t>(), std::array{0, 8, 4, 10}));
        QVERIFY(!check("300").expected);
    }

    void theFirstAndTheWorstAreFoundAcrossThreads()
    {
        setResult("i + (i == 70001) + 4 * (i == 150000) + 2 * (i == 199999)", DType::Int32,
                  {400, 500});
        QCOMPARE(describe(check("i")), "3 of 200,000 elements differ: a[140, 1] is 70002, expected "
                                       "70001. The worst: a[300, 0] is 150004, expected 150000.");
    }

    void defaultTolerancesFollowTheType()
    {
        for (const auto& [dtype, rtol] :
             {std::pair(DType::Float16, 1e-3), std::pair(DType::Float32, 1e-5),
              std::pair(DType::Complex64, 1e-5), std::pair(DType::Float64, 1e-12),
              std::pair(DType::Complex128, 1e-12), std::pair(DType::UInt8, 0.0)}) {
            setResult("100", dtype, {3});
            const auto offBy = [&](double share) {
                return check(fmt::format("100 * (1 + {})", share).c_str()).passed;
            };
            QVERIFY(offBy(0.9 * rtol));
            QVERIFY(!offBy(rtol > 0 ? 5 * rtol : 1e-12));
        }
    }

    void theBoundIsAtolPlusRtolTimesWant()
    {
        scope_.arrays["a"] = Array::of<double>({8 + 3, 8 - 3, 8 + 3.001, 8 - 3.001});
        QCOMPARE(failedIn(check("8", {.rtol = 0.25, .atol = 1})), (Indices{2, 3}));
        QCOMPARE(failedIn(check("8", {.rtol = 0.375})), (Indices{2, 3}));
        VERIFY_CONTAINS(describe(check("8", {.rtol = 0.4})),
                        "within the tolerance (error norm 6.00)");
        VERIFY_ERROR(Input, "atol is -1.0", check("8", {.atol = -1}));
        VERIFY_ERROR(Input, "rtol is nan", check("8", {.rtol = NAN}));
    }

    void noiseAroundZeroPassesOnlyWhereTermsCancel()
    {
        scope_.arrays["x"] = generate("1 + i / 1000", DType::Float32, {1000}, 1, scope_);
        setResult("1e-7", DType::Float32, {1000});
        QVERIFY(check("x - x").passed);
        QCOMPARE(check("0 * x").mismatches, 1000U);
        setResult("1e-6 if i == 0 else 1", DType::Float32, {1000});
        QCOMPARE(failedIn(check("i > 0")), Indices{0});
    }

    void anotherKernelsResultIsJudgedByTheValuesAroundIt()
    {
        scope_.arrays["ref"] = generate("sin(i / 7)", DType::Float32, {4000}, 1, scope_);
        setResult("ref + 2e-6", DType::Float32, {4000});
        QVERIFY(!check("ref").passed);
        QVERIFY(check("ref", {.opaque = true}).passed);
        setResult("ref + 1e-3 * (i == 22)", DType::Float32, {4000});
        QCOMPARE(failedIn(check("ref", {.opaque = true})), Indices{22});
    }

    void largeValuesHideNoOthers_data()
    {
        QTest::addColumn<QString>("reference");
        QTest::newRow("one sentinel") << "1e30 if i == 0 else 1 + i / 4000";
        QTest::newRow("half sentinels") << "1e30 if i % 2 else 1 + i / 4000";
        QTest::newRow("growth") << "exp(i / 50)";
        QTest::newRow("shuffled decades") << "10 ** (i * 7919 % 4000 / 200)";
    }

    void largeValuesHideNoOthers()
    {
        QFETCH(const QString, reference);
        scope_.arrays["ref"] = generate(reference.toStdString(), DType::Float32, {4000}, 1, scope_);
        setResult("ref * (1.1 if ref < 1e4 else 1)", DType::Float32, {4000});
        const auto small = std::ranges::count_if(scope_.arrays["ref"].values<float>(),
                                                 [](float value) { return value < 1e4F; });
        for (const Tolerance& tolerance : {Tolerance{}, {.rtol = 1e-5}, {.opaque = true}})
            QCOMPARE(check("ref", tolerance).mismatches, static_cast<std::uint64_t>(small));
    }

    void aFailureOfAFewRoundingsSaysSo()
    {
        setResult("1 + 4e-5", DType::Float32, {4});
        VERIFY_CONTAINS(describe(check("1")), "rounding");
        QVERIFY(describe(check("2")).find("rounding") == std::string::npos);
    }

    void anUnwrittenElementNeverMatchesAndIsNeverRead()
    {
        setResult("nan", DType::Float32, {4});
        scope_.arrays["b"] = scope_.arrays["a"];
        QVERIFY(check("b").passed);
        const Array third = generate("i == 2", DType::Bool, {4}, 1, scope_);
        scope_.unwrittenElements["a"] = third;
        QCOMPARE(failedIn(check("b")), Indices{2});
        QVERIFY(check("b", {}, "i != 2").passed);
        QVERIFY(!checkOne("sum(isnan(a))", "4").passed);
        scope_.unwrittenElements = {{"b", third}};
        QCOMPARE(check("b").unwrittenRead, "b[2]");
        QVERIFY(!check("b").passed);
    }

    void aValueIsAsPreciseAsTheArraysThatItReads()
    {
        setResult("1", DType::Float64, {1000});
        QVERIFY(!checkOne("sum(a)", "1000.0001").passed);
        setResult("1", DType::Float32, {1000});
        QVERIFY(checkOne("sum(a)", "1000.0001").passed);
    }

    void nanAndInfinityEqualOnlyThemselves()
    {
        scope_.arrays["a"] = Array::of<float>({NAN, INFINITY, -INFINITY, 2});
        const CheckOutcome same = check("a");
        QVERIFY(same.passed && same.errorNorm == 0 && same.matchingNans == 1);
        QCOMPARE(failedIn(check("nan")), (Indices{1, 2, 3}));
        QCOMPARE(failedIn(check("inf")), (Indices{0, 2, 3}));
        const CheckOutcome finite = check("2", {.rtol = 1e308});
        QVERIFY(finite.mismatches == 3 && std::isinf(finite.errorNorm));
    }

    void hugeValuesDoNotOverflowTheTolerance()
    {
        setResult("1e308 if i else 0.9e308", DType::Float64, {1000});
        const CheckOutcome outcome = check("1e308");
        QCOMPARE(outcome.mismatches, 1U);
        QCOMPARE(outcome.errorNorm, 1e307);
    }

    void integersAreExactUnlessGivenATolerance()
    {
        scope_.arrays["a"] = Array::of<std::uint64_t>({UINT64_MAX, UINT64_MAX - 1});
        QVERIFY(check("2**64 - 1 - i").passed);
        VERIFY_CONTAINS(describe(check("2**64 - 1")),
                        "a[1] is 18446744073709551614, expected 18446744073709551615");
        QCOMPARE(check("-1").mismatches, 2U);
        scope_.arrays["a"] = Array::of<std::int64_t>({(std::int64_t{1} << 53) + 1});
        QVERIFY(!check("2.0**53").passed);
        setResult("i // 2", DType::UInt8, {4});
        VERIFY_CONTAINS(describe(check("i / 2")),
                        "2 of 4 elements differ: a[1] is 0, expected 0.5");
        QVERIFY(check("i / 2", {.atol = 0.5}).passed);
    }

    void complexValuesAreComparedByDistance()
    {
        setResult("i + 1j", DType::Complex64, {2});
        QVERIFY(check("complex(i, 1)").passed);
        VERIFY_CONTAINS(describe(check("i")), "a[0] is 0+1j, expected 0+0j");
        setResult("i", DType::Float32, {2});
        VERIFY_CONTAINS(describe(check("i * (1 + 1j)")), "a[1] is 1, expected (1.0+1.0j)");
    }

    void whereLeavesElementsUnevaluated()
    {
        setResult("i", DType::Int32, {2000});
        QCOMPARE(describe(check("a[i - 1] + 1", {}, "i > 0")),
                 "All 1,999 selected elements of a match exactly.");
        QCOMPARE(failedIn(check("i - (i == 1400)", {}, "i % 7 == 0")), (Indices{1400}));
        VERIFY_ERROR(Input, "element [0]", check("a[i - 1] + 1"));
    }

    void selectingNothingDoesNotPass()
    {
        setResult("i", DType::Int32, {10});
        const CheckOutcome outcome = check("i", {}, "i > 10");
        QVERIFY(!outcome.passed);
        VERIFY_CONTAINS(describe(outcome), "'where' selects no element of a");
        setResult("i", DType::Int32, {0});
        QVERIFY(check("i").passed);
    }

    void everyOneOfManyMismatchesIsKnown()
    {
        setResult("5 <= i < 60000 or i == 250001", DType::Int8, {300'000});
        const CheckOutcome outcome = check("0");
        Indices expected(59'995);
        std::iota(expected.begin(), expected.end(), 5);
        expected.push_back(250'001);
        QCOMPARE(outcome.mismatches, expected.size());
        QVERIFY(failedIn(outcome) == expected);
    }

    void valuesHaveAToleranceUnlessTheyCount()
    {
        QVERIFY(checkOne("3.14159", "pi").passed);
        QVERIFY(checkOne("785398", "1e6 * pi / 4").passed);
        QVERIFY(!checkOne("1000001", "1000000").passed);
        QVERIFY(!checkOne("1000001", "1e6").passed);
        QVERIFY(!checkOne("nan", "1").passed);
        QCOMPARE(describeOutcome(checkOne("3.14", "3"), "sum(a)", {}),
                 "sum(a) is 3.14, expected 3.");
    }
};

KERNELPAD_TEST(CheckTest)
#include "check_test.moc"
