#pragma once

#include <kernelpad/trace/trace.h>

namespace kernelpad {

/// A local size such as a GPU's driver would choose. Oclgrind's own choice is 1, which hides every
/// missing barrier.
Shape chooseLocalSize(const Shape& global, std::size_t maxGroupSize);

/// The work-groups in which faults are likeliest, most telling first: the first and the last with
/// their neighbours, the other corners, and the middle with its neighbours.
std::vector<std::uint64_t> tellingGroups(const LaunchRange& range);

/// "0–3, 64, 4095" for ascending numbers.
std::string formatRuns(const std::vector<std::uint64_t>& numbers);

} // namespace kernelpad
