#pragma once

#include <kernelpad/model/devices/device_catalogue.h>

#include <array>

// The tables that make up the catalogue, and the words that they are written in.

namespace kernelpad::catalogue {

using As = PropertyEncoding;
using In = PropertyGroup;
using Unit = PropertyUnit;
using Table = std::span<const PropertySpec>;

inline constexpr PropertyCondition extendedVersioning{300, "cl_khr_extended_versioning"};

inline constexpr auto queueFlags = std::to_array<NamedConstant>({
    {0x1, "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"},
    {0x2, "CL_QUEUE_PROFILING_ENABLE"},
});

extern const Table hardwareProperties; ///< OpenCL 1.0 to 3.0: what the device is, and its limits
extern const Table featureProperties;  ///< OpenCL 1.0 to 3.0: what kernels and queues can do
extern const Table khronosProperties;  ///< KHR and EXT extensions
extern const Table vendorProperties;   ///< extensions of one vendor
extern const Table platformProperties;

} // namespace kernelpad::catalogue
