#include "helpers.h"

#include <kernelpad/expr/generate.h>

#include <bit>
#include <random>
#include <thread>

using namespace kernelpad;
using namespace kernelpad::expr;
using namespace kernelpad::test;

namespace {

using Cases = std::initializer_list<std::pair<const char*, const char*>>;

/// Notes which arrays are fetched, and fails to fetch "broken".
class WatchedScope : public MapScope {
public:
    mutable std::string fetched;

    Array array(const std::string& name, bool before) const override
    {
        fetched += std::this_thread::get_id() == thread_ ? name : "(from another thread)";
        if (name == "broken")
            throw Error(ErrorKind::Device, "The device is gone.");
        return MapScope::array(name, before);
    }

private:
    std::thread::id thread_ = std::this_thread::get_id();
};

template <typename T>
T stored(const Value& value)
{
    std::array<std::byte, sizeof(T)> bytes{};
    storeValue(value, dtypeOf<T>, bytes, "x");
    return std::bit_cast<T>(bytes);
}

} // namespace

class EvaluateTest : public QObject {
    Q_OBJECT

    WatchedScope scope_;

    void compareAll(Cases cases) const
    {
        for (const auto& [text, value] : cases)
            QCOMPARE(text + (" = " + valueOf(text, scope_)), text + (" = " + std::string(value)));
    }

private slots:
    void init()
    {
        scope_.fetched.clear();
        scope_.numbers = {{"n", 1000}, {"big", 1e6}, {"device.compute_units", std::size_t{132}}};
        scope_.arrays = {{"a", Array::of<float>({1, -2, 4})},
                         {"M", Array::of<std::int16_t>({1, 2, 3, 4, 5, 6}, {2, 3})},
                         {"gap", Array::of<double>({1, NAN, 3})},
                         {"flags", Array::of<Bool8>({{0}, {7}, {1}})},
                         {"none", Array()},
                         {"total", Array::of<std::uint32_t>({42})},
                         {"broken", Array::of<float>({1})}};
        scope_.arraysBefore = {{"a", Array::of<float>({10, 20, 30})}};
    }

    void sizesAreComputedFromTheScope()
    {
        compareAll({{"roundup(n, 64)", "1024"},
                    {"divup(n, 64) * device.compute_units", "2112"},
                    {"divup(big, 7)", "142858.0"},
                    {"M.size + M.shape0 * M.shape[1] + M.ndim + len(M)", "16"},
                    {"M[1, 0] * 10 + M[5]", "46"},
                    {"a.before[1] + a[big / 1e6]", "18.0"},
                    {"total + 1", "43"},
                    {"clamp(n, 1, 256)", "256"}});
    }

    void floatsFollowNumPyWherePythonWouldRaise()
    {
        compareAll({{"1 / 0", "inf"},
                    {"0.0 / 0", "nan"},
                    {"1.0 % 0", "nan"},
                    {"sqrt(-1)", "nan"},
                    {"(-8) ** 0.5", "nan"},
                    {"log(0)", "-inf"},
                    {"floor(inf)", "inf"},
                    {"min(1, nan)", "nan"},
                    {"max(nan, 1)", "nan"},
                    {"nan == nan", "0"}});
    }

    void functionsBeyondPythonsWork()
    {
        compareAll({{"1j ** 2", "(-1.0+0.0j)"},
                    {"sqrt(-4 + 0j)", "(0.0+2.0j)"},
                    {"conj(1 + 0j)", "complex(1.0, -0.0)"},
                    {"conj(3 + 4j).imag * abs(3 + 4j)", "-20.0"},
                    {"angle(-1) == pi == radians(180) == atan2(0, -1)", "1"},
                    {"sign(-3) + sign(0.5) + rsqrt(4)", "0.5"},
                    {"float32(0.1)", "0.10000000149011612"},
                    {"isinf(-inf) and not isfinite(nan)", "1"}});
    }

