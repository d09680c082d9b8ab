// bench-verdicts [DEVICE]: how often a comparison sees a difference that isn't there, and how often
// it sees one that is. Each comparison has the time that the window gives it.

#include <kernelpad/notebook/file/file.h>
#include <kernelpad/protocol/scratch.h>
#include <kernelpad/runner/run.h>
#include <kernelpad/runner/timing.h>

#include <QCoreApplication>
#include <QEventLoop>
#include <fmt/core.h>

using namespace kernelpad;

namespace {

/// In each, the time goes with `work`.
constexpr auto arithmetic = R"(format = 1
title = "arithmetic"
params = { work = 100, n = "device.compute_units * 4096" }
arrays.a = { dtype = "float32", shape = ["n"], init = "i % 7" }
steps = [{ kernel = "count", global = ["n"], local = [256], args = { one = 1 } }]
checks = [{ array = "a", equals = "a.before + 8 * work" }]
[program]
source = """
__kernel void count(__global float *a, int work, float one) {
    float x = a[get_global_id(0)];
    for (int k = 0; k < 8 * work; ++k) x = x * one + one;
    a[get_global_id(0)] = x;
}"""
)";

constexpr auto memory = R"(format = 1
title = "memory"
params = { work = 100, n = "min(device.compute_units, 64) * 4096 * work" }
arrays.a = { dtype = "float32", shape = ["n"], init = "random" }
steps = [{ kernel = "twice", global = ["n"], local = [256] }]
checks = [{ array = "a", equals = "2 * a.before" }]
[program]
source = "__kernel void twice(__global float *a) { a[get_global_id(0)] *= 2; }"
)";

struct Bench {
    std::string selector;
    Scratch scratch;
    Client client{scratch};
    DeviceInfo device;

    /// Runs it once, to see that it is right.
    RunRequest verified(const char* text, int work)
    {
        RunRequest request{.device = selector, .notebook = parseNotebook(text, "the benchmark")};
        request.notebook.params.front().value = std::to_string(work);
        QEventLoop loop;
        RunReport report;
        startRun(client, request, {.onEnd = [&](const RunOutcome& outcome) {
                     report = outcome.report;
                     loop.quit();
                 }});
        loop.exec();
        if (!report.errors.empty())
            throw ProblemError(report.errors.front());
        device = *report.device;
        request.inputs = report.inputs;
        return request;
    }

    std::map<Comparison::Verdict, int> compare(const RunRequest& candidate,
                                               const RunRequest& baseline, int times)
    {
        std::map<Comparison::Verdict, int> verdicts;
        for (int i = 0; i < times; ++i) {
            QEventLoop loop;
            TimingReport report;
            // Both have passed the same checks, so they count as giving the same results.
            startTiming(client,
                        {.subjects = {candidate, baseline},
                         .rule = {.budget = secondsToCompare, .fewest = fewestToCompare},
                         .sameResults = true},
                        {.onEnd = [&](const TimingReport& ended) {
                            report = ended;
                            loop.quit();
                        }});
            loop.exec();
            if (report.error)
                throw ProblemError(*report.error);
            ++verdicts[comparisonIn(report).value().verdict];
        }
        return verdicts;
    }

    bool run(const char* text)
    {
        using enum Comparison::Verdict;
        const RunRequest baseline = verified(text, 100);
        const int extra = device.type == DeviceType::Gpu ? 10 : 30;
        const int falseAlarms = 40 - compare(baseline, baseline, 40)[Same];
        const int caught = compare(verified(text, 100 + extra), baseline, 20)[Slower];
        fmt::print(
            "{}, {}: against itself, {} of 40 not the same (at most 2); with {} % more work, "
            "{} of 20 slower (at least 18)\n",
            device.name, baseline.notebook.title, falseAlarms, extra, caught);
        return falseAlarms <= 2 && caught >= 18;
    }
};

} // namespace

int main(int argc, char** argv)
try {
    const QCoreApplication application(argc, argv);
    Bench bench{argc > 1 ? argv[1] : ""};
    const bool first = bench.run(arithmetic);
    return bench.run(memory) && first ? 0 : 1;
} catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
