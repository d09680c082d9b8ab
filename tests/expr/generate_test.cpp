#include "helpers.h"

#include <kernelpad/expr/generate.h>

#include <numeric>

using namespace kernelpad;
using namespace kernelpad::expr;
using namespace kernelpad::test;

class GenerateTest : public QObject {
    Q_OBJECT

    MapScope scope_;

    Array make(std::string_view init, DType dtype, const Shape& shape, std::uint64_t seed = 1) const
    {
        return generate(init, dtype, shape, seed, scope_);
    }

private slots:
    void initTestCase()
    {
        scope_.arrays["a"] = Array::of<float>({1, 2, 4, 8});
        scope_.arrays["one"] = Array::of<float>({10});
        scope_.arrays["A"] = make("i % 17 - 8", DType::Float32, {33, 700});
        scope_.arrays["B"] = make("i % 13 - 6", DType::Int8, {700, 21});
    }

    void arraysEqualNumPysByteForByte()
    {
        const auto rows = rowsFromPython("numpy_arrays.py");
        QVERIFY(rows.size() > 20);
        for (const auto& row : rows) {
            Shape shape;
            for (const QString& length : QString::fromStdString(row[2]).split(','))
                shape.push_back(length.toUInt());
            const Array array = make(row[0], parseDType(row[1]), shape, defaultSeed("samples"));
            const QByteArray bytes(reinterpret_cast<const char*>(array.bytes().data()),
                                   std::ssize(array.bytes()));
            QVERIFY2(bytes.toHex().toStdString() == row[3], (row[0] + " as " + row[1]).c_str());
        }
    }

    void randomIsSplitMix64()
    {
        // The generator's first output for the seed 0.
        QCOMPARE(make("random", DType::Float64, {1}, 0).values<double>()[0] * 0x1p53,
                 static_cast<double>(0xE220A8397B1DCDAFU >> 11));
    }

    void randomStaysInItsRange()
    {
        MapScope drawn;
        drawn.arrays = {{"h", make("random", DType::Float16, {200'000})},
                        {"k", make("random", DType::Int8, {200'000})},
                        {"g", make("normal", DType::Float64, {200'000})}};
        QCOMPARE(valueOf("min(h) == 0 and max(h) == 1 - 2**-11", drawn), "1");
        QCOMPARE(valueOf("min(k) == 0 and max(k) == 99", drawn), "1");
        QCOMPARE(valueOf("abs(mean(g)) < 0.01 and abs(mean(g * g) - 1) < 0.01", drawn), "1");
    }

    void anElementDependsOnlyOnSeedAndIndex()
    {
        for (const char* init : {"random", "normal", "rand() if i % 2 else -rand()"}) {
            const auto many = elementsOf<float>(make(init, DType::Float32, {3, 50'000}));
            const auto fewer = elementsOf<float>(make(init, DType::Float32, {70'000}));
            QVERIFY(std::equal(fewer.begin(), fewer.end(), many.begin()));
            QVERIFY(fewer != elementsOf<float>(make(init, DType::Float32, {70'000}, 2)));
        }
    }

    void threadsFillEveryElement()
    {
        std::vector<std::int32_t> expected(301 * 1001);
        std::iota(expected.begin(), expected.end(), 0);
        QVERIFY(elementsOf<std::int32_t>(make("i0 * 1001 + i1", DType::Int32, {301, 1001})) ==
                expected);
    }

    void branchesAreLazyForEachElement()
    {
        const auto values = [&](const char* init) {
            return elementsOf<float>(make(init, DType::Float32, {4}));
        };
        QCOMPARE(values("a[i - 1] if i > 0 else 0"), (std::vector<float>{0, 1, 2, 4}));
        QCOMPARE(values("i and 6 // i"), (std::vector<float>{0, 6, 3, 2}));
        QCOMPARE(values("i == 3 or a[i + 1]"), (std::vector<float>{2, 4, 8, 1}));
        QCOMPARE(values("0 < i < a[i - 1] + 0.5"), (std::vector<float>{0, 1, 1, 1}));
        QCOMPARE(values("a[99] if i > 9 else sum(1 // 0 for k in range(i - 9))"),
                 (std::vector<float>{0, 0, 0, 0}));
    }

    void anArrayOfOneElementStandsForIt()
    {
        QCOMPARE(elementsOf<float>(make("a * one", DType::Float32, {4})),
                 (std::vector<float>{10, 20, 40, 80}));
    }

    void emptyAndZeroDimensionalShapesWork()
    {
        QCOMPARE(make("1 // i", DType::Int32, {0, 5}).shape(), (Shape{0, 5}));
        QCOMPARE(make("random", DType::Int32, {0}).size(), 0U);
        QCOMPARE(elementsOf<int>(make("i + 4", DType::Int32, {})), std::vector{4});
    }

    void errorsNameTheFirstBadElement()
    {
        VERIFY_ERROR(Input, "element [0]. The index -1 is outside a",
                     make("a[i - 1]", DType::Float32, {4}));
        VERIFY_ERROR(Input, "element [2, 1]. An integer is divided",
                     make("1 // (i - 9) + 1 // (i - 7)", DType::Float32, {4, 3}));
        VERIFY_ERROR(Input, "element [100000]",
                     make("a[4 * (i >= 100000)]", DType::Float32, {400'000}));
        VERIFY_ERROR(Input, "Element [256] of \"i\" is 256, but uint8 holds integers from 0 to 255",
                     make("i", DType::UInt8, {300}));
        VERIFY_ERROR(Input, "Element [0] of \"i / i\" is nan", make("i / i", DType::Int32, {3}));
        VERIFY_ERROR(Input, "65504", make("70000", DType::Float16, {3}));
        VERIFY_ERROR(Input, "Element [1] of \"i * 1j\"", make("i * 1j", DType::Float32, {3}));
        VERIFY_ERROR(Input, "128 bits", make("(i + 2) ** 200", DType::Float64, {3}));
    }

    void mistakesAreExplained()
    {
        VERIFY_ERROR(Input, "'a' has the shape [4]", make("2 * a", DType::Float32, {5}));
        VERIFY_ERROR(Input, "as in a[i]", make("a", DType::Float32, {2, 2}));
        VERIFY_ERROR(Input, "no i1 in an array of shape [5]", make("i1", DType::Float32, {5}));
        VERIFY_ERROR(Input, "Did you mean 'random'", make("randon", DType::Float32, {5}));
        VERIFY_ERROR(Input, "write 1", make("ones", DType::Float32, {5}));
        VERIFY_ERROR(Input, "float type", make("normal", DType::Int32, {5}));
        VERIFY_ERROR(Input, "memory free", make("i", DType::Float32, {1 << 22, 1 << 22}));
    }

    void anInitNamesWhatItNeeds()
    {
        QVERIFY(initNames(" random ") == Names());
        QVERIFY(initNames("a[i0] * n + i / b.size") == (Names{{"a", "n"}, {"b"}, {}}));
    }
};

KERNELPAD_TEST(GenerateTest)
#include "generate_test.moc"
