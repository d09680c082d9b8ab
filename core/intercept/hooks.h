#pragma once

#include <CL/cl_icd.h>

namespace kernelpad::intercept {

/// Replaces the functions whose calls say what a launch consists of, and those that launch.
void addHooks(cl_icd_dispatch& table);

} // namespace kernelpad::intercept
