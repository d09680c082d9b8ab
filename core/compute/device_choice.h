#pragma once

#include <kernelpad/compute/device.h>
#include <kernelpad/model/devices/device_filter.h>

#include <iosfwd>

namespace kernelpad {

/// The devices that pass the filter, in its order, unusable ones included. There may be none.
std::vector<Device> findDevices(const DeviceFilter& filter = {});

/// The usable devices that a selector such as "1:0", "gpu" or part of a name stands for, best
/// first, narrowed by the filter. Without a selector, KERNELPAD_DEVICE or else PYOPENCL_CTX gives
/// it. Throws a Device error, which lists the devices that there are, if none is left.
std::vector<Device> candidateDevices(const DeviceFilter& filter = {},
                                     std::string_view selector = {});

/// The processor, on the best of the platforms that serve it. Throws a Device error if none does.
Device bestCpuDevice();

/// Lists the devices on `out` and reads a number from `in`; an empty line takes the first. Throws a
/// Usage error for any other answer. With one device it asks nothing.
Device askForDevice(const std::vector<Device>& devices, std::istream& in, std::ostream& out);

/// Asks which of the candidates to take if standard input is a terminal, or else takes the best.
Device askForDevice(const DeviceFilter& filter = {});

} // namespace kernelpad
