#include "support/test.h"
#include "window_driver.h"

#include <kernelpad/runner/examples.h>
#include <kernelpad/ui/cells/cell_widget.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/play/player.h>
#include <kernelpad/ui/plots/plot_canvas.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/results/results_view.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/window/file_commands.h>
#include <kernelpad/ui/window/notebook_page.h>

#include <QApplication>
#include <QLineEdit>
#include <QSlider>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto scaling = R"(format = 1
[params]
gain = 2.0
[controls]
gain = { min = 0.0, max = 10.0 }
[arrays]
a = { shape = 4, init = "i" }
b = { shape = 4 }
[program]
source = "__kernel void k(__global const float *a, __global volatile float *b, float gain) { int i = get_global_id(0); b[i] = gain * a[i]; /**/ }"
[[steps]]
kernel = "k"
global = 4
[[checks]]
array = "b"
equals = "gain * a"
)";

constexpr auto counting = R"(format = 1
[params]
by = 1
passes = 100000
[arrays]
a = { shape = [6, 8], init = "0" }
[program]
source = "__kernel void k(__global float *a, int by) { a[get_global_id(0)] += by * (1.0f + get_global_id(0)); }"
[[steps]]
repeat = "passes"
steps = { kernel = "k", global = "a.size" }
)";

ui::Player& playerOf(WindowDriver& driver)
{
    return driver.window().page().player();
}

std::string paramIn(WindowDriver& driver, const char* name)
{
    return findNamed(driver.notebook().params, name)->value;
}

void sendMouse(QWidget* widget, QEvent::Type type, const QPointF& at)
{
    QMouseEvent event(type, at, widget->mapToGlobal(at),
                      type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                      type == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::LeftButton, {});
    QCoreApplication::sendEvent(widget, &event);
}

void dragOn(QWidget* widget, const QPointF& from, const QPointF& to)
{
    sendMouse(widget, QEvent::MouseButtonPress, from);
    for (int step = 1; step <= 20; ++step) {
        sendMouse(widget, QEvent::MouseMove, from + (to - from) * step / 20);
        QTest::qWait(2);
    }
    sendMouse(widget, QEvent::MouseButtonRelease, to);
}

ui::PlotCanvas* canvasIn(const QWidget& panel)
{
    const QList<ui::PlotCanvas*> all = panel.findChildren<ui::PlotCanvas*>();
    const auto shown = std::ranges::find_if(all, &QWidget::isVisible);
    return shown == all.end() || (*shown)->panes().empty() ? nullptr : *shown;
}

bool showsPass(WindowDriver& driver, std::size_t pass)
{
    return QTest::qWaitFor(
        [&] {
            const auto& frame = driver.state().frame;
            return frame && frame->loop && frame->loop->pass == pass;
        },
        patience);
}

void askIn(WindowDriver& driver, const QString& question)
{
    driver.press(Qt::CTRL | Qt::Key_K);
    QWidget* line = driver.window().focusWidget();
    QTest::keySequence(line, QKeySequence::SelectAll);
    QTest::keyClicks(line, question);
    QTest::keyClick(line, Qt::Key_Return);
}

bool comesToShow(WindowDriver& driver, const std::string& text)
{
    return QTest::qWaitFor([&] { return driver.shown().find(text) != std::string::npos; },
                           patience);
}

} // namespace

class PlayTest : public QObject {
    Q_OBJECT

    Folder folder_;

private slots:
    void initTestCase() { ui::applyTheme(*qApp, ui::Theme::Light); }

