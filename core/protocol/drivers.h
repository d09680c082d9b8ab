#pragma once

#include <QProcessEnvironment>

#include <string>
#include <utility>
#include <vector>

// Which OpenCL drivers a worker's loader finds.

namespace kernelpad {

/// Names driver libraries, which the loader takes in addition to those of its folder.
inline constexpr auto driverFilesVariable = "OCL_ICD_FILENAMES";

/// The driver libraries that the loader would load in this process's environment, in its order.
std::vector<std::string> installedDrivers();

/// The PoCL of the portable package. Empty in any other installation.
std::string carriedDriver();

/// The environment variables, with their values, that make PoCL compile for AVX2 on a processor
/// with AVX-512. Empty on any other. With AVX-512, PoCL 3.1 gets fmod, pown and others wrong in
/// some kernels with wide vectors.
std::vector<std::pair<const char*, const char*>> poclWithoutAvx512();

inline constexpr auto simulatorVariable = "KERNELPAD_SIMULATOR";
/// The library of the simulator's driver: the one that `simulatorVariable` names, or else the one
/// beside this program.
std::string simulatorDriver();

/// This process's environment, changed so that the loader finds just these drivers. The files that
/// name them go below `scratch`.
QProcessEnvironment environmentWith(const std::vector<std::string>& drivers,
                                    const QString& scratch);

} // namespace kernelpad
