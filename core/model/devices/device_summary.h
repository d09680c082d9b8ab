#pragma once

#include <kernelpad/model/devices/device_info.h>

#include <optional>

// A device in plain words.

namespace kernelpad {

/// "21.5 GiB (23,126,052,864 bytes)", "2,596 MHz", "yes", "1,024 × 1,024 × 64", "none"
std::string formatProperty(const Property& property);

/// What a person would call a device of this name: "AMD EPYC 7763 (CPU)" for PoCL's
/// "pthread-znver3-AMD EPYC 7763 64-Core Processor".
std::string deviceTitle(std::string_view name);
/// The same, but AMD's "gfx1030" has the name of its card.
std::string deviceTitle(const DeviceInfo& device);

/// False where the driver gives every kernel the same figure, as PoCL does.
bool measuresPrivateMemory(const DeviceInfo& device);

/// "GPU", "Accelerator", "CPU" or "Other device"
std::string deviceTypeTitle(DeviceType type);
/// "GPU, 132 compute units, 79.2 GiB"
std::string deviceBrief(const DeviceInfo& device);

/// One line of the summary of a device or a platform.
struct SummaryLine {
    std::string title;             ///< "Local memory"
    std::string value;             ///< "48.0 KiB"
    std::string detail;            ///< what follows from it, in sentences; may be empty
    std::optional<bool> supported; ///< set for an optional feature, and not for a figure
};

/// The figures and then the optional features that matter most to someone writing a kernel.
/// A figure that the driver didn't give has no line.
std::vector<SummaryLine> deviceSummary(const DeviceInfo& device);
std::vector<SummaryLine> platformSummary(const PlatformInfo& platform);

} // namespace kernelpad
