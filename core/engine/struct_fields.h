#pragma once

#include <kernelpad/notebook/binding/launch.h>
#include <kernelpad/protocol/array_files.h>
#include <kernelpad/protocol/report.h>

// The fields of an array of structs, as arrays of their own that can be plotted.

namespace kernelpad {

/// Lists the fields of each array that the launch takes as structs.
void noteStructs(RunReport& report, const Launch& launch);

/// Gives the array's fields their values before and after the steps, as far as it has those.
void splitFields(ArrayResult& array, ArrayFiles& files);

} // namespace kernelpad