    void integersAreExactOrAnError()
    {
        compareAll({{"2**64 - 1", "18446744073709551615"},
                    {"-2**63", "-9223372036854775808"},
                    {"2**100 >> 98", "4"},
                    {"2**53 + 1 > 2.0**53", "1"},
                    {"3**200 & 0xFFFFFFFFFFFFFFFF", "6627890308811632801"},
                    {"(-1) ** 2**62", "1"}});
        VERIFY_ERROR(Input, "overflows 64 bits", valueOf("2**32 * 2**32"));
        for (const char* text : {"2**128", "3**200 % 7", "1 << 200 >> 199", "3**200 & -1",
                                 "-2**126 * 2 // -1", "9**9**9**9"})
            VERIFY_ERROR(Input, "overflows 128 bits", valueOf(text));
    }

    void aggregatesTakeArraysAndRanges()
    {
        compareAll({{"sum(a)", "3.0"},
                    {"sum(M) + min(M) * max(M)", "27"},
                    {"mean(M)", "3.5"},
                    {"prod(M)", "720"},
                    {"sum(flags)", "2"},
                    {"max(abs(a - a.before))", "26.0"},
                    {"sum(total * a)", "126.0"},
                    {"sum((a - mean(a)) ** 2)", "18.0"},
                    {"any(a < 0) * 10 + all(a < 0)", "10"},
                    {"max(gap)", "nan"},
                    {"sum(none)", "0"},
                    {"sum(1j * k for k in range(4))", "(0.0+6.0j)"},
                    {"sum(n for n in range(n))", "499500"},
                    {"sum(sum(j for j in range(k)) for k in range(200))", "1313400"},
                    {"sum(k for k in range(big))", "499999500000"},
                    {"max(-k for k in range(big) if k > 900000)", "-900001"},
                    {"sum(0.1 for k in range(big))", "100000.0"},
                    {"sum(inf for k in range(big))", "inf"},
                    {"max(k for k in range(-2**63, 2**63 - 1, 2**62))", "4611686018427387904"}});
    }

    void mistakesAreExplained()
    {
        for (const auto& mistake :
             Cases{{"totl + 1", "\"totl + 1\" can't be evaluated. There is no parameter or array "
                                "named 'totl'. Did you mean 'total'?"},
                   {"device.compute_unit", "Did you mean 'device.compute_units'"},
                   {"a.length", "An array has .size"},
                   {"true", "capital"},
                   {"np.pi", "no prefix"},
                   {"i", "index of an element"},
                   {"a + 1", "Try a[0], a.size or sum(a)"},
                   {"n[0]", "'n' is a number"},
                   {"n.size", "'n' is a number"},
                   {"a.shape1", "has no shape1"},
                   {"a[-1]", "doesn't count from the end"},
                   {"none[0]", "no elements"},
                   {"M[0, 3]", "index 3 is outside axis 1 of M"},
                   {"M[0, 0, 0]", "given 3 indices"},
                   {"a[3 / 2]", "write //"},
                   {"n % 0", "divided by zero"},
                   {"1.5 ^ 2", "write **"},
                   {"1 << -1", "negative"},
                   {"1j < 2", "real number"},
                   {"int(nan)", "finite"},
                   {"sum(n)", "needs an array"},
                   {"sum(a * M)", "'M' has the shape [2, 3]"},
                   {"min(none)", "no values"},
                   {"sum(k for k in range(0, 5, 0))", "never end"},
                   {"sum(k for k in range(10**12))", "the limit is 4,294,967,296"}})
            VERIFY_ERROR(Input, mistake.second, valueOf(mistake.first, scope_));
    }

