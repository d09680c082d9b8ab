#pragma once

#include <QProcessEnvironment>

#include <string>
#include <vector>

// Which OpenCL drivers a worker's loader finds.

namespace kernelpad {

/// The driver libraries that the loader would load in this process's environment, in its order.
std::vector<std::string> installedDrivers();

/// The PoCL of the portable package. Empty in any other installation.
std::string carriedDriver();

inline constexpr auto simulatorVariable = "KERNELPAD_SIMULATOR";
/// The library of the simulator's driver: the one that variable names, or else beside this program.
std::string simulatorDriver();

/// This process's environment, changed so that the loader finds just these drivers. The files that
/// name them go below `scratch`.
QProcessEnvironment environmentWith(const std::vector<std::string>& drivers,
                                    const QString& scratch);

} // namespace kernelpad
