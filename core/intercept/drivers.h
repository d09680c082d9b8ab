#pragma once

#include <CL/cl_icd.h>

#include <string_view>

// Each OpenCL object starts with a pointer to its driver's table of functions, through which the
// loader calls. So there is no need to wrap any object: the program gets the real drivers'
// platforms, with some entries of their tables replaced. That works under every loader.

namespace kernelpad::intercept {

/// What clGetExtensionFunctionAddress gives. The loader finds all else through it.
void* findDriverFunction(const char* name);

/// The functions of the object's driver, without the hooks.
const cl_icd_dispatch& realOf(const void* object);

} // namespace kernelpad::intercept