    void elementsAreFetchedOnceAndOnlyIfRead()
    {
        QCOMPARE(valueOf("broken.size + (n or broken[0]) + (sum(M) if n < 0 else 1)", scope_),
                 "1002");
        QCOMPARE(scope_.fetched, "");
        generate("a[i % 3] / sum(a) if i else a[0]", DType::Float32, {200'000}, 0, scope_);
        QCOMPARE(scope_.fetched, "a");
    }

    void theScopesErrorsPassThroughUnchanged()
    {
        for (const char* init : {"broken[0]", "broken[0] if i == 70000 else 0"}) {
            const auto error = errorFrom([&] { generate(init, DType::Int8, {90'000}, 0, scope_); });
            QVERIFY(error && error->kind() == ErrorKind::Device);
            QCOMPARE(error->what(), "The device is gone.");
        }
    }

    void formattedValuesReadBackTheSame()
    {
        std::mt19937_64 random(1);
        for (int trial = 0; trial < 2000; ++trial) {
            const std::uint64_t bits = random();
            const auto real = std::bit_cast<double>(bits & ~(std::uint64_t{1} << 52));
            for (const Value& value :
                 {Value(static_cast<std::int64_t>(bits)), Value(bits | std::uint64_t{1} << 63),
                  Value(real), Value(static_cast<double>(bits % 1000)),
                  Value(std::complex(real, trial == 0 ? -HUGE_VAL : -real))})
                QVERIFY(evaluate(Expression::parse(formatValue(value)), scope_) == value);
        }
    }

    void definesAreValidOpenCl()
    {
        QCOMPARE(formatOpenCl(2.0, "X"), "2.0");
        QCOMPARE(formatOpenCl(1e20, "X"), "1e+20");
        QCOMPARE(formatOpenCl(-HUGE_VAL, "X"), "-INFINITY");
        QCOMPARE(formatOpenCl(std::size_t{5}, "X"), "5");
        QCOMPARE(formatOpenCl(UINT64_MAX, "X"), "18446744073709551615UL");
        QCOMPARE(formatOpenCl(INT64_MIN, "X"), "(-9223372036854775807-1)");
        VERIFY_ERROR(Input, "real number", formatOpenCl(std::complex(0.0, 1.0), "X"));
    }

    void sizesMustBeWhole()
    {
        QCOMPARE(toSize(1e6, "The size"), 1'000'000U);
        VERIFY_ERROR(Input, "The size is 2.5, which is not a whole number",
                     toSize(2.5, "The size"));
        VERIFY_ERROR(Input, "write //", toInteger(2.5, "The size"));
        VERIFY_ERROR(Input, "too large", toInteger(UINT64_MAX, "The size"));
        VERIFY_ERROR(Input, "can't be negative", toSize(-1, "The size"));
    }

    void storedValuesMustFitTheirType()
    {
        QCOMPARE(stored<std::int8_t>(-128.0), -128);
        QCOMPARE(stored<std::uint64_t>(UINT64_MAX), UINT64_MAX);
        QCOMPARE(stored<std::int64_t>(-0x1p63), INT64_MIN);
        QCOMPARE(stored<Half>(1).bits, 0x3c00);
        QCOMPARE(stored<std::complex<float>>(std::complex(1.0, 2.0)), std::complex(1.0F, 2.0F));
        QVERIFY(std::isinf(stored<float>(HUGE_VAL)));
        VERIFY_ERROR(Input, "x is 128, but int8 holds integers from -128 to 127",
                     stored<std::int8_t>(128));
        VERIFY_ERROR(Input, "from 0 to 4294967295", stored<std::uint32_t>(-1));
        VERIFY_ERROR(Input, "int64 holds", stored<std::int64_t>(0x1p63));
        VERIFY_ERROR(Input, "int32 holds", stored<std::int32_t>(std::nan("")));
        VERIFY_ERROR(Input, "write //", stored<std::int32_t>(2.5));
        VERIFY_ERROR(Input, "0 or 1", stored<Bool8>(2));
        VERIFY_ERROR(Input, "3.4e+38", stored<float>(1e39));
        VERIFY_ERROR(Input, "real numbers", stored<double>(std::complex(0.0, 1.0)));
    }
};

KERNELPAD_TEST(EvaluateTest)
#include "evaluate_test.moc"
