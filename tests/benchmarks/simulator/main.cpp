// bench-simulator: how fast a check is, and how much memory it takes. Run it from the checkout's
// root.
//
// Where stock Oclgrind is installed, it runs the same product with its race detector, as the peer.

#include <kernelpad/model/basics/clock.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/protocol/scratch.h>
#include <kernelpad/runner/examples.h>
#include <kernelpad/runner/run.h>
#include <kernelpad/runner/run_check.h>

#include <QCoreApplication>
#include <QEventLoop>
#include <fmt/core.h>

#include <fstream>

using namespace kernelpad;

namespace {

constexpr auto oclgrindDriver = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
constexpr std::uint64_t noLimit = INT64_MAX / 8;

void require(bool holds, const std::string& what)
{
    if (!holds)
        throw Error(ErrorKind::Check, what);
}

template <typename Outcome>
Outcome await(const std::function<void(std::function<void(const Outcome&)>)>& start)
{
    QEventLoop loop;
    Outcome outcome;
    start([&](const Outcome& ended) {
        outcome = ended;
        loop.quit();
    });
    loop.exec();
    return outcome;
}

double medianSeconds(std::size_t rounds, const std::function<void()>& work)
{
    std::vector<double> times;
    while (times.size() < rounds) {
        const Clock::time_point start = Clock::now();
        work();
        times.push_back(secondsSince(start));
    }
    std::ranges::sort(times);
    return times[rounds / 2];
}

RunRequest withSize(RunRequest request, std::size_t n)
{
    findNamed(request.notebook.params, "n")->value = std::to_string(n);
    return request;
}

RunRequest product(std::size_t n, const std::string& options = {})
{
    const std::filesystem::path folder = std::filesystem::absolute("tests/data/simulator");
    RunRequest request{.notebook =
                           parseNotebook(readSourceFile(folder / "tiled-product.kpad"), "it"),
                       .folder = folder};
    request.notebook.program.options = options;
    return withSize(request, n);
}

SimulationReport check(SimulatorClient& simulator, const SimulationRequest& request)
{
    auto report =
        await<SimulationReport>([&](auto onEnd) { simulator.start(request, {.onEnd = onEnd}); });
    require(report.errors.empty(), report.errors.empty() ? "" : report.errors.front().message);
    return report;
}

void checkWhole(SimulatorClient& simulator, const RunRequest& run)
{
    const SimulationReport report =
        check(simulator, {.run = run, .budget = noLimit, .evaluateChecks = true});
    require(report.findings.empty() && report.steps.at(0).whole, "A whole check went wrong.");
}

/// The kernel's own time, and so without compiling. None without Oclgrind.
std::optional<double> oclgrindSeconds(Scratch& scratch)
{
    if (!std::filesystem::exists(oclgrindDriver))
        return std::nullopt;
    qputenv("OCLGRIND_DATA_RACES", "1");
    qputenv("OCLGRIND_NUM_THREADS", "1");
    Client client(scratch, std::vector<std::string>{oclgrindDriver});
    RunRequest run = product(128, "-cl-opt-disable");
    run.device = "Oclgrind";
    const auto outcome =
        await<RunOutcome>([&](auto onEnd) { startRun(client, run, {.onEnd = onEnd}); });
    require(outcome.report.errors.empty() && outcome.driverMessages.empty(),
            "Oclgrind's run went wrong.");
    return kernelSeconds(outcome.report);
}

void timeProducts(Scratch& scratch)
{
    SimulatorClient simulator(scratch);
    require(!check(simulator, {.run = product(32, "-DRACE")}).findings.empty(),
            "The race was missed.");
    checkWhole(simulator, product(16));
    const double small = medianSeconds(5, [&] { checkWhole(simulator, product(128)); });
    fmt::print("Tiled product, whole, n = 128: {}\n", formatDuration(small));
    if (const std::optional<double> peer = oclgrindSeconds(scratch))
        fmt::print("  Oclgrind: {}, {} times as long (aim: 50)\n", formatDuration(*peer),
                   formatFigure(*peer / small));
    fmt::print("Whole, n = 512: {} (aim: 20 s)\n",
               formatDuration(medianSeconds(1, [&] { checkWhole(simulator, product(512)); })));
    const double large = medianSeconds(3, [&] {
        const SimulationReport report = check(simulator, {.run = product(2048)});
        const SimulatedStep& step = report.steps.at(0);
        require(step.groups.front() == 0 && step.groups.back() + 1 == step.range.groupCount() &&
                    step.counts.total({.array = "C"}).accesses == step.counts.items,
                "Not every work-item of the first and the last group has reached its store.");
    });
    fmt::print("Default budget, n = 2048: {} (aim: 3 s)\n", formatDuration(large));
}

/// The most that a fresh worker has held, with its mapped input, after a whole check of hello.
double peakBytes(Scratch& scratch, std::size_t n)
{
    SimulatorClient simulator(scratch);
    const SimulationReport report =
        check(simulator,
              {.run = withSize({.notebook = loadExample("hello").notebook}, n), .budget = noLimit});
    require(report.steps.at(0).whole && report.steps[0].work.bytes == 8.0 * static_cast<double>(n),
            "The check of hello went wrong.");
    std::ifstream status(fmt::format("/proc/{}/status", simulator.processId()));
    double kibibytes = 0;
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    status >> kibibytes;
    return 1024 * kibibytes;
}

void measureMemory(Scratch& scratch)
{
    peakBytes(scratch, 64); // fills the cache of compiled kernels
    const double constant = peakBytes(scratch, 64);
    fmt::print("Memory: {} for a tiny array\n", formatBytes(static_cast<std::size_t>(constant)));
    for (const std::size_t n : {2'000'000, 20'000'000})
        fmt::print("  and {} times an array of {} (aim: 8)\n",
                   formatFigure((peakBytes(scratch, n) - constant) / (4 * static_cast<double>(n))),
                   formatBytes(4 * n));
}

void timeRunCheck(Scratch& scratch)
{
    SimulatorClient simulator(scratch);
    Client client(scratch);
    RunRequest hello{.notebook = loadExample("hello").notebook};
    const RunReport run =
        await<RunOutcome>([&](auto onEnd) { startRun(client, hello, {.onEnd = onEnd}); }).report;
    require(run.errors.empty(), "The run of hello went wrong.");
    hello.inputs = run.inputs;
    const double seconds = medianSeconds(21, [&] {
        const auto report = await<SimulationReport>(
            [&](auto onEnd) { startRunCheck(simulator, hello, *run.device, onEnd); });
        require(describeVerdict(report) == "No findings", "The check of hello went wrong.");
    });
    fmt::print("The check after a run of hello: {} (aim: 100 ms)\n", formatDuration(seconds));
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    try {
        Scratch scratch;
        timeRunCheck(scratch);
        measureMemory(scratch);
        timeProducts(scratch);
    } catch (const Error& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
