#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/protocol/bench_messages.h>

namespace kernelpad {

/// Measures the device, and sends each result as it comes.
BenchReport benchmarkDevice(const BenchRequest& request, OpenDevice& device, Channel& channel);

} // namespace kernelpad
