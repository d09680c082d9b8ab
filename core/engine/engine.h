#pragma once

#include <kernelpad/engine/channel.h>

namespace kernelpad {

/// The worker's body: carries out requests until the process is ended.
[[noreturn]] void serve(Channel& channel);

} // namespace kernelpad
