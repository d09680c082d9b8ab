#pragma once

#include <kernelpad/benchmark/catalogue.h>
#include <kernelpad/benchmark/history.h>
#include <kernelpad/protocol/bench_messages.h>
#include <kernelpad/protocol/client.h>
#include <kernelpad/runner/observer.h>

namespace kernelpad {

struct BenchPlan {
    std::string device; ///< a selector
    std::vector<std::string> tests = deviceTestNames();
    BenchOptions options = {};
    /// For each test but the operations, whose tuning takes as long as it takes.
    std::chrono::milliseconds limit = std::chrono::minutes(2);
};

struct BenchOutcome {
    BenchRun run; ///< all that was measured, also before an error or a stop
    /// One for each failed test. If the run ended early, the last says why; a stop is Cancelled.
    std::vector<Problem> errors;
    std::vector<std::string> warnings;
};

/// It is updated after each figure.
using BenchObserver = Observer<BenchOutcome, BenchRun>;

/// Runs the tests in the catalogue's order, and adds the run to the history if it has any figure. A
/// test that fails, crashes or hangs is recorded, and the rest go on. `client.stop()` ends the run.
/// Throws a Usage error, before anything starts, if a test is unknown.
void startBench(Client& client, BenchPlan plan, BenchObserver observer, BenchHistory history = {});

/// Measures only what `roofsOf(outcome.run)` needs, in a second or two. `history.roofs` then has
/// them too, but the run is not listed.
void startRoofs(Client& client, const std::string& device, BenchObserver observer,
                BenchHistory history = {});

} // namespace kernelpad
