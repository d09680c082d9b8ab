// bench-debugger: how long a real window takes to open the work-item that wrote an element of a
// tiled product of side 1024, and to step in it. Run it from the checkout's root, with a display.

#include <kernelpad/model/basics/clock.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/debugger/debugger.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/window/main_window.h>
#include <kernelpad/ui/window/notebook_page.h>
#include <kernelpad/ui/work_items/trace_view.h>
#include <kernelpad/ui/work_items/work_item_panel.h>

#include <QApplication>
#include <QTemporaryDir>
#include <fmt/core.h>

using namespace kernelpad;

namespace {

void await(const std::function<bool()>& isDone)
{
    while (!isDone())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::processEvents();
}

void print(const char* what, std::vector<double> times, const char* aim)
{
    std::ranges::sort(times);
    fmt::print("{}: median {}, 99 % within {}, longest {} (aim: {})\n", what,
               formatDuration(times[times.size() / 2]),
               formatDuration(times[times.size() * 99 / 100]), formatDuration(times.back()), aim);
}

} // namespace

int main(int argc, char** argv)
{
    const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"})
        qputenv(name, home.path().toLocal8Bit());
    QApplication application(argc, argv);
    ui::applyTheme(application, ui::Theme::Light);
    ui::MainWindow window("tests/data/debugger/swapped-index.kpad");
    window.resize(1366, 768);
    window.show();
    ui::Session& session = window.session();
    await([&] { return session.isSettled(); });
    session.run();
    await([&] { return session.isSettled(); });

    const auto& panel = *window.findChild<ui::WorkItemPanel*>();
    const ui::Debugger& debugger = panel.debugger();
    std::vector<double> openings;
    for (const std::size_t element :
         {0, 1023, 77'777, 500'000, 524'800, 800'123, 1'047'552, 1'048'575}) {
        const Clock::time_point start = Clock::now();
        emit window.page().plots().whyAsked("C", element);
        await([&] {
            return !debugger.isBusy() &&
                   (!debugger.replay() ||
                    (panel.view() && panel.view()->selection().item == element));
        });
        openings.push_back(secondsSince(start));
        if (!debugger.replay() || debugger.replay()->numberOf(debugger.cursor().item) != element) {
            fmt::print(stderr, "The writer of C[{}] was not found.\n", element);
            return 1;
        }
    }
    print("From Why to the painted values and drawing", openings, "2 s");

    std::vector<double> steps;
    for (const int way : {-1, 1})
        for (int i = 0; i < 300; ++i) {
            const std::int64_t wanted = std::int64_t{debugger.cursor().stop} + way;
            const Clock::time_point start = Clock::now();
            window.page().debug(way < 0 ? ui::DebugMove::Back : ui::DebugMove::Into);
            QApplication::processEvents();
            steps.push_back(secondsSince(start));
            if (debugger.cursor().stop != wanted) {
                fmt::print(stderr, "A step went wrong.\n");
                return 1;
            }
        }
    print("A step, painted", steps, "16.7 ms");
    const Recording& recording = debugger.replay()->recording();
    fmt::print(
        "The recording takes {}.\n",
        formatBytes(recording.stops.size() + recording.events.size() + recording.values.size()));
}
