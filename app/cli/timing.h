#pragma once

#include "notebook_options.h"

// The timing flags of `run`, and their output.

namespace kernelpad::cli {

struct TimingOptions {
    bool time = false;
    bool cold = false;
    bool everyDevice = false;
    bool noCheck = false;
    double budget = 0;
    std::string baseline;

    bool isWanted() const { return time || cold || everyDevice || budget > 0 || !baseline.empty(); }
};

void addFlags(Verb& verb, TimingOptions& options);

/// The request for --baseline: a variant of the notebook, or another file with the same flags.
std::optional<RunRequest> openBaseline(const TimingOptions& options, NotebookOptions notebook,
                                       Connection& connection);

/// Times a notebook that has just run, and adds the figures to that run's result.
void addTiming(RunRequest request, const RunReport& report, const SimulationReport& check,
               std::optional<RunRequest> baseline, const TimingOptions& options,
               Connection& connection, Result& result);

void runOnEveryDevice(const RunRequest& request, const TimingOptions& options,
                      Connection& connection, Result& result);

} // namespace kernelpad::cli
