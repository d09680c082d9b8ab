// bench-live [EXAMPLE PARAMETER]...: how many frames a second the window paints while a slider is
// dragged with Live on.
//
// The ceiling is the device's own time for the kernels and the read-back of the same frames, taken
// while the window is idle, and at most 60. The pass marks are 80 % of that, and no stall of 100
// ms.

#include <kernelpad/runner/examples.h>
#include <kernelpad/ui/play/player.h>
#include <kernelpad/ui/plots/plot_canvas.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/window/main_window.h>
#include <kernelpad/ui/window/notebook_page.h>

#include <QApplication>
#include <QMouseEvent>
#include <QSlider>
#include <QTemporaryDir>
#include <fmt/core.h>

using namespace kernelpad;

namespace {

constexpr double dragSeconds = 5;

void waitUntil(const std::function<bool()>& holds)
{
    while (!holds())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

double secondsOf(const QElapsedTimer& clock)
{
    return static_cast<double>(clock.nsecsElapsed()) * 1e-9;
}

/// Counts the different results that the window's plots paint.
class PaintCounter : public QObject {
public:
    explicit PaintCounter(const QWidget& window)
    {
        for (ui::PlotCanvas* canvas : window.findChildren<ui::PlotCanvas*>())
            canvas->installEventFilter(this);
    }

    int count() const { return count_; }

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() != QEvent::Paint)
            return false;
        const auto& scene = static_cast<ui::PlotCanvas*>(watched)->presented();
        if (scene && scene->item->after) {
            const std::optional<Array> before = std::exchange(last_, scene->item->after);
            count_ += !before || !ui::sharesElements(*before, *last_) ? 1 : 0;
        }
        return false;
    }

private:
    std::optional<Array> last_;
    int count_ = 0;
};

/// The mean over the frames that the drag has shown.
double secondsAlone(ui::Session& session, const std::string& param,
                    const std::vector<std::string>& values)
{
    double seconds = 0;
    for (const std::string& value : values) {
        RunRequest request = session.request();
        findNamed(request.notebook.params, param)->value = value;
        request.notebook.checks.clear();
        bool hasEnded = false;
        const auto onEnd = [&](const RunOutcome& outcome) {
            seconds += kernelSeconds(outcome.report) + outcome.report.readBack.seconds;
            hasEnded = true;
        };
        startRun(session.worker(), request, {.onEnd = onEnd});
        waitUntil([&] { return hasEnded; });
    }
    return seconds / static_cast<double>(values.size());
}

bool measure(ui::MainWindow& window, const std::string& example, const std::string& param)
{
    ui::Session& session = window.session();
    window.document().reset(loadExample(example), {}, {});
    window.page().player().setLive(true);
    waitUntil([&] { return session.state().results && session.isSettled(); });

    auto* slider = window.findChild<QSlider*>(QString::fromStdString(param));
    const auto send = [slider](QEvent::Type type, double share) {
        const QPointF at(share * slider->width(), 5);
        QMouseEvent event(type, at, slider->mapToGlobal(at),
                          type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                          type == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::LeftButton, {});
        QApplication::sendEvent(slider, &event);
    };
    std::vector<std::string> shown;
    std::shared_ptr<const RunReport> last;
    const PaintCounter painted(window);
    QObject::connect(&session, &ui::Session::frameShown, &painted, [&] {
        if (session.state().frame && std::exchange(last, session.state().frame) != last)
            shown.push_back(findNamed(last->params, param)->value);
    });

    // A mouse reports 125 times a second. It goes to and fro, a pixel or two at a time.
    QElapsedTimer clock;
    double moved = 0;
    double stall = 0;
    const auto place = [&] { return 0.2 + 0.5 * std::abs(std::fmod(2 * moved, 2.0) - 1); };
    QTimer mouse;
    mouse.setTimerType(Qt::PreciseTimer);
    mouse.callOnTimeout([&] {
        stall = std::max(stall, secondsOf(clock) - std::exchange(moved, secondsOf(clock)));
        send(QEvent::MouseMove, place());
    });
    send(QEvent::MouseButtonPress, place());
    clock.start();
    mouse.start(8);
    waitUntil([&] { return moved >= dragSeconds; });
    mouse.stop();
    const double rate = painted.count() / moved;
    send(QEvent::MouseButtonRelease, place());

    // The last frame must be what the whole run after it gives, and that must pass its checks.
    waitUntil([&] { return session.isSettled(); });
    const RunReport& run = session.state().results->outcome.report;
    const bool isRight =
        run.errors.empty() && last &&
        std::ranges::all_of(last->arrays, [&](const ArrayResult& array) {
            return std::ranges::equal(array.after->array.bytes(),
                                      findNamed(run.arrays, array.name)->after->array.bytes());
        });
    window.page().player().setLive(false);
    QTimer::singleShot(1500, [&] { moved = 0; }); // for the run's timing
    waitUntil([&] { return moved == 0 && session.isSettled(); });

    const double alone = secondsAlone(session, param, shown);
    const double share = rate / std::min(1 / alone, 60.0);
    fmt::print("{:11} {:8} {:5.1f} frames/s, alone {:6.2f} ms each: {:3.0f} %; longest stall "
               "{:3.0f} ms{}\n",
               example, param, rate, 1e3 * alone, 100 * share, 1e3 * stall,
               isRight ? "" : "; THE LAST FRAME IS WRONG");
    return isRight && share >= 0.8 && stall < 0.1;
}

} // namespace

int main(int argc, char** argv)
{
    const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"})
        qputenv(name, home.path().toLocal8Bit());
    QApplication application(argc, argv);
    ui::applyTheme(application, ui::Theme::Light);
    ui::MainWindow window;
    window.resize(1366, 768);
    window.show();

    std::vector<std::string> cases(argv + 1, argv + argc);
    if (cases.empty())
        cases = {"mandelbrot", "limit",   "mandelbrot", "span", "filters",
                 "gain",       "filters", "noise",      "life", "density"};
    bool passes = true;
    for (std::size_t i = 0; i + 1 < cases.size(); i += 2)
        passes = measure(window, cases[i], cases[i + 1]) && passes;
    return passes ? 0 : 1;
}