    void withLiveOnThePictureFollowsASliderAndThenTheVerdict()
    {
        WindowDriver driver(folder_.put("a.kpad", scaling));
        QVERIFY(driver.settle());
        auto* slider = driver.window().findChild<QSlider*>("gain");
        QTest::keyClick(slider, Qt::Key_PageUp);
        QCOMPARE(paramIn(driver, "gain"), "3.0");
        QVERIFY(driver.settle());
        QVERIFY(!driver.state().lastRun && !driver.state().frame);

        QVERIFY(driver.click("Live"));
        QTRY_COMPARE_WITH_TIMEOUT(driver.plotted("b"), (std::vector<float>{0, 3, 6, 9}), patience);
        QVERIFY(driver.state().frame && !driver.verdict().contains("hold"));
        QTest::qWait(1100); // so that the drag is an undo step of its own
        dragOn(slider, slider->rect().center(), QPoint(slider->width() + 9, 5));
        QTRY_COMPARE_WITH_TIMEOUT(driver.plotted("b"), (std::vector<float>{0, 10, 20, 30}),
                                  patience);
        QVERIFY(driver.settle());
        QCOMPARE(driver.verdict(), "1 of 1 checks hold");
        driver.press(QKeySequence::Undo);
        QTRY_COMPARE_WITH_TIMEOUT(driver.plotted("b").back(), 9.0F, patience);

        driver.window().document().open(folder_ / "a.kpad");
        QVERIFY(!driver.window().findChild<QAction*>("live")->isChecked());
        QVERIFY(driver.settle());
        QVERIFY(!driver.state().lastRun && !driver.state().frame);
    }

    void anEndlessOrBrokenEditCostsNothing()
    {
        WindowDriver driver(folder_.put("a.kpad", scaling));
        driver.press(Qt::CTRL | Qt::SHIFT | Qt::Key_L);
        QTRY_VERIFY_WITH_TIMEOUT(driver.state().results, patience);
        driver.retype("/**/", "while (b[i] >= 0);");
        QTRY_VERIFY_WITH_TIMEOUT(driver.window().session().task() &&
                                     driver.window().session().task()->text == "Running",
                                 patience);
        driver.retype("while (b[i] >= 0);", "b[i] += oops;");
        QTRY_COMPARE_WITH_TIMEOUT(driver.verdict(), "The program doesn't build", patience);
        QCOMPARE(driver.plotted("b").back(), 6.0F);
        driver.retype("oops", "1");
        QTRY_COMPARE_WITH_TIMEOUT(driver.plotted("b").back(), 7.0F, patience);
        QVERIFY(driver.settle());
        QCOMPARE(driver.verdict(), "0 of 1 checks hold");
    }

    void liveNeverRunsHalfTypedPython()
    {
        const std::string marks =
            "def f():\n    open('" + (folder_ / "ran").string() + "', 'w')\n    return 1\n";
        WindowDriver driver(folder_.put("a.kpad", "format = 1\narrays.a = { shape = 1, python = "
                                                  "'f' }\npython.source = 'def f(): return [2]'\n"
                                                  "steps = { op = 'scan', args = { src = 'a' } }"));
        driver.press(Qt::CTRL | Qt::SHIFT | Qt::Key_L);
        QTRY_VERIFY_WITH_TIMEOUT(driver.state().results, patience);
        driver.window().document().editPython(marks);
        QVERIFY(driver.settle());
        QVERIFY(!exists(folder_ / "ran"));
        QVERIFY(driver.run());
        QVERIFY(exists(folder_ / "ran"));
    }

