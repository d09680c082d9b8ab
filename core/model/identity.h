#pragma once

#include <kernelpad/model/dtype.h>

#include <string>
#include <string_view>

namespace kernelpad {

/// Why this OpenCL C can't be the identity of a reduction of `dtype`, or nothing. To make an
/// integer of an infinity is undefined, and a compiler may then drop the whole kernel.
std::string faultOfIdentity(std::string_view code, DType dtype);

} // namespace kernelpad
