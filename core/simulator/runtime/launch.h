#pragma once

#include <kernelpad/simulator/runtime/memory.h>

namespace kernelpad::simulator {

/// The limit on the private arrays and structs of all work-items that run at once.
inline constexpr std::size_t mostPrivateBytes = std::size_t{256} << 20;

/// Runs a kernel. Only one launch may be under way at a time. `backings` are as for a Memory, and
/// `arguments` as in Registers.
///
/// A listener chooses the work-groups, and is told if the launch fails. Without one all groups run,
/// and a failure is thrown as an Error.
void launch(const KernelCode& code, const LaunchRange& range, std::span<const Backing> backings,
            std::span<const std::byte> arguments, SimulationListener* listener);

} // namespace kernelpad::simulator
