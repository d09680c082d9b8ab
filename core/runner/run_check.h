#pragma once

#include <kernelpad/protocol/timing_messages.h>
#include <kernelpad/runner/simulation.h>

// The short check that follows every run. It gives the run its findings and its counted work.

namespace kernelpad {

/// Whether a run has got as far as a kernel of the notebook's own, and has ended by itself.
bool needsCheck(const Notebook& notebook, const RunReport& report);

/// Checks the notebook that `device` has run. `run.inputs` should be those of the run's report.
/// If the simulator can't check it, the reason is among the report's gaps. Only a stop is an error.
void startRunCheck(SimulatorClient& simulator, RunRequest run, const DeviceInfo& device,
                   std::function<void(const SimulationReport&)> onEnd);

/// Gives the steps their counted work, and makes each finding an error of its step.
void addCheck(RunReport& report, const SimulationReport& check);
/// Gives one subject's steps their counted work. A finding rules out a verdict on the speed.
void addCheck(TimingReport& timing, std::size_t subject, const SimulationReport& check);

} // namespace kernelpad
