#pragma once

#include <kernelpad/protocol/messages.h>

namespace kernelpad {

struct BenchRequest {
    std::string device; ///< a selector
};

struct BenchUpdate {
    std::string test;
};

struct BenchReport {
    DeviceInfo device;
};

} // namespace kernelpad
