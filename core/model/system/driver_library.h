#pragma once

#include <string>

namespace kernelpad {

/// Why the OpenCL loader passes over a driver's library, and what to do about it. The loader itself
/// never says. Empty if the library loads and is a driver. It stays loaded in this process.
std::string whyDriverWontLoad(const std::string& library);

} // namespace kernelpad
