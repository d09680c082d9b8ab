#pragma once

#include "program_files.h"

#include <kernelpad/protocol/scratch.h>
#include <kernelpad/runner/run.h>
#include <kernelpad/runner/simulation.h>

#include <QEventLoop>

namespace kernelpad::cli {

/// A worker, with calls that wait for its answer.
class Connection {
public:
    /// It looks for devices when they are first needed, and then warns of drivers that had to be
    /// left out. `timeout` is the --timeout, or zero for none.
    Connection(Result& result, DevicesRequest search, double timeout = 0);
    Connection(Result& result, const ProgramOptions& options)
        : Connection(result, {.device = options.device}, options.timeout)
    {
    }

    const DeviceList& devices();
    /// Throws a Device error that says what to install if no device can be used.
    void requireDevice();
    /// The device that the user has chosen, or else the default. Nothing if no device is usable and
    /// none was chosen: the simulator works without one.
    std::optional<DeviceInfo> usersDevice();
    /// On the drivers that work. It requires a device.
    Client& client();
    Scratch& scratch() { return scratch_; }
    std::chrono::milliseconds limit() const { return limit_; }

    SimulatorClient& simulator() { return simulator_; }

    RunOutcome run(RunRequest request);
    SimulationReport simulate(const SimulationRequest& request);
    /// The check that follows a run, which it also adds to `report`. It is empty if the run has
    /// nothing to check.
    SimulationReport check(RunRequest request, RunReport& report);

private:
    Result& result_;
    DevicesRequest search_;
    std::chrono::milliseconds limit_;
    Scratch scratch_;
    Client client_{scratch_};
    SimulatorClient simulator_{scratch_};
    std::optional<DeviceList> devices_;
};

/// Does nothing if the report has no error.
void throwFirstError(const SimulationReport& report);

/// Calls `start(onEnd)`, and returns what `onEnd` is called with, at once or later.
template <typename Outcome, typename Start>
Outcome await(Start start)
{
    QEventLoop loop;
    std::optional<Outcome> outcome;
    start([&](const Outcome& ended) {
        outcome = ended;
        loop.quit();
    });
    if (!outcome)
        loop.exec();
    return std::move(*outcome);
}

/// Adds the report's errors and warnings, each after its place, and the compiler's warnings.
void addProblems(Result& result, const RunOutcome& outcome, const Notebook& notebook);

} // namespace kernelpad::cli
