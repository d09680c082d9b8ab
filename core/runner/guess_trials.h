#pragma once

#include <kernelpad/runner/simulation.h>

namespace kernelpad {

/// Tries a guessed launch on the simulator. If it goes outside its arrays or writes nothing, other
/// values for what is still a guess are tried, until one is right. `onEnd` gets that notebook, or
/// else the first: a kernel's own fault is never guessed away, as a revision must reach as much
/// memory as the guess did. `onEnd` is never called before this returns.
void startGuessTrials(SimulatorClient& simulator, SimulationRequest request,
                      std::function<void(const Notebook&)> onEnd);

} // namespace kernelpad
