#pragma once

#include <kernelpad/notebook/binding/launch.h>
#include <kernelpad/notebook/values/workspace.h>

#include <set>

// What a driver would answer with a bare code, or by aborting. Each test throws an error that
// gives the numbers, and the fix where there is one.

namespace kernelpad {

void checkLocalSize(const Step& step, const Launch& launch, const DeviceInfo& device);
void checkGlobalSize(const Step& step, const Launch& launch);
void checkLocalMemory(const Launch& launch, const DeviceInfo& device);

/// Whether these arrays fit the device, each by itself and all together.
void checkDeviceMemory(const std::set<std::string>& arrays, const Workspace& workspace);

/// "64 × 8"
std::string formatRange(const Shape& range);

} // namespace kernelpad
