#pragma once

#include "result.h"

#include <kernelpad/protocol/scratch.h>
#include <kernelpad/runner/run.h>

namespace kernelpad::cli {

/// A worker, with calls that wait for its answer.
class Connection {
public:
    /// Finds the devices, and warns of drivers that had to be left out. `test` tries each device.
    Connection(Result& result, bool test);

    const DeviceList& devices() const { return devices_; }
    /// Throws a Device error that says what to install if no device can be used.
    void requireDevice() const;

    /// A `timeout` of zero is none.
    RunOutcome run(RunRequest request, double timeout = 0);

private:
    Scratch scratch_;
    Client client_{scratch_};
    DeviceList devices_;
};

/// Adds the report's errors and warnings, each after its place, and the compiler's warnings.
void addProblems(Result& result, const RunOutcome& outcome, const Notebook& notebook);

} // namespace kernelpad::cli
