#pragma once

#include <kernelpad/simulator/runtime/memory.h>

namespace kernelpad::simulator {

/// Carries out an action that doesn't concern the scheduler: the work-item neither waits for others
/// nor synchronises with them. Either listener may be null. Throws a Crash error at a Trap.
void carryOutPlainAction(const Call& call, Memory& memory, SimulationListener* listener,
                         StepListener* steps);

} // namespace kernelpad::simulator
