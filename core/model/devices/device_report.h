#pragma once

#include <kernelpad/model/devices/device_filter.h>

// Devices as plain text, for a terminal or a bug report. Every line ends with a newline.

namespace kernelpad {

enum class ReportDetail { Summary, Properties };

/// The device's own properties, followed by those of its platform.
std::vector<Property> propertiesWithPlatform(const DeviceInfo& device,
                                             const std::vector<PlatformInfo>& platforms);

/// The device's id and name, why it can't be used if it can't, and its summary.
std::string deviceReport(const DeviceInfo& device);
/// The platform's name, and why it has no device if it hasn't.
std::string platformReport(const PlatformInfo& platform);
/// A sentence that names the driver's library and says what it did.
std::string problemReport(const DriverProblem& problem);

/// The devices that pass `filter`, in its order; then the platforms without a device, and the
/// drivers that were left out.
std::string devicesReport(const std::vector<PlatformInfo>& platforms,
                          const std::vector<DriverProblem>& problems,
                          const DeviceFilter& filter = {},
                          ReportDetail detail = ReportDetail::Summary);

} // namespace kernelpad
