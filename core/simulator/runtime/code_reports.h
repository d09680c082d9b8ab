#pragma once

#include <kernelpad/simulator/kernel_code.h>

// Describes compiled code, and how often its blocks ran, in the terms of a listener.

namespace kernelpad::simulator {

/// `sharedRegions` is the number of regions before the private ones.
CodeMap codeMapOf(const KernelCode& code, std::size_t sharedRegions);

/// For these two, `runs` says how often each block of the code has run.
std::uint64_t countFlops(const KernelCode& code, std::span<const std::uint64_t> runs);
std::vector<LineRuns> countLines(const KernelCode& code, std::span<const std::uint64_t> runs);

} // namespace kernelpad::simulator
