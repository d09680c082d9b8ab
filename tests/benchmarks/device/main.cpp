// bench-device [PLATFORM:DEVICE]: `kernelpad-cli bench` beside Debian's clpeak, against the
// targets.

#include <kernelpad/measure/statistics.h>

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <fmt/core.h>

#include <map>

namespace {

using kernelpad::Estimate;

struct Printed {
    QByteArray out;
    double seconds;
};

Printed run(const QString& program, const QStringList& arguments)
{
    QElapsedTimer clock;
    clock.start();
    QProcess process;
    process.start(program, arguments);
    if (!process.waitForFinished(-1) || process.exitCode() != 0)
        throw std::runtime_error(program.toStdString() + " is missing or failed. " +
                                 process.readAllStandardOutput().right(600).toStdString());
    return {process.readAllStandardOutput(), static_cast<double>(clock.elapsed()) / 1e3};
}

/// The best of the five vector widths under one of clpeak's headings.
double bestUnder(const QString& text, const QString& heading)
{
    const QString section = text.section(heading, 1).section("\n\n", 0, 0);
    double best = 0;
    for (const auto& match : QRegularExpression(R"(float\d*\s*: ([\d.]+))").globalMatch(section))
        best = std::max(best, match.captured(1).toDouble());
    if (best == 0)
        throw std::runtime_error("clpeak printed no " + heading.toStdString());
    return best;
}

/// A driver gives a CPU's base clock. Its real one shows in a chain of multiplications, which take
/// three cycles each on x86.
double hostGigahertz()
{
    constexpr int steps = 3'000'000;
    double best = 0;
    for (int attempt = 0; attempt < 100; ++attempt) {
        QElapsedTimer clock;
        clock.start();
        std::uint64_t value = 3;
        for (int i = 0; i < steps; ++i) {
            value *= value;
            asm volatile("" : "+r"(value));
        }
        best = std::max(best, 3.0 * steps / static_cast<double>(clock.nsecsElapsed()));
    }
    return best;
}

/// In GFLOP/s. An NVIDIA multiprocessor has at most 128 lanes, and a core two vector units.
double chipLimit(const QJsonValue& properties, bool isGpu)
{
    const double lanes =
        isGpu ? 128 : 2 * properties["CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT"].toDouble();
    const double gigahertz =
        isGpu ? properties["CL_DEVICE_MAX_CLOCK_FREQUENCY"].toDouble() / 1e3 : hostGigahertz();
    return 2 * lanes * gigahertz * properties["CL_DEVICE_MAX_COMPUTE_UNITS"].toDouble();
}

QJsonValue findDevice(const QString& cli, const QString& id)
{
    const QJsonDocument listed = QJsonDocument::fromJson(run(cli, {"devices", "--json"}).out);
    for (const QJsonValue device : listed["devices"].toArray())
        if (id.isEmpty() || device["id"] == id)
            return device;
    throw std::runtime_error("There is no such device. Give an id, such as 1:0.");
}

bool compare(const QString& cli, const QJsonValue& device)
{
    const QString id = device["id"].toString();
    const bool isGpu = device["type"] == "gpu";
    const QStringList ours{"bench", "--json", "--device", id};
    const QStringList onDevice{"-p", id.section(':', 0, 0), "-d", id.section(':', 1)};
    const QStringList twoTests{"--compute-sp", "--global-bandwidth"};

    // These fill the driver's cache. No target on a GPU needs clpeak's other, slow tests.
    const double cold = run(cli, ours).seconds;
    if (!isGpu)
        run("clpeak", onDevice);
    const Printed peer = run("clpeak", isGpu ? onDevice + twoTests : onDevice);
    if (!peer.out.contains(device["name"].toString().toUtf8()))
        throw std::runtime_error("clpeak ran on another device.");
    std::map<std::string, std::vector<double>> figures;
    for (int i = 0; i < 5; ++i) {
        const Printed printed = run(cli, ours);
        figures["wall"].push_back(printed.seconds);
        for (const QJsonValue result : QJsonDocument::fromJson(printed.out)["results"].toArray())
            figures[result["name"].toString().toStdString()].push_back(result["value"].toDouble());
    }

    fmt::print("{}; five runs, after a first one of {:.1f} s\n\n{:<28}{:>11}{:>11}{:>8}  target\n",
               device["name"].toString().toStdString(), cold, "", "Kernelpad", "other", "ratio");
    bool allMet = true;
    const auto verdict = [&](bool isMet) {
        allMet = allMet && isMet;
        return isMet ? "met" : "MISSED";
    };
    const auto row = [&](const char* title, double own, double other, bool isMost, double target) {
        fmt::print("{:<28}{:>11.1f}{:>11.1f}{:>8.3f}  {} {:.2f}: {}\n", title, own, other,
                   own / other, isMost ? "<=" : ">=", target,
                   verdict(isMost ? own / other <= target : own / other >= target));
    };
    const auto of = [&](const char* name) { return kernelpad::estimate(figures[name]); };
    if (isGpu)
        row("wall time, s : 6 s", of("wall").median, 6, true, 1);
    else
        row("wall time, s : clpeak", of("wall").median, peer.seconds, true, 1.0 / 3);
    row("FP32, GFLOP/s : clpeak", of("fp32").median,
        bestUnder(peer.out, "Single-precision compute"), false, isGpu ? 0.98 : 4);
    row("highest FP32 : chip's limit", of("fp32").max, chipLimit(device["properties"], isGpu), true,
        1);
    row("read, GB/s : clpeak", of("read").median, bestUnder(peer.out, "Global memory bandwidth"),
        false, isGpu ? 0.98 : 0.9);

    fmt::print("\n{:<28}{:>11}{:>11}{:>8}\n", "peak rates", "lowest", "highest", "apart");
    for (const char* name : {"fp32", "fp64", "fp16", "int8", "int16", "int32", "int64", "dot",
                             "read", "write", "copy", "local", "image"}) {
        const Estimate rate = of(name);
        if (rate.count == 0)
            continue;
        const double apart = 100 * (rate.max - rate.min) / rate.median;
        fmt::print("{:<28}{:>11.1f}{:>11.1f}{:>6.2f} %{}{}\n", name, rate.min, rate.max, apart,
                   isGpu ? "  <= 2 %: " : "", isGpu ? verdict(apart <= 2) : "");
    }
    return allMet;
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const QTemporaryDir data; // these runs stay out of the user's history
    qputenv("XDG_DATA_HOME", data.path().toLocal8Bit());
    const QString cli = QCoreApplication::applicationDirPath() + "/kernelpad-cli";
    try {
        return compare(cli, findDevice(cli, QCoreApplication::arguments().value(1))) ? 0 : 1;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 2;
    }
}
