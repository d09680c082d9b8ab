#include "support/test.h"

#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>

using namespace kernelpad;

class UnitsTest : public QObject {
    Q_OBJECT

private slots:
    void figuresHaveThreeSignificantDigits()
    {
        QCOMPARE(formatFigure(129.23), "129");
        QCOMPARE(formatFigure(12), "12.0");
        QCOMPARE(formatWhole(-65535), "-65,535");
        QCOMPARE(formatFigure(-65535), "-65,500");
        QCOMPARE(formatWhole(0x1p53), "9.01e+15");
        QCOMPARE(formatFigure(-0.0012345), "-0.00123");
        QCOMPARE(formatFigure(9.996), "10.0");
        QCOMPARE(formatFigure(99.96), "100");
        QCOMPARE(formatFigure(64460), "64,500");
        QCOMPARE(formatFigure(1.234e9), "1.23e+09");
    }

    void unitsScale()
    {
        QCOMPARE(formatDuration(12.14e-6), "12.1 µs");
        QCOMPARE(formatDuration(0.99999e-3), "1.00 ms");
        QCOMPARE(formatBytes(200'000), "195 KiB");
        QCOMPARE(formatBytes(12), "12 B");
        QCOMPARE(formatRate(3.005e12, "B/s"), "3,010 GB/s");
        QCOMPARE(formatCount(1'050'000, "element"), "1,050,000 elements");
    }

    void onlyCloseNamesAreSuggested()
    {
        QCOMPARE(didYouMean("shpae", {"dtype", "shape"}), " Did you mean 'shape'?");
        QCOMPARE(didYouMean("colour", {"dtype", "shape"}), "");
    }
};

KERNELPAD_TEST(UnitsTest)
#include "units_test.moc"
