#include "helpers.h"

#include <kernelpad/expr/check.h>
#include <kernelpad/expr/generate.h>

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
        return checkArray(scope_.arrays.at("a"), Expression::parse(equals),
                          where ? std::optional(Expression::parse(where)) : std::nullopt, tolerance,
                          scope_);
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
        QCOMPARE(outcome.mismatchIndices, std::vector<std::uint64_t>{777});
        QCOMPARE(static_cast<float>(outcome.errorNorm), 1.53F);
        QCOMPARE(describe(outcome), "1 of 1,000 elements differs: a[777] is -1, expected 0.53.");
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
            setResult("4 * i", dtype, {3});
            const CheckOutcome outcome = check("4 * i");
            QVERIFY(outcome.passed && outcome.rtol == rtol && outcome.atol == 4 * rtol);
        }
    }

    void theBoundIsAtolPlusRtolTimesWant()
    {
        scope_.arrays["a"] = Array::of<double>({8 + 3, 8 - 3, 8 + 3.001, 8 - 3.001});
        QCOMPARE(check("8", {.rtol = 0.25, .atol = 1}).mismatchIndices,
                 (std::vector<std::uint64_t>{2, 3}));
        VERIFY_CONTAINS(describe(check("8", {.rtol = 0.25})),
                        "within the tolerance (error norm 6.00)");
        VERIFY_ERROR(Input, "atol is -1.0", check("8", {.atol = -1}));
        VERIFY_ERROR(Input, "rtol is nan", check("8", {.rtol = NAN}));
    }

    void noiseAroundZeroPassesOnlyBesideLargeValues()
    {
        setResult("1e-6 if i == 0 else 1", DType::Float32, {100'000});
        QVERIFY(check("i > 0").passed);
        QVERIFY(!check("i > 0", {}, "i == 0").passed);
    }

    void nanAndInfinityEqualOnlyThemselves()
    {
        scope_.arrays["a"] = Array::of<float>({NAN, INFINITY, -INFINITY, 2});
        const CheckOutcome same = check("a");
        QVERIFY(same.passed && same.errorNorm == 0 && same.atol == 2e-5);
        QCOMPARE(check("nan").mismatchIndices, (std::vector<std::uint64_t>{1, 2, 3}));
        QCOMPARE(check("inf").mismatchIndices, (std::vector<std::uint64_t>{0, 2, 3}));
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
        QCOMPARE(check("i - (i == 1400)", {}, "i % 7 == 0").mismatchIndices,
                 std::vector<std::uint64_t>{1400});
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

    void manyMismatchesAreSampledFromTheWholeArray()
    {
        setResult("9 if i == 1002 else 5 <= i < 60000 or i == 250001", DType::Int8, {300'000});
        const CheckOutcome outcome = check("0");
        const auto& indices = outcome.mismatchIndices;
        QCOMPARE(outcome.mismatches, 59'996U);
        QVERIFY(indices.size() > 4000 && indices.size() <= maxMismatchIndices);
        QVERIFY(std::ranges::is_sorted(indices) && std::ranges::binary_search(indices, 1002U));
        QVERIFY(indices.front() == 5 && indices.back() == 250'001 && indices.end()[-2] > 59'900);
        QVERIFY(check("-1").mismatchIndices.size() <= maxMismatchIndices);
        QCOMPARE(check("-1", {}, "i < 10000").mismatchIndices.size(), 10'000U);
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
