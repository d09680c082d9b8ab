// bench-io: reading and summarising against NumPy, on files of two sizes ten times apart.
//
// Each reading has a process of its own, which times itself, so neither side's start-up counts.

#include <kernelpad/io/files.h>
#include <kernelpad/io/read.h>
#include <kernelpad/io/write.h>
#include <kernelpad/model/arrays/summary.h>
#include <kernelpad/model/basics/clock.h>
#include <kernelpad/model/basics/units.h>

#include <QCoreApplication>
#include <QProcess>
#include <QTemporaryDir>
#include <fmt/core.h>

#include <chrono>
#include <fstream>
#include <random>
#include <sstream>

using namespace kernelpad;

namespace {

struct Reading {
    double seconds = std::numeric_limits<double>::infinity();
    double peakBytes = 0;
    std::array<double, 4> figures{};
};

std::size_t peakMemory()
{
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    std::size_t kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024;
}

/// Prints what peer.py prints.
void readAndReport(const std::filesystem::path& path)
{
    const auto start = Clock::now();
    const ArraySummary summary = summarize(io::readArray(path).array);
    const double seconds = secondsSince(start);
    fmt::print("{} {} {} {} {} {}\n", seconds, peakMemory(), summary.min.value_or(0),
               summary.max.value_or(0), summary.mean.value_or(0), summary.norm.value_or(0));
}

void keepFastest(Reading& best, const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    process.start(program, arguments);
    process.waitForFinished(-1);
    std::istringstream output(process.readAllStandardOutput().toStdString());
    Reading reading;
    output >> reading.seconds >> reading.peakBytes;
    for (double& figure : reading.figures)
        output >> figure;
    if (!output)
        throw std::runtime_error(program.toStdString() + " gave no figures.");
    if (reading.seconds < best.seconds)
        best = reading;
}

/// Returns Kernelpad's time.
double compare(const QString& path)
{
    Reading ours;
    Reading peer;
    for (int round = 0; round < 3; ++round) {
        keepFastest(ours, QCoreApplication::applicationFilePath(), {path});
        keepFastest(peer, "/usr/bin/python3", {NUMPY_PEER, path});
    }
    if (!std::ranges::equal(ours.figures, peer.figures, [](double a, double b) {
            return std::abs(a - b) <= 1e-4 * std::abs(b);
        }))
        throw std::runtime_error("The figures differ from NumPy's.");
    const std::uintmax_t size = std::filesystem::file_size(path.toStdString());
    fmt::print("{} {:>9}: {:>8}, NumPy {:>8}, ratio {:.2f}; peak memory {:.2f} times the file\n",
               path.right(3).toStdString(), formatBytes(size), formatDuration(ours.seconds),
               formatDuration(peer.seconds), ours.seconds / peer.seconds,
               ours.peakBytes / static_cast<double>(size));
    std::fflush(stdout);
    return ours.seconds;
}

Array randomFloats(std::size_t count)
{
    std::minstd_rand random(1);
    ArrayBuilder builder(DType::Float32, {count});
    for (float& value : builder.values<float>())
        value = static_cast<float>(random()) * 0x1p-31F;
    return std::move(builder).finish();
}

void makeNpy(const std::filesystem::path& path, std::size_t size)
{
    io::writeArrays(path, {{"a", randomFloats(size / sizeof(float))}});
}

void makeCsv(const std::filesystem::path& path, std::size_t size)
{
    std::minstd_rand random(1);
    std::normal_distribution<double> normal(50, 100);
    std::string text;
    for (std::size_t i = 1; text.size() < size || text.back() != '\n'; ++i)
        text += fmt::format("{:.6f}{}", normal(random), i % 10 == 0 ? '\n' : ',');
    io::writeFile(path, text);
}

void compareTwoSizes(const QString& path, std::size_t size, decltype(makeNpy) make)
{
    make(path.toStdString(), size / 10);
    const double small = compare(path);
    make(path.toStdString(), size);
    fmt::print("    ten times the data takes {:.1f} times as long\n", compare(path) / small);
}

void timeSmallSummary()
{
    const Array array = randomFloats(50'000);
    double best = 1;
    for (int round = 0; round < 100; ++round) {
        const auto start = Clock::now();
        summarize(array);
        best = std::min(best, secondsSince(start));
    }
    fmt::print("summary of 50,000 floats: {}\n", formatDuration(best));
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    try {
        if (argc > 1) {
            readAndReport(argv[1]);
            return 0;
        }
        const QTemporaryDir folder;
        compareTwoSizes(folder.filePath("a.npy"), 1 << 30, makeNpy);
        compareTwoSizes(folder.filePath("a.csv"), 50'000'000, makeCsv);
        timeSmallSummary();
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
    return 0;
}
