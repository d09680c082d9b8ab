#pragma once

#include <string_view>

namespace kernelpad::simulator {

/// What clGetExtensionFunctionAddress gives. The loader finds all else of the driver through it.
void* findDriverFunction(std::string_view name);

} // namespace kernelpad::simulator
