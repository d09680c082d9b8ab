// bench-capture: what `kernelpad-cli capture` adds to a launch that it doesn't take.
//
// It runs itself as the program, alone and captured in turns. Each launch sets four arguments, and
// its kernel does next to nothing. KERNELPAD_DEVICE chooses the device.

#include "../library/timing.h"

#include <kernelpad/compute/compute.h>

#include <QCoreApplication>
#include <QProcess>
#include <QTemporaryDir>
#include <fmt/core.h>

using namespace kernelpad;

namespace {

constexpr int batch = 500;
constexpr int batches = 40;
constexpr int rounds = 11;

double median(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// Prints the seconds of a launch, or nothing if the result is wrong.
void launchMany()
{
    constexpr std::size_t items = 64;
    const Context context;
    const Queue queue(context);
    const Program program(context, "kernel void add(global int* total, global const int* ones, int "
                                   "factor, int n) { int i = get_global_id(0); if (i < n) total[i] "
                                   "+= factor * ones[i]; }");
    const DeviceArray total(queue, std::vector<int>(items, 0));
    const DeviceArray ones(queue, std::vector<int>(items, 1));
    const Handle<cl_kernel> kernel = program.createKernel("add");
    const std::array buffers{total.buffer().handle(), ones.buffer().handle()};
    const std::array<int, 2> numbers{1, items};

    std::vector<double> times;
    while (times.size() < batches)
        times.push_back(benchmark::secondsOf([&] {
            for (int i = 0; i < batch; ++i)
                checkStatus(clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), buffers.data()) |
                                clSetKernelArg(kernel.get(), 1, sizeof(cl_mem), &buffers[1]) |
                                clSetKernelArg(kernel.get(), 2, sizeof(int), numbers.data()) |
                                clSetKernelArg(kernel.get(), 3, sizeof(int), &numbers[1]) |
                                clEnqueueNDRangeKernel(queue.handle(), kernel.get(), 1, nullptr,
                                                       &items, &items, 0, nullptr, nullptr),
                            "Launching");
            queue.finish();
        }));
    std::vector<int> sums(items);
    queue.read(total.buffer(), std::as_writable_bytes(std::span(sums)));
    if (std::ranges::count(sums, batch * batches) == items)
        fmt::print("{}\n", median(times) / batch);
}

double secondsFrom(const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.start(program, arguments);
    process.waitForFinished(-1);
    const double seconds = process.readLine().trimmed().toDouble();
    if (process.exitCode() != 0 || seconds == 0)
        throw Error(ErrorKind::Check, process.readAllStandardError().toStdString());
    return seconds;
}

} // namespace

int main(int argc, char** argv)
try {
    if (argc > 1)
        return launchMany(), 0;
    const QCoreApplication application(argc, argv);
    const QString self = QCoreApplication::applicationFilePath();
    const QTemporaryDir out;
    std::vector<double> alone;
    std::vector<double> captured;
    while (alone.size() < rounds) {
        alone.push_back(secondsFrom(self, {"launch"}));
        captured.push_back(secondsFrom(QCoreApplication::applicationDirPath() + "/kernelpad-cli",
                                       {"capture", "--out", out.path(), "--", self, "launch"}));
    }
    fmt::print("A launch takes {:.2f} µs alone and {:.2f} µs under capture: {:.2f} times as long "
               "(aim: 1.2).\n",
               median(alone) * 1e6, median(captured) * 1e6, median(captured) / median(alone));
} catch (const Error& error) {
    fmt::print(stderr, "It went wrong: {}\n", error.what());
    return 1;
}
