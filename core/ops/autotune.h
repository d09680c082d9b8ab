#pragma once

#include <kernelpad/ops/tuner.h>

namespace kernelpad {

/// Searches the request's space on the context's first device, and returns the fastest values
/// whose output is right. Variants that fail to build or launch are skipped. The defaults keep
/// their place unless another variant is clearly faster.
///
/// Throws a Check error if no variant is right, and a Usage error if the request is malformed.
Tuning autotune(const Context& context, const TuningRequest& request,
                const TuningOptions& options = {});

} // namespace kernelpad
