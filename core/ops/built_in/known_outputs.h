#pragma once

#include <kernelpad/ops/tuner.h>

namespace kernelpad::detail {

/// Makes the same trials, but skips `isCorrect` for outputs whose bytes have passed it before. The
/// bytes are compared on the device, since reading a large output back takes far longer than
/// timing its variant. `isCorrect` must depend on nothing but the outputs.
TrialMaker rememberingOutputs(const Queue& queue, TrialMaker makeTrial);

} // namespace kernelpad::detail
