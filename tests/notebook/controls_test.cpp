#include "support/test.h"

#include <kernelpad/notebook/editing/controls.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/file/lines.h>

#include <rapidcheck.h>

using namespace kernelpad;

namespace {

constexpr auto controlledText = R"(format = 1

[params]
centre = "1 + 2j"
span = 4.0
hand = "0 + 0j"
held = 0

# Dragged.
[controls.centre]
mouse = "pan"

[controls.span]
min = 0.5
max = 8.0
scale = "log"
mouse = "zoom"

[controls.hand]
mouse = "point"

[controls.held]
mouse = "press"
)";

std::string paramOf(const Notebook& notebook, const char* name)
{
    return findNamed(notebook.params, name)->value;
}

/// The number that the picture has at an element, as the manual defines it.
std::complex<double> pointUnder(const Notebook& notebook, const Gesture& gesture)
{
    const double unit = plainValue(paramOf(notebook, "span"))->real() / gesture.size.real();
    return *plainValue(paramOf(notebook, "centre")) +
           std::conj(gesture.at - (gesture.size - std::complex(1.0, 1.0)) / 2.0) * unit;
}

} // namespace

class ControlsTest : public QObject {
    Q_OBJECT

private slots:
    void controlsSurviveSavingAndFollowTheirParameters()
    {
        Notebook notebook = parseNotebook(controlledText, "a");
        QCOMPARE(formatNotebook(notebook), controlledText);
        rename(notebook, "span", "width", {});
        QCOMPARE(notebook.controls[1].name, "width");
        editVariant(notebook, {}, [](Notebook& edited) { edited.params.pop_back(); });
        QCOMPARE(notebook.controls.size(), 3U);
        VERIFY_ERROR(
            Input, "line 5: there is no parameter 'spam' to control. Did you mean 'span'?",
            parseNotebook("format = 1\n[params]\nspan = 1\n[controls]\nspam = { min = 0 }", "a"));
    }

    void aSliderGivesShortNumbersOfItsOwnKind()
    {
        const SliderScale whole({.min = "1", .max = "1 << 20", .scale = "log"});
        QCOMPARE(whole.textAt(0), "1");
        QCOMPARE(whole.textAt(0.5), "1020");
        QCOMPARE(whole.textAt(1), "1048576");
        QCOMPARE(SliderScale({.min = "0.0", .max = "1.0"}).textAt(1.0 / 3), "0.333");
        QCOMPARE(SliderScale({.min = "-1", .max = "1.0"}).textAt(0.5), "0.0");
        QCOMPARE(SliderScale({.min = "2e-5", .max = "4", .scale = "log"}).textAt(0), "2e-05");
        const SliderScale stepped({.min = "64", .max = "1000", .step = "64"});
        QCOMPARE(stepped.textAt(0.1), "128");
        QCOMPARE(stepped.textAt(1), "960");
    }

