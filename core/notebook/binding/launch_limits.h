#pragma once

#include <kernelpad/notebook/binding/launch.h>
#include <kernelpad/notebook/values/workspace.h>

#include <set>

// Tests of a launch against the device's limits, where a driver would give a bare error code or
// abort. Each throws an error that gives the numbers, and a fix where there is one.

namespace kernelpad {

void checkLocalSize(const Step& step, const Launch& launch, const DeviceInfo& device);
void checkGlobalSize(const Step& step, const Launch& launch, const Workspace& workspace);
void checkLocalMemory(const Launch& launch, const DeviceInfo& device);

/// Whether these arrays fit the device, each by itself and all together.
void checkDeviceMemory(const std::set<std::string>& arrays, const Workspace& workspace);

/// "64 × 8"
std::string formatRange(const Shape& range);

} // namespace kernelpad
