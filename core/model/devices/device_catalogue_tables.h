#pragma once

#include <kernelpad/model/devices/device_catalogue.h>

// The tables that make up the catalogue.

namespace kernelpad::catalogue {

/// OpenCL 1.0 to 3.0: what the device is, and its limits
std::span<const PropertySpec> hardwareProperties();
/// OpenCL 1.0 to 3.0: what kernels and queues can do
std::span<const PropertySpec> featureProperties();
/// KHR and EXT extensions
std::span<const PropertySpec> khronosProperties();
/// Extensions of one vendor
std::span<const PropertySpec> vendorProperties();

std::span<const PropertySpec> platformProperties();

} // namespace kernelpad::catalogue
