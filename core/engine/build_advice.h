#pragma once

#include <kernelpad/protocol/report.h>

namespace kernelpad {

/// The likely cause of a failed build, where the compiler's own words would mislead.
struct BuildAdvice {
    std::string text; ///< empty if there is none
    bool suggestsSimulator = false;
};

/// `build` has the sources and the diagnostics.
BuildAdvice adviseOnBuild(const BuildResult& build, const std::string& options,
                          const DeviceInfo& device);

} // namespace kernelpad
