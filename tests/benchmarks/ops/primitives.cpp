// bench-primitives [--peer COMMAND] [OPERATION...]
//
// Scan, select, histogram, sort and the matrix product, untuned, beside Boost.Compute or CLBlast.
// All are timed in turns by the host's clock, over several runs in a row, so the gaps between their
// kernels count. KERNELPAD_DEVICE chooses the device.
//
// COMMAND is another peer, such as the program of vendor_peers.cu or numpy_peer.py. It is given a
// case's name and length, and prints the seconds of one run, or nothing.

#include "../library/timing.h"
#include "opencl_peers.h"

#include <kernelpad/ops/built_in/benchmark_cases.h>

#include <fmt/core.h>

using namespace kernelpad;

namespace {

/// Verifies each trial, and returns its seconds for one run.
std::vector<double> timeInTurns(const std::vector<Trial>& trials)
{
    std::vector<std::function<double()>> timers;
    for (const Trial& trial : trials) {
        if (!trial.passes())
            throw Error(ErrorKind::Check, trial.operation->name() + " gave a wrong result.");
        const auto timeRuns = [&trial](int runs) {
            return benchmark::secondsOf([&] {
                       for (int run = 0; run < runs; ++run)
                           trial.operation->run();
                       trial.operation->queue().finish();
                   }) /
                   runs;
        };
        timers.emplace_back([timeRuns, runs = std::clamp(0.02 / timeRuns(1), 1.0, 20.0)] {
            return timeRuns(static_cast<int>(runs));
        });
    }
    return benchmark::medians(timers, 7);
}

void printRatio(std::string_view what, double ratio)
{
    fmt::print("    {:52} {:.3f}\n", what, ratio);
}

void compareWithCommand(const std::string& command, std::string_view name, std::size_t length,
                        double seconds)
{
    if (command.empty())
        return;
    const std::unique_ptr<FILE, int (*)(FILE*)> output(
        popen(fmt::format("{} {} {}", command, name, length).c_str(), "r"), pclose); // NOLINT
    std::array<char, 64> line{};
    if (output && std::fgets(line.data(), line.size(), output.get()))
        printRatio(fmt::format("{} against the command's", name), std::stod(line.data()) / seconds);
}

/// The histogram's trial on bytes that are all 7.
Trial onConstantBytes(Trial trial)
{
    trial.operation->queue().fill(trial.operation->array("src").buffer(), std::array{std::byte{7}});
    trial.isCorrect = [](const Operation& done) {
        std::vector<std::uint32_t> wanted(256);
        wanted[7] = static_cast<std::uint32_t>(done.array("src").size());
        return done.array("dest").toVector<std::uint32_t>(done.queue()) == wanted;
    };
    return trial;
}

double workOf(const detail::BenchmarkCase& one)
{
    return static_cast<double>(one.flops > 0 ? one.flops : one.bytes);
}

void compare(const Queue& queue, const detail::BenchmarkCase& one,
             const detail::BenchmarkCase& awkward, const std::string& command)
{
    std::vector trials{one.makeTrial(queue, Tuner::stubbed()),
                       awkward.makeTrial(queue, Tuner::stubbed())};
    trials[0].operation->ensureAllBound();
    const std::optional<Trial> peer = benchmark::peerOf(trials[0]);
    if (peer)
        trials.push_back(*peer);
    const bool hasPortableForm = trials[0].operation->parameters()["NVIDIA"] == "1";
    if (hasPortableForm)
        trials.push_back(one.makeTrial(queue, Tuning{{"NVIDIA", 0}}));
    const std::vector<double> seconds = timeInTurns(trials);

    fmt::print("{} {}: {:.4g} ms, {:.4g} {}\n", one.operation, formatShape(one.shape),
               seconds[0] * 1e3, workOf(one) / seconds[0] / 1e9,
               one.flops > 0 ? "GFLOP/s" : "GB/s");
    printRatio(fmt::format("speed kept at {}", formatShape(awkward.shape)),
               workOf(awkward) / workOf(one) * seconds[0] / seconds[1]);
    if (peer)
        printRatio("against Boost.Compute or CLBlast", seconds[2] / seconds[0]);
    if (hasPortableForm)
        printRatio("the portable form against it", seconds[2] / seconds[3]);
    if (trials[0].operation->visibleSlots().contains("scratch"))
        printRatio("scratch memory against the input",
                   static_cast<double>(trials[0].operation->slot("scratch").requiredBytes()) /
                       static_cast<double>(trials[0].operation->slot("src").requiredBytes()));
    compareWithCommand(command, one.operation, one.shape[0], seconds[0]);
    if (one.operation == "histogram")
        compareWithCommand(command, "constant-histogram", one.shape[0],
                           timeInTurns({onConstantBytes(trials[0])})[0]);
    std::fflush(stdout);
}

} // namespace

int main(int argc, char** argv)
try {
    std::vector<std::string> names(argv + 1, argv + argc);
    std::string command;
    if (names.size() >= 2 && names[0] == "--peer") {
        command = names[1];
        names.erase(names.begin(), names.begin() + 2);
    }
    if (names.empty())
        names = {"scan", "select", "histogram", "sort", "matmul"};

    const Context context;
    const Queue queue(context);
    const bool isCpu = context.device().info().type == DeviceType::Cpu;
    const std::size_t side = isCpu ? 8192 : 16384;
    const std::vector<detail::BenchmarkCase> cases = detail::benchmarkCases({side, true, isCpu});
    const std::vector<detail::BenchmarkCase> odd = detail::benchmarkCases({side - 1, false, isCpu});
    fmt::print("{}\n", context.device().name());
    for (std::size_t i = 0; i < cases.size(); ++i)
        if (std::ranges::count(names, cases[i].operation) > 0)
            compare(queue, cases[i], odd[i], command);
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
