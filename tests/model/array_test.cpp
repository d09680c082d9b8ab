#include "support/test.h"

#include <kernelpad/model/arrays/array.h>

using namespace kernelpad;

class ArrayTest : public QObject {
    Q_OBJECT

private slots:
    void everyHalfSurvivesARoundTrip()
    {
        for (int bits = 0; bits <= 0xffff; ++bits) {
            Half half{};
            half.bits = static_cast<std::uint16_t>(bits);
            if (!std::isnan(static_cast<float>(half)))
                QCOMPARE(Half(static_cast<double>(half)).bits, half.bits);
        }
    }

    void halvesRoundToEven()
    {
        QCOMPARE(static_cast<float>(Half(2049)), 2048.0F);
        QCOMPARE(static_cast<float>(Half(2051)), 2052.0F);
        QCOMPARE(static_cast<float>(Half(65519)), 65504.0F);
        QVERIFY(std::isinf(static_cast<float>(Half(65520))));
    }

    void dtypesAreReadInEitherSpelling()
    {
        QCOMPARE(parseDType("Float32"), DType::Float32);
        QCOMPARE(parseDType("uchar"), DType::UInt8);
        VERIFY_ERROR(Input, "Did you mean 'float32'", parseDType("flaot32"));
    }

    void misuseIsRefused()
    {
        const Array array = Array::of<float>({1, 2, 3, 4, 5, 6.1F}, {2, 3});
        QCOMPARE(formatElement(array, 5), "6.1");
        VERIFY_ERROR(Argument, "float32, not int32", array.values<int>());
        VERIFY_ERROR(Input, "[4, 2]", array.reshaped({4, 2}));
    }

    void impossibleSizesAreRefusedWithoutAllocating()
    {
        VERIFY_ERROR(Input, "memory free", ArrayBuilder(DType::Float32, {1 << 22, 1 << 22}));
        VERIFY_ERROR(Input, "overflows", ArrayBuilder(DType::Float32, {1UL << 32, 1UL << 32}));
    }
};

KERNELPAD_TEST(ArrayTest)
#include "array_test.moc"