    void aSlidersValuesRiseAndStayWithinItsEnds()
    {
        QVERIFY(rc::check([] {
            const bool isWhole = *rc::gen::arbitrary<bool>();
            const double unit = isWhole ? 1 : std::pow(10.0, *rc::gen::inRange(-12, 12));
            const int first = *rc::gen::inRange(1, 100'000);
            const auto text = [&](int count) {
                return isWhole ? std::to_string(count) : fmt::format("{:.9e}", count * unit);
            };
            const ControlDef control{.min = text(first),
                                     .max = text(first + *rc::gen::inRange(1, 1'000'000)),
                                     .scale = *rc::gen::arbitrary<bool>() ? "log" : ""};
            const SliderScale scale(control);
            double last = plainValue(control.min)->real();
            for (int stop = 0; stop <= 50; ++stop) {
                const double value = plainValue(scale.textAt(stop / 50.0))->real();
                RC_ASSERT(value >= last * (1 - 1e-8));
                RC_ASSERT(isWhole || std::abs(scale.positionOf(value) - stop / 50.0) < 0.01);
                last = value;
            }
            RC_ASSERT(std::abs(last / plainValue(control.max)->real() - 1) < 1e-8);
        }));
    }

    void aControlAtFaultNamesItsKey()
    {
        const auto keyAtFault = [](ControlDef control) {
            control.name = "n";
            const auto problems = controlProblems({.params = {{"n", "m"}}, .controls = {control}});
            return problems.empty() ? "" : problems.front().place.field;
        };
        QCOMPARE(keyAtFault({.min = "0", .max = "2 * pi"}), "");
        QCOMPARE(keyAtFault({.min = "0"}), "max");
        QCOMPARE(keyAtFault({.min = "3", .max = "3"}), "max");
        QCOMPARE(keyAtFault({.min = "0", .max = "1", .scale = "log"}), "min");
        QCOMPARE(keyAtFault({.min = "1", .max = "2", .scale = "cubic"}), "scale");
        QCOMPARE(keyAtFault({.min = "1", .max = "2", .step = "0"}), "step");
        QCOMPARE(keyAtFault({.min = "0", .max = "sum(k for k in range(4e9))"}), "max");
        QCOMPARE(keyAtFault({.mouse = "wiggle"}), "mouse");
        QCOMPARE(keyAtFault({.mouse = "pan"}), "mouse");
    }

    void everyValueGetsASliderThatHoldsIt()
    {
        for (const char* value : {"0", "1", "50000", "-3", "0.004", "-2.5", "0.0", "n + 1"})
            for (const bool isLog : {false, true}) {
                Notebook notebook{.params = {{"p", value}}};
                giveSlider(notebook, "p", isLog);
                const std::optional<SliderScale> scale = sliderOf(notebook.controls.at(0));
                QVERIFY2(scale, value);
                const double number = plainValue(value).value_or(1).real();
                QVERIFY2((isLog && number <= 0) || scale->clamped(number) == number, value);
            }
    }

    void aDragKeepsTheKindOfNumber()
    {
        QCOMPARE(draggedValue("50000", nullptr, 30, 0), "53000");
        QCOMPARE(draggedValue("4", nullptr, -10, 0), "2");
        QCOMPARE(draggedValue("0.25", nullptr, 10, 99), "0.26");
        QCOMPARE(draggedValue("1 + 0j", nullptr, 10, -20), "1.1 - 0.2j");
        QCOMPARE(draggedValue("2 * n", nullptr, 10, 0), "2 * n");
    }

    void whatIsUnderThePointerStaysThere()
    {
        Notebook notebook = parseNotebook(controlledText, "a");
        Gesture gesture{Gesture::Kind::Scroll, {10, 70}, {}, {100, 80}, 2};
        const std::complex<double> grabbed = pointUnder(notebook, gesture);
        for (int turn = 0; turn < 5; ++turn)
            applyGesture(notebook, gesture);
        QCOMPARE(paramOf(notebook, "span"), "0.5");
        QVERIFY(std::abs(pointUnder(notebook, gesture) - grabbed) < 0.002);

        gesture = {Gesture::Kind::Drag, {120, 5.2}, gesture.at, gesture.size};
        applyGesture(notebook, gesture);
        QVERIFY(std::abs(pointUnder(notebook, gesture) - grabbed) < 0.002);
        QCOMPARE(paramOf(notebook, "hand") + paramOf(notebook, "held"), "99 + 5j1");
        gesture.kind = Gesture::Kind::Release;
        applyGesture(notebook, gesture);
        QCOMPARE(paramOf(notebook, "held"), "0");
    }

    void aPlaceHasItsLineInTheText()
    {
        const std::string text =
            "format = 1\n[params]\nn = 1\nm = 2\n"                        // 1-4
            "[[steps]]\nrepeat = 2\n[[steps.steps]]\nkernel = 'k'\n"      // 5-8
            "[steps.steps.args]\na = 1\nb = 2\n"                          // 9-11
            "[variants.v]\nparams = { m = 3 }\nsteps = { kernel = 'q' }"; // 12-14
        const Notebook whole = parseNotebook(text, "a");
        const std::vector<Place> places{{Place::Section::Params, {1}}, stepPlace({0}, "repeat")};
        QCOMPARE(linesOfPlaces(text, "", withVariant(whole, ""),
                               {places[0],
                                places[1],
                                stepPlace({0, 0}, "args.b"),
                                stepPlace({0, 0}, "local"),
                                {Place::Section::Program}}),
                 (std::vector{4, 6, 11, 7, 1}));
        QCOMPARE(linesOfPlaces(text, "v", withVariant(whole, "v"), places), (std::vector{13, 14}));
    }
};

KERNELPAD_TEST(ControlsTest)
#include "controls_test.moc"
