#pragma once

#include <kernelpad/ops/tuner.h>

namespace kernelpad::detail {

/// The same trials, except that outputs with the bytes of some that have passed `isCorrect` pass
/// without it. They are compared on the device: reading a large output back takes far longer than
/// timing its variant. Only for an `isCorrect` that depends on nothing but the outputs.
TrialMaker rememberingOutputs(const Queue& queue, TrialMaker makeTrial);

} // namespace kernelpad::detail
