#pragma once

#include <kernelpad/ops/operation.h>

namespace kernelpad::benchmark {

/// The same trial, done by Boost.Compute or CLBlast on the same arrays. Nothing for an operation
/// that neither has.
std::optional<Trial> peerOf(const Trial& ours);

} // namespace kernelpad::benchmark
