#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/protocol/bench_messages.h>

namespace kernelpad {

/// Runs one test, and sends each figure as it comes.
BenchReport benchmarkDevice(const BenchRequest& request, OpenDevice& device, Channel& channel);

} // namespace kernelpad
