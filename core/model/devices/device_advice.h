#pragma once

#include <kernelpad/model/devices/device_info.h>
#include <kernelpad/model/system/system.h>

#include <filesystem>
#include <string_view>

namespace kernelpad {

/// One suggestion of an OpenCL driver to install.
struct DriverAdvice {
    std::string title;   ///< "The NVIDIA GPU has no working OpenCL driver"
    std::string text;    ///< what to install, and what to watch for
    std::string command; ///< installs it or switches it on; empty if none is known for this system
};

/// 12 or 13 on those releases of Debian, whose packages the advice knows, and otherwise 0.
int debianRelease(const std::filesystem::path& file = "/etc/os-release");

/// What to install: a driver for each maker's GPU that is in the machine but has none that works,
/// then PoCL if no device can be used. It is empty if all is well. An unreadable folder means no
/// GPUs.
std::vector<DriverAdvice> driverAdvice(const std::vector<PlatformInfo>& platforms,
                                       const std::filesystem::path& pciFolder = systemPciFolder,
                                       int debian = debianRelease());

/// What to try when the platform of this name lists no device.
std::string whyPlatformIsEmpty(std::string_view platform);

/// A paragraph for each piece of advice, ending with a newline.
std::string adviceText(const std::vector<DriverAdvice>& advice);

} // namespace kernelpad
