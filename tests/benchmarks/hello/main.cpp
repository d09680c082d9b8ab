// bench-hello [SCRIPT]: the hello notebook beside a PyOpenCL script that does the same.
//
// It takes turns between the script, `kernelpad-cli run`, and F5 in a real window, which is timed
// from the key to the painted plot. Run it from the checkout's root.

#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/window/main_window.h>
#include <kernelpad/ui/window/notebook_page.h>

#include <QApplication>
#include <QElapsedTimer>
#include <QProcess>
#include <QTemporaryDir>
#include <fmt/core.h>

using namespace kernelpad;

namespace {

constexpr int warmUps = 3;
constexpr int rounds = 21;

void require(bool holds, const std::string& what)
{
    if (!holds)
        throw Error(ErrorKind::Check, what);
}

double secondsOf(const QElapsedTimer& clock)
{
    return static_cast<double>(clock.nsecsElapsed()) * 1e-9;
}

double timeProgram(const QString& program, const QString& argument, const QByteArray& expected)
{
    QProcess process;
    QElapsedTimer clock;
    clock.start();
    process.start(program, {argument});
    const bool ended = process.waitForFinished();
    const double seconds = secondsOf(clock);
    require(ended && process.exitCode() == 0 && process.readAllStandardOutput().contains(expected),
            program.toStdString() + " went wrong: " + process.readAllStandardError().toStdString());
    return seconds;
}

double timeWindow(ui::MainWindow& window)
{
    ui::Session& session = window.session();
    while (!session.isSettled())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QEventLoop loop;
    QObject::connect(&window.page().plots(), &ui::PlotPanel::drawn, &loop, [&] {
        if (!session.isRunning())
            loop.quit();
    });
    QTimer::singleShot(60'000, &loop, [&] { loop.exit(1); });
    QElapsedTimer clock;
    clock.start();
    window.findChild<QAction*>("run")->trigger();
    const bool drawn = loop.exec() == 0;
    const double seconds = secondsOf(clock);
    const RunReport& report = session.state().lastRun->outcome.report;
    require(drawn && report.errors.empty() && report.checks.size() == 1 &&
                report.upload.bytes == 200'000 && report.readBack.bytes == 200'000,
            "The window's run went wrong.");
    return seconds;
}

} // namespace

int main(int argc, char** argv)
{
    const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"})
        qputenv(name, home.path().toLocal8Bit());
    QApplication application(argc, argv);
    ui::applyTheme(application, ui::Theme::Light);
    const QString script = QApplication::arguments().value(1, "tests/benchmarks/hello/peer.py");
    ui::MainWindow window;
    window.resize(1366, 768);
    window.show();

    std::array<std::vector<double>, 3> times;
    try {
        for (int round = -warmUps; round < rounds; ++round) {
            const std::array now{timeWindow(window),
                                 timeProgram("/usr/bin/python3", script, "0.0 1"),
                                 timeProgram(QApplication::applicationDirPath() + "/kernelpad-cli",
                                             "run", "1 of 1 checks hold")};
            for (std::size_t i = 0; i < now.size() && round >= 0; ++i)
                times.at(i).push_back(now.at(i));
        }
    } catch (const Error& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }

    fmt::print("{}, median and quartiles of {} rounds\n", window.session().device()->name, rounds);
    for (std::vector<double>& list : times)
        std::ranges::sort(list);
    const std::array names{"F5 to the plot", "PyOpenCL script", "kernelpad-cli run"};
    for (const std::size_t i : {1, 2, 0})
        fmt::print("{:18} {:>8} ({} to {})  {:.3f} of the script's\n", names.at(i),
                   formatDuration(times.at(i)[rounds / 2]), formatDuration(times.at(i)[rounds / 4]),
                   formatDuration(times.at(i)[3 * rounds / 4]),
                   times.at(i)[rounds / 2] / times[1][rounds / 2]);
}
