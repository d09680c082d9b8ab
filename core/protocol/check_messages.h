#pragma once

#include <kernelpad/protocol/messages.h>

namespace kernelpad {

struct CheckRequest {
    RunRequest run;
};

struct CheckUpdate {
    StepPath step;
};

struct CheckReport {
    RunReport run;
};

} // namespace kernelpad