    void anyParameterCanBeDraggedOrGivenASlider()
    {
        WindowDriver driver;
        const Place n{Place::Section::Params, {0}};
        QWidget* header = driver.window().page().cells().cell(n)->findChild<QWidget*>("header");
        dragOn(header, {30, 8}, {70, 8});
        QCOMPARE(paramIn(driver, "n"), "54000");
        QVERIFY(driver.shownIn(n).empty()); // it was no click

        QVERIFY(driver.choose(n, "Add a Logarithmic Slider"));
        driver.fill({n.section, n.path, "max"}, "1 << 16");
        auto* slider = driver.window().findChild<QSlider*>("n");
        QTest::keyClick(slider, Qt::Key_End);
        QCOMPARE(paramIn(driver, "n"), "65536");

        // It moves by itself until it is touched.
        QTest::mouseClick(driver.window().findChild<QWidget*>("glide"), Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(driver.state().frame && driver.plotted("a").size() < 60'000,
                                 patience);
        QTest::keyClick(slider, Qt::Key_Home);
        QVERIFY(driver.settle());
        QCOMPARE(driver.plotted("a").size(), 540U);
    }

    void aLoopPlaysPausesStepsAndScrubsAsItsParametersChange()
    {
        WindowDriver driver(folder_.put("a.kpad", counting));
        QVERIFY(driver.settle());
        ui::Player& player = playerOf(driver);
        VERIFY_CONTAINS(driver.shown(), "100,000 passes");
        QVERIFY(driver.click("Play"));
        QTRY_VERIFY_WITH_TIMEOUT(player.passesPlayed() >= 20, patience);
        driver.fill({Place::Section::Params, {0}, "value"}, "-1");
        QTRY_VERIFY_WITH_TIMEOUT(driver.plotted("a").front() < 0, patience);
        QVERIFY(driver.click("Pause"));
        const std::size_t paused = *player.pass();
        QVERIFY(showsPass(driver, paused));
        const float there = driver.plotted("a").front();
        QVERIFY(there > -static_cast<float>(paused));

        driver.press(Qt::CTRL | Qt::Key_BracketRight);
        QVERIFY(showsPass(driver, paused + 1));
        QCOMPARE(driver.plotted("a").front(), there - 1);
        auto* passes = driver.window().findChild<QSlider*>("passes");
        passes->setValue(7);
        QVERIFY(showsPass(driver, 7));
        QCOMPARE(driver.plotted("a").front(), 7.0F);
        driver.press(Qt::CTRL | Qt::Key_BracketLeft);
        QVERIFY(showsPass(driver, 6));
        VERIFY_CONTAINS(driver.shown(), "6 of 100,000");
        passes->setValue(static_cast<int>(paused));
        QVERIFY(showsPass(driver, paused));
        QCOMPARE(driver.plotted("a").front(), there);
        QVERIFY(driver.verdict().contains("no checks"));

        driver.fill({Place::Section::Params, {1}, "value"}, "9");
        QVERIFY(driver.run());
        QCOMPARE(driver.plotted("a").front(), -9.0F);
        QVERIFY(driver.settle() && !player.pass());
        player.setSpeed(240);
        driver.press(Qt::CTRL | Qt::Key_P);
        QVERIFY(showsPass(driver, 9));
        QVERIFY(!player.isPlaying());
    }

    void aFaultStopsTheLoopUntilItIsMended()
    {
        WindowDriver driver(folder_.put("a.kpad", counting));
        QVERIFY(driver.settle() && driver.click("Play"));
        QTRY_VERIFY_WITH_TIMEOUT(playerOf(driver).passesPlayed() >= 4, patience);
        driver.retype("by *", "bye *");
        QTRY_VERIFY_WITH_TIMEOUT(playerOf(driver).fault().contains("bye"), patience);
        const std::size_t stalled = playerOf(driver).passesPlayed();
        driver.retype("bye *", "by *");
        QTRY_VERIFY_WITH_TIMEOUT(playerOf(driver).passesPlayed() > stalled + 8, patience);
        driver.press(Qt::SHIFT | Qt::Key_F5);
        QVERIFY(!playerOf(driver).isPlaying() && driver.settle());
        QCOMPARE(driver.plotted("a").front(), static_cast<float>(*playerOf(driver).pass()));
    }

    void theMouseStirsTheHeatAndDivesIntoTheMandelbrotSet()
    {
        WindowDriver driver(folder_.put("a.kpad", loadExample("heat").text));
        const ui::PlotPanel& plots = driver.window().page().plots();
        QVERIFY(driver.settle() && driver.click("Play"));
        QTRY_VERIFY_WITH_TIMEOUT(driver.state().frame && canvasIn(plots), patience);
        const QPointF corner = canvasIn(plots)->panes().front().pixelOf({10, 180});
        sendMouse(canvasIn(plots), QEvent::MouseButtonPress, corner);
        QCOMPARE(paramIn(driver, "hand"), "10 + 180j");
        QTRY_VERIFY_WITH_TIMEOUT(driver.plotted("heat")[180 * 240 + 10] > 5, patience);
        sendMouse(canvasIn(plots), QEvent::MouseButtonRelease, corner);
        QCOMPARE(paramIn(driver, "held"), "0");

        driver.window().document().reset(loadExample("mandelbrot"), {}, folder_.path());
        QVERIFY(driver.run());
        QTRY_VERIFY_WITH_TIMEOUT(canvasIn(plots), patience);
        const QPointF edge = canvasIn(plots)->panes().front().pixelOf({199.5, 159.5});
        const auto scroll = [&] {
            QWheelEvent turn(edge, edge, {}, {0, 1200}, {}, {}, Qt::NoScrollPhase, false);
            QCoreApplication::sendEvent(canvasIn(plots), &turn);
        };
        scroll();
        QCOMPARE(paramIn(driver, "span"), "3.2"); // without Live it only magnifies the plot
        canvasIn(plots)->resetZoom();
        QVERIFY(driver.click("Live"));
        const std::vector<float> whole = driver.plotted("depth");
        scroll();
        QCOMPARE(paramIn(driver, "span"), "0.2321");
        dragOn(canvasIn(plots), edge, edge + QPointF(40, 0));
        QVERIFY(plainValue(paramIn(driver, "centre"))->real() < -0.76);
        QVERIFY(driver.settle());
        QVERIFY(driver.plotted("depth") != whole);
        QCOMPARE(driver.verdict(), "2 of 2 checks hold");
    }

    void framesAreSavedAsPicturesWithoutReplacingAny()
    {
        WindowDriver driver(folder_.put("a.kpad", counting));
        driver.fill({Place::Section::Params, {1}, "value"}, "3");
        QVERIFY(driver.settle());
        folder_.put("film-0002.png", "mine");
        driver.onFileDialog(folder_ / "film.png");
        driver.window().findChild<QAction*>("save")->trigger();
        QVERIFY(comesToShow(driver, "Saved 4 frames"));
        QCOMPARE(folder_.read("film-0002.png"), "mine");
        const QImage first(qtPath(folder_ / "film-2-0000.png"));
        const QImage last(qtPath(folder_ / "film-2-0003.png"));
        QCOMPARE(last.size(), QSize(8, 6));
        QVERIFY(first.pixel(0, 0) == first.pixel(7, 5) && last.pixel(0, 0) != last.pixel(7, 5));
    }

    void aQuestionGetsItsValueOrItsPlotAndFollowsTheRuns()
    {
        WindowDriver driver(folder_.put("a.kpad", scaling));
        QVERIFY(driver.run());
        askIn(driver, "sum(b) + gain");
        QVERIFY(comesToShow(driver, "= 14.0"));
        driver.fill({Place::Section::Params, {0}, "value"}, "3");
        QVERIFY(driver.run());
        QVERIFY(comesToShow(driver, "= 21.0"));
        askIn(driver, "c");
        QVERIFY(comesToShow(driver, "no parameter or array named 'c'"));

        ui::ResultsView& results = driver.window().page().results();
        askIn(driver, "b - a");
        QTRY_COMPARE_WITH_TIMEOUT(results.plots().currentName(), "b - a", patience);
        QCOMPARE(results.items().back().after->values<double>().back(), 6.0);
        driver.press(Qt::CTRL | Qt::SHIFT | Qt::Key_K);
        askIn(driver, "b * b vs -a");
        QTRY_COMPARE_WITH_TIMEOUT(results.secondPlots()->currentName(), "b * b vs -a", patience);
        QCOMPARE(results.plots().currentName(), "b - a");
        QTRY_VERIFY(canvasIn(*results.secondPlots()));
        QVERIFY(results.secondPlots()->x() >= results.plots().geometry().right());
        QVERIFY(driver.window().width() <= 1366);
        // The plots may still be moving to their places.
        const auto tellsThePoint = [&] {
            if (ui::PlotCanvas* points = canvasIn(*results.secondPlots()))
                sendMouse(points, QEvent::MouseMove, points->panes().front().pixelOf({-2, 36}));
            return driver.shown().find("element 2\nx -2\ny 36") != std::string::npos;
        };
        QVERIFY(QTest::qWaitFor(tellsThePoint, patience));

        // One that takes minutes holds nothing up.
        askIn(driver, "sum(sin(k) * sin(j) for k in range(3e5) for j in range(k))");
        QVERIFY(comesToShow(driver, "Working it out"));
        askIn(driver, "a[3]");
        QVERIFY(comesToShow(driver, "= 3.0"));
    }
};

KERNELPAD_TEST(PlayTest)
#include "play_test.moc"
