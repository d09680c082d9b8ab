// bench-python: a Python check of a product of side 2048, beside NumPy alone.
//
// The check is timed in the worker's messages, from its start to the run's end, and so includes the
// start of Python. The peer is a process that loads the same arrays, multiplies and compares.

#include <kernelpad/io/write.h>
#include <kernelpad/model/basics/clock.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/protocol/scratch.h>
#include <kernelpad/runner/run.h>

#include <QCoreApplication>
#include <QEventLoop>
#include <QProcess>
#include <QTemporaryDir>
#include <fmt/core.h>

using namespace kernelpad;

namespace {

constexpr int rounds = 5;

constexpr auto productNotebook = R"(format = 1
params.n = 2048
arrays.A = { shape = ["n", "n"], init = "normal" }
arrays.B = { shape = ["n", "n"], init = "normal" }
arrays.C = { shape = ["n", "n"] }
steps = [{ kernel = "multiply", global = ["n / 64", "n"] }]
checks = [{ array = "C", python = "product" }]
python.source = '''
def product(A, B):
    print("called")
    return A.astype("f8") @ B
'''
program.source = '''
kernel void multiply(global const float *A, global const float16 *B, global float16 *C, int n)
{
    int x = 4 * get_global_id(0), y = get_global_id(1);
    float16 sums[4] = {0, 0, 0, 0};
    for (int k = 0; k < n; ++k)
        for (int j = 0; j < 4; ++j)
            sums[j] += A[y * n + k] * B[k * n / 16 + x + j];
    for (int j = 0; j < 4; ++j)
        C[y * n / 16 + x + j] = sums[j];
}
''')";

constexpr auto peerScript = R"(
import sys, time, numpy as np
A, B, C = (np.load(name + ".npy") for name in "ABC")
start = time.perf_counter()
assert np.allclose(C, A.astype("f8") @ B, rtol=1e-5, atol=1e-3)
print(time.perf_counter() - start)
)";

/// The seconds of its check.
double timeCheck(Client& client, const RunRequest& request, RunOutcome& outcome)
{
    QEventLoop loop;
    std::optional<Clock::time_point> start;
    const auto onProgress = [&](const Progress& progress) {
        if (progress.stage == Progress::Stage::Checking && !start)
            start = Clock::now();
    };
    startRun(client, request, {onProgress, [&](const RunOutcome& ended) {
                                   outcome = ended;
                                   loop.quit();
                               }});
    loop.exec();
    if (!outcome.report.errors.empty())
        throw Error(ErrorKind::Check, outcome.report.errors.front().message);
    return secondsSince(start.value_or(Clock::now()));
}

} // namespace

int main(int argc, char** argv)
try {
    const QCoreApplication application(argc, argv);
    const QTemporaryDir folder;
    std::array<std::vector<double>, 4> times;
    for (int round = 0; round < rounds; ++round) {
        Scratch scratch;
        Client client(scratch);
        RunRequest request{.notebook = parseNotebook(productNotebook, "product")};
        RunOutcome first;
        RunOutcome second;
        times[0].push_back(timeCheck(client, request, first));
        request.inputs = first.report.inputs;
        times[1].push_back(timeCheck(client, request, second));
        if (first.output.text != "called\n" || !second.output.text.empty())
            throw Error(ErrorKind::Check, "The function wasn't called just once.");

        for (const ArrayResult& array : first.report.arrays)
            io::writeArrays(folder.filePath((array.name + ".npy").c_str()).toStdString(),
                            {{array.name, array.after.value().array}});
        QProcess peer;
        peer.setWorkingDirectory(folder.path());
        const Clock::time_point start = Clock::now();
        peer.start(qEnvironmentVariable("KERNELPAD_PYTHON", "/usr/bin/python3"),
                   {"-c", peerScript});
        if (!peer.waitForFinished(-1) || peer.exitCode() != 0)
            throw Error(ErrorKind::Check, peer.readAllStandardError().toStdString());
        times[2].push_back(secondsSince(start));
        times[3].push_back(peer.readAll().trimmed().toDouble());
    }
    for (std::vector<double>& series : times)
        std::ranges::sort(series);
    const auto median = [&](std::size_t series) { return times.at(series)[rounds / 2]; };
    fmt::print("The check: {:.3f} s. NumPy alone: {:.3f} s, or {:.3f} s without its start and its "
               "loading.\nRatios: {:.2f} and {:.2f} (aim: 1.5). The second check, which calls "
               "nothing: {:.3f} s.\n",
               median(0), median(2), median(3), median(0) / median(2), median(0) / median(3),
               median(1));
} catch (const Error& error) {
    fmt::print(stderr, "It went wrong: {}\n", error.what());
    return 1;
}
