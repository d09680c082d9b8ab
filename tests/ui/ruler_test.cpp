#include "support/test.h"

#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/plots/pane.h>

using namespace kernelpad;
using namespace kernelpad::ui;

namespace {

std::string labelsOf(const Ruler& ruler)
{
    std::string text;
    for (const Tick& tick : ruler.ticks)
        text += tick.label + '|';
    return text;
}

} // namespace

class RulerTest : public QObject {
    Q_OBJECT

private slots:
    void roundTicksAreSpeltOnceEach()
    {
        QCOMPARE(labelsOf(roundRuler({3.3e-3, 0}, 4, formatDuration)),
                 "0|1.00 ms|2.00 ms|3.00 ms|");
        QCOMPARE(labelsOf(roundRuler({1.0001, 1.0009}, 8, formatDuration)), "1.00 s|");
    }

    void decadesThinOutToFit()
    {
        QCOMPARE(labelsOf(decadeRuler({-2, -4}, 5, formatDuration)), "100 µs|1.00 ms|10.0 ms|");
        QCOMPARE(labelsOf(decadeRuler({-6.2, 0.5}, 3, formatDuration)), "1.00 µs|1.00 ms|1.00 s|");
    }

    void namesStandInTheMiddleOfTheirPlaces()
    {
        const Pane pane{{0, 0, 100, 10}, nameRuler({"a", "b", "c", "d", "e"}, 100, 30)};
        QCOMPARE(labelsOf(pane.x), "a|c|e|");
        QCOMPARE(pane.pixelX(pane.x.ticks.back().position), 90.0);
    }
};

KERNELPAD_TEST(RulerTest)
#include "ruler_test.moc"
