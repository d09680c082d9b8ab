#include "support/test.h"

#include <kernelpad/model/arrays/convert.h>

using namespace kernelpad;

namespace {

/// The values, then the warnings without their opening words.
template <typename T>
std::string converted(const std::vector<T>& values, DType dtype)
{
    const ConvertedArray result = convert(Array::of(values), dtype);
    std::string text;
    for (std::size_t i = 0; i < result.array.size(); ++i)
        text += formatElement(result.array, i) + " ";
    for (const std::string& warning : result.warnings)
        text += "|" + warning.substr(warning.find(' ', warning.find(" to ") + 4));
    return text;
}

} // namespace

class ConvertTest : public QObject {
    Q_OBJECT

private slots:
    void integersAreClippedAndEachLossIsCounted()
    {
        QCOMPARE(converted<double>({-1, -0.5, 255.9, 256, qInf(), qQNaN()}, DType::UInt8),
                 "0 0 255 255 255 0 | clipped 3 values to the range 0 to 255."
                 "| turned 1 value from NaN into 0.| dropped the fraction of 2 values.");
        VERIFY_CONTAINS(converted<double>({-0x1p63, 0x1p63}, DType::Int64),
                        "-9223372036854775808 9223372036854775807 | clipped 1 value");
        VERIFY_CONTAINS(converted<std::int64_t>({-1, INT64_MAX}, DType::UInt64),
                        "0 9223372036854775807 | clipped 1 value");
        QCOMPARE(converted<int>({0, 1, -7}, DType::Bool),
                 "0 1 1 | turned 1 value other than 0 and 1 into 1.");
    }

    void roundingAFloatIsNoLossButLeavingItsRangeIs()
    {
        QCOMPARE(converted<double>({0.1, qInf(), qQNaN()}, DType::Float32), "0.1 inf nan ");
        QCOMPARE(converted<double>({1e39, 1e-50}, DType::Float32),
                 "inf 0 | turned 1 value beyond its range into infinity."
                 "| turned 1 value too small for its range into 0.");
        VERIFY_CONTAINS(converted<int>({70000}, DType::Float16), "inf | turned 1 value beyond");
        VERIFY_CONTAINS(converted<int>({16777217, 16777216, INT32_MAX}, DType::Float32),
                        "rounded 2 values");
        VERIFY_CONTAINS(converted<std::uint64_t>({UINT64_MAX}, DType::Float64), "rounded 1 value");
        QCOMPARE(converted<std::complex<float>>({{1, 2}, {3, 0}}, DType::Int8),
                 "1 3 | dropped the imaginary part of 1 value.");
    }

    void smallNumbersSurviveEveryPairOfDTypes()
    {
        std::vector<int> values(1030);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = i % 7 < 3;
        for (const DType first : allDTypes) {
            for (const DType second : allDTypes) {
                const ConvertedArray result =
                    convert(convert(Array::of(values), first).array, second);
                QVERIFY(result.warnings.empty());
                QVERIFY(std::ranges::equal(convert(result.array, DType::Int32).array.values<int>(),
                                           values));
            }
        }
    }

    void rowsArePaddedWithZeros()
    {
        const Array array = Array::of<int>({1, 2, 3, 4, 5, 6}, {2, 3});
        const Array padded = padLastAxis(array, 4);
        QCOMPARE(padded.shape(), (Shape{2, 4}));
        QVERIFY(std::ranges::equal(padded.values<int>(), std::array{1, 2, 3, 0, 4, 5, 6, 0}));
        VERIFY_ERROR(Argument, "rows of 2", padLastAxis(array, 2));
    }
};

KERNELPAD_TEST(ConvertTest)
#include "convert_test.moc"
