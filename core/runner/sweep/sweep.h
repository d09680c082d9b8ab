#pragma once

#include <kernelpad/protocol/client.h>
#include <kernelpad/runner/observer.h>
#include <kernelpad/runner/sweep/sweep_result.h>

namespace kernelpad {

struct SweepRequest {
    RunRequest run;           ///< its notebook has the variants and the sweep
    std::string variant;      ///< the one that is "the notebook as it stands"
    bool onlyVariant = false; ///< leave the others out
    double budget = 0;        ///< seconds for the trials; zero: as the space's size suggests
    double timeout = 0;       ///< seconds for one run's kernels; zero: scaled from those so far
    /// Optional. Asked before a request's outcome is believed, since a Ctrl+C that has interrupted
    /// the program may have killed its worker too.
    std::function<bool()> isInterrupted;
    /// Where trials are kept for later sweeps, such as `TrialCache::userFile()`; empty for nowhere.
    std::filesystem::path cache;
    bool fresh = false; ///< forget the trials that earlier sweeps have kept
};

/// Its `onEnd` mustn't destroy the sweep.
using SweepObserver = Observer<SweepResult>;

/// Tries a notebook's variants with the values of its sweep, or else with the sensible local sizes.
/// Each is run once to see that it is right, and then timed, unless an earlier sweep has done so.
/// Last, the fastest few and the notebook as it stands are timed in turns; any that were reused are
/// first checked again. It starts at once, never blocks, and needs an event loop.
class Sweep {
public:
    Sweep(Client& client, SweepRequest request, SweepObserver observer);
    ~Sweep();

    /// Ends it with what is done, before this returns.
    void stop();

private:
    class Driver;
    std::unique_ptr<Driver> driver_;
};

} // namespace kernelpad
